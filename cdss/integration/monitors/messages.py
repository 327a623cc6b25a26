"""An HL7 v2 message: what its header says, and its acknowledgement."""

import hashlib
import re
from typing import Any

import hl7
import hl7.util
from django.utils import timezone

from cdss.integration.monitors.fields import place_of, text_of, time_of, zone_of

# It quotes any field that it cannot unescape, and a field may name the patient.
# A filter, since setting Django up switches a disabled logger on again.
hl7.util.logger.addFilter(lambda record: False)

UNREADABLE = "MSH|^~\\&|||||||ORU^R01||P|2.6"
_USUAL_DELIMITERS = hl7.parse(UNREADABLE)
# By MSH-18. Any other is read as UTF-8, which holds ASCII.
CODECS = {f"8859/{part}": f"iso8859-{part}" for part in (*range(1, 10), 15)}
LONGEST_NOTE = 80
# HL7 table 0357.
SEGMENTS, REQUIRED, UNKNOWN_VALUE = 100, 101, 103
WRONG_TYPE, WRONG_PROCESSING, UNKNOWN_KEY, INTERNAL = 200, 202, 204, 207


class RejectedError(Exception):
    """`kind` is R where the header or the server is the cause, and E where the content is."""

    def __init__(self, kind: str, code: int, text: str) -> None:
        super().__init__(text)
        self.kind, self.code = kind, code


class Message:
    def __init__(self, frame: bytes) -> None:
        frame = frame.replace(b"\n", b"\r").replace(b"\0", b"").strip()
        self._charset = text_of(_segments(frame.partition(b"\r")[0], "ascii")[0], 18)
        self._codec = CODECS.get(self._charset, "utf-8")
        self._header, *self.body = _segments(frame, self._codec)
        self.application = text_of(self._header, 3)
        self.zone = zone_of(self._header, 7)
        self.sent_at = time_of(self._header, 7, self.zone)

    def check(self) -> None:
        if (text_of(self._header, 9), text_of(self._header, 9, 2)) != ("ORU", "R01"):
            raise RejectedError("R", WRONG_TYPE, "Only ORU R01 is taken")
        if not text_of(self._header, 10):
            raise RejectedError("R", REQUIRED, "MSH-10 is empty")
        if text_of(self._header, 11) in ("T", "D"):
            raise RejectedError("R", WRONG_PROCESSING, "Training and debugging messages are not charted")
        if any(str(segment[0]) == "MSH" for segment in self.body):
            raise RejectedError("R", SEGMENTS, "Send one message in each frame")

    @property
    def digest(self) -> str:
        """The same for a retransmission, which may bear a new time. A control id alone comes round again."""
        return hashlib.sha256("\r".join([text_of(self._header, 10), *map(str, self.body)]).encode()).hexdigest()

    def acknowledgement(self, error: RejectedError | None = None, note: str = "") -> bytes | None:
        """One answer: the commit acknowledgement if MSH-15 asks for it, or else the application's."""
        commit, application = text_of(self._header, 15), text_of(self._header, 16)
        wanted = ("AL", "ER" if error else "SU")
        if commit not in wanted and application not in wanted and (commit == "NE" or application):
            return None
        code = ("C" if commit in wanted else "A") + (error.kind if error else "A")
        verdict = ["MSA", code, _plain(text_of(self._header, 10)), _plain(str(error or note)[:LONGEST_NOTE])]
        segments = [self._answering_header(), verdict]
        if error:
            segments.append(["ERR", "", "", f"{error.code}^^HL70357", "E"])
        return "".join("|".join(fields).rstrip("|") + "\r" for fields in segments).encode(self._codec, "replace")

    def _answering_header(self) -> list[str]:
        event, processing, version = (_plain(text_of(self._header, *at)) for at in ((9, 2), (11,), (12,)))
        parties = ["^".join(map(_plain, place_of(self._header, number))).rstrip("^") for number in (5, 6, 3, 4)]
        now, control = f"{timezone.localtime():%Y%m%d%H%M%S%z}", hl7.generate_message_control_id()
        header = ["MSH", "^~\\&", parties[0] or "CDSS", *parties[1:], now, "", f"ACK^{event}^ACK", control]
        return [*header, processing or "P", version or "2.6", *[""] * 5, _plain(self._charset)]


def unreadable(error: RejectedError) -> bytes | None:
    return Message(UNREADABLE.encode()).acknowledgement(error)


def _segments(frame: bytes, codec: str) -> list[Any]:
    text = frame.decode(codec, "replace")
    # The library would make as many lines as an escape such as \.sp999999999\ asks for.
    text = re.sub(rf"(?<={re.escape(text[6:7])}\.[a-z][a-z])[-+ \d]+", "", text)
    try:
        return list(hl7.parse(text))
    except (hl7.ParseException, IndexError, AssertionError):
        raise RejectedError("R", SEGMENTS, "This is not an HL7 v2 message") from None


def _plain(text: str) -> str:
    """The library's own escape of a letter outside ASCII takes no account of the character set."""
    printable = (character if character.isprintable() else " " for character in text)
    return "".join(_USUAL_DELIMITERS.escape(each) if each.isascii() else each for each in printable)
