"""Draws runs of turns as the papers do: the rows as they are, evenly by activity, or from simulated team talk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from random import Random

from recognition.training.corpus import Case, Row
from recognition.training.keywords import KeywordLists
from recognition.training.recipe import Recipe
from recognition.training.runs import RUN_TURNS, Said, merged, pauses, without_phase

# The paper did best with about two simulated utterances to three real ones.
SIMULATED = 0.4


class PaperRuns:
    def __init__(self, cases: Sequence[Case], lists: KeywordLists, recipe: Recipe) -> None:
        self._recipe = recipe
        by_case = [list(zip(case.rows, pauses(case.rows), strict=True)) for case in cases]
        self._said = [said for case in by_case for said in case]
        by_activity: dict[tuple[str, ...], list[Said]] = defaultdict(list)
        for row, pause in self._said:
            by_activity[tuple(row.of("activity")[:1])].append((row, pause))
        self._by_activity = list(by_activity.values())
        self._alone = [without_phase(row) for row, _ in self._said if lists.stands_alone(row)]
        # A conversation is a stretch of rows about one activity.
        talks = [list(talk) for case in by_case for _, talk in groupby(case, lambda said: said[0].of("activity"))]
        self._before = [talk for talk in talks if talk[0][0].of("phase") == ["pre_arrival"]]
        self._after = [talk for talk in talks if talk[0][0].of("phase") != ["pre_arrival"]] or talks

    def draw(self, random: Random) -> list[Said]:
        augmentation = self._recipe.augmentation
        if augmentation == "none" or not self._alone or random.random() >= SIMULATED:
            return self._real(random)
        if augmentation == "utterances":
            return [(self._combined(random), random.uniform(0, 3)) for _ in range(RUN_TURNS)]
        return list(islice(self._team_talk(random), RUN_TURNS))

    def _real(self, random: Random) -> list[Said]:
        if self._recipe.context == "none":
            pools = self._by_activity if self._recipe.balance == "sampling" else [self._said]
            return [random.choice(random.choice(pools)) for _ in range(RUN_TURNS)]
        first = random.randrange(len(self._said))
        return [self._said[(first + offset) % len(self._said)] for offset in range(RUN_TURNS)]

    def _combined(self, random: Random) -> Row:
        return merged(*random.choices(self._alone, k=2))

    def _team_talk(self, random: Random) -> Iterator[Said]:
        """A few conversations from before the arrival, then others, each followed or interrupted by one more turn."""
        for talk in random.choices(self._before, k=random.randint(1, 3)) if self._before else ():
            yield from talk[: RUN_TURNS // 8]
        while True:
            talk = [(without_phase(row), pause) for row, pause in random.choice(self._after)]
            is_combined = self._recipe.augmentation == "both" and random.random() < 0.5
            extra = self._combined(random) if is_combined else random.choice(self._alone)
            talk.insert(random.choice((len(talk), random.randint(1, len(talk)))), (extra, random.uniform(0, 3)))
            yield from talk
