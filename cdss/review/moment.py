"""The checklist, the vital signs and the alerts as they stood at one moment."""

from collections.abc import Sequence
from typing import Any

from typing_extensions import TypedDict

from cdss.cases.models import Case
from cdss.cases.reading import Fold, fold
from cdss.cases.silent_mode import withholds_alerts
from cdss.protocol.chart import Chart
from cdss.protocol.checklist import UNDER_WAY_FOR_S
from cdss.protocol.events import Noted, Source
from cdss.protocol.facts import ItemClaim, Phase
from cdss.protocol.screen.alerts import showing
from cdss.protocol.view import ItemState
from cdss.protocol.vitals import VITAL_SIGNS


class ItemThen(TypedDict):
    state: ItemState
    time: float | None
    source: Source | None
    author: str | None


class ReadingThen(TypedDict):
    id: str
    time: float
    value: float
    source: Source


class Moment(TypedDict):
    at: float
    phase: Phase
    items: dict[str, ItemThen]
    vitals: dict[str, ReadingThen]
    alerts: list[str]


def moment_of(case: Case, at: float, as_seen: bool) -> Moment:
    """As seen, it knows nothing that came later. Corrected, it knows all: a tick that was taken back never shows."""
    folded = fold(case)
    if as_seen:
        folded = Fold([e for e in folded.events if e.time <= at and not e.afterwards], folded.protocols)
        alerts = [] if case.silent else showing(folded.alerts, folded.chart, at)
    else:
        alerts = [alert for alert in folded.alerts if alert.start <= at < alert.end]
    chart = folded.chart
    claims = {noted.fact.item: noted for noted in chart.record.of(ItemClaim) if at - UNDER_WAY_FOR_S < noted.time <= at}
    latest = {name: _last_by(chart.vitals.readings[name], at) for name in VITAL_SIGNS}
    return {
        "at": at,
        "phase": chart.progress.at(at)["phase"],
        "items": {
            code: _item(*(history.state(at) if as_seen else _in_hindsight(chart, code, claims.get(code), at)))
            for code, history in chart.items.items()
        },
        "vitals": {
            name: {"id": noted.id, "time": noted.time, "value": noted.fact.value, "source": noted.source}
            for name, noted in latest.items()
            if noted
        },
        "alerts": [] if withholds_alerts(case) else [alert.rule.title for alert in alerts],
    }


def _in_hindsight(
    chart: Chart, code: str, claim: Noted[ItemClaim] | None, at: float
) -> tuple[ItemState, Noted[Any] | None]:
    history = chart.items[code]
    if history.set_aside and history.set_aside.time <= at:
        return "not_applicable", history.set_aside
    if ticks := [tick for tick in history.ticks if tick.time <= at]:
        return "done", next((tick for tick in ticks if tick.by_person), ticks[0])
    if history.offer and history.offer.time <= at:
        return "heard", history.offer
    if claim and claim.fact.state in ("requested", "in_progress"):
        return claim.fact.state, claim
    return "open", None


def _item(state: ItemState, noted: Noted[Any] | None) -> ItemThen:
    if noted is None:
        return {"state": state, "time": None, "source": None, "author": None}
    return {"state": state, "time": noted.time, "source": noted.source, "author": noted.event.author}


def _last_by(readings: Sequence[Noted[Any]], at: float) -> Noted[Any] | None:
    return next((noted for noted in reversed(readings) if noted.time <= at), None)
