"""The shape of a case's analysis, for the schema. Times are seconds from the case's second zero."""

from typing_extensions import TypedDict

from cdss.protocol.events import Source
from cdss.protocol.facts import Activity, Intention
from cdss.protocol.view import ProgressView, Severity


class LabelledUtterance(TypedDict):
    start: float
    end: float
    text: str
    activities: list[Activity]
    intention: Intention


class TickedItem(TypedDict):
    item: str
    time: float
    source: Source


class StatedValue(TypedDict):
    """A number in its canonical unit, or a text: a finding's name, or a drug with its dose, as in `txa:1g`."""

    name: str
    value: float | str
    time: float
    source: Source


class RaisedAlert(TypedDict):
    rule: str
    time: float
    severity: Severity


class CaseAnalysis(TypedDict):
    """`pending` is true while input waits to be recognised. Read `problems` once it is false.

    `timed` is false for a text with no times. Its times are made up and give only the order, and it has no progress.
    """

    utterances: list[LabelledUtterance]
    done: list[TickedItem]
    values: list[StatedValue]
    alerts: list[RaisedAlert]
    progress: list[ProgressView]
    offered: list[StatedValue]
    crew: list[StatedValue]
    orders: list[StatedValue]
    details: list[StatedValue]
    timed: bool
    notices: list[str]
    pending: bool
    problems: list[str]
    models: list[str]
