"""The fold: a log and its protocols in, the state of the case out. Screens, results and reports all read this."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import Any

from cdss.protocol.checklist import item_histories
from cdss.protocol.definition import Protocols
from cdss.protocol.events import Event, Heard, Noted
from cdss.protocol.facts import Finding
from cdss.protocol.orders import orders_of
from cdss.protocol.patient import patient_of
from cdss.protocol.progress import Progress
from cdss.protocol.record import Record
from cdss.protocol.spans import Span
from cdss.protocol.trail import EMPTY, Trail
from cdss.protocol.vitals import Vitals


class Chart:
    """`earlier`, a chart of the same case, only saves work. It is left as it was, and the two share what is alike."""

    def __init__(self, events: Iterable[Event], protocols: Protocols, earlier: "Chart | None" = None) -> None:
        self.record: Record = Record(events, earlier.record if earlier else None)
        self.memo = self.record.memo
        self.timed = not self.memo.filter(_is_untimed, self.record.heard)
        self.patient = patient_of(self.record)
        self.protocol = protocols.for_age(self.patient.number("age"))
        self.is_child = self.protocol is protocols.paediatric
        self.vitals = Vitals(self.record)
        self.items = item_histories(self.record, self.protocol, self.vitals, self.patient)
        self.progress = Progress(self.record, self.protocol)
        self.orders = orders_of(self.record, self.protocol, self.items)
        # What the team has said of each finding, for and against.
        self.findings = self.memo.group(_team_finding, self.record.of(Finding))
        self.arrests = self.memo.call(_from_until, self.ticks("cpr"), self.ticks("rosc"))
        self.deaths = self.memo.call(_deaths, self.findings["death"], self.ticks("rosc"))

    def ticks(self, *codes: str) -> Trail[Noted[Any]]:
        trails = [self.items[code].ticks if code in self.items else EMPTY for code in codes]
        return trails[0] if len(trails) == 1 else self.memo.merge(*trails, of=("ticks", codes))

    @property
    def standing(self) -> dict[str, Noted[object]]:
        """Every fact that a screen can point to, by its id."""
        return self.record.facts | {total.id: total for total in self.vitals.readings["gcs"]}


def _is_untimed(line: tuple[Event, Heard]) -> bool:
    return not line[1].timed


def _team_finding(noted: Noted[Finding]) -> str | None:
    return noted.fact.name if noted.fact.origin == "team" else None


def _deaths(stated: Sequence[Noted[Finding]], rosc: Sequence[Noted[Any]]) -> list[Span]:
    """Taking it back or a return of circulation ends one, since a misheard death must not mute a case."""
    denied = [noted for noted in stated if not noted.fact.present]
    return _from_until([noted for noted in stated if noted.fact.present], [*denied, *rosc])


def _from_until(starts: Sequence[Noted[Any]], ends: Sequence[Noted[Any]]) -> list[Span]:
    spans: list[Span] = []
    for start in starts:
        if not spans or spans[-1].end < start.time:
            spans.append(Span(start.time, min((end.time for end in ends if end.time >= start.time), default=inf)))
    return spans
