"""The fault test is worth only as much as its checks notice."""

from types import SimpleNamespace

import pytest

from benchmarks.faults import checks
from benchmarks.faults.take import chunk_of

TICK, WORDS = {"item": "airway", "source": "voice", "time": 13.6}, {"start": 11, "end": 13.6}
HEARD = {part: [] for part in (*checks.FACTS, "problems")} | {"done": [TICK], "utterances": [WORDS]}


@pytest.mark.parametrize(
    ("change", "violation"),
    [
        ({"done": [TICK | {"time": 13.9}]}, None),
        ({"done": []}, "lost"),
        ({"done": [TICK, TICK]}, "doubled"),
        ({"done": [TICK | {"time": 20}]}, "other times"),
        ({"utterances": [WORDS, WORDS]}, "heard twice"),
        ({"utterances": []}, "not heard"),
        ({"problems": ["recognition failed"]}, "recognition failed"),
    ],
)
def test_facts_that_differ_from_an_undisturbed_run_are_noticed(change, violation):
    found = list(checks.facts_are_as_undisturbed({"sound": HEARD | change}, {"sound": HEARD}))
    assert [violation in each for each in found] == [True] * bool(violation)


@pytest.mark.parametrize(("stored", "whole"), [((0, 1, 2), True), ((0, 1), False), ((0, 1, 1), False)])
def test_sound_that_is_lost_or_doubled_is_noticed(stored, whole):
    wav = SimpleNamespace(content=bytes(checks.WAV_HEADER_BYTES) + b"".join(map(chunk_of, stored)))
    take, api = SimpleNamespace(room="case", played=3), SimpleNamespace(get=lambda _: wav)
    assert (not list(checks.sound_is_whole(take, api))) == whole


@pytest.mark.parametrize(("logged", "once"), [("a", True), ("", False), ("ab", False)])
def test_a_tap_that_is_lost_or_doubled_is_noticed(logged, once):
    events = [{"id": name, "seq": seq, "body": {"kind": "note"}} for seq, name in enumerate(logged, 1)]
    api = SimpleNamespace(events=lambda _: events)
    assert (not list(checks.entries_are_logged_once([{"id": "a", "seq": 1}], api, "case"))) == once
