"""The readings of an ORU^R01 message, by bed. The patient's name and number are never read."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from cdss.integration.monitors.fields import place_of, text_of, time_of
from cdss.integration.monitors.messages import Message
from cdss.integration.monitors.vocabulary import SIGNALS, UNITS, Signal
from cdss.protocol.entries import POSSIBLE

# OBX-11: cannot be obtained, deleted, wrong, pending, not asked for, an order's detail.
NOT_RESULTS = {"X", "D", "W", "I", "N", "O"}
# OBX-8: invalid, not available, questionable, or made up for calibration, a test or a demonstration.
NOT_MEASURED = {"INV", "NAV", "QUES", "CAL", "TEST", "DEMO"}


class Sample(NamedTuple):
    signal: Signal
    value: float
    # By the monitor's clock: the observation's own time, and that or else its request's.
    own_time: datetime | None
    time: datetime | None
    rank: int


@dataclass
class Bed:
    name: str = ""
    samples: list[Sample] = field(default_factory=list)
    unknown_units: list[str] = field(default_factory=list)


def beds_of(message: Message) -> list[Bed]:
    """A gateway may put several patients into one message."""
    beds, requested_at, headed_at = [Bed()], None, dict[str, datetime | None]()
    for segment in message.body:
        match str(segment[0]):
            case "PID" | "PV1" as kind:
                beds.append(Bed("^".join(place_of(segment, 3)).rstrip("^") if kind == "PV1" else ""))
                requested_at, headed_at = None, {}
            case "OBR":
                requested_at, headed_at = time_of(segment, 7, message.zone), {}
            case "OBX":
                # A pressure's time can stand on the row that heads it: 1.0.1 or 1.0.1.0 heads 1.0.1.1.
                place = text_of(segment, 4)
                own_time = time_of(segment, 14, message.zone) or headed_at.get(place.rpartition(".")[0])
                if place:
                    headed_at[place.removesuffix(".0")] = own_time
                _read_observation(segment, beds[-1], own_time, requested_at)
    return [bed for bed in beds if bed.name or bed.samples or bed.unknown_units] or beds[:1]


def _read_observation(segment: Any, bed: Bed, own_time: datetime | None, requested_at: datetime | None) -> None:
    code = next((code for code in (text_of(segment, 3), text_of(segment, 3, 4)) if code in SIGNALS), None)
    if code is None or (number := _number(segment)) is None:
        return
    signal = SIGNALS[code]
    names = [*filter(None, (text_of(segment, 6, part) for part in (1, 2, 4)))] or [""]
    if (convert := next(filter(None, (UNITS[signal.name].get(name.lower()) for name in names)), None)) is None:
        bed.unknown_units.append(f"{signal.name} in {names[0][:20] or 'no unit'}")
        return
    value, (low, high) = round(convert(number), 1), POSSIBLE[signal.name]
    # Sentinels such as -999, 32767 and NaN lie outside what is possible.
    if low <= value <= high and number >= 0 and (number or signal.zero_is_real):
        bed.samples.append(Sample(signal, value, own_time, own_time or requested_at, [*SIGNALS].index(code)))


def _number(segment: Any) -> float | None:
    flags = {text_of(segment, 8, repeat=repeat) for repeat in range(1, 6)}
    if text_of(segment, 11) not in NOT_RESULTS and not flags & NOT_MEASURED:
        # A structured number is a comparator and then the number. "Below 30" is no reading.
        exact = text_of(segment, 2) == "SN" and text_of(segment, 5) in ("", "=")
        with suppress(ValueError):
            return float(text_of(segment, 5, 2 if exact else 1))
    return None
