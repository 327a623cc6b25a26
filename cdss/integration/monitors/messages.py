"""Reads an HL7 v2 ORU^R01 message, and writes its acknowledgement. The patient's name and number are never read."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

import hl7
from django.utils import timezone

from cdss.integration.monitors.vocabulary import SIGNALS, UNITS, Signal
from cdss.protocol.entries import POSSIBLE

# OBX-11: cannot be obtained, deleted, wrong, pending, not asked for, an order's detail.
NOT_RESULTS = {"X", "D", "W", "I", "N", "O"}
# OBX-8: invalid, not available, questionable, or made up for calibration, a test or a demonstration.
NOT_MEASURED = {"INV", "NAV", "QUES", "CAL", "TEST", "DEMO"}
UNREADABLE = "MSH|^~\\&|||||||ORU^R01||P|2.6"
_USUAL_DELIMITERS = hl7.parse(UNREADABLE)
# HL7 table 0357.
SEGMENTS, REQUIRED, UNKNOWN_VALUE, WRONG_TYPE, WRONG_PROCESSING, UNKNOWN_KEY, INTERNAL = (
    100,
    101,
    103,
    200,
    202,
    204,
    207,
)


class RejectedError(Exception):
    """`kind` is R where the header or the server is the cause, and E where the content is."""

    def __init__(self, kind: str, code: int, text: str) -> None:
        super().__init__(text)
        self.kind, self.code = kind, code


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


class Message:
    def __init__(self, frame: bytes) -> None:
        try:
            self._parsed = hl7.parse(frame.decode(errors="replace").replace("\n", "\r").replace("\0", ""))
        except (hl7.ParseException, IndexError, AssertionError):
            raise RejectedError("R", SEGMENTS, "This is not an HL7 v2 message") from None
        self._header = self._parsed[0]
        self.application = _text(self._header, 3)
        self.sent_at = _time(self._header, 7)

    def check(self) -> None:
        if (_text(self._header, 9), _text(self._header, 9, 2)) != ("ORU", "R01"):
            raise RejectedError("R", WRONG_TYPE, "Only ORU R01 is taken")
        if not _text(self._header, 10):
            raise RejectedError("R", REQUIRED, "MSH-10 is empty")
        if _text(self._header, 11) in ("T", "D"):
            raise RejectedError("R", WRONG_PROCESSING, "Training and debugging messages are not charted")

    @property
    def digest(self) -> str:
        """The same for a retransmission, which may bear a new time. A control id alone comes round again."""
        return hashlib.sha256("\r".join([_text(self._header, 10), *map(str, self._parsed[1:])]).encode()).hexdigest()

    def beds(self) -> list[Bed]:
        """A gateway may put several patients into one message."""
        beds, requested_at = [Bed()], None
        for segment in self._parsed[1:]:
            match str(segment[0]):
                case "PID" | "PV1" as kind:
                    name = "^".join(_text(segment, 3, part) for part in (1, 2, 3)).rstrip("^")
                    beds.append(Bed(name if kind == "PV1" else ""))
                    requested_at = None
                case "OBR":
                    requested_at = _time(segment, 7)
                case "OBX":
                    _read_observation(segment, beds[-1], requested_at)
        return [bed for bed in beds if bed.name or bed.samples or bed.unknown_units] or beds[:1]

    def acknowledgement(self, error: RejectedError | None = None, note: str = "") -> bytes | None:
        """One answer: the commit acknowledgement if MSH-15 asks for it, or else the application's."""
        commit, application = _text(self._header, 15), _text(self._header, 16)
        wanted = ("AL", "ER" if error else "SU")
        if commit not in wanted and application not in wanted and (commit == "NE" or application):
            return None
        code = ("C" if commit in wanted else "A") + (error.kind if error else "A")
        event, control, processing, version = (_plain(_text(self._header, *at)) for at in ((9, 2), (10,), (11,), (12,)))
        there, here = ([self._party(number) for number in pair] for pair in ((3, 4), (5, 6)))
        now = f"{timezone.localtime():%Y%m%d%H%M%S%z}"
        header = [here[0] or "CDSS", here[1], *there, now, "", f"ACK^{event}^ACK", hl7.generate_message_control_id()]
        segments = [["MSH", "^~\\&", *header, processing or "P", version or "2.6"]]
        segments.append(["MSA", code, control, _plain(str(error or note))[:80]])
        if error:
            segments.append(["ERR", "", "", f"{error.code}^^HL70357", "E"])
        return "".join("|".join(fields).rstrip("|") + "\r" for fields in segments).encode()

    def _party(self, number: int) -> str:
        return "^".join(_plain(_text(self._header, number, part)) for part in (1, 2, 3)).rstrip("^")


def unreadable(error: RejectedError) -> bytes | None:
    return Message(UNREADABLE.encode()).acknowledgement(error)


def _read_observation(segment: Any, bed: Bed, requested_at: datetime | None) -> None:
    code = next((code for code in (_text(segment, 3), _text(segment, 3, 4)) if code in SIGNALS), None)
    flags = {_text(segment, 8, repeat=repeat) for repeat in range(1, 6)}
    if code is None or _text(segment, 11) in NOT_RESULTS or flags & NOT_MEASURED:
        return
    signal, unit = SIGNALS[code], _text(segment, 6)
    # A structured number is a comparator and then the number. "Below 30" is no reading.
    exact = _text(segment, 2) == "SN" and _text(segment, 5) in ("", "=")
    try:
        number = float(_text(segment, 5, 2 if exact else 1))
    except ValueError:
        return
    names = (unit, *filter(None, (_text(segment, 6, part) for part in (2, 4))))
    known = [UNITS[signal.name][name.lower()] for name in names if name.lower() in UNITS[signal.name]]
    if not known:
        bed.unknown_units.append(f"{signal.name} in {unit[:20] or 'no unit'}")
        return
    value, (low, high) = round(known[-1](number), 1), POSSIBLE[signal.name]
    # Sentinels such as -999, 32767 and NaN lie outside what is possible.
    if low <= value <= high and number >= 0 and (number or signal.zero_is_real):
        own_time = _time(segment, 14)
        bed.samples.append(Sample(signal, value, own_time, own_time or requested_at, [*SIGNALS].index(code)))


def _text(segment: Any, number: int, component: int = 1, repeat: int = 1) -> str:
    """Empty where the segment has no such part."""
    with suppress(IndexError, ValueError):
        return str(segment.extract_field(1, number, repeat, component)).replace("\0", "").strip()
    return ""


def _time(segment: Any, number: int) -> datetime | None:
    with suppress(ValueError, OverflowError):
        # A date alone says nothing of how old a reading is.
        if len(text := _text(segment, number)) >= len("YYYYMMDDHHMM") and text[:12].isdecimal():
            moment: datetime = hl7.parse_datetime(text)
            return moment.astimezone(UTC)
    return None


def _plain(text: str) -> str:
    return str(_USUAL_DELIMITERS.escape(text))
