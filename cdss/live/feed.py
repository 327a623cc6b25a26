"""What one screen is sent: the case whenever it has changed, and a beat that proves the link and the database."""

import time
from typing import Any
from uuid import UUID

from pydantic_core import to_json

from cdss.accounts import audit
from cdss.accounts.access import Access
from cdss.accounts.roles import Ability
from cdss.accounts.sockets import in_thread
from cdss.cases.background.outages import Outage
from cdss.live import pictures
from cdss.live.listening import Listening
from cdss.live.survey import Sight, Subject, Survey
from cdss.live.watcher import Watcher


def serialised(message: dict[str, Any]) -> str:
    return to_json(message).decode()


def outage(cause: Outage) -> str:
    return serialised({"type": "outage", "now": time.time(), "cause": cause})


class Feed:
    def __init__(self, bay_id: int | None = None, case_id: UUID | None = None, wall: bool = False) -> None:
        self.subject, self.wall = Subject(bay_id, case_id), wall
        self._sent: pictures.Picture | None = None
        self._begun = False

    def allows(self, access: Access, survey: Survey) -> bool:
        if (bay_id := self.subject.bay_id) is not None:
            return bay_id in survey.bay_names and (access.sees_wall(bay_id) if self.wall else access.works_in(bay_id))
        # A client may follow a case that it is about to start.
        if (sight := survey.sight_of(self.subject)) is None or access.bay_id is None or sight.case.sample:
            return access.can(Ability.BEDSIDE)
        return access.can(Ability.BEDSIDE) and survey.current.get(access.bay_id) == sight.case.pk

    async def messages(self, access: Access, survey: Survey, watcher: Watcher) -> list[str]:
        """It is for the caller to ask `allows` first. If this raises, nothing counts as sent."""
        messages = [] if self._begun or self.wall else [await in_thread(pictures.blank)]
        sight, picture = survey.sight_of(self.subject), None
        if sight is None:
            messages += [] if self._begun and not self._sent else [serialised({"type": "case", "case": None})]
        elif (picture := await watcher.picture_of(sight, survey)) is not self._sent:
            if self._sent is None or self._sent.case.pk != sight.case.pk:
                what = "Watched the wall display" if self.wall else "Followed the checklist"
                await in_thread(audit.record, access, audit.Action.VIEW, what, sight.case.pk, once=True)
            messages.append(picture.for_wall if self.wall else picture.for_tablet)
        listening = self._listening(sight, picture, survey) if sight and picture else None
        self._begun, self._sent = True, picture
        neighbours = self._neighbours(sight, survey) if sight else ""
        # Joined by hand: serialising every bay's name again for each screen was most of a beat's cost.
        beat = serialised({"type": "beat", "now": time.time(), "listening": listening})
        return [*messages, f'{beat[:-1]},"neighbours":[{neighbours}]}}']

    def _listening(self, sight: Sight, picture: pictures.Picture, survey: Survey) -> Listening:
        listening = sight.listening(picture.view, survey.means)
        # A microphone goes by the name of whoever is signed in on it.
        listening["device"] = None if self.wall else listening["device"]
        return listening

    def _neighbours(self, sight: Sight, survey: Survey) -> str:
        if self.wall or sight.case.sample:
            return ""
        others = dict(survey.running)
        others.pop(sight.case.pk, None)
        return ",".join(others.values())
