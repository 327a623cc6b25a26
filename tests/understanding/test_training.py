import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import soundfile
import torch
from click.testing import CliRunner

from cdss.cli import main
from cdss.protocol.facts import Utterance
from recognition import hub
from recognition.interpreter import Interpreter
from recognition.progress.training import tracker
from recognition.recogniser import Recogniser
from recognition.training import checkpoint, folds
from recognition.training.corpus import ANY, heads_of, load_cases
from recognition.training.loop import optimise
from recognition.training.measures import tick_scores
from recognition.training.phrasebook import Phrasebook
from recognition.training.recipe import Recipe, UntrainableError
from recognition.understanding.model import SHIPPED

TRAIN = Path(__file__).parents[2] / "corpus" / "train"
HEADER = "start,end,speaker,text,activity,stage,intention,phase,done,values\n"
# A site's own activity and item, which the code has never heard of.
ROWS = """\
0,3,ems,he fell off a roof,PR,during,RP,arrival,,
5,7,leader,check his sugar please,GLU,before,DIR,primary,,
9,11,nurse,little scratch now,GLU,during,RP,primary,,
50,52,nurse,sugar is normal,GLU,after,RP,primary,glucose,
60,62,leader,off we go,NONE,other,DIR,departure,,
"""


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    for name in ("north-1", "south-1"):
        (folder / f"{name}.csv").write_text(HEADER + ROWS)
    return folder


@pytest.fixture(scope="module")
def tiny_base(tmp_path_factory):
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("base")
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(config).save_pretrained(folder)
    shutil.copy(hub.fetch(Recipe.base) / "tokenizer.json", folder)
    return folder


@pytest.fixture(scope="module")
def corpus():
    return load_cases([TRAIN])


def run(folder, out, *options):
    return CliRunner().invoke(main, [str(part) for part in ("train", folder, "--out", out, "--folds", 2, *options)])


def test_a_site_trains_a_model_with_its_own_labels_and_uses_it(site, tiny_base, tmp_path, monkeypatch):
    monkeypatch.setattr(tracker, "STEPS_AN_EPOCH", 0.05)
    result = run(site, tmp_path / "out", "--base", tiny_base, "--epochs", 100, "--runs-per-step", 1)
    assert result.exit_code == 0, result.output
    assert "| north |" in result.output
    assert (tmp_path / "out" / "progress.safetensors").exists()
    monkeypatch.setenv("CDSS_UNDERSTANDING", str(tmp_path / "out" / "understanding.safetensors"))
    interpreter = Recogniser().interpreter
    utterances = [Utterance(start=start, end=end, text=text) for start, end, _, text, *_ in _fields()]
    understood = interpreter.step(interpreter.start(), utterances)[1]
    assert [understanding.activities[0].activity for understanding in understood] == ["PR", "GLU", "GLU", "GLU", "NONE"]
    assert [claim.item for claim in understood[3].items] == ["glucose"]

    scored = CliRunner().invoke(main, ["evaluate", str(site), "--out", str(tmp_path / "scores")])
    figures = json.loads((tmp_path / "scores" / "figures.json").read_text())
    assert figures["text"]["classes"]["activity"]["GLU"]["recall"]["value"] == 1
    assert "trained on 2 of the 2 cases" in scored.stderr
    assert "lacks these labelled items, so they count as missed: glucose" in scored.stderr


@pytest.mark.parametrize(
    "options",
    [
        ("--recipe", "activity-and-stage", "--unit", "window"),
        ("--recipe", "multimodal-attention"),
        ("--recipe", "intention", "--text", "none"),
    ],
)
def test_a_papers_recipe_trains_on_recordings_and_serves_with_or_without_sound(site, tiny_base, tmp_path, options):
    noise = np.random.default_rng(0).integers(-3000, 3000, 63 * 16_000, np.int16)
    soundfile.write(site / "north-1.wav", noise, 16_000)
    small = "--base", tiny_base, "--size", 0.1, "--epochs", 12, "--runs-per-step", 1, "--leave-out", "south"
    result = run(site, tmp_path / "out", *options, *small)
    assert result.exit_code == 0, result.output
    assert "(5 with sound)" in result.output
    assert "| south |" in result.output and "| north |" not in result.output

    interpreter, said = Interpreter.load(tmp_path / "out" / SHIPPED.name), [Utterance(start=0, end=2, text="Sugar?")]
    heard, unheard = (interpreter.step(interpreter.start(), said, sounds)[0] for sounds in ([noise[:32_000]], None))
    assert interpreter.hears
    assert not torch.equal(heard.best, unheard.best)


def test_a_recording_that_is_not_the_transcripts_is_refused(site, tmp_path):
    soundfile.write(site / "north-1.wav", np.sin(np.arange(16_000)), 16_000)
    result = run(site, tmp_path / "out", "--recipe", "intention")
    assert "north-1.wav ends before its transcript's last row" in result.stderr


def _fields():
    return [line.split(",") for line in ROWS.splitlines()]


