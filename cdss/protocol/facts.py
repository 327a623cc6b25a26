"""What recognition can tell the checklist. Times are seconds from the case's second zero."""

from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

Phase = Literal["pre_arrival", "arrival", "primary", "secondary", "post_secondary", "departure"]
Stage = Literal["before", "during", "after", "other"]
Intention = Literal["DIR", "Q", "RS", "RP", "CL", "ACK"]
# "crew" is an ambulance crew's account of what happened before arrival.
Origin = Literal["team", "crew"]
Measure = Literal[
    "hr", "rr", "sbp", "dbp", "spo2", "etco2", "temp", "gcs", "gcs_e", "gcs_v", "gcs_m",
    "age", "weight", "minutes_since_injury",
]  # fmt: skip
FindingName = Literal[
    "airway_compromised", "breath_sounds_reduced", "pulse_absent", "pupils_abnormal", "bleeding_major",
    "pelvis_unstable", "fast_positive", "etco2_lost", "death",
]  # fmt: skip
DetailName = Literal["allergies", "anticoagulants", "pregnancy", "mechanism", "activation"]
DoseUnit = Literal["mcg", "mg", "g", "ml", "units", "meq", "mmol"]

PHASES: tuple[Phase, ...] = get_args(Phase)
GCS_PARTS = ("gcs_e", "gcs_v", "gcs_m")


class Frozen(BaseModel):
    # An error must not quote its input, which may be speech.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


class Word(Frozen):
    text: str
    start: float
    end: float
    confidence: float


class Utterance(Frozen):
    """One stretch of speech. `words` is empty when the text came from a transcript."""

    start: float
    end: float
    text: str
    words: tuple[Word, ...] = ()


class Activity(Frozen):
    activity: str
    stage: Stage


class ItemClaim(Frozen):
    """What an utterance says about a checklist item. "heard" is offered for confirmation and never ticks."""

    item: str
    state: Literal["requested", "in_progress", "heard", "done"]
    confidence: float


class Reading(Frozen):
    """A number in its canonical unit: per minute, mmHg, percent, degrees Celsius, years, kilograms, minutes."""

    kind: Literal["reading"] = "reading"
    name: Measure
    value: float
    origin: Origin = "team"
    # A number that is not sure is offered for confirmation, and neither charts nor alerts.
    sure: bool = True


class Finding(Frozen):
    """`present=False` contradicts or resolves it: equal breath sounds, bleeding controlled, a pulse back."""

    kind: Literal["finding"] = "finding"
    name: FindingName
    present: bool = True
    origin: Origin = "team"


class Medication(Frozen):
    """A drug, blood product or fluid. `name` is generic and in snake case, such as `txa` or `red_cells`."""

    kind: Literal["medication"] = "medication"
    name: str = Field(min_length=1, max_length=60)
    category: Literal["drug", "blood", "fluid"] = "drug"
    status: Literal["ordered", "given"] = "given"
    amount: float | None = Field(default=None, gt=0)
    unit: DoseUnit | None = None
    per_kg: bool = False
    origin: Origin = "team"


class Detail(Frozen):
    """A short text about the patient. "none" says that there is nothing: no allergy, not pregnant."""

    kind: Literal["detail"] = "detail"
    name: DetailName
    text: str = Field(min_length=1, max_length=200)
    origin: Origin = "team"


Value = Annotated[Reading | Finding | Medication | Detail, Field(discriminator="kind")]


class Withdrawal(Frozen):
    """The speaker took back the values of this name that were stated `turns_back` utterances ago (1 is the last)."""

    turns_back: int = Field(ge=1)
    name: str


class Outlook(Frozen):
    """How far the case has come at the end of an utterance. Before arrival, the time left counts from arrival."""

    phase: Phase
    remaining_s: float = Field(ge=0)
    # The time left lies between these four times in five.
    range_s: tuple[float, float] | None = None


class Understanding(Frozen):
    """Everything that recognition makes of one utterance, from it and the ones before it."""

    activities: tuple[Activity, ...]
    intention: Intention
    items: tuple[ItemClaim, ...] = ()
    values: tuple[Value, ...] = ()
    withdrawals: tuple[Withdrawal, ...] = ()
    outlook: Outlook
