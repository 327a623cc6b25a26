"""Teaches a candidate from the signed-off cases, and compares it with the model in use on those kept apart."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

from django.db import transaction

from cdss.cases.background import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job
from cdss.cases.text_models import record_new_items
from cdss.protocol.events import Event, Heard
from cdss.protocol.facts import Understanding, Utterance
from cdss.teaching import actions, examples, measuring
from cdss.teaching.comparison import compare, own_items
from cdss.teaching.learnt import Learnt
from cdss.teaching.models import Lesson, SiteModel
from cdss.teaching.scoring import judge, truth_of, words_as_heard
from cdss.teaching.truth import Truth
from recognition.recogniser import Recogniser
from recognition.training.scoring import Counts
from workers.teaching.material import choose_cases, film_of, weights_of
from workers.teaching.messages import MESSAGE, Failed, Film, Finished, Message, Order, Progress, Readings
from workers.teaching.process import child

logger = logging.getLogger(__name__)

LOOK_UP_EVERY_S = 1
# None leaves it to the number of lines.
EPOCHS: float | None = None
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
        self._standard_version = recogniser.interpreter.version
        self._stage, self._share = "", 0.0
        self._truths: dict[str, Truth] = {}
        self._counts: list[tuple[Counts, Counts]] = []

    def run(self) -> None:
        self._report(SiteModel.Stage.READING, 0)
        order = self._order()
        self._model.folder.parent.mkdir(mode=0o700, exist_ok=True)
        with child("workers.teaching.child", order.model_dump_json().encode()) as line:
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
        for case in examples.unmeasured().select_related("review"):
            measuring.measure(case)
            jobs.report(self._job, 0)
        to_learn, apart = choose_cases(self._model, self._current, self._standard_version)
        lessons, words, films = {}, {}, dict[str, Film]()
        for case in (*to_learn, *apart):
            truth = truth_of(case)
            if case in apart:
                self._truths[str(case.pk)], words[str(case.pk)] = truth, words_as_heard(case)
            else:
                lessons[str(case.pk)] = truth.rows_to_teach()
                if len(films) < MOST_FILMS and (film := film_of(case, truth)):
                    films[str(case.pk)] = film
            self._report(self._stage, self._share)
        return Order(
            folder=self._model.folder,
            # Always the standard model, so that no candidate inherits a case that has been erased since.
            start=weights_of(None),
            current=weights_of(self._current),
            lessons=lessons,
            apart=words,
            films=films,
            epochs=EPOCHS,
        )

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


def _log(words: list[Utterance], understood: list[Understanding]) -> Iterator[Event]:
    for number, (utterance, understanding) in enumerate(zip(words, understood, strict=True), 1):
        yield Event(number, "", utterance.end, Heard(number=number, utterance=utterance, understanding=understanding))
