"""What only a reviewer can enter, looking back. Ticks and values are corrected with the bedside's own entries."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cdss.protocol.entries import Enter, Mark, Strike
from cdss.protocol.facts import PHASES, Activity, Frozen, Intention, Phase


class Reword(Frozen):
    """What an utterance really said. It is then recognised again, with all that follow it."""

    kind: Literal["reword"] = "reword"
    number: int = Field(ge=1, lt=2**31)
    text: str = Field(min_length=1)


class Relabel(Frozen):
    kind: Literal["relabel"] = "relabel"
    number: int = Field(ge=1, lt=2**31)
    activities: tuple[Activity, ...] = Field(min_length=1, max_length=8)
    intention: Intention


class Boundaries(Frozen):
    """When each phase began. It replaces every phase that was heard or tapped: one left out never began."""

    kind: Literal["boundaries"] = "boundaries"
    starts: dict[Phase, Annotated[float, Field(ge=0)]]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for earlier, later in pairwise(sorted(self.starts, key=PHASES.index)):
            if self.starts[later] < self.starts[earlier]:
                raise ValueError(f"the phase {later} cannot begin before {earlier}")
        return self


class Redact(Frozen):
    """Records that the sound, pictures and words from the event's time until `end` were erased."""

    kind: Literal["redact"] = "redact"
    end: float = Field(ge=0)


class Undo(Frozen):
    """Takes back an earlier correction, as if it had never been made. Words are put back by rewording them."""

    kind: Literal["undo"] = "undo"
    seq: int = Field(ge=1, lt=2**31)


Afterthought = Reword | Relabel | Boundaries | Redact | Undo
Correction = Annotated[Mark | Enter | Strike | Afterthought, Field(discriminator="kind")]
