"""A labelled case, and what the checklist makes of it when recognition is perfect."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cdss.protocol.chart import Chart
from cdss.protocol.events import Event, Heard
from cdss.protocol.facts import PHASES, ItemClaim, Outlook, Reading, Understanding
from cdss.protocol.shipped import shipped_protocols
from recognition.training.labelled import LabelledRow, find_recordings, find_transcripts, read_labelled


@dataclass(frozen=True)
class LabelledCase:
    transcript: Path
    recordings: Sequence[Path]
    rows: Sequence[LabelledRow]

    @property
    def has_phases(self) -> bool:
        return all(row.phase for row in self.rows)

    def chart(self) -> Chart:
        """The product's own fold over the labels, so that its rules are not written a second time."""
        events = (
            Event(number, f"label-{number}", row.utterance.end, _heard(number, row))
            for number, row in enumerate(self.rows, 1)
        )
        return Chart(events, shipped_protocols())


def load_cases(folders: Sequence[Path]) -> list[LabelledCase]:
    paths, recordings = find_transcripts(folders), find_recordings(folders)
    return [LabelledCase(path, recordings[path.with_suffix("")], read_labelled(path)) for path in paths]


def _heard(number: int, row: LabelledRow) -> Heard:
    understanding = Understanding(
        activities=tuple(row.activities),
        intention=row.intention or "RP",
        items=tuple(ItemClaim(item=item, state="done", confidence=1) for item in row.done),
        values=tuple(Reading(name=name, value=value) for name, value in row.numbers),
        outlook=Outlook(phase=row.phase or PHASES[0], remaining_s=0),
    )
    return Heard(number=number, utterance=row.utterance, understanding=understanding)
