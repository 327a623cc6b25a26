"""ELAN (.eaf). Its tiers hold speech, labels or notes: docs/labels.md says how they are told apart."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from recognition.errors import UnreadableFileError
from recognition.transcripts import limits
from recognition.transcripts.rows import LABEL_COLUMNS, Row, Rows

if TYPE_CHECKING:
    from rustling.elan import Tier

MOST_TIERS = 200
DEEPEST_TIER = 20
MOST_OVERLAPPING = 200
SPEECH = re.compile(r"speech|speaker|utterances?|transcript(ion)?|text|tx|talk|dialogue|default")
NOTES = re.compile(
    r"notes?|comments?|markers?|events?|sections?|translation|gloss|gestures?|gaze|actions?|tasks?|codes?|noises?"
)
# A row has one of each of these. Of the other labels it may have several.
SINGLE = ("intention", "phase")


def read(text: str) -> Rows:
    tiers = _tiers(text)
    filled = [tier for tier in tiers.values() if tier.annotations]
    tops = {tier.id: tier.participant for tier in filled if not (tier.parent_id or _column(tier))}
    speech = {name: _speech(tiers[name], tiers) for name in speech_tiers(tops)}
    rows = sorted(limits.limited(row for each in speech.values() for row in each), key=lambda row: row.start or 0)
    labels: list[dict[str, list[str]]] = [defaultdict(list) for _ in rows]
    columns, phases = set(), []
    for tier in filled:
        if column := _column(tier):
            columns.add(column)
            owner, spans = _root(tier, tiers).id, list(_rows(tier))
            phases += [replace(span, text="", labels={"phase": span.text}) for span in spans if column == "phase"]
            among = [index for index, row in enumerate(rows) if owner not in speech or row.speaker == owner]
            for index, label in _attached(column, spans, [rows[index] for index in among]):
                labels[among[index]][column].append(label)
    labelled = [
        replace(row, labels={**row.labels, **_cells(found, columns)}) for row, found in zip(rows, labels, strict=True)
    ]
    return Rows([*labelled, *phases])


def _tiers(text: str) -> Mapping[str, "Tier"]:
    from rustling.elan import ELAN

    limits.check_xml([text])
    _check(text)
    try:
        return ELAN.from_strs([text], parallel=False).tiers()[0]
    except ValueError as error:
        raise UnreadableFileError("the ELAN document is damaged: open it in ELAN and save it again") from error


def _check(text: str) -> None:
    """The library takes what is not XML, and would follow a ring of references for ever."""
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise UnreadableFileError(f"line {error.position[0]}: the XML is not valid, or is cut short") from error
    if root.tag != "ANNOTATION_DOCUMENT":
        raise UnreadableFileError("the XML is not an ELAN document")
    limits.check(len(list(root.iter("TIER"))), MOST_TIERS, "tiers")
    annotations = [each for each in root.iter() if each.tag.endswith("_ANNOTATION")]
    parents = {each.get("ANNOTATION_ID", ""): each.get("ANNOTATION_REF") for each in annotations}
    if len(parents) < len(annotations):
        raise UnreadableFileError("two annotations of the ELAN document have one id")
    for parent in parents.values():
        depth = 0
        while parent is not None:
            parent, depth = parents.get(parent), depth + 1
            limits.check(depth, DEEPEST_TIER, "annotations that depend on one another")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:200])]


def _is_named(name: str, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, _words(name)))


def _column(tier: "Tier") -> str | None:
    return _column_named(tier.id) or _column_named(tier.linguistic_type_ref)


def _column_named(name: str) -> str | None:
    words = [{"activities": "activity", "value": "values"}.get(word, word) for word in _words(name)]
    return next((column for word in words for column in LABEL_COLUMNS if column in (word, word[:-1])), None)


def _root(tier: "Tier", tiers: Mapping[str, "Tier"]) -> "Tier":
    for _ in range(DEEPEST_TIER):
        tier = tiers.get(tier.parent_id or "", tier)
    return tier


def speech_tiers(participants: Mapping[str, str | None]) -> list[str]:
    """A note that was read as speech could tick an item, so a tier that may be either is refused."""
    tops = [name for name in participants if not (_column_named(name) or _is_named(name, NOTES))]
    plain = [name for name in tops if participants[name] or _is_named(name, SPEECH)]
    if plain and (doubtful := [name for name in tops if name not in plain]):
        raise UnreadableFileError(
            f"the tier {doubtful[0][:60]!r} may be speech or notes: give it a participant, or put notes in its name"
        )
    return tops


def _speech(tier: "Tier", tiers: Mapping[str, "Tier"]) -> list[Row]:
    """Some templates only number the turns on the top tier, and have the words on one below it."""
    children = (tiers[child] for child in tier.child_ids or () if child in tiers)
    below = [child for child in children if _is_named(child.id, SPEECH) and not _column(child) and child.annotations]
    source = below[0] if below and _words(tier.id)[:1] in (["ref"], ["id"], ["segments"]) else tier
    return [replace(row, speaker=tier.id, labels={"speaker": tier.participant or tier.id}) for row in _rows(source)]


def _rows(tier: "Tier") -> Iterator[Row]:
    for number, each in enumerate(tier.annotations, 1):
        place = f"tier {tier.id[:60]!r}, annotation {number}"
        if each.value.strip():
            if each.start_time is None or each.end_time is None:
                raise UnreadableFileError(f"{place}: it is not aligned with a time")
            yield Row(place, each.value.strip(), each.start_time / 1000, each.end_time / 1000)


def _attached(column: str, spans: Sequence[Row], rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """A span labels each row of which it covers the most part, or else the row that it overlaps most."""
    starts = [row.start or 0 for row in rows]
    reach = list(accumulate((row.end or 0 for row in rows), max))
    looked_at = 0
    for span in spans:
        start, end = span.start or 0, span.end or 0
        near = range(bisect_left(reach, start), bisect_left(starts, end))
        limits.check((looked_at := looked_at + len(near)) // len(rows or [0]), MOST_OVERLAPPING, "overlapping labels")
        overlaps = {index: min(end, rows[index].end or 0) - max(start, starts[index]) for index in near}
        covered = [index for index in near if 2 * overlaps[index] > (rows[index].end or 0) - starts[index]]
        chosen = covered or sorted((index for index in near if overlaps[index] > 0), key=overlaps.__getitem__)[-1:]
        exact = [index for index in chosen if (starts[index], rows[index].end) == (start, end)]
        if column in ("done", "values"):
            if rows and not chosen:
                raise UnreadableFileError(f"{span.place}: no speech lies under it, so nothing that was said shows it")
            # These are shown once, by the words that complete them.
            chosen = chosen[-1:]
        yield from ((index, span.text) for index in (exact if exact and column != "phase" else chosen))


def _cells(found: Mapping[str, list[str]], columns: set[str]) -> dict[str, str]:
    cells = {column: (";" if column in ("done", "values") else "+").join(found[column]) for column in columns}
    if len(found.get("stage", ())) == 1 and "+" not in cells["stage"]:
        # One stage holds for every activity that lies over the row.
        cells["stage"] = "+".join(found["stage"] * len([*filter(None, cells.get("activity", "").split("+"))]))
    return cells | {column: found[column][-1] for column in SINGLE if found.get(column)}
