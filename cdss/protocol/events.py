"""One row of a case's log, and the facts that it holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import Field

from cdss.protocol.corrections import Afterthought
from cdss.protocol.entries import Enter, Entry
from cdss.protocol.facts import Frozen, Measure, Outlook, Reading, Understanding, Utterance, Value

# No resuscitation lasts a day, so a later time is a mistake of units or of zero.
LONGEST_CASE_S = 86_400
LONGEST_UTTERANCE_CHARACTERS = 5_000
MOST_UTTERANCES = 50_000

F_co = TypeVar("F_co", covariant=True)


class Heard(Frozen):
    """An utterance and what recognition made of it. A later one with the same number supersedes it."""

    kind: Literal["heard"] = "heard"
    number: int
    utterance: Utterance
    understanding: Understanding
    has_audio: bool = False
    # False if the words came with no times: these then give only their order.
    timed: bool = True


class Monitored(Frozen):
    """Readings that a bedside monitor sent."""

    kind: Literal["monitor"] = "monitor"
    readings: tuple[Reading, ...] = Field(min_length=1)
    # Those that are samples of a signal, of which one alone may be an artefact. A cuff's pressure is not.
    continuous: tuple[Measure, ...] = ()


class Watched(Frozen):
    """How far the case has come, by a model that also sees the room or hears its sound."""

    kind: Literal["watched"] = "watched"
    outlook: Outlook


Body = Annotated[Heard | Monitored | Watched | Entry | Afterthought, Field(discriminator="kind")]
Source = Literal["heard", "person", "monitor"]


@dataclass(frozen=True, eq=False)
class Event:
    seq: int
    # The sender's command id.
    id: str
    time: float
    body: Body
    author: str | None = None
    # Made in review, or by recognising the case again: the team never saw it. `time` is the moment that it is about.
    afterwards: bool = False

    @cached_property
    def facts(self) -> "tuple[Noted[Any], ...]":
        """Ids depend on names rather than on positions, so that they outlast a second recognition."""
        if isinstance(self.body, Heard):
            source, understanding = f"u{self.body.number}", self.body.understanding
            claims = (Noted(f"{source}/item:{claim.item}", self.time, claim, self) for claim in understanding.items)
            return (*claims, *self._values(source, understanding.values))
        if isinstance(self.body, Enter):
            return self._values(self.id, self.body.values)
        if isinstance(self.body, Monitored):
            return self._values(self.id, self.body.readings)
        return (Noted(f"{self.id}/{self.body.kind}", self.time, self.body, self),)

    def _values(self, source: str, values: tuple[Value, ...]) -> "tuple[Noted[Value], ...]":
        seen: dict[str, int] = {}
        noted = []
        for value in values:
            seen[value.name] = seen.get(value.name, 0) + 1
            repeat = f"#{seen[value.name]}" if seen[value.name] > 1 else ""
            noted.append(Noted(f"{source}/{value.name}{repeat}", self.time, value, self))
        return tuple(noted)


@dataclass(frozen=True, eq=False, slots=True)
class Noted(Generic[F_co]):
    """A fact with its place in the case."""

    id: str
    time: float
    fact: F_co
    event: Event

    @property
    def source(self) -> Source:
        kind = self.event.body.kind
        return "heard" if kind in ("heard", "watched") else "monitor" if kind == "monitor" else "person"

    @property
    def by_person(self) -> bool:
        return self.source == "person"


def source_of(fact_id: str) -> str:
    """The part of a fact's id that names its utterance or command."""
    return fact_id.partition("/")[0]
