"""What must hold after a round. Each check yields its violations."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from benchmarks.faults.bedside import Bedside
from benchmarks.faults.peers import Caller, Receiver
from benchmarks.faults.take import Take, chunk_of
from benchmarks.tablet import CHUNK, Message

FACTS = ("done", "values", "offered", "crew", "orders", "details", "alerts")
# Where a live utterance is cut depends a little on how much sound each turn of recognition is given.
HEARD_WITHIN_S = 1
WAV_HEADER_BYTES = 44


def sound_is_whole(take: Take, api: Caller) -> Iterator[str]:
    stored, size = api.get(f"cases/{take.room}/sound/").content[WAV_HEADER_BYTES:], CHUNK * 2
    if len(stored) != take.played * size:
        yield f"{take.played} chunks of sound were acknowledged, and {len(stored) / size} are stored"
    if wrong := [n for n in range(take.played) if stored[n * size : (n + 1) * size] != chunk_of(n)]:
        yield f"{len(wrong)} chunks of sound differ from what was sent, from chunk {wrong[0]}"


def taps_are_logged_once(tablet: Bedside, api: Caller, case: str) -> Iterator[str]:
    taps = [
        each for each in tablet.posted if isinstance(each, dict) and (each["type"], each["case"]) == ("entry", case)
    ]
    yield from entries_are_logged_once([tablet.acks[tap["id"]] for tap in taps], api, case)


def entries_are_logged_once(answers: list[Message], api: Caller, case: str) -> Iterator[str]:
    events = api.events(case)
    if [event["seq"] for event in events] != list(range(1, len(events) + 1)):
        yield f"the log of {case} has gaps"
    logged = [(event["id"], event["seq"]) for event in events if event["body"]["kind"] != "heard"]
    yield from _differences(f"taps of {case}", [(answer["id"], answer.get("seq")) for answer in answers], logged)


def text_is_stored_once(take: Take, api: Caller) -> Iterator[str]:
    stored = api.get(f"cases/{take.text}/utterances/").json()["results"]
    yield from _differences("utterances", [str(each.result()) for each in take.utterances], list(map(str, stored)))


def cases_are_made_once(api: Caller, receiver: Receiver, others: set[str]) -> Iterator[str]:
    """A case and its `case.started` event are stored together, so one whose answer was lost shows too."""
    started = [data["case"] for data in receiver.events("case.started")]
    yield from _differences("cases", [*api.cases, *others], started)


def alerts_are_announced_once(analyses: Mapping[str, Message], receiver: Receiver) -> Iterator[str]:
    """`analyses` is by case. An alert that later words made void is withdrawn."""
    for case, analysis in analyses.items():
        void = {data["alert"] for data in receiver.events("alert.withdrawn", case)}
        standing = [data["rule"] for data in receiver.events("alert.raised", case) if data["alert"] not in void]
        yield from _differences(f"alerts of {case}", [alert["rule"] for alert in analysis["alerts"]], standing)


def facts_are_as_undisturbed(found: Mapping[str, Message], undisturbed: Mapping[str, Message]) -> Iterator[str]:
    for way, expected in undisturbed.items():
        if way == "sound":
            yield from _heard_alike(found[way], expected)
        else:
            yield from (f"{way}: {part} differ" for part in expected if found[way][part] != expected[part])
        yield from (f"{way}: {problem}" for problem in found[way]["problems"])


def _heard_alike(found: Message, expected: Message) -> Iterator[str]:
    for part in FACTS:
        ours, theirs = (
            sorted((str(fact | {"time": 0}), fact["time"]) for fact in of[part]) for of in (found, expected)
        )
        differences = [*_differences(f"{part} from sound", [fact for fact, _ in theirs], [fact for fact, _ in ours])]
        yield from differences
        if not differences and any(abs(a[1] - b[1]) > HEARD_WITHIN_S for a, b in zip(ours, theirs, strict=True)):
            yield f"{part} from sound have other times"
    spans = sorted((each["start"], each["end"]) for each in found["utterances"])
    if twice := [later[0] for earlier, later in pairwise(spans) if later[0] < earlier[1] - HEARD_WITHIN_S / 2]:
        yield f"the speech at {twice} s was heard twice"
    for each in expected["utterances"]:
        if not any(start < each["end"] and each["start"] < end for start, end in spans):
            yield f"the speech at {each['start']} s was not heard"


def _differences(what: str, expected: Sequence[object], found: Sequence[object]) -> Iterator[str]:
    if lost := Counter(expected) - Counter(found):
        yield f"{what}: lost {list(lost)}"
    if extra := Counter(found) - Counter(expected):
        yield f"{what}: doubled or never asked for {list(extra)}"
