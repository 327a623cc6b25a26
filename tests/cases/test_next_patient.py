from uuid import uuid4

from cdss.cases.actions.streams import CHUNK_SAMPLES, open_stream, store_chunks
from cdss.cases.files import sound
from cdss.protocol.entries import End
from tests.integration.site import new_case, tap


def test_a_microphone_that_was_offline_adds_nothing_of_the_bays_next_patient(db):
    case = new_case(60, "Bay 1")
    open_stream(case.pk, stream := uuid4(), case.started_at, "Room")
    tap(case, 2, End())
    next_at = case.seconds_at(new_case(55, "Bay 1").started_at)
    store_chunks(case.pk, stream, 0, b"\1\1" * CHUNK_SAMPLES * 100)
    kept = sound.read(case.recordings.get(), 0, 10**9)
    assert kept[: 5 * sound.SAMPLE_RATE].all() and not kept[round((next_at + 0.1) * sound.SAMPLE_RATE) :].any()
