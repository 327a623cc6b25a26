"""The shipped tracker, and teaching it a site's habits."""

from dataclasses import replace
from pathlib import Path

import pytest

from cdss.protocol.facts import PHASES
from recognition.errors import ModelUnavailableError
from recognition.interpreter import Interpreter
from recognition.progress.speech import SHIPPED, SpeechTracker, Track
from recognition.progress.training.continued import teach_tracker
from recognition.training.labelled import read_labelled

CASES = sorted((Path(__file__).parents[2] / "corpus/train").glob("county-*.csv"))[:3]


def test_any_text_model_will_do_and_times_may_be_out_of_order():
    tracker, track = SpeechTracker.beside(SHIPPED), Track()
    for start, end in [(0, 9), (2, 3), (80_000, 80_001)]:
        track = tracker.step(track, {"phase": {"primary": 1.0}, "done": {"a_sites_own": 1.0}}, start, end)
        low, high = track.outlook.range_s
        assert 0 < low <= track.outlook.remaining_s <= high < 2 * 3600
    assert track.outlook.phase == "primary"


def test_a_damaged_tracker_is_never_replaced_by_the_shipped_one(tmp_path):
    (tmp_path / SHIPPED.name).write_bytes(SHIPPED.read_bytes()[:1000])
    with pytest.raises(ModelUnavailableError, match="not this kind of progress model"):
        SpeechTracker.beside(tmp_path / "understanding.safetensors")


def test_a_sites_cases_move_the_time_left_towards_its_own(tmp_path):
    interpreter = Interpreter.load()
    brief = [[*rows[:50], replace(rows[50], phase=PHASES[-1])] for rows in map(read_labelled, CASES)]
    assert not teach_tracker(interpreter, SHIPPED, brief[:2], tmp_path)
    assert teach_tracker(interpreter, SHIPPED, brief, tmp_path)
    before, after = (
        SpeechTracker.beside(path).step(Track(), {"phase": {"primary": 1.0}}, 0, 2).outlook.remaining_s
        for path in (SHIPPED, tmp_path / SHIPPED.name)
    )
    assert after < before
