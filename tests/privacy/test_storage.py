import io
import os
import signal
from pathlib import Path
from uuid import uuid4

import av
import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from cdss.cases.files import keys, sound
from cdss.cases.files.encryption import BLOCK_BYTES, HEADER, OVERHEAD, DamagedFileError
from cdss.cases.files.storage import delete_abandoned_files, delete_case_files, on_disk
from cdss.cases.models import Recording

SECRET = b"she takes warfarin " * 10_000
NOISE = np.random.default_rng(0).integers(-3000, 3000, 5 * sound.SAMPLE_RATE, np.int16)
CHUNK = sound.BLOCK_SAMPLES
quick = examples(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))


def a_recording():
    return Recording(id=uuid4(), case_id=uuid4(), offset_s=10)


@quick
@given(st.lists(st.tuples(st.integers(0, 3 * BLOCK_BYTES), st.integers(1, 2 * BLOCK_BYTES)), max_size=5))
def test_a_file_behaves_as_a_plain_one_wherever_it_is_written_and_read(stretches):
    expected = io.BytesIO()
    with default_storage.open("case/file", "wb") as file:
        for start, length in stretches:
            for each in (file, expected):
                each.seek(start)
                each.write(SECRET[:length])
    with default_storage.open("case/file") as file:
        assert (file.size, file.read()) == (len(expected.getvalue()), expected.getvalue())
        for start, length in stretches:
            file.seek(start + 7)
            assert file.read(length) == expected.getvalue()[start + 7 :][:length]
    assert b"warfarin" not in on_disk("case/file").read_bytes()


def test_a_video_container_is_written_and_sought_through_the_storage():
    with default_storage.open("case/copy.mp4", "wb") as file, av.open(file, "w", format="mp4") as copy:
        stream = copy.add_stream("aac", rate=sound.SAMPLE_RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(NOISE[None], format="s16", layout="mono")
        frame.sample_rate = sound.SAMPLE_RATE
        copy.mux([*stream.encode(frame), *stream.encode(None)])
    with default_storage.open("case/copy.mp4") as file, av.open(file) as copy:
        copy.seek(3 * av.time_base)
        assert next(copy.decode(audio=0)).time == pytest.approx(3, abs=0.2)


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else():
    default_storage.save("case/file", ContentFile(b"old"))
    with pytest.raises(ZeroDivisionError), default_storage.open("case/file", "wb") as file:
        file.write(SECRET)
        raise ZeroDivisionError
    with default_storage.open("case/file") as file:
        assert file.read() == b"old"
    assert list(keys.stored_files()) == [on_disk("case/file")]


def test_a_half_written_file_goes_with_its_case_or_once_it_is_abandoned():
    with pytest.raises(FileNotFoundError), default_storage.open("case/file", "wb"):
        delete_case_files("case")
    with pytest.raises(FileNotFoundError), default_storage.open("case/file", "wb"):
        delete_abandoned_files()
        (unfinished,) = keys.stored_files()
        os.utime(unfinished, (0, 0))
        delete_abandoned_files()
    assert list(keys.stored_files()) == []


@pytest.mark.parametrize("harm", ["flip", "swap", "zero"])
def test_an_altered_file_is_not_read(harm):
    stored = bytearray(on_disk(default_storage.save("case/file", ContentFile(SECRET))).read_bytes())
    first, second = (slice(HEADER.size + n * (BLOCK_BYTES + OVERHEAD), None) for n in (0, 1))
    size = BLOCK_BYTES + OVERHEAD
    replacement = {"flip": bytes([stored[first][0] ^ 1]), "swap": stored[second][:size], "zero": bytes(size)}[harm]
    stored[HEADER.size : HEADER.size + len(replacement)] = replacement
    on_disk("case/file").write_bytes(stored)
    with pytest.raises(DamagedFileError), default_storage.open("case/file") as file:
        file.read()


def test_a_missing_or_wrong_key_is_named_and_never_replaced(settings):
    default_storage.save("case/file", ContentFile(SECRET))
    key = keys.path_of(keys.current_id())
    key.write_bytes(bytes(32))
    with pytest.raises(keys.KeyProblemError, match="is not the key"):
        default_storage.open("case/file")
    key.unlink()
    with pytest.raises(keys.KeyProblemError, match="cdss keys restore"):
        default_storage.save("case/other", ContentFile(SECRET))
    Path(settings.MEDIA_ROOT, keys.HISTORY).unlink()
    with pytest.raises(keys.KeyProblemError, match="There are recordings"):
        default_storage.save("case/other", ContentFile(SECRET))
    assert list(settings.KEYS.iterdir()) == []


@quick
@given(st.lists(st.tuples(st.integers(0, 9000), st.integers(1, 5000)), min_size=1, max_size=4))
def test_sound_reads_back_as_written_with_silence_between(stretches):
    recording, expected = a_recording(), np.zeros(14_000, np.int16)
    for first, count in stretches:
        sound.write(recording, first, NOISE[:count])
        expected[first : first + count] = NOISE[:count]
    end = max(map(sum, stretches))
    assert np.array_equal(sound.read(recording, 3, end), expected[3:end])


def test_silence_covers_the_stretch_alone_under_new_nonces():
    recording = a_recording()
    sound.write(recording, 0, NOISE)
    path, expected = on_disk(sound.name_of(recording)), NOISE.copy()
    nonce = slice(HEADER.size + 10 * (sound.BLOCK_BYTES + OVERHEAD), None)
    before = path.read_bytes()
    assert NOISE[:20].tobytes() not in before
    sound.silence(recording, 11.05, 11.95)
    sound.silence(recording, 14.5, 1e9)
    expected[10 * CHUNK : 20 * CHUNK] = expected[45 * CHUNK :] = 0
    assert np.array_equal(sound.read(recording, 0, 10**9), expected)
    assert path.read_bytes()[nonce][:12] != before[nonce][:12]


def test_a_chunk_that_was_cut_short_is_ignored_and_written_again():
    recording = a_recording()
    sound.write(recording, 0, NOISE[: 3 * CHUNK])
    path = on_disk(sound.name_of(recording))
    os.truncate(path, path.stat().st_size - 1000)
    assert np.array_equal(sound.read(recording, 0, 3 * CHUNK), NOISE[: 2 * CHUNK])
    sound.write(recording, 2 * CHUNK, NOISE[2 * CHUNK :])
    assert np.array_equal(sound.read(recording, 0, len(NOISE)), NOISE)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_acknowledged_sound_is_read_by_another_process_and_survives_a_kill():
    recording, (acknowledged, acknowledge) = a_recording(), os.pipe()
    if (writer := os.fork()) == 0:
        try:
            for number in range(50_000):
                sound.write(recording, number * CHUNK, NOISE[:CHUNK])
                os.write(acknowledge, b".")
        finally:
            os._exit(0)
    os.close(acknowledge)
    with os.fdopen(acknowledged, "rb") as pipe:
        for count in range(1, 40):
            assert pipe.read(1)
            assert np.array_equal(sound.read(recording, 0, count * CHUNK), np.tile(NOISE[:CHUNK], count))
        os.kill(writer, signal.SIGKILL)
        os.waitpid(writer, 0)
        count += len(pipe.read())
    assert np.array_equal(sound.read(recording, 0, count * CHUNK), np.tile(NOISE[:CHUNK], count))
