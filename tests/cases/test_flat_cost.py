"""A long case costs no more for each utterance or chunk than a short one, and leaves no erased words in memory."""

from datetime import timedelta
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from cdss.cases import remembered
from cdss.cases.actions import streams
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import add_utterances
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job, Recording
from cdss.programme.summaries import SUMMARISE
from cdss.protocol.entries import End, Note
from cdss.protocol.facts import Outlook, Understanding, Utterance
from workers.understand import understand

CHUNK = np.ones(streams.CHUNK_SAMPLES, np.int16).tobytes()


class Counting:
    """Stands in for the model: the time left that it gives is the number of utterances that it has read before."""

    version = progress_version = "counting"
    read = 0

    def start(self):
        return 0

    def step(self, state, utterances, sounds):
        self.read += len(utterances)
        outlooks = [Outlook(phase="primary", remaining_s=state + n) for n in range(len(utterances))]
        return state + len(utterances), [Understanding(activities=(), intention="RP", outlook=o) for o in outlooks]


@pytest.fixture
def live_case(db):
    return start_case(uuid4(), timezone.now() - timedelta(hours=4), live=True)


def say(case, model, *starts):
    with locked(case.pk) as held:
        add_utterances(held, {str(at): Utterance(start=at, end=at + 1, text="Okay.") for at in starts}, Job.Queue.LIVE)
    while job := jobs.claim(Job.Queue.LIVE):
        jobs.finish(job, understand(job, SimpleNamespace(interpreter=model)))


def database_steps(work, *args):
    """SQLite's own count of its work, which grows with each row that a query visits."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    work(*args)
    connection.connection.set_progress_handler(None, 1)
    return len(steps)


def test_an_utterance_costs_the_database_and_the_model_the_same_late_in_a_case(live_case):
    model = Counting()
    say(live_case, model, *range(5))
    early = database_steps(say, live_case, model, 5)
    say(live_case, model, *range(6, 400))
    assert database_steps(say, live_case, model, 400) < 1.1 * early
    assert model.read == 401


def test_a_late_utterance_has_all_after_it_read_again_in_order(live_case):
    model = Counting()
    for starts in ([0, 10], [20], range(30, 100), [15], [100], [5]):
        say(live_case, model, *starts)
    latest = dict(live_case.events.values_list("utterance__start", "body__outlook__remaining_s"))
    assert [latest[start] for start in sorted(latest)] == list(range(76))


def test_a_microphone_that_falls_silent_at_every_pause_leaves_a_short_list(live_case, monkeypatch):
    monkeypatch.setattr(streams, "MOST_STRETCHES", 4)
    streams.open_stream(live_case.pk, stream := uuid4(), live_case.started_at, "tablet")
    for second in (0, 100, 105, 112, 120, 130):
        streams.store_chunks(live_case.pk, stream, second * streams.CHUNKS_A_SECOND, CHUNK)
    assert Recording.objects.get().audible == [[0, 0.1], [100, 112.1], [120, 120.1], [130, 130.1]]


def test_a_running_case_is_summarised_seldom_and_an_ended_one_soon(live_case):
    def waits_s(entry):
        Job.objects.update(due_at=None)
        before = timezone.now()
        enter(live_case.pk, str(uuid4()), before, entry, "Pat")
        return Job.objects.get(kind=SUMMARISE).due_at - before, Job.objects.get(kind=SUMMARISE).due_at - timezone.now()

    assert waits_s(Note(text="a note"))[0] >= timedelta(seconds=30)
    assert waits_s(End(ended=True))[1] <= timedelta(seconds=3)


def test_what_another_process_erased_or_revised_leaves_this_one(db, monkeypatch):
    kept, cases = remembered.PerCase(list), [start_case(uuid4(), timezone.now()) for _ in range(3)]
    for case in cases:
        kept.of(case).append("words")
    Case.objects.filter(pk=cases[0].pk).delete()
    Case.objects.filter(pk=cases[1].pk).update(revision=F("revision") + 1)
    remembered.forget_outdated()
    assert [kept.of(case) for case in cases] == [[], [], ["words"]]
    monkeypatch.setattr(remembered, "UNUSED_FOR_S", -1)
    remembered.forget_outdated()
    assert kept.of(cases[2]) == []
