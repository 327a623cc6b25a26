"""The shape of a case as a screen draws it. Times are seconds from the case's second zero."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from cdss.protocol.events import Source
from cdss.protocol.facts import Phase

ItemState = Literal["open", "requested", "in_progress", "heard", "done", "not_applicable"]
Severity = Literal["critical", "warning", "quiet"]


class Evidence(TypedDict):
    """Where a fact came from. `id` is what an entry names to strike, replace or move it."""

    id: str
    time: float
    source: Source
    author: str | None
    text: str | None
    # The number of the utterance, when its sound can be played.
    audio: int | None


class ItemView(TypedDict):
    code: str
    label: str
    state: ItemState
    evidence: Evidence | None
    reason: str
    # Recognition does not know this item, so only a person can tick it.
    by_hand_only: bool


class GroupView(TypedDict):
    code: str
    title: str
    # The phases in which this group is the current one.
    phases: list[Phase]
    required: bool
    items: list[ItemView]


class ReadingView(TypedDict):
    name: str
    value: float
    evidence: Evidence


class VitalView(TypedDict):
    # The last dozen readings, oldest first.
    readings: list[ReadingView]
    # A number that was heard poorly and waits for a person. It neither charts nor alerts.
    offered: ReadingView | None
    normal: tuple[float, float] | None


class PatientField(TypedDict):
    """`value` is years, kilograms, the time of the injury (negative before second zero) or a text."""

    value: float | str
    evidence: Evidence


class PatientView(TypedDict):
    """Keys: age, weight, injury_time, allergies, anticoagulants, pregnancy, mechanism, activation."""

    known: dict[str, PatientField]
    # Heard poorly, or heard after a person entered something else.
    offered: dict[str, PatientField]
    # What a threshold or a dose is waiting for: "age", "weight" (to be confirmed), "injury_time".
    asks: list[str]


class FindingView(TypedDict):
    name: str
    label: str
    # False once it was contradicted or resolved.
    present: bool
    evidence: Evidence


class DoseView(TypedDict):
    amount: float | None
    unit: str | None
    per_kg: bool
    evidence: Evidence


class MedicationView(TypedDict):
    name: str
    label: str
    category: str
    # Such as "150 mcg" or "2 units + 250 ml"; empty when no amount is known.
    total: str
    doses: list[DoseView]


class CrewView(TypedDict):
    """The ambulance crew's account, kept apart from what was measured in the room."""

    readings: list[ReadingView]
    findings: list[FindingView]
    medications: list[MedicationView]


class Answer(TypedDict):
    """A one-tap reply: send `entry` as it is."""

    label: str
    entry: dict[str, Any]


class OrderView(TypedDict):
    label: str
    acknowledged: bool
    evidence: Evidence
    done: Answer


class AlertView(TypedDict):
    rule: str
    severity: Severity
    title: str
    # What was heard or not heard, in the product's own words: it holds no speech.
    summary: str
    action: str
    # When it was raised, or last came back. A sound is due when this changes on a critical alert.
    time: float
    evidence: list[Evidence]
    answers: list[Answer]
    # The microphone was off for part of the time in which the answer might have been spoken.
    microphone_was_down: bool


class Timers(TypedDict):
    """The times to count from."""

    arrival: float | None
    last_vitals: float | None
    tourniquet: float | None
    arrest: float | None
    # The start of the arrest, or a person's latest tick of `cpr`, which is how a rhythm check restarts the cycle.
    cpr_cycle: float | None
    cpr_cycle_s: float


class ProgressView(TypedDict):
    time: float
    phase: Phase
    completeness: float
    remaining_s: float
    # The time left lies between these four times in five.
    range_s: NotRequired[tuple[float, float]]


class TableRow(TypedDict):
    label: str
    value: str
    note: str


class DosingView(TypedDict):
    """The tables are empty unless `state` is "ready"."""

    state: Literal["not_approved", "needs_weight", "ready"]
    weight: float | None
    doses: list[TableRow]
    equipment: list[TableRow]


class Line(TypedDict):
    """A line of the transcript, a note, or a team member's arrival."""

    text: str
    evidence: Evidence


class Choice(TypedDict):
    name: str
    label: str


class MedicationChoice(Choice):
    category: str
    unit: str


class Choices(TypedDict):
    """What the protocol offers to tap."""

    roles: list[str]
    reasons: list[str]
    findings: list[Choice]
    medications: list[MedicationChoice]


class View(TypedDict):
    protocol: str
    clock: float
    # Time alone does not change the view before this.
    fresh_until: float
    ended: bool
    paused: Literal["by_person", "after_silence"] | None
    mode: Literal["survey", "arrest", "death"]
    progress: ProgressView
    groups: list[GroupView]
    # Keys: hr, sbp, dbp, spo2, rr, temp, etco2, gcs (spoken, or the sum of its parts), gcs_e, gcs_v, gcs_m.
    vitals: dict[str, VitalView]
    patient: PatientView
    findings: list[FindingView]
    medications: list[MedicationView]
    crew: CrewView
    orders: list[OrderView]
    # Active and not silenced, most urgent first. Quiet ones are a list that never interrupts.
    alerts: list[AlertView]
    timers: Timers
    # None for an adult.
    dosing: DosingView | None
    notes: list[Line]
    team: list[Line]
    # The last hundred utterances.
    transcript: list[Line]
    choices: Choices
