"""Teaches a candidate from the signed-off cases, and compares it with the model in use on those kept apart."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from multiprocessing.connection import Connection
from pathlib import Path

from django.db import transaction

from cdss.cases import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.models import Case, Job, Recording
from cdss.cases.text_models import record_new_items
from cdss.protocol.events import Event, Heard
from cdss.protocol.facts import PHASES, Understanding, Utterance
from cdss.teaching import actions, examples, measuring
from cdss.teaching.comparison import compare, own_items
from cdss.teaching.learnt import Learnt
from cdss.teaching.models import Lesson, SiteModel
from cdss.teaching.scoring import judge, truth_of, words_as_heard
from cdss.teaching.truth import Truth
from recognition.recogniser import Recogniser, understanding_weights
from recognition.training.provenance import fingerprint, recorded_cases
from recognition.training.scoring import Counts
from recognition.video.decode import has_picture
from workers.teach_messages import MESSAGE, Failed, Film, Finished, Message, Order, Progress, Readings
from workers.teach_process import child

logger = logging.getLogger(__name__)

# None leaves it to the number of lines.
EPOCHS: float | None = None
LOOK_UP_EVERY_S = 1
# What is seen in each is held in memory.
MOST_FILMS = 30


class CaseErasedError(Exception):
    """One of the cases in hand was erased or redacted."""


def teach(job: Job, recogniser: Recogniser) -> float | None:
    model = SiteModel.objects.get(pk=job.subject)
    if model.comparison:
        return None
    try:
        Teaching(job, model, recogniser).run()
    except CaseErasedError:
        # What has been learnt so far holds something of that case, so it starts afresh.
        with suppress(FileNotFoundError):
            shutil.rmtree(model.folder)
        return 0
    return None


class Teaching:
    def __init__(self, job: Job, model: SiteModel, recogniser: Recogniser) -> None:
        self._job, self._model, self._current = job, model, actions.in_use()
        # Always the standard model, so that no candidate inherits a case that has been erased since.
        self._start, self._start_version = understanding_weights(), recogniser.interpreter.version
        self._stage, self._share = "", 0.0
        self._truths: dict[str, Truth] = {}
        self._counts: list[tuple[Counts, Counts]] = []

    def run(self) -> None:
        self._report(SiteModel.Stage.READING, 0)
        order = self._order()
        self._model.folder.parent.mkdir(mode=0o700, exist_ok=True)
        with child("workers.teach_child", order.model_dump_json().encode()) as line:
            for message in self._messages(line):
                match message:
                    case Progress():
                        self._report(message.stage, message.share)
                    case Readings():
                        truth, words = self._truths[message.case], order.apart[message.case]
                        before, after = (judge(truth, _log(words, its)) for its in (message.current, message.candidate))
                        self._counts.append((before, after))
                    case Failed():
                        logger.error("Teaching %s failed\n%s", self._model, message.trace)
                        raise RefusedError(message.reason)
                    case Finished():
                        self._finish(message)
                        break

    def _order(self) -> Order:
        to_learn, apart = self._choose_cases()
        lessons, words, films = {}, {}, dict[str, Film]()
        for case in (*to_learn, *apart):
            truth = truth_of(case)
            if case in apart:
                self._truths[str(case.pk)], words[str(case.pk)] = truth, words_as_heard(case)
            else:
                lessons[str(case.pk)] = truth.rows_to_teach()
                if len(films) < MOST_FILMS and (film := _film_of(case, truth)):
                    films[str(case.pk)] = film
            self._report(self._stage, self._share)
        current = _weights_of(self._current) if self._current else self._start
        return Order(
            folder=self._model.folder,
            start=self._start,
            current=current,
            lessons=lessons,
            apart=words,
            films=films,
            epochs=EPOCHS,
        )

    def _choose_cases(self) -> tuple[list[Case], list[Case]]:
        for case in examples.unmeasured().select_related("review"):
            measuring.measure(case)
            jobs.report(self._job, 0)
        actions.check_stock()
        to_learn = list(examples.usable(apart=False).select_related("case")[: examples.MOST_TO_LEARN])
        apart = list(examples.usable(apart=True).select_related("case")[: examples.MOST_TO_COMPARE])
        known = self._known_already() | {example.fingerprint for example in to_learn}
        apart = [each for each in apart if known.isdisjoint({each.fingerprint, _as_corrected(each.case)})]
        if min(len(to_learn), len(apart)) < examples.FEWEST_A_SIDE:
            raise RefusedError(
                f"fewer than {examples.FEWEST_A_SIDE} of the cases kept apart are new to the models, which have "
                "been trained on the same words before. Sign off cases of your own."
            )
        with transaction.atomic():
            self._model.lessons.all().delete()
            Lesson.objects.bulk_create(
                Lesson(model=self._model, case=each.case, apart=bool(each.apart)) for each in (*to_learn, *apart)
            )
        return [each.case for each in to_learn], [each.case for each in apart]

    def _known_already(self) -> set[str]:
        """The fingerprints of what the standard model and the one in use were trained on."""
        known = recorded_cases(self._start, self._start_version) or set()
        if self._current:
            known |= recorded_cases(_weights_of(self._current), self._current.version) or set()
        return known

    def _messages(self, line: Connection) -> Iterator[Message]:
        while True:
            if not line.poll(LOOK_UP_EVERY_S):
                yield Progress(stage=self._stage, share=self._share)
                continue
            try:
                yield MESSAGE.validate_json(line.recv_bytes())
            except (EOFError, ConnectionError):
                raise RefusedError("its process was stopped from outside, perhaps for lack of memory") from None

    def _report(self, stage: str, share: float) -> None:
        """This is also where the work learns that it must stop."""
        with transaction.atomic():
            jobs.report(self._job, share)
            if stage != self._stage:
                SiteModel.objects.filter(pk=self._model.pk).update(stage=stage)
        if self._truths and Lesson.objects.filter(model=self._model).erased().exists():
            raise CaseErasedError
        self._stage, self._share = stage, share

    def _finish(self, finished: Finished) -> None:
        model, comparison = self._model, compare(*zip(*self._counts, strict=True))
        proven, unproven = own_items(comparison["candidate"])
        record_new_items(str(model.pk), proven)
        model.learnt = Learnt(items=proven, unproven_items=unproven, phases=finished.phases, video=finished.video)
        model.version, model.digest = finished.version, model.digest_of_files()
        model.stage, model.comparison, model.compared_with = SiteModel.Stage.READY, comparison, self._current
        with actions.site_locked():
            self._report(self._stage, 1)
            model.save()


def _weights_of(model: SiteModel) -> Path:
    from recognition.understanding.model import SHIPPED

    return model.folder / SHIPPED.name


def _film_of(case: Case, truth: Truth) -> Film | None:
    if (boundaries := truth.chart.record.boundaries) is None:
        return None
    starts = boundaries.fact.starts
    phases = [(starts[phase], phase) for phase in PHASES if phase in starts]
    for recording in case.recordings.filter(kind=Recording.Kind.MEDIA).exclude(upload="").defer("state"):
        if has_picture(recording.uploaded):
            return Film(phases=phases, upload=str(recording.upload), offset_s=recording.start_s)
    frames = {ceil(frame.time): frame.file_name for frame in case.frames.all()}
    return Film(phases=phases, frames=frames) if frames else None


def _as_corrected(case: Case) -> str:
    return fingerprint(case.utterances.values_list("text", flat=True))


def _log(words: list[Utterance], understood: list[Understanding]) -> Iterator[Event]:
    for number, (utterance, understanding) in enumerate(zip(words, understood, strict=True), 1):
        yield Event(number, "", utterance.end, Heard(number=number, utterance=utterance, understanding=understanding))
