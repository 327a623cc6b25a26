"""Where a fact came from, and the tap that answers it."""

from typing import Any

from cdss.protocol.entries import Entry
from cdss.protocol.events import Heard, Noted
from cdss.protocol.view import Answer, Evidence


def evidence_of(noted: Noted[Any]) -> Evidence:
    heard = body if type(body := noted.event.body) is Heard else None
    return {
        "id": noted.id,
        "time": noted.time,
        "source": noted.source,
        "author": noted.event.author,
        "text": heard.utterance.text if heard else None,
        "audio": heard.number if heard and heard.has_audio else None,
    }


def answer(label: str, entry: Entry) -> Answer:
    return {"label": label, "entry": entry.model_dump(mode="json")}
