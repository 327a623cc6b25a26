"""The corrections of a case in words, with who made each and when."""

from datetime import datetime

from typing_extensions import TypedDict

from cdss.cases.models import Case
from cdss.cases.reading import fold
from cdss.protocol.corrections import Boundaries, Redact, Relabel, Reword, Undo
from cdss.protocol.definition import Protocol
from cdss.protocol.entries import Enter, Mark, Strike, targets_of
from cdss.protocol.events import Event
from cdss.review.activities import ACTIVITIES
from cdss.review.entries import label_of

MARKED = {"done": "done", "open": "not done", "not_applicable": "not applicable"}


class Change(TypedDict):
    """`time` is the moment of the case that it is about, and `seq` is what `undo` takes."""

    seq: int
    kind: str
    time: float
    summary: str
    author: str
    made_at: datetime
    undone: bool
    undoable: bool


def changes_of(case: Case) -> list[Change]:
    folded = fold(case)
    made_at = dict(case.events.filter(afterwards=True).exclude(kind="heard").values_list("seq", "created_at"))
    made = [event for event in folded.events if event.seq in made_at]
    undone = {event.body.seq for event in made if isinstance(event.body, Undo)}
    named = {target for event in made for target in targets_of(event.body)}
    protocol, labels, summaries = folded.chart.protocol, dict[str, str](), {}
    # In the log's order, so that each correction names an entry as it then stood.
    for event in folded.events if named else made:
        if event.seq in made_at:
            summaries[event.seq] = _summary(event, labels, protocol)
        labels |= {noted.id: label_of(noted.fact, protocol) for noted in event.facts if noted.id in named}
    return [
        {
            "seq": event.seq,
            "kind": event.body.kind,
            "time": event.time,
            "summary": summaries[event.seq],
            "author": event.author or "",
            "made_at": made_at[event.seq],
            "undone": event.seq in undone,
            "undoable": event.seq not in undone and not isinstance(event.body, Reword | Redact),
        }
        for event in made
        if not isinstance(event.body, Undo)
    ]


def _summary(event: Event, labels: dict[str, str], protocol: Protocol) -> str:
    before = ", ".join(labels.get(target) or "an entry" for target in targets_of(event.body))
    match body := event.body:
        case Mark():
            reason = f" ({body.reason})" if body.reason else ""
            return f"Marked {label_of(body, protocol)} as {MARKED[body.state]}{reason}"
        case Enter():
            after = ", ".join(label_of(value, protocol) for value in body.values)
            if not before:
                return f"Added {after}"
            return f"Confirmed {after}" if before == after else f"Changed {before} to {after}"
        case Strike():
            return f"Struck {before}"
        case Reword():
            return f"Changed the words to “{body.text}”"
        case Relabel():
            labelled = (f"{ACTIVITIES.get(each.activity, each.activity)} ({each.stage})" for each in body.activities)
            return f"Labelled a line {', '.join(labelled)}"
        case Boundaries():
            return "Set the phases"
        case Redact():
            return f"Redacted {body.end - event.time:.0f} s"
    return body.kind
