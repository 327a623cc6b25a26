from datetime import timedelta
from uuid import uuid4

import numpy as np
from django.utils import timezone

from cdss.cases.actions import streams
from cdss.cases.actions.cases import start_case
from cdss.cases.background import jobs
from cdss.cases.files import sound
from cdss.cases.models import Job, Recording
from cdss.cases.reading import fold
from cdss.protocol.entries import Pause
from recognition.recogniser import Recogniser
from workers import tasks
from workers.listen import STOP_AFTER_SILENCE_S


def test_a_case_left_running_stops_recording_after_a_long_silence(db):
    case, stream_id = start_case(uuid4(), timezone.now() - timedelta(hours=1), live=True), uuid4()
    streams.open_stream(case.pk, stream_id, case.started_at, "tablet")
    Recording.objects.update(recognised_s=STOP_AFTER_SILENCE_S - 20)
    ten_seconds, recogniser, pauses = np.ones(10 * sound.SAMPLE_RATE, np.int16).tobytes(), Recogniser(), []
    for second in (STOP_AFTER_SILENCE_S - 20, STOP_AFTER_SILENCE_S - 10):
        streams.store_chunks(case.pk, stream_id, second * streams.CHUNKS_A_SECOND, ten_seconds)
        tasks.run(jobs.claim(Job.Queue.LIVE), recogniser)
        case.refresh_from_db()
        pauses.append([noted.fact for noted in fold(case).chart.record.of(Pause)])
    assert pauses == [[], [Pause(paused=True, after_silence=True)]]
