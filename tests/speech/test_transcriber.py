from concurrent.futures import ThreadPoolExecutor
from itertools import islice, repeat

import jiwer
import numpy as np
import pytest

from recognition.audio.decode import SAMPLE_RATE
from recognition.errors import ModelUnavailableError
from recognition.simulator import noises
from recognition.simulator.scene import speechless
from recognition.simulator.sound import at_level, rms
from recognition.speech import transcriber as transcribing
from recognition.speech.clip import Clip
from recognition.speech.filtering import plain
from recognition.speech.model import prepare
from recognition.speech.transcriber import Transcriber


def pcm(sound):
    return np.rint(sound).clip(-32768, 32767).astype(np.int16)


def text_of(transcriber, samples):
    return " ".join(utterance.text for utterance in transcriber.transcribe([samples]))


def word_error(said, heard):
    return jiwer.wer(*(" ".join(map(plain, text.split())) for text in (said, heard)))


@pytest.fixture(scope="module")
def heard(transcriber, case):
    return list(transcriber.transcribe(np.array_split(case, 90)))


def test_the_sample_case_is_heard(heard, rows):
    assert word_error(" ".join(row["text"] for row in rows), " ".join(u.text for u in heard)) < 0.08


def test_utterances_keep_to_their_speakers_turns(heard, rows):
    for row in rows:
        own = [u for u in heard if float(row["start"]) < (u.start + u.end) / 2 < float(row["end"])]
        assert 1 <= len(own) <= 2
        assert own[0].start == pytest.approx(float(row["start"]), abs=0.3)
        assert own[-1].end == pytest.approx(float(row["end"]), abs=0.3)


def test_words_spell_the_text_in_time_order(heard):
    assert all(u.text == " ".join(word.text for word in u.words) for u in heard)
    times = [time for u in heard for word in u.words for time in (word.start, word.end)]
    assert times == sorted(times)


def test_a_monologue_is_cut_without_loss_and_its_words_keep_their_times(transcriber, lines, rows):
    lines, rows = lines[2:14], rows[2:14]
    utterances = list(transcriber.transcribe([np.concatenate(lines)]))
    words = [word for utterance in utterances for word in utterance.words]
    said = [plain(word) for row in rows for word in row["text"].split()]
    result = jiwer.process_words(" ".join(said), " ".join(plain(word.text) for word in words))
    assert result.wer < 0.1
    assert max(utterance.end - utterance.start for utterance in utterances) < 13

    matches = [chunk for chunk in result.alignments[0] if chunk.type == "equal"]
    found = {
        chunk.ref_start_idx + i: words[chunk.hyp_start_idx + i]
        for chunk in matches
        for i in range(chunk.ref_end_idx - chunk.ref_start_idx)
    }
    joins_s = np.cumsum([len(line) for line in lines]) / SAMPLE_RATE
    firsts = np.cumsum([len(row["text"].split()) for row in rows])
    errors = [found[first].start - join_s for first, join_s in zip(firsts, joins_s, strict=True) if first in found]
    assert len(errors) >= 9
    assert np.abs(errors).max() < 0.3


def test_the_first_half_gives_the_first_half(transcriber, case, heard):
    half = list(transcriber.transcribe([case[: 28 * SAMPLE_RATE]]))
    assert half == [utterance for utterance in heard if utterance.end < 28]


def test_an_endless_recording_is_streamed(transcriber, vitals):
    assert len(list(islice(transcriber.transcribe(repeat(vitals)), 3))) == 3


@pytest.mark.parametrize(
    "change", [lambda x: x / 150, lambda x: x * 8, lambda x: x / 4 + 9000], ids=["faint", "clipped", "offset"]
)
def test_any_level(transcriber, vitals, change):
    assert "82 over 50" in text_of(transcriber, pcm(change(vitals.astype(float))))


