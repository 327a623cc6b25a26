from itertools import islice

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from safetensors import safe_open
from torch.nn.functional import pad
from transformers import GenerationConfig, WhisperConfig, WhisperForConditionalGeneration

from recognition.adaptation import hear, speak
from recognition.adaptation.acoustics import Acoustics
from recognition.adaptation.clips import read_clips
from recognition.adaptation.distillation import Settings, train
from recognition.adaptation.examples import IGNORED, INPUT_SECONDS, Examples, stack
from recognition.adaptation.whisper import Vocabulary, Whisper
from recognition.hub import fetch
from recognition.simulator.script import read_script, write_script
from recognition.simulator.sound import RATE
from recognition.speech.convert import merge
from recognition.speech.features import log_mel
from recognition.speech.model import CPU_DEFAULT, DIFFERENCE

ROWS = [
    {"start": "1", "end": "3", "speaker": "nurse", "text": "the tourniquet is on the left leg", "done": "tourniquet"},
    {"start": "5", "end": "7", "speaker": "nurse", "text": "pressure is one thirty over eighty", "done": ""},
]


@pytest.fixture(scope="module")
def spoken(tmp_path_factory, require):
    require("espeak-ng")
    folder = tmp_path_factory.mktemp("spoken")
    write_script(folder / "case.csv", ROWS)
    (folder / "general.txt").write_text("The kettle is on\n")
    arguments = [f"{folder}/case.csv", f"--sentences={folder}/general.txt", f"--out={folder}/shards", "--engine=espeak"]
    assert CliRunner().invoke(speak.main, arguments).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def clips(spoken):
    return read_clips(spoken / "shards")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A Whisper with the real vocabulary and hardly any weights."""
    folder = tmp_path_factory.mktemp("tiny")
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    torch.manual_seed(0)
    config = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    WhisperForConditionalGeneration(
        WhisperConfig(vocab_size=51864, d_model=16, init_std=0.2, **config)
    ).save_pretrained(folder)
    GenerationConfig(alignment_heads=[[0, 1]]).save_pretrained(folder)
    (folder / "tokenizer.json").symlink_to(fetch(CPU_DEFAULT) / "tokenizer.json")
    return folder


def test_examples_label_speech_with_its_words_and_noise_with_none(clips, tiny):
    words = Vocabulary(tiny)
    texts = set()
    for batch in islice(Examples(clips, words, seed=0, seconds=60), 12):
        assert batch.dry.shape[1] / RATE in INPUT_SECONDS
        for dry, labels in zip(batch.dry, batch.labels, strict=True):
            first, *text, last = labels[labels != IGNORED].tolist()
            assert (first, bool(text)) == ((words.no_timestamps, True) if dry.any() else (words.no_speech, False))
            assert last == words.end
            texts.add(words.decode(text))
    assert {"", "Pressure is 130 over 80."} <= texts


def test_training_sees_the_features_that_the_recogniser_computes(clips, tiny):
    whisper, sound = Whisper(tiny), np.pad(clips[0].sound - clips[0].sound.mean(), 800)
    ours = whisper.features(stack([sound], 5)[0])[0].numpy()
    theirs = log_mel((sound / np.abs(sound).max() * 32000).astype(np.int16), 5, whisper.filters.numpy())
    assert np.abs(ours - theirs).mean() < 0.01


def test_the_saved_difference_lowers_the_error_when_the_recogniser_merges_it(clips, tiny, tmp_path):
    batch = next(batch for batch in Examples(clips, Vocabulary(tiny), seed=0, seconds=4) if batch.dry.any())
    acoustics = Acoustics([clip.sound for clip in clips], [], "cpu", seed=0, variety=1)
    settings = Settings(steps=6, encoder_rank=2, decoder_rank=2, decoder_rate=0.2)
    train(tiny, [batch] * settings.steps, acoustics, settings, "cpu").save(tmp_path / "difference", 1, {})
    whisper, wanted = Whisper(tiny), torch.where(batch.labels != IGNORED)

    def error():
        logits = whisper.logits(whisper.encode(whisper.features(batch.dry)), batch.tokens, wanted)
        return torch.nn.functional.cross_entropy(logits, batch.labels[wanted])

    before = error()
    merge(whisper.network, tmp_path / "difference")
    assert error() < before - 0.05


def test_noise_fills_a_clip_and_leaves_its_padding_silent(clips):
    acoustics = Acoustics([clip.sound for clip in clips], [], "cpu", seed=0, variety=1)
    heard = acoustics.apply(pad(torch.zeros(8, RATE), (0, RATE)), torch.full((8,), RATE))
    assert (heard[:, :RATE].std(1) > 0.01).all()
    assert not heard[:, RATE:].any()


def test_heard_transcripts_differ_only_in_their_text(spoken, tmp_path):
    result = CliRunner().invoke(hear.main, [f"{spoken}/shards", f"{spoken}/case.csv", f"--out={tmp_path}"])
    assert result.exit_code == 0, result.output
    heard = read_script(tmp_path / "case.csv")
    assert [row | {"text": ""} for row in heard] == [row | {"text": ""} for row in ROWS]
    assert heard[0]["text"].endswith("on the left leg.")
    assert "130 over 80" in heard[1]["text"]


def test_the_shipped_difference_is_small_and_says_what_made_it():
    assert DIFFERENCE.stat().st_size <= 16_000_000
    with safe_open(DIFFERENCE, "numpy") as file:
        metadata = file.metadata()
    assert metadata["base"] == CPU_DEFAULT
    assert metadata.keys() >= {"command", "seed", "data"}
    assert "county-" not in metadata["data"]
