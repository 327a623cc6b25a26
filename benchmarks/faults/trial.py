"""Strikes one fault after another in rounds, each a live case long, and checks everything after each round."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol
from uuid import uuid4

from benchmarks.faults import checks
from benchmarks.faults.kinds import Kind
from benchmarks.faults.peers import settled, wait
from benchmarks.faults.site import Site
from benchmarks.faults.take import SCRIPT_CHUNKS, Take
from benchmarks.tablet import Message

# The shipped protocols warn of major bleeding that has gone unanswered for this long.
TIMED_ALERT, ALERT_DELAY_S = "bleeding_uncontrolled", 60
BLEEDING = {"kind": "enter", "values": [{"kind": "finding", "name": "bleeding_major"}]}
NOTE = {"kind": "note", "text": "made as a fault struck"}
# The other faults are over within half a second, before the tablet can tell.
SHARE_THAT_LAST = 0.25
ROUND_AT_LEAST_CHUNKS = 70


class Witness(Protocol):
    """A further screen, which must say what is wrong too, and get over it."""

    def sees(self, cause: str) -> None: ...

    def recovers(self) -> None: ...


@dataclass
class Outcome:
    kind: str
    # From the strike until the tablet named the cause, if the fault lasted for that.
    told_s: float | None
    # From the service's return until the tablet was listening with nothing unanswered, and new words were understood.
    recovered_s: float
    # From the service's return, or the alert's time if that is later, until its webhook had come.
    alerted_s: float


def plan(kinds: Sequence[Kind], faults: int, chance: random.Random) -> list[tuple[Kind, bool]]:
    """Each fault, and whether it lasts until the tablet has named it. Every kind comes once before any comes twice."""
    drawn = chance.choices(kinds, [kind.weight for kind in kinds], k=faults)
    first = [(kind, True) for kind in chance.sample(kinds, len(kinds))]
    return [*first, *((kind, chance.random() < SHARE_THAT_LAST) for kind in drawn)][:faults]


class Trial:
    def __init__(self, site: Site, seed: int, within_s: float, witness: Witness | None = None) -> None:
        self._site, self._chance, self._within_s, self._witness = site, random.Random(seed), within_s, witness
        self._timers, self._crowd = site.new_tablet(), ThreadPoolExecutor(3)
        self._undisturbed: dict[int, dict[str, Message]] = {}
        self._timed: list[str] = []
        self._notes: list[Future[Message]] = []
        self.outcomes: list[Outcome] = []

    def run(self, kinds: Sequence[Kind], faults: int, say: Callable[[str], None] = print) -> None:
        site, left = self._site, deque(plan(kinds, faults, self._chance))
        while left:
            first, before = len(self.outcomes), len(site.violations)
            self._round(left)
            struck = ", ".join(outcome.kind for outcome in self.outcomes[first:])
            say(f"{time.strftime('%X')} faults {first + 1} to {len(self.outcomes)}: {struck}")
            for violation in site.violations[before:]:
                say(f"    VIOLATION: {violation}")

    def _round(self, left: deque[tuple[Kind, bool]]) -> None:
        site = self._site
        self._timed, self._notes, self._noted_in = [], [], site.api.new_case()
        take = Take(site.new_tablet(), site.api)
        wait(lambda: take.tablet.says() == "listening", "the case to begin")
        while left and take.played < SCRIPT_CHUNKS:
            self.outcomes.append(self._strike(take, *left.popleft()))
        wait(lambda: take.played >= ROUND_AT_LEAST_CHUNKS, "some speech")
        found = take.finish()
        site.violations += self._check(take, found)
        if take.scripted not in self._undisturbed:
            self._undisturbed[take.scripted] = (calm := Take(site.new_tablet(), site.api, take.scripted)).finish()
            calm.tablet.close()
        site.violations += checks.facts_are_as_undisturbed(found, self._undisturbed[take.scripted])

    def _strike(self, take: Take, kind: Kind, lasts: bool) -> Outcome:
        site, tablet, told_s = self._site, take.tablet, None
        if kind.says == "no_worker":
            wait(take.is_in_mid_utterance, "speech")
        timed, due_at = self._set_timer()
        requests = self._crowd_in(take)
        struck_at = time.time()
        with kind.strike(site):
            if lasts and kind.says:
                wait(lambda: tablet.says().startswith(kind.says or ""), f"the tablet to say {kind.says}")
                told_s = time.time() - struck_at
                if self._witness:
                    self._witness.sees(kind.says)
            else:
                time.sleep(self._chance.uniform(0, 0.5))
        back_at, posted = time.time(), len(tablet.posted)
        site.api.post(f"cases/{timed}/utterances/", json={"start": 1, "end": 2, "text": "The airway is clear."})
        site.api.analysis(timed)
        understood_s = time.time() - back_at
        wait(lambda: tablet.answered >= posted and tablet.says() == "listening", f"the tablet, after {kind.name}")
        if (recovered_s := time.time() - back_at) > self._within_s:
            site.violations.append(
                f"fault {len(self.outcomes) + 1} ({kind.name}), at {time.strftime('%X', time.localtime(back_at))}, "
                f"took {recovered_s:.1f} s to get over; new words took {understood_s:.1f} s"
            )
        wait(lambda: site.receiver.events("alert.raised", timed), f"the timed alert, after {kind.name}")
        alerted_s = site.receiver.events("alert.raised", timed)[0]["came_at"] - max(back_at, due_at)
        if self._witness:
            self._witness.recovers()
        for request in requests:
            request.result()
        self._timers.command("entry", timed, time.time(), entry={"kind": "end"})
        return Outcome(kind.name, told_s, recovered_s, max(alerted_s, 0))

    def _set_timer(self) -> tuple[str, float]:
        """A case in another bay, whose alert falls due by the clock alone just after the fault has struck."""
        tablet, case, due_at = self._timers, str(uuid4()), time.time() + 0.8
        tablet.command("start", case, due_at - ALERT_DELAY_S - 5, bay=tablet.bay)
        tablet.command("entry", case, due_at - ALERT_DELAY_S, entry=BLEEDING)
        wait(tablet.is_answered, "the timed case to begin")
        self._site.other_cases.add(case)
        self._timed.append(case)
        return case, due_at

    def _crowd_in(self, take: Take) -> list[Future[object]]:
        """So that the fault finds requests and taps at every stage of their way."""
        api, requests = self._site.api, list[Future[object]]()
        for _ in range(3):
            take.tap(time.time(), **NOTE)
            self._notes.append(self._crowd.submit(api.post, f"cases/{self._noted_in}/entries/", json={"entry": NOTE}))
            requests.append(self._crowd.submit(api.new_case))
        time.sleep(self._chance.uniform(0, 0.08))
        return requests

    def _check(self, take: Take, found: dict[str, Message]) -> Iterator[str]:
        site, api, tablet = self._site, self._site.api, take.tablet
        wait(self._timers.is_answered, "the timed cases to end")
        yield from checks.sound_is_whole(take, api)
        yield from checks.text_is_stored_once(take, api)
        yield from checks.taps_are_logged_once(tablet, api, take.room)
        yield from checks.entries_are_logged_once([note.result() for note in self._notes], api, self._noted_in)
        for case in self._timed:
            yield from checks.taps_are_logged_once(self._timers, api, case)
        last = len(api.events(take.room))
        wait(lambda: tablet.case and tablet.case["seq"] == last, "the tablet to show the whole case")
        tablet.close()
        analyses = {take.cases[way]: analysis for way, analysis in found.items()}

        def unannounced() -> list[str]:
            alerts = checks.alerts_are_announced_once(analyses, site.receiver)
            return [*alerts, *checks.cases_are_made_once(api, site.receiver, site.other_cases)]

        yield from settled(unannounced)
        for case in self._timed:
            if (raised := [data["rule"] for data in site.receiver.events("alert.raised", case)]) != [TIMED_ALERT]:
                yield f"the timed alert of {case} was announced as {raised}"
