"""What a person can enter into a case."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from cdss.protocol.facts import Frozen, Measure, Phase, Reading, Value

Code = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
FactId = Annotated[str, StringConstraints(max_length=400)]

# Wider than any patient, so that only a slip of the finger is refused.
POSSIBLE: dict[Measure, tuple[float, float]] = {
    "hr": (0, 350), "rr": (0, 150), "sbp": (0, 350), "dbp": (0, 250), "spo2": (0, 100), "etco2": (0, 150),
    "temp": (10, 46), "gcs": (3, 15), "gcs_e": (1, 4), "gcs_v": (1, 5), "gcs_m": (1, 6),
    "age": (0, 125), "weight": (0.3, 500), "minutes_since_injury": (0, 43_200),
}  # fmt: skip


def _possible(value: Value) -> Value:
    if isinstance(value, Reading):
        low, high = POSSIBLE[value.name]
        if not low <= value.value <= high:
            raise ValueError(f"{value.name} must be between {low:g} and {high:g}, not {value.value:g}")
    return value


class Mark(Frozen):
    """Sets an item. "open" is the undo: it sets aside all that was heard or tapped about the item until then."""

    kind: Literal["mark"] = "mark"
    item: Code
    state: Literal["done", "not_applicable", "open"]
    reason: str = Field(default="", max_length=200)

    @model_validator(mode="after")
    def _explained(self) -> Self:
        if self.state == "not_applicable" and not self.reason.strip():
            raise ValueError("an item that is not applicable needs a reason")
        return self


class Enter(Frozen):
    """New values. With `replaces` it corrects or confirms earlier ones, and takes their place in time."""

    kind: Literal["enter"] = "enter"
    values: tuple[Annotated[Value, AfterValidator(_possible)], ...] = Field(min_length=1, max_length=12)
    replaces: tuple[FactId, ...] = Field(default=(), max_length=12)
    # The order that this dose carries out. However many screens say so, it was given once.
    fulfils: FactId | None = None


class Strike(Frozen):
    """Says that these facts are wrong or belong to another patient."""

    kind: Literal["strike"] = "strike"
    targets: tuple[FactId, ...] = Field(min_length=1, max_length=50)


class SetPhase(Frozen):
    kind: Literal["phase"] = "phase"
    phase: Phase


class Note(Frozen):
    kind: Literal["note"] = "note"
    text: str = Field(min_length=1, max_length=2000)


class Arrive(Frozen):
    """A member of the team has come in."""

    kind: Literal["arrive"] = "arrive"
    role: str = Field(min_length=1, max_length=60)


class Silence(Frozen):
    """Dismisses a rule's alert, or with `seconds` snoozes it. It comes back if things worsen."""

    kind: Literal["silence"] = "silence"
    rule: Code
    seconds: float | None = Field(default=None, gt=0, le=3600)
    # The `seq` of the view that the person was looking at. Nobody dismisses what they have not seen.
    seen: int | None = None


class Pause(Frozen):
    """Stops or resumes the recording of the room."""

    kind: Literal["pause"] = "pause"
    paused: bool
    after_silence: bool = False


class End(Frozen):
    """Ends the case, or with `ended=False` opens it again."""

    kind: Literal["end"] = "end"
    ended: bool = True


Entry = Annotated[Mark | Enter | Strike | SetPhase | Note | Arrive | Silence | Pause | End, Field(discriminator="kind")]


def targets_of(entry: object) -> tuple[str, ...]:
    """The ids of the facts that an entry strikes or replaces."""
    return entry.targets if isinstance(entry, Strike) else entry.replaces if isinstance(entry, Enter) else ()