def test_a_seed_gives_the_same_weights_and_finished_parts_are_kept(site, tiny_base, tmp_path):
    def part(out, seed):
        run(site, tmp_path / out, "--base", tiny_base, "--epochs", 9, "--runs-per-step", 1, "--only", 0, "--seed", seed)
        [path] = (tmp_path / out).iterdir()
        return path.read_bytes(), path.stat().st_mtime_ns

    first = part("a", 1)
    assert part("a", 1) == first
    assert part("b", 1)[0] == first[0] != part("c", 2)[0]


def test_a_run_stopped_in_mid_network_ends_with_the_same_weights(site, tiny_base, tmp_path, monkeypatch):
    options = "--base", tiny_base, "--epochs", 16, "--runs-per-step", 1, "--only", 0
    run(site, tmp_path / "whole", *options)
    save = checkpoint.save_file

    def save_and_stop(tensors, path):
        save(tensors, path)
        if tensors["steps"] == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "EVERY_S", 0)
        patch.setattr(checkpoint, "save_file", save_and_stop)
        assert run(site, tmp_path / "stopped", *options).exit_code == 1
    assert "resuming" in run(site, tmp_path / "stopped", *options).output
    [whole], [resumed] = (tmp_path / "whole").iterdir(), (tmp_path / "stopped").iterdir()
    assert resumed.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (("activity,stage,intention,phase,done,values", "a,b,c,d,e,f"), (), "north-1.csv is not a labelled transcript"),
        (("GLU,during", "GLU,meanwhile"), (), "north-1.csv: line 4: the stage 'meanwhile'"),
        ((",glucose,", ",,"), (), "no row has a label in the column done"),
        (("", ""), ("--folds", 3, "--fold-by", "hospital"), "need 3 hospitals, and the files give 2"),
        (("", ""), ("--context", "psychic"), "'psychic' is not one of"),
        (("", ""), ("--keywords", "frequency"), "the pretrained encoder reads every word"),
        (("", ""), ("--recipe", "intention", "--text", "none"), "or an audio encoder and recordings"),
        (("", ""), ("--leave-out", "east"), "some, and not all, of north, south"),
        (("", ""), ("--from", "shipped"), "--folds does not go with --from"),
        (("", ""), ("--only", 3), "past the last"),
    ],
)
def test_what_cannot_be_trained_is_refused_before_any_work(site, tmp_path, change, options, cause):
    for path in site.iterdir():
        path.write_text(path.read_text().replace(*change))
    result = run(site, tmp_path / "out", *options)
    assert result.exit_code and cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_row_without_an_activity_teaches_none(site):
    (site / "north-1.csv").write_text(HEADER + ROWS.replace("GLU,after", ","))
    assert [("activity", ANY) in row.unknown for row in load_cases([site])[0].rows] == [0, 0, 0, 1, 0]


def test_an_order_is_about_what_is_done_next_and_the_crew_hands_over(site):
    rows = load_cases([site])[0].rows
    assert [row.of("about") for row in rows] == [[], ["glucose"], ["glucose"], ["glucose"], []]
    assert [bool(row.of("handover")) for row in rows] == [True, False, False, False, False]


def test_a_recognisers_version_is_used_only_while_it_resembles_the_row(site, tmp_path):
    (tmp_path / "north-1.csv").write_text("start,text\n5,Check his shugar please.\n50,Thank you.\n")
    rows = load_cases([site], heard=tmp_path)[0].rows
    assert [row.heard for row in rows] == ["", "check his shugar please.", "", "", ""]


@pytest.mark.parametrize(("row", "scores"), [(1, (0, 0)), (3, (1, 1))])
def test_a_tick_on_the_order_is_false(site, row, scores):
    cases = load_cases([site])
    heads = heads_of(cases)
    chances = torch.zeros(5, heads.size)
    chances[row] = 1
    assert tick_scores([(cases[0], chances)], heads, 0.5) == scores


def test_no_hospital_is_in_two_folds(corpus):
    split = folds.split(corpus, folds.settled(corpus, Recipe()))
    assert sorted(case.name for fold in split for case in fold) == sorted(case.name for case in corpus)
    assert sum(len({case.group for case in fold}) for fold in split) == len({case.group for case in corpus})


def test_folds_are_by_case_when_asked_or_when_hospitals_are_too_few(corpus):
    rural = [case for case in corpus if case.group == "rural"]
    for cases, recipe in ((corpus, Recipe(fold_by="case")), (rural, Recipe())):
        split = folds.split(cases, folds.settled(cases, recipe))
        assert sorted(case.name for fold in split for case in fold) == sorted(case.name for case in cases)
        assert sum(any(case.group == "rural" for case in fold) for fold in split) > 1


def test_the_phrasebook_writes_plain_text_with_the_labels_of_the_corpus(corpus):
    labels = heads_of(corpus).labels
    phrasebook, random = Phrasebook(labels["done"]), Random(0)
    for row in (row for _ in range(5000) for row in phrasebook.draw(random)):
        assert row.text
        assert set(row.text).isdisjoint("(){}|:")
        assert all(name in labels[head] for head, name in row.labels if head != "activity_stage")


def test_a_run_that_breaks_down_says_so_at_once():
    layer = torch.nn.Linear(1, 1)
    with pytest.raises(UntrainableError, match="at step 3"):
        optimise(layer, lambda step: layer.bias.sum() / (2 - step), 9, 0.1)
