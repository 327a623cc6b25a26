"""The papers' ways of choosing words, simulating talk, weighing labels and cutting time."""

from dataclasses import replace
from itertools import accumulate
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.training.corpus import Case, Row
from recognition.training.keywords import KeywordLists, scores
from recognition.training.paper_runs import PaperRuns
from recognition.training.recipe import RECIPES
from recognition.training.trainer import label_weights
from recognition.training.windowing import windowed
from recognition.understanding.excerpts import excerpts
from recognition.understanding.heads import Heads
from recognition.understanding.lexicon import NO_KEYWORD, UNKNOWN, Lexicon, words_of
from recognition.understanding.sound import BANDS, spectrogram
from recognition.understanding.windows import Speech, windows_over


def row(text, activity, start=0, end=1):
    return Row(start, end, text, frozenset({("activity", activity)}))


ROWS = [row("give the epi now", "MEDS"), row("the epi", "MEDS"), row("roll the patient now", "LOG"), row("roll", "LOG")]


def test_sensitivity_is_frequency_times_uniqueness():
    frequency, sensitivity = (scores(ROWS, method)["activity", "MEDS"] for method in ("frequency", "sensitivity"))
    assert frequency["the"] == frequency["epi"] == sensitivity["epi"] == pytest.approx(2 / 6)
    assert sensitivity["the"] == pytest.approx(2 / 6 * 2 / 3)


@pytest.mark.parametrize(
    ("method", "words"), [("sensitivity", "epi roll"), ("frequency", "epi roll the"), ("all", "epi now roll the")]
)
def test_the_common_list_joins_those_of_the_classes(method, words):
    assert KeywordLists(ROWS, method, 0.3).common == words.split()


def test_activity_specific_training_keeps_only_a_rows_own_keywords():
    lists = KeywordLists(ROWS, "sensitivity", 0.3)
    assert Lexicon(lists.common, "mark").turns(lists.specific(row("roll, then epi", "MEDS")).text) == [(0, 0, 2)]


def test_other_words_leave_a_mark_or_are_dropped():
    marking, dropping = (Lexicon(["epi", "not"], spotting) for spotting in ("mark", "drop"))
    assert words_of("don't give epi!") == ["do", "not", "give", "epi"]
    assert marking.turns("don't give epi!") == [(UNKNOWN, 3, UNKNOWN, 2)]
    assert dropping.turns("don't give epi!") == [(3, 2)]
    assert dropping.turns("thank you") == marking.turns("") == [(NO_KEYWORD,)]


@pytest.mark.parametrize(
    ("augmentation", "combines", "reorders"),
    [("none", False, False), ("utterances", True, True), ("conversations", False, True), ("both", True, True)],
)
def test_simulated_talk_is_made_of_rows_that_need_no_context(augmentation, combines, reorders):
    rows = [*ROWS, row("yes", "LOG")]
    recipe = replace(RECIPES["activity-and-stage"], augmentation=augmentation)
    runs = PaperRuns([Case("a", rows)], KeywordLists(rows, "sensitivity", 0.3), recipe)
    said = [[each for each, _ in runs.draw(Random(seed))] for seed in range(20)]
    combined = {each for run in said for each in run} - set(rows)
    assert any(each.of("activity") == ["LOG", "MEDS"] for each in combined) == combines
    assert not any("yes" in each.text for each in combined)
    assert any(run[:5] != run[5:10] for run in said) == reorders


def test_even_sampling_shows_a_rare_activity_as_often_as_a_common_one():
    rows = [ROWS[0], *[ROWS[2]] * 50]
    runs = PaperRuns([Case("a", rows)], KeywordLists(rows, "all", 0), RECIPES["multimodal-attention"])
    assert 120 < sum(each == ROWS[0] for seed in range(10) for each, _ in runs.draw(Random(seed))) < 200


def test_the_weighted_loss_charges_more_for_missing_a_rare_activity():
    heads, shares = Heads({"activity": ["rare", "common"]}), torch.tensor([0.01, 0.49])
    false, true = label_weights(heads, shares, RECIPES["activity-and-stage"])
    assert false.tolist() == [1, 1]
    assert true[0] == pytest.approx(7 * true[1])


def test_a_window_takes_the_labels_of_utterances_that_it_holds_a_third_of():
    case = windowed(Case("a", [row("epi now", "MEDS", 1, 2), row("a b c d e f g h", "LOG", 4.5, 8.5)]))
    assert [(each.end, each.text, each.of("activity")) for each in case.rows] == [
        (2.5, "epi now", ["MEDS"]),
        (5, "epi now a", ["MEDS"]),
        (7.5, "a b c d e f", ["LOG"]),
        (10, "b c d e f g h", ["LOG"]),
    ]


@pytest.mark.parametrize("end", [10, 11, 19, 80_000])
def test_live_windows_miss_no_word_and_end_with_the_speech(end):
    windows = windows_over(Speech(10, end, "a b c d"), [Speech(7, 9, "before")])
    assert {word for each in windows for word in each.spoken.split()} >= set("abcd")
    assert windows[-1].end == end
    assert len(windows) <= 4


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 3000), st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 4000)), max_size=6))
def test_excerpts_are_the_recordings_own_samples(block, steps):
    samples = np.arange(9000, dtype=np.int16)
    spans = [(first, first + length) for first, (_, length) in zip(accumulate(s for s, _ in steps), steps, strict=True)]
    cut = excerpts(np.split(samples, range(block, 9000, block)), [(a / 16_000, b / 16_000) for a, b in spans])
    assert [each.tolist() for each in cut] == [samples[first:last].tolist() for first, last in spans]


@pytest.mark.parametrize("bands", BANDS.values())
def test_a_spectrogram_shows_pitch_and_not_loudness(bands):
    hiss = np.random.default_rng(0).normal(0, 30, 16_000)
    low, loud, high = (
        spectrogram((gain * (hiss + 1000 * np.sin(np.arange(16_000) * pitch))).astype(np.int16), bands)
        for gain, pitch in ((1, 0.2), (8, 0.2), (1, 2))
    )
    assert low.shape == (bands.per_second + 1, bands.number)
    assert (low - loud).abs().mean() < 0.01
    assert low.mean(0).argmax() < high.mean(0).argmax()
