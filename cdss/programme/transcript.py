"""The corrected case's words: as a labelled transcript (docs/labels.md), and as WebVTT captions."""

import html
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cdss.cases.errors import RefusedError
from cdss.cases.models import Case, Recording
from cdss.programme.digest import Digest
from cdss.programme.sheets import as_csv
from cdss.protocol.events import Heard, Noted
from cdss.protocol.facts import Finding, Medication, Phase, Reading
from cdss.protocol.result import section_of, value_of
from recognition.training.labelled import UNLABELLED_FINDINGS

COLUMNS = ("start", "end", "speaker", "text", "activity", "stage", "intention", "phase", "done", "values")
# A tap follows the words that it is about by no more than this.
TAPPED_WITHIN_S = 30


def labelled_transcript(case: Case) -> str:
    case.refresh_from_db()
    labels = _Labels(Digest(case))
    erased = set(case.utterances.filter(erased=True).values_list("number", flat=True))
    rows = [labels.row(heard) for heard in labels.heard if heard.number not in erased]
    if not rows:
        raise RefusedError("the case has no transcript: nothing has been recognised, or its words were erased")
    return as_csv(COLUMNS, rows)


def captions(case: Case, recording: Recording | None = None) -> str:
    """In the case's time, or for one recording in its own."""
    if case.recordings.filter(timed=False).exists():
        raise RefusedError("the case's text has no times, so it cannot be made into captions")
    spoken, zero = (
        (case.utterances.filter(recording=recording), recording.start_s) if recording else (case.utterances, 0)
    )
    cues = (
        # A cue must last, and a player would read < and & as markup.
        f"{number}\n{_stamp(start - zero)} --> {_stamp(max(end, start + 0.1) - zero)}\n{html.escape(text, False)}\n"
        for number, start, end, text in spoken.values_list("number", "start", "end", "text")
    )
    return "\n".join(["WEBVTT\n", *cues])


def _stamp(seconds: float) -> str:
    whole, thousandths = divmod(round(max(seconds, 0) * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{thousandths:03}"


class _Labels:
    def __init__(self, digest: Digest) -> None:
        self._digest, chart = digest, digest.chart
        self.heard = [heard for _, heard in chart.record.heard]
        self._by_end = sorted(self.heard, key=lambda heard: heard.utterance.end)
        self._done: dict[int | None, dict[str, None]] = defaultdict(dict)
        self._values: dict[int | None, dict[str, None]] = defaultdict(dict)
        for code, history in chart.items.items():
            for tick in history.ticks:
                self._done[self._number_of(tick)][code] = None
        for noted in self._stated():
            # A typed drug's name may hold the column's separator.
            pair = "{name}={value}".format(**value_of(noted.fact)).replace(";", ",")
            self._values[self._number_of(noted)][pair] = None
        self._phase_starts = [(self._start_of(change), phase) for phase, change in digest.phases.items()]

    def row(self, heard: Heard) -> list[object]:
        said, activities = heard.utterance, heard.understanding.activities
        begun: list[Phase] = ["pre_arrival", *(phase for start, phase in self._phase_starts if start <= said.start)]
        return [
            *((said.start, said.end) if heard.timed else ("", "")),
            "",
            said.text,
            "+".join(each.activity for each in activities),
            "+".join(each.stage for each in activities),
            heard.understanding.intention,
            begun[-1],
            ";".join(self._done[heard.number]),
            ";".join(self._values[heard.number]),
        ]

    def _stated(self) -> Iterator[Noted[Any]]:
        chart = self._digest.chart
        kinds: tuple[type[Any], ...] = (Reading, Finding, Medication)
        for noted in (noted for kind in kinds for noted in chart.record.of(kind)):
            counts = section_of(noted.fact) == "values" and noted.id not in chart.patient.doubted
            if counts and noted.fact.name not in UNLABELLED_FINDINGS:
                yield noted

    def _start_of(self, change: Noted[Phase]) -> float:
        """A phase takes in the whole utterance during which it began."""
        if isinstance(change.event.body, Heard):
            return change.event.body.utterance.start
        return min((h.utterance.start for h in self.heard if h.utterance.end > change.time), default=change.time)

    def _number_of(self, noted: Noted[Any]) -> int | None:
        """The utterance that shows a fact. For a person's entry, that is the one being spoken or the last before it."""
        if isinstance(noted.event.body, Heard):
            return noted.event.body.number
        if not noted.by_person:
            return None
        ended = bisect_right(self._by_end, noted.time, key=lambda heard: heard.utterance.end)
        last, following = self._by_end[ended - 1 : ended], self._by_end[ended : ended + 1]
        choices = [
            # A corrected value has the very time of the words that it corrects.
            *(heard for heard in last if heard.utterance.end == noted.time),
            *(heard for heard in following if heard.utterance.start <= noted.time),
            *(heard for heard in last if noted.time - heard.utterance.end <= TAPPED_WITHIN_S),
        ]
        return choices[0].number if choices else None
