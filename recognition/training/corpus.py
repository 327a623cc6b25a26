"""Labelled transcripts, as rows with the labels of each head."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from pathlib import Path

from torch import Tensor

from cdss.protocol.facts import PHASES
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.training.labelled import (
    UNSURE,
    LabelledRow,
    find_recordings,
    find_transcripts,
    read_labelled,
    read_named,
)
from recognition.training.provenance import fingerprint
from recognition.understanding.claims import IDLE
from recognition.understanding.design import Audio
from recognition.understanding.excerpts import excerpts
from recognition.understanding.heads import Heads
from recognition.understanding.sound import BANDS, spectrogram
from recognition.understanding.text import spoken_form

HEADS = ("activity", "stage", "activity_stage", "intention", "phase", "done", "states", "about", "handover")
# An order is taken to be about an item that is done this soon after it.
ORDER_HORIZON_S = 420
# A recogniser's version that is less like the row than this no longer says what the labels claim.
LEAST_LIKENESS = 0.7

Label = tuple[str, str]
# Among a row's unknown labels, this name stands for all of a head's labels but those that the row has.
ANY = "*"
IDLE_LABELS = {("activity", IDLE), ("stage", "other"), ("activity_stage", f"{IDLE}:other")}


@dataclass(frozen=True)
class Row:
    start: float
    end: float
    text: str
    labels: frozenset[Label]
    # Labels that may or may not be true, and so teach nothing.
    unknown: frozenset[Label] = frozenset()
    # What a speech recogniser made of the row.
    heard: str = ""
    # Labels that are false, though their head is otherwise unknown.
    denied: frozenset[Label] = frozenset()
    sound: Tensor | None = field(default=None, compare=False)

    def of(self, head: str) -> list[str]:
        return sorted(name for kind, name in self.labels if kind == head)

    def is_open(self, label: Label) -> bool:
        """Whether nobody has said if the label is true of this row."""
        return not self.unknown.isdisjoint({label, (label[0], ANY)}) and label not in self.labels | self.denied


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    rows: Sequence[Row]
    # Of its words, and of any recogniser's version of them.
    fingerprints: Collection[str] = ()
    folder: Path | None = None
    recording: Path | None = None

    @property
    def has_sound(self) -> bool:
        return any(row.sound is not None for row in self.rows)

    @property
    def has_phases(self) -> bool:
        return all(row.of("phase") for row in self.rows)

    @property
    def group(self) -> str:
        """The hospital or kind of writing, which is the start of the file's name."""
        return self.name.partition("-")[0]


def load_cases(folders: Sequence[Path], heard: Path | None = None) -> list[Case]:
    paths, recordings = find_transcripts(folders), find_recordings(folders)
    versions = {path.stem: path for path in find_transcripts([heard])} if heard else {}
    cases = make_cases({path.stem: read_labelled(path) for path in paths})
    return [
        replace(
            _with_version(case, versions[path.stem]) if path.stem in versions else case,
            folder=path.parent,
            recording=next(iter(recordings[path.with_suffix("")]), None),
        )
        for case, path in zip(cases, paths, strict=True)
    ]


def make_cases(labelled: Mapping[str, Sequence[LabelledRow]]) -> list[Case]:
    cases = [
        Case(name, [_row(row) for row in rows], [fingerprint(row.utterance.text for row in rows)])
        for name, rows in labelled.items()
        if rows
    ]
    homes = _home_activities(cases)
    return [replace(case, rows=_with_subjects(case.rows, homes)) for case in cases]


def with_sound(case: Case, audio: Audio) -> Case:
    """With each row's spectrogram, if the case has a recording and there is an encoder to hear it."""
    if audio == "none" or not case.recording:
        return case
    try:
        sounds = list(excerpts(Sound(case.recording).blocks(), [(row.start, row.end) for row in case.rows]))
    except UnreadableFileError as error:
        raise UnreadableFileError(f"{case.recording}: {error}") from error
    if case.rows[-1].end > case.rows[-1].start and not len(sounds[-1]):
        raise UnreadableFileError(f"{case.recording} ends before its transcript's last row, at {case.rows[-1].start} s")
    pairs = zip(case.rows, sounds, strict=True)
    return replace(case, rows=[replace(row, sound=spectrogram(samples, BANDS[audio])) for row, samples in pairs])


def digest(cases: Sequence[Case], *settings: object) -> str:
    """A name for work on these cases, which changes with anything that would change its result."""
    hashed = hashlib.sha256(repr(settings).encode())
    for case in cases:
        for row in case.rows:
            labels = map(sorted, (row.labels, row.unknown, row.denied))
            hashed.update(repr((case.name, row.start, row.end, row.text, row.heard, *labels)).encode())
            hashed.update(b"" if row.sound is None else row.sound.numpy().tobytes())
    return hashed.hexdigest()[:8]


