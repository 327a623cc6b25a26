"""Looks at the database for all the screens of a process: twice a second, and at once when nudged."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from cdss.accounts.crowd import Crowd
from cdss.accounts.sockets import in_thread, with_database
from cdss.live import nudges
from cdss.live.nudges import Nudge
from cdss.live.pictures import Picture, draw
from cdss.live.survey import Sight, Subject, Survey, survey_of, with_new_events

logger = logging.getLogger(__name__)

BEAT_S = 0.5
# With the wait for the beat, this is just under the two seconds after which a screen gives up on its link.
ANSWER_WITHIN_S = 1.3

# Of its own, so that no burst of commands or views holds up the beat.
_thread = ThreadPoolExecutor(1, "watcher")


@dataclass(eq=False)
class Screen:
    subject: Subject
    # Set when there is a newer survey for it. A slow screen skips those in between.
    woken: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class _Easel:
    picture: Picture | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Watcher(Crowd[Screen]):
    def __init__(self) -> None:
        super().__init__()
        # None while the database cannot be read.
        self.survey: Survey | None = None
        self._stirred, self._failing = asyncio.Event(), False
        self._nudged: set[Nudge] = set()
        self._new: set[Screen] = set()
        self._easels: defaultdict[UUID, _Easel] = defaultdict(_Easel)

    def welcome(self, screen: Screen) -> None:
        self._new.add(screen)
        self._stirred.set()

    async def picture_of(self, sight: Sight, survey: Survey) -> Picture:
        """Each case is drawn by itself, so a long one that is new here keeps only its own screens waiting."""
        easel = self._easels[sight.case.pk]
        async with easel.lock:
            if easel.picture is None or easel.picture.is_outdated(sight):
                easel.picture = await in_thread(draw, sight, survey.bay_names.get(sight.case.bay_id or 0))
            return easel.picture

    async def serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(nudges.listen(self._nudge))
            await self._watch()

    def _nudge(self, nudge: Nudge) -> None:
        self._nudged.add(nudge)
        self._stirred.set()

    async def _watch(self) -> None:
        now, next_beat = asyncio.get_running_loop().time, 0.0
        while True:
            self._stirred.clear()
            new, nudged, self._new, self._nudged = self._new, self._nudged, set(), set()
            if now() >= next_beat:
                next_beat = now() + BEAT_S
                await self._look(set(self.members))
            elif new or self.survey:
                await self._follow_up(new, nudged)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_beat):
                    await self._stirred.wait()

    async def _follow_up(self, new: set[Screen], nudged: set[Nudge]) -> None:
        followed = {screen.subject for screen in self.members}
        nudged = {nudge for nudge in nudged if followed & _subjects_of(nudge)}
        changed = {subject for nudge in nudged for subject in _subjects_of(nudge)}
        waking = new | {screen for screen in self.members if screen.subject in changed}
        if not new and self.survey and (survey := with_new_events(self.survey, nudged)):
            self._tell(survey, waking)
        else:
            await self._look(waking)

    async def _look(self, waking: set[Screen]) -> None:
        subjects = {screen.subject for screen in self.members}
        reading = asyncio.get_running_loop().run_in_executor(_thread, with_database, survey_of, subjects)
        patience_s = ANSWER_WITHIN_S
        while not (await asyncio.wait([reading], timeout=patience_s))[0]:
            self._tell(None, self.members)
            patience_s = BEAT_S
        if error := reading.exception():
            if not self._failing:
                logger.error("The screens' cases cannot be read", exc_info=error)
            self._tell(None, self.members)
        else:
            self._tell(reading.result(), waking)
        self._failing = error is not None

    def _tell(self, survey: Survey | None, screens: Collection[Screen]) -> None:
        self.survey = survey
        for screen in screens:
            screen.woken.set()
        if survey:
            for case_id in self._easels.keys() - survey.sights.keys():
                del self._easels[case_id]


def _subjects_of(nudge: Nudge) -> set[Subject]:
    return {Subject(bay_id=nudge.bay_id), Subject(case_id=nudge.case_id)}
