"""The parts of an HL7 v2 segment."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any

import hl7


def text_of(segment: Any, number: int, component: int = 1, repeat: int = 1) -> str:
    """Empty where the segment has no such part."""
    with suppress(IndexError, ValueError):
        return str(segment.extract_field(1, number, repeat, component)).replace("\0", "").strip()
    return ""


def place_of(segment: Any, number: int) -> list[str]:
    """The three parts that name a bed, an application or a facility."""
    return [text_of(segment, number, part) for part in (1, 2, 3)]


def zone_of(segment: Any, number: int) -> tzinfo | None:
    return moment.tzinfo if (moment := _as_written(segment, number)) else None


def time_of(segment: Any, number: int, zone: tzinfo | None) -> datetime | None:
    """`zone` is that of MSH-7. Unless both times name a zone, both were read from one clock face."""
    with suppress(ValueError, OverflowError):
        if moment := _as_written(segment, number):
            return (moment if moment.tzinfo and zone else moment.replace(tzinfo=zone or UTC)).astimezone(UTC)
    return None


def _as_written(segment: Any, number: int) -> datetime | None:
    with suppress(ValueError, OverflowError):
        # A date alone says nothing of how old a reading is.
        if len(text := text_of(segment, number)) >= len("YYYYMMDDHHMM") and text[:12].isdecimal():
            moment: datetime = hl7.parse_datetime(text)
            return moment
    return None