def test_noise_and_silence_give_no_word(transcriber):
    noise = pcm(speechless(80, np.random.default_rng(0)) * 32768)
    assert text_of(transcriber, np.r_[np.zeros(5 * SAMPLE_RATE, np.int16), noise]) == ""
    assert list(transcriber.transcribe([])) == []


@pytest.mark.parametrize("noise", [noises.alarms, noises.suction, noises.crying, noises.hum])
def test_noise_that_passes_for_a_voice_still_gives_no_word(transcriber, noise):
    samples = pcm(at_level(noise(2 * SAMPLE_RATE, np.random.default_rng(1))) * 2000)
    assert transcriber.hear([Clip(samples, 0, 0.3, 1.8)]) == [[]]


def test_utterances_end_on_time_in_babble(transcriber, vitals, lines):
    sound = np.r_[np.zeros(20 * SAMPLE_RATE), vitals]
    backwards = [line[::-1].astype(np.float32) for line in lines]
    babble = at_level(noises.babble(len(sound), backwards, 4, np.random.default_rng(0)), -12) * rms(lines[6] / 1)
    utterances = list(transcriber.transcribe([pcm(sound + babble)]))
    assert [u.end for u in utterances] == pytest.approx([22.12, 26.13, 29.42], abs=0.3)
    assert "82 over 50" in utterances[-1].text


def test_a_drowned_number_is_not_heard_with_confidence(transcriber, vitals):
    def figures(samples):
        return [w for u in transcriber.transcribe([samples]) for w in u.words if w.text[0].isdigit() and w.start > 8]

    assert [(plain(word.text), word.confidence > 0.5) for word in figures(vitals)] == [("82", True), ("50", True)]
    drowned = vitals.copy()
    first, last = (round(time * SAMPLE_RATE) for time in (figures(vitals)[0].start, figures(vitals)[0].end))
    drowned[first:last] = np.random.default_rng(0).normal(0, 3000, last - first)
    assert all(plain(word.text) in {"82", "50"} or word.confidence < 0.5 for word in figures(drowned))


def test_threads_share_a_transcriber(transcriber, lines):
    alone = [text_of(transcriber, line) for line in lines[2:8]]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(lambda line: text_of(transcriber, line), lines[2:8])) == alone


def test_a_sites_own_words(transcriber, lines, tmp_path, monkeypatch):
    (tmp_path / "words.txt").write_text("Dr Kollar\n\nimmobilized\nlitres\n")
    monkeypatch.setenv("CDSS_WORDS", str(tmp_path / "words.txt"))
    own = Transcriber.load()
    assert "immobilised" in text_of(transcriber, lines[12])
    assert "immobilized" in text_of(own, lines[12])
    assert own.version != transcriber.version
    assert own.hear([Clip(np.zeros(SAMPLE_RATE, np.int16), 0, 0, 1)]) == [[]]


@pytest.mark.parametrize(("text", "cause"), [(None, "Could not read"), ("\n".join(map(str, range(300))), "too many")])
def test_unusable_site_words(tmp_path, monkeypatch, text, cause):
    if text:
        (tmp_path / "words.txt").write_text(text)
    monkeypatch.setenv("CDSS_WORDS", str(tmp_path / "words.txt"))
    with pytest.raises(ModelUnavailableError, match=cause):
        Transcriber.load()


def test_a_gpu_that_does_not_work_leaves_the_cpu(transcriber, monkeypatch, caplog):
    if transcribing.has_cuda():
        pytest.skip("This machine's GPU works.")
    monkeypatch.setattr(transcribing, "has_cuda", lambda: True)
    monkeypatch.setattr(transcribing, "GPU_DEFAULT", transcribing.CPU_DEFAULT)
    asked = []
    monkeypatch.setattr(transcribing, "prepare", lambda *choice: asked.append(choice[2:]) or prepare(*choice[:2]))
    assert Transcriber.load().version == transcriber.version
    assert "on the CPU" in caplog.text
    assert asked == [("float16",), ()]
