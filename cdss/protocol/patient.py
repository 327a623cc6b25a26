"""What is known of the patient: age, weight, the time of the injury, and short details."""

from bisect import bisect_right
from collections.abc import Iterable

from cdss.protocol.events import Noted
from cdss.protocol.facts import Detail, Reading
from cdss.protocol.record import Record
from cdss.protocol.trail import TIME

PATIENT_MEASURES = ("age", "weight", "minutes_since_injury")
# An age or weight this many times the known one, or less by as much, is more likely someone else's.
SOMEONE_ELSE = 1.5


def patient_of(record: Record) -> "Patient":
    return record.memo.call(Patient, record.memo.filter(_is_about_patient, record.of(Reading)), record.of(Detail))


class Patient:
    """These count from anyone, the ambulance crew too. They do not change, so speech never overrules a person."""

    def __init__(self, readings: Iterable[Noted[Reading]], details: Iterable[Noted[Detail]]) -> None:
        self.accepted: dict[str, list[Noted[Reading | Detail]]] = {}
        self.offered: dict[str, Noted[Reading | Detail]] = {}
        # The ids of all that were only offered.
        self.doubted: set[str] = set()
        stated: list[Noted[Reading | Detail]] = [*readings, *details]
        for noted in stated:
            name = "injury_time" if noted.fact.name == "minutes_since_injury" else noted.fact.name
            known = self.latest(name)
            if noted.by_person or _believable(noted, known, self.offered.get(name)):
                self.accepted.setdefault(name, []).append(noted)
                self.offered.pop(name, None)
            elif known is None or stated_value(known) != stated_value(noted):
                self.offered[name] = noted
                self.doubted.add(noted.id)

    def latest(self, name: str) -> Noted[Reading | Detail] | None:
        return self.accepted[name][-1] if self.accepted.get(name) else None

    def number(self, name: str, time: float = float("inf")) -> float | None:
        """The age, weight or time of injury as it was known at `time`."""
        history = self.accepted.get(name, [])
        count = bisect_right(history, time, key=TIME)
        return float(stated_value(history[count - 1])) if count else None

    @property
    def confirmed_weight(self) -> float | None:
        weight = self.latest("weight")
        return self.number("weight") if weight and weight.by_person else None


def _is_about_patient(noted: Noted[Reading]) -> bool:
    return noted.fact.name in PATIENT_MEASURES


def _believable(
    heard: Noted[Reading | Detail], known: Noted[Reading | Detail] | None, offered: Noted[Reading | Detail] | None
) -> bool:
    if (known and known.by_person) or (isinstance(heard.fact, Reading) and not heard.fact.sure):
        return False
    if known is None or heard.fact.name not in ("age", "weight"):
        return True
    low, high = sorted(float(stated_value(each)) for each in (heard, known))
    # Said twice running, it was the first figure that was wrong.
    return high <= low * SOMEONE_ELSE or (offered is not None and stated_value(offered) == stated_value(heard))


def stated_value(noted: Noted[Reading | Detail]) -> float | str:
    if isinstance(noted.fact, Detail):
        return noted.fact.text
    if noted.fact.name == "minutes_since_injury":
        return noted.event.time - 60 * noted.fact.value
    return noted.fact.value
