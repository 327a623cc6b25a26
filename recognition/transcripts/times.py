"""Times as people and spreadsheets write them. A cell can often be read in two ways, so its whole column decides."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import Literal, NamedTuple

from recognition.errors import UnreadableFileError
from recognition.transcripts.rows import Row, at

HOUR_S, DAY_S = 3600, 86_400
LONGEST_CELL = 50
# Over a whole file, nobody speaks more slowly or more quickly than this.
SLOWEST_S_A_WORD = 60
QUICKEST_WORDS_A_SECOND = 15
BRISK_WORDS_A_SECOND = 5
# Fewer rows than this show no pace.
ENOUGH_ROWS = 5

NUMBER = re.compile(r"((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d{1,2})?) ?(ms|s|secs?|seconds?)?", re.A)
GROUPED = re.compile(r"\d{1,3}([,. '\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.A)
DOUBTFUL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}", re.A)
SPELT = re.compile(r"(?:(\d+) ?h ?)?(\d+) ?m(?:in)?(?: ?(\d+(?:\.\d+)?) ?s(?:ec)?)?", re.A)
# No case lasts a day, so the date is not needed, nor the order of its day and month. Video frames are dropped.
CLOCK = re.compile(
    r"""(?P<date>\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}(?:t|,?\ ))?
    (?P<first>\d+):(?P<second>[0-5]?\d)(?::(?P<third>[0-5]?\d)(?::[0-5]\d)?)?(?:[.,](?P<fraction>\d+))?
    \ ?(?:(?P<half>[ap])\.?m\.?)?(?:z|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d))?""",
    re.A | re.X,
)
Form = Literal["number", "m:ss", "h:mm:ss", "time of day"]
WITH_HOURS = ("h:mm:ss", "time of day")


class Stamp(NamedTuple):
    seconds: float
    form: Form


class Written(NamedTuple):
    """A row with its times as the file has them."""

    row: Row
    start: str
    end: str = ""


def read_stamp(cell: str, column: str, unit_s: float = 1, decimal_mark: str = ".") -> Stamp:
    """Raises ValueError with the cause. It never quotes a cell that may be speech."""
    text = " ".join(cell.lower().split()).strip("[]()'") if len(cell) <= LONGEST_CELL else "?"
    if clock := CLOCK.fullmatch(text):
        return _clock(clock)
    if spelt := SPELT.fullmatch(text):
        hours, minutes, seconds = (float(part or 0) for part in spelt.groups())
        return Stamp(hours * HOUR_S + minutes * 60 + seconds, "number")
    if (doubtful := DOUBTFUL.fullmatch(text)) and doubtful[1] != decimal_mark:
        raise ValueError(f"the {column} {text} may have a thousands separator or a decimal mark: write it without one")
    if (grouped := GROUPED.fullmatch(text)) and not NUMBER.fullmatch(text):
        text = text.replace(grouped[1], "")
    if number := NUMBER.fullmatch(text):
        unit_s = 0.001 if number[2] == "ms" else 1 if number[2] else unit_s
        return Stamp(float(number[1].replace(",", ".")) * unit_s, "number")
    raise ValueError(f"the {column} is not a time in seconds, m:ss or h:mm:ss" if text else f"the {column} is empty")


def is_time(cell: str) -> bool:
    try:
        read_stamp(cell.replace(",", "."), "")
    except ValueError:
        return False
    return True


def _clock(clock: re.Match[str]) -> Stamp:
    first, second, fraction = int(clock["first"]), int(clock["second"]), float(f"0.{clock['fraction'] or 0}")
    of_day = clock["date"] or clock["half"] or clock["zone"]
    if not (clock["third"] or of_day):
        return Stamp(first * 60 + second + fraction, "m:ss")
    hours = first % 12 + 12 * (clock["half"] == "p") if clock["half"] else first
    seconds = hours * HOUR_S + second * 60 + int(clock["third"] or 0) + fraction
    if zone := clock["zone"]:
        seconds -= int(zone) * HOUR_S + int(zone[0] + clock["zone_minutes"]) * 60
    return Stamp(seconds % DAY_S, "time of day") if of_day else Stamp(seconds, "h:mm:ss")


def with_times(written: Sequence[Written], unit_s: float = 1) -> list[Row]:
    """In seconds from the start of the recording. Where no row has a time, the rows stay without."""
    if not any(each.start or each.end for each in written):
        return [each.row for each in written]
    rows, forms = [], set[Form]()
    mark = _decimal_mark([cell for each in written for cell in (each.start, each.end) if cell])
    stamps = [_stamps(each, unit_s, mark) for each in written]
    mangled = _is_mangled(written, stamps)
    for each, pair in zip(written, stamps, strict=True):
        start, *end = (_unmangled(stamp) if mangled else stamp for stamp in pair)
        rows.append(replace(each.row, start=start.seconds, end=end[0].seconds if end else None))
        forms |= {stamp.form for stamp in (start, *end)}
    times = _times(rows)
    if "time of day" in forms or (forms == {"h:mm:ss"} and _are_of_day(times)):
        rows = _from_first(rows, written, stamps)
    elif unit_s == 1 and all(each.start.isdecimal() and each.end.isdecimal() for each in written) and _is_slow(rows):
        # Whisper's tables are in whole milliseconds, and do not say so.
        rows = [_moved(row, 0, 0.001) for row in rows]
    elif forms == {"m:ss"} and _may_be_hours(rows):
        raise _ambiguous(written[0], "hours and minutes, or minutes and seconds: write the times as h:mm:ss")
    return [_moved(row, 0, 1) for row in rows]


def check_pace(rows: Sequence[Row]) -> None:
    """Times in another unit would move every timed alert."""
    if _is_slow(rows):
        raise UnreadableFileError(f"{rows[-1].place}: the times look like milliseconds: give them in seconds")
    if len({row.start for row in rows}) >= 2 * ENOUGH_ROWS and _words_a_second(rows) > QUICKEST_WORDS_A_SECOND:
        raise UnreadableFileError(f"{rows[-1].place}: the times are too close for so many words: give them in seconds")


def _decimal_mark(cells: Sequence[str]) -> str:
    """Whether 1,234 is little more than a second."""
    commas = [cell for cell in cells if re.fullmatch(r"[\d.]+,\d+", cell[:LONGEST_CELL])]
    is_plain = any(not DOUBTFUL.fullmatch(cell) for cell in commas) or len(commas) == len(cells) >= ENOUGH_ROWS
    return "," if is_plain else "."


def _stamps(written: Written, unit_s: float, mark: str) -> list[Stamp]:
    with at(written.row.place):
        start = read_stamp(written.start, "start", unit_s, mark)
        return [start, read_stamp(written.end, "end", unit_s, mark)] if written.end else [start]


def _is_mangled(written: Sequence[Written], stamps: Sequence[list[Stamp]]) -> bool:
    """Excel takes a typed 1:02 for hours and minutes, and saves 1:02:00. LibreOffice saves 01:02:00 AM."""
    forms = WITH_HOURS if min(pair[0].seconds for pair in stamps) < 2 * HOUR_S else ("h:mm:ss",)
    times = {stamp.seconds for pair in stamps for stamp in pair if stamp.form in forms}
    if not times or any(time % 60 for time in times):
        return False
    if max(times) >= DAY_S:
        return True
    words = [len(each.row.text.split()) for each in written]
    lengths = [(pair[1].seconds - pair[0].seconds) / n for pair, n in zip(stamps, words, strict=True) if pair[1:] and n]
    span_s = (max(times) - min(times)) / 60
    if len(times) < 2 or sum(words[:-1]) > BRISK_WORDS_A_SECOND * span_s or _wraps(sorted(times)):
        return False
    if span_s > 240 or (lengths and min(lengths) > 0 and median(lengths) > 8):
        return True
    if len(times) >= ENOUGH_ROWS:
        raise _ambiguous(written[-1], "what Excel made of minutes and seconds: write the times in seconds")
    return False


def _unmangled(stamp: Stamp) -> Stamp:
    return Stamp(stamp.seconds / 60, "number") if stamp.form in WITH_HOURS else stamp


def _wraps(times: Sequence[float]) -> bool:
    return times[-1] > DAY_S - 3 * HOUR_S and any(b - a > DAY_S * 0.75 for a, b in pairwise(times))


def _are_of_day(times: Sequence[float]) -> bool:
    """Speech begins within an hour of the start of its recording."""
    return times[-1] < DAY_S and (times[0] >= HOUR_S or _wraps(times))


def _from_first(rows: Sequence[Row], written: Sequence[Written], stamps: Sequence[list[Stamp]]) -> list[Row]:
    """The case begins after the longest silence on the face of the clock, so it may run past midnight."""
    for each, pair in zip(written, stamps, strict=True):
        if any(stamp.form not in WITH_HOURS for stamp in pair):
            raise UnreadableFileError(f"{each.row.place}: this time is not a time of day, as the others are")
    times = _times(rows)
    _, zero = max((b - a, b) for a, b in pairwise([times[-1] - DAY_S, *times]))
    moved = [_moved(row, zero, 1) for row in rows]
    for before, after in pairwise(sorted(moved, key=lambda row: row.start or 0)):
        if (after.start or 0) - (before.start or 0) > 6 * HOUR_S:
            raise UnreadableFileError(f"{after.place}: the time jumps by over six hours: use a 24-hour clock")
    return moved


def _moved(row: Row, zero: float, scale: float) -> Row:
    def move(time: float | None) -> float | None:
        return None if time is None else round((time - zero + DAY_S * (time < zero)) * scale, 6)

    return replace(row, start=move(row.start), end=move(row.end))


def _times(rows: Sequence[Row]) -> list[float]:
    return sorted(time for row in rows for time in (row.start, row.end) if time is not None)


def _may_be_hours(rows: Sequence[Row]) -> bool:
    times = _times(rows)
    whole = all(time % 1 == 0 and time < 24 * 60 for time in times)
    late = times[0] >= 60 or times[-1] - times[0] > 20 * 60 > 60 * len(set(times))
    quick = _words_a_second(rows) > BRISK_WORDS_A_SECOND or _wraps([time * 60 for time in times])
    # A scribe's log has no ends, and may have few words for its minutes.
    is_log = times[0] >= 6 * 60 and all(row.end is None for row in rows)
    return whole and ((late and quick) or is_log) and len(rows) >= 3


def _words_a_second(rows: Sequence[Row]) -> float:
    times = _times(rows)
    return sum(len(row.text.split()) for row in rows[:-1]) / max(times[-1] - times[0], 1e-6)


def _is_slow(rows: Sequence[Row]) -> bool:
    spoken = [(row.start, row.end, len(row.text.split())) for row in rows if row.text and row.start is not None]
    paces = [(end - start) / words for start, end, words in spoken if end is not None]
    if not paces and len(spoken) >= 2 * ENOUGH_ROWS:
        paces = [abs(b[0] - a[0]) / a[2] / 3 for a, b in pairwise(spoken)]
    return bool(paces) and median(paces) > SLOWEST_S_A_WORD


def _ambiguous(written: Written, meaning: str) -> UnreadableFileError:
    return UnreadableFileError(f"{written.row.place}: the start {written.start} may be {meaning}")