def heads_of(cases: Sequence[Case]) -> Heads:
    found = {label for case in cases for row in case.rows for label in row.labels}
    labels = {head: sorted(name for kind, name in found if kind == head) for head in HEADS}
    return Heads(labels | {"phase": list(PHASES), "handover": ["crew"]})


def _with_version(case: Case, heard: Path) -> Case:
    utterances = [row.utterance for row in read_named(heard)]
    versions = {utterance.start: spoken_form(utterance.text) for utterance in utterances}
    rows = [_with_heard(row, versions.get(row.start, "")) for row in case.rows]
    return Case(case.name, rows, [*case.fingerprints, fingerprint(utterance.text for utterance in utterances)])


def _with_heard(row: Row, heard: str) -> Row:
    alike = SequenceMatcher(None, row.text, heard, autojunk=False).ratio() >= LEAST_LIKENESS
    return replace(row, heard=heard) if alike else row


def _row(row: LabelledRow) -> Row:
    stated = [f"{name}={value}" if name == "finding" else name for name, value in row.statements]
    names: dict[str, Sequence[str | None]] = {
        "activity": [each.activity for each in row.activities],
        "stage": [each.stage for each in row.activities],
        "activity_stage": [f"{each.activity}:{each.stage}" for each in row.activities],
        "intention": [row.intention],
        "phase": [row.phase],
        "done": row.done,
        "states": [*(name for name, _ in row.numbers), *stated],
        "handover": ["crew"] if _is_handover(row) else [],
    }
    labels = frozenset((head, name) for head, found in names.items() for name in found if name)
    denied = frozenset(("done", item) for item in row.denied)
    said = row.utterance
    return Row(said.start, said.end, spoken_form(said.text), labels, _unknown(row), denied=denied)


def _unknown(row: LabelledRow) -> frozenset[Label]:
    # A row with no activity was not labelled for it: talk of nothing clinical has a code of its own.
    heads = [] if row.activities else ["activity", "stage", "activity_stage", "about", "handover"]
    if any(each.activity == "PR" for each in row.activities) and not row.speaker:
        heads.append("handover")
    heads += ["done", "about"] * (UNSURE in row.unsure) + ["states"] * ("values" in row.unsure)
    return frozenset([*((head, ANY) for head in heads), *((head, x) for x in row.unsure for head in ("done", "about"))])


def _is_handover(row: LabelledRow) -> bool:
    """The crew's own account, or a radio report that someone passes on before the patient is there."""
    passed_on = row.phase == "pre_arrival" and row.intention in ("RP", "RS")
    is_the_teams = set(row.done) - {"weight"}
    is_pre_arrival_work = any(each.activity == "PR" for each in row.activities)
    return is_pre_arrival_work and (row.speaker == "ems" or passed_on) and not is_the_teams


def _home_activities(cases: Sequence[Case]) -> dict[str, str]:
    """The activity under which each item is usually done."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in (row for case in cases for row in case.rows):
        for item in row.of("done"):
            counts[item].update(row.of("activity"))
    return {item: activities.most_common(1)[0][0] for item, activities in counts.items() if activities}


def _with_subjects(rows: Sequence[Row], homes: Mapping[str, str]) -> list[Row]:
    """Weak labels for the item that an order or work in hand is about: what its activity achieves next."""
    labelled = []
    for index, row in enumerate(rows):
        about, possible = set(row.of("done")), set()
        for activity, _, stage in (pair.partition(":") for pair in row.of("activity_stage")):
            own = {item for item, home in homes.items() if home == activity}
            if stage not in ("before", "during"):
                possible |= own
            elif own:
                results = _results(rows[index:], activity, own)
                about.update(*results[:1])
                possible.update(*results, own if len(own) == 1 or not results else ())
        labels = row.labels | {("about", item) for item in about}
        unknown = row.unknown | {("about", item) for item in possible - about}
        labelled.append(replace(row, labels=labels, unknown=unknown))
    return labelled


def _results(rows: Sequence[Row], activity: str, items: set[str]) -> list[set[str]]:
    """The items done by each report of this activity that follows soon. A report of something else gives none."""
    results = []
    for row in rows:
        if row.start > rows[0].start + ORDER_HORIZON_S:
            break
        is_report = ("activity_stage", f"{activity}:after") in row.labels and row.of("intention") in (["RP"], ["RS"])
        if (done := items.intersection(row.of("done"))) or is_report:
            results.append(done)
    return results
