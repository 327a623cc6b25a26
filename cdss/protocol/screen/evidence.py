from typing import Any

from cdss.protocol.entries import Entry
from cdss.protocol.events import Heard, Noted
from cdss.protocol.view import Answer, Evidence


def evidence_of(noted: Noted[Any]) -> Evidence:
    body = noted.event.body
    return {
        "id": noted.id,
        "time": noted.time,
        "source": noted.source,
        "author": noted.event.author,
        "text": body.utterance.text if isinstance(body, Heard) else None,
        "audio": body.number if isinstance(body, Heard) and body.has_audio else None,
    }


def answer(label: str, entry: Entry) -> Answer:
    return {"label": label, "entry": entry.model_dump(mode="json")}
