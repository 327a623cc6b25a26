"""Whether sound is missing from the middle of a file. FFmpeg steps over what it does not understand, and goes on."""

import re
from math import inf
from typing import Any

import av
from av.container import InputContainer

_GAP_S = 0.1
# No frame of MP3 is this long.
_JUNK_BYTES = 3000
# More than a container puts between two packets.
_SKIPPED_BYTES = 1024
_TAG = re.compile(rb"ID3[\2-\4]\0|APETAGEX")


class Holes:
    """A gap in the timestamps may be a mere pause. It is damage if bytes went unread too."""

    def __init__(self, container: InputContainer) -> None:
        self._format = container.format.name.split(",")[0]
        self._place = self._taken = self._last_size = 0
        self._expected_s = inf
        # FLAC has no way to pause.
        self._skipped = self._format == "flac"
        self._gap = self._junk = self._tagged = False

    @property
    def found(self) -> bool:
        return self._junk or (self._gap and self._skipped)

    def see(self, packet: "av.Packet[Any]") -> None:
        """Each packet, of any track."""
        self._skipped |= packet.is_corrupt
        if self._format in ("matroska", "ogg") and packet.pos is not None and packet.pos > self._place:
            self._skipped |= self._place > 0 and packet.pos - self._place - self._taken > _SKIPPED_BYTES
            self._place, self._taken = packet.pos, 0
        self._taken += packet.size

    def hear(self, packet: "av.Packet[Any]") -> None:
        """Each packet of the sound."""
        if packet.pts is None or not packet.time_base:
            return
        if self._format == "mp3":
            # It has no clock, but junk comes as part of a packet, as tags do, and padding at either end.
            self._tagged |= bool(_TAG.search(bytes(packet)))
            self._junk |= self._last_size > _JUNK_BYTES and not self._tagged
            self._last_size = packet.size if self._expected_s < inf else 0
        tick_s = float(packet.time_base)
        self._gap |= packet.pts * tick_s - self._expected_s > _GAP_S
        self._expected_s = (packet.pts + (packet.duration or 0)) * tick_s
