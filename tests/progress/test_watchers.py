"""Watchers that `cdss train` made from rendered videos, on videos that they have not seen."""

import numpy as np
import pytest

from cdss.analysis import analyse_file
from cdss.protocol.facts import PHASES
from recognition.errors import ModelUnavailableError, UnreadableFileError
from recognition.progress.senses import Card, Moment
from recognition.progress.training.examples import Example
from recognition.progress.training.watcher import teach_watcher
from recognition.progress.watcher import load_watcher
from recognition.progress.watching import watch_file
from recognition.recogniser import Recogniser
from recognition.video.jpeg import read_jpeg
from tests.films import accuracy, film, jpeg, labelled_films, script
from tests.logs import Log


def shown(weights, path):
    return [{"time": time, "phase": each.phase} for time, each in watch_file(load_watcher(weights), path, [])]


def tone(phase):
    return (3000 * np.sin(np.arange(16000) * (0.1 + 0.2 * PHASES.index(phase)))).astype(np.int16)


def test_analyze_reads_a_video_with_no_sound_only_with_a_watcher(watcher_file, tmp_path, monkeypatch):
    seconds = script(100, 3, 20)
    video = film(tmp_path / "a.mp4", seconds)
    with pytest.raises(UnreadableFileError, match="no sound track"):
        analyse_file(video, Recogniser())
    monkeypatch.setenv("CDSS_WATCHER", str(watcher_file))
    result = analyse_file(video, Recogniser())
    assert (accuracy(result["progress"], seconds) > 0.9, result["problems"]) == (True, [])
    blank = analyse_file(film(tmp_path / "b.mp4", seconds, blank=True), Recogniser())
    assert {each["phase"] for each in blank["progress"]} == {"pre_arrival"}
    assert "dark" in blank["problems"][0]
    monkeypatch.setenv("CDSS_WATCHER", str(video))
    with pytest.raises(ModelUnavailableError, match="not this kind of progress model"):
        analyse_file(video, Recogniser())


def test_a_frozen_picture_gives_no_outlook_until_it_moves(watcher_file):
    watcher, state, told = load_watcher(watcher_file), {}, []
    for second in range(31):
        state, outlook = watcher.step(state, Moment(read_jpeg(jpeg("arrival", seed=second // 30))))
        told += [second] * bool(outlook)
    assert [second for second in told if second >= 10] == [30]


@pytest.mark.parametrize("recipe", ["paper", "paper-unordered"])
def test_the_papers_recipes_learn_from_depth_and_ignore_colour(run_training, tmp_path, recipe):
    result = run_training(labelled_films(tmp_path, 4, depth=True, rate=1), recipe, "--epochs", 25)
    assert "fragmentation" in result.output
    weights, seconds = tmp_path / "run/watcher.safetensors", script(100)
    assert accuracy(shown(weights, film(tmp_path / "new.mkv", seconds, depth=True, rate=1)), seconds) > 0.6
    assert shown(weights, film(tmp_path / "new.mp4", seconds[:3])) == []


def test_sound_and_speech_tell_the_phase_and_either_may_be_missing(tmp_path):
    def moments(seconds, sound=True, speech=True):
        said = {phase: Log().hear(1, phase=phase).events[0].body.understanding for phase in PHASES}
        return [Moment(None, tone(phase) if sound else None, [said[phase]] * speech) for phase in seconds]

    cases = [script(seed) for seed in range(4)]
    examples = [Example("", [(case.index(p), p) for p in PHASES], lambda case=case: moments(case)) for case in cases]
    scores = teach_watcher(examples, tmp_path, Card(recipe="default"), 10, 2, lambda: None)
    assert min(scores[row]["accuracy"] for row in ("every sense", "without the sound", "without the speech")) > 0.8
    watcher = load_watcher(tmp_path / "watcher.safetensors")
    assert watcher.step({}, moments(["primary"], sound=False)[0])[1] is None, "speech alone is the tracker's work"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("case0.csv", "start,phase\n0,arrival\n0:05,triage\n", "case0.csv: line 3: the phase 'triage' is not one of"),
        ("case0.csv", "start,phase\nsoon,arrival\n", "line 2: the start is not a time"),
        ("case0.csv", "start,text\n0,hello\n", "needs the columns start and phase"),
        ("case0.csv", "start;phase\n9000;arrival\n", "case0: the patient is not there"),
        ("other.csv", "start,phase\n0,arrival\n", "has no recording beside it"),
        ("case1.mkv", "noise", "case1.mkv: the file is not audio or video"),
    ],
)
def test_a_bad_case_stops_training_with_its_cause(run_training, tmp_path, name, content, cause):
    for number in range(3):
        film(tmp_path / f"case{number}.mkv", PHASES, rate=1)
        (tmp_path / f"case{number}.csv").write_text("start,phase\n0,arrival\n")
    (tmp_path / name).write_text(content)
    result = run_training(tmp_path, "paper")
    assert (result.exit_code, cause in result.output) == (1, True), result.output
