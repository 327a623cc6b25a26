"""Whatever sound has been stored is listened to in the end."""

from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest
from django.utils import timezone

from cdss.cases.actions import streams
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.background import jobs
from cdss.cases.models import Job, Recording
from cdss.protocol.entries import End
from recognition.recogniser import Recogniser
from workers import listen, tasks

CHUNK = np.ones(streams.CHUNK_SAMPLES, np.int16).tobytes()


def microphone():
    case, stream_id = start_case(uuid4(), timezone.now() - timedelta(minutes=1), live=True), uuid4()
    streams.open_stream(case.pk, stream_id, case.started_at, "tablet")
    return case.pk, stream_id


def work_off(recogniser):
    while job := jobs.claim(Job.Queue.LIVE):
        tasks.run(job, recogniser)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser()


def feed_among_others(bay, indices, recogniser):
    other = microphone()
    for index in indices:
        for each in (other, bay):
            streams.store_chunks(*each, index, CHUNK)
        work_off(recogniser)


def is_heard_to_its_end(bay):
    stream = Recording.objects.get(pk=bay[1])
    return stream.recognised_s == stream.length_s and not stream.state


def test_sound_that_arrives_after_its_microphone_was_turned_off(db, recogniser):
    feed_among_others(bay := microphone(), range(3), recogniser)
    streams.close_stream(*bay)
    work_off(recogniser)
    feed_among_others(bay, [3], recogniser)
    assert is_heard_to_its_end(bay)


def test_a_microphone_that_died_before_the_case_was_ended_on_another_screen(db, recogniser, monkeypatch):
    monkeypatch.setattr(listen, "GIVE_UP_WAITING_S", 0)
    monkeypatch.setattr(streams, "TIME_TO_RECONNECT_S", 0)
    feed_among_others(bay := microphone(), range(5), recogniser)
    assert not is_heard_to_its_end(bay)
    enter(bay[0], "end", timezone.now(), End(ended=True), "Pat")
    work_off(recogniser)
    assert is_heard_to_its_end(bay)
