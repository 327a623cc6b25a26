"""What the reader remembers of the dialogue. Every part is immutable and bounded."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from cdss.protocol.facts import Detail, Medication, Reading
from recognition.cues import Cues
from recognition.values.measures import LASTING, MONITORED
from recognition.values.speech import Speech

Item = TypeVar("Item")
LIMIT = 48


@dataclass(frozen=True)
class Moment:
    turn: int
    time: float

    def within(self, earlier: "Moment", turns: float, seconds: float) -> bool:
        return self.turn - earlier.turn <= turns and self.time - earlier.time <= seconds


@dataclass(frozen=True)
class Topic:
    """A measure or detail that was asked about or announced, and still waits for its answer."""

    name: str
    at: Moment
    # Asked for, and not merely mentioned.
    asked: bool = True
    # Its name was the last thing said, as when a recogniser cuts "pressure is" from its number.
    dangling: bool = False


@dataclass(frozen=True)
class PastReading:
    reading: Reading
    at: Moment

    @property
    def is_measured(self) -> bool:
        return self.reading.name not in LASTING


@dataclass(frozen=True)
class PastMedication:
    medication: Medication
    at: Moment


@dataclass(frozen=True)
class ReaderState:
    """`ReaderState()` starts a case. The newest entry of each tuple is its last."""

    turn: int = 0
    topics: tuple[Topic, ...] = ()
    # The latest charted, offered and handed-over reading of each measure.
    readings: tuple[PastReading, ...] = ()
    # Those that were offered only because they may have been misheard.
    unclear: tuple[PastReading, ...] = ()
    # Orders that nobody has yet reported as given.
    orders: tuple[PastMedication, ...] = ()
    # Doses that were only drawn up or asked about, in case one is then given with no dose said.
    prepared: tuple[PastMedication, ...] = ()
    # The last administration of each medication. For blood, the amount is the running total.
    given: tuple[PastMedication, ...] = ()
    details: tuple[Detail, ...] = ()
    questions: tuple[Topic, ...] = ()
    tourniquet: bool = False
    # The model's chance that the last utterance was a handover, which often runs on into the next.
    handover: float = 0.0
    # When somebody last asked for a usual, a past or a hoped-for figure.
    asked_aside: Moment | None = None
    asked_of_another: Moment | None = None
    told_of_another: Moment | None = None
    # Words that may be the patient's name, and whether the last utterance asked for it.
    names: tuple[str, ...] = ()
    asked_name: bool = False
    # Whether anybody has been heard to examine or question the patient.
    examined: bool = False
    open_handover: Moment | None = None
    # When the last utterance ended, and the number that it ended on, which may prove to be half of a pressure.
    last_end: float = 0.0
    last_number: float | None = None

    def charted(self, name: str) -> PastReading | None:
        for past in reversed(self.readings):
            if past.reading.name == name and past.reading.sure and past.reading.origin == "team":
                return past
        return None

    def latest(self, name: str) -> PastReading | None:
        return next((past for past in reversed(self.readings) if past.reading.name == name), None)


@dataclass(frozen=True)
class Turn:
    """One utterance with all that is known when it is read."""

    speech: Speech
    cues: Cues
    state: ReaderState
    now: Moment
    pause_s: float

    def chance(self, name: str) -> float:
        return self.cues.states.get(name, 0.0)

    def chance_of_any(self) -> float:
        """Of the likeliest vital sign."""
        return max(map(self.chance, MONITORED))

    @cached_property
    def activities(self) -> frozenset[str]:
        return frozenset(activity.activity for activity in self.cues.activities)

    @cached_property
    def brief(self) -> bool:
        """Short enough for the model's one intention to describe all of it."""
        words = self.speech.words
        return len(words) <= 14 and "." not in words[:-1] and "?" not in words[:-1]


def bounded(*items: Item) -> tuple[Item, ...]:
    return items[-LIMIT:]
