"""A case's view, which is built and serialised once for all the screens that show it."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.utils import timezone
from pydantic_core import to_json

from cdss.cases.actions.protocols import current_version
from cdss.cases.models import Case, Site
from cdss.cases.reading import clock, fold
from cdss.cases.silent_mode import without_advice
from cdss.cases.text_models import recognised_by
from cdss.live.listening import listened
from cdss.live.survey import Sight
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocol, Protocols
from cdss.protocol.events import LONGEST_CASE_S
from cdss.protocol.screen.tablet import tablet_view
from cdss.protocol.screen.wall import wall_view
from cdss.protocol.view import View


@dataclass(frozen=True)
class Picture:
    case: Case
    bay_name: str | None
    seq: int
    view: View

    def is_outdated(self, sight: Sight) -> bool:
        case = sight.case
        if case.last_seq > self.seq or case.revision > self.case.revision:
            return True
        listened_until = (each.start_s + each.recognised_s for each in sight.recordings)
        passed = case.seconds_at(timezone.now()) if case.live else max(listened_until, default=0)
        return not self.view["ended"] and min(passed, LONGEST_CASE_S) >= self.view["fresh_until"]

    @cached_property
    def for_tablet(self) -> str:
        return self._message(self.view)

    @cached_property
    def for_wall(self) -> str:
        return self._message(wall_view(self.view))

    def _message(self, view: View) -> str:
        described = {
            "id": str(self.case.pk),
            "bay": self.bay_name,
            "started_at": self.case.started_at.timestamp(),
            "live": self.case.live,
            "sample": self.case.sample,
            "silent": self.case.silent,
            "seq": self.seq,
            "view": view,
        }
        return to_json({"type": "case", "case": described}).decode()


def draw(sight: Sight, bay_name: str | None) -> Picture:
    case, folded = sight.case, fold(sight.case)
    recognised, heard = recognised_by(case.text_model), listened(case, sight.streams)
    view = tablet_view(folded.chart, folded.alerts, clock(case, folded), recognised, heard)
    return Picture(case, bay_name, folded.seq, without_advice(view) if case.silent else view)


def blank() -> str:
    """What a tablet shows for a case that it starts without a network."""
    adult, paediatric = (json.dumps(current_version(kind).document) for kind in ("adult", "paediatric"))
    site = Site.get()
    return _blank(adult, paediatric, site.text_model, site.silent)


@lru_cache(1)
def _blank(adult: str, paediatric: str, text_model: str, silent: bool) -> str:
    protocols = Protocols(
        adult=Protocol.model_validate_json(adult), paediatric=Protocol.model_validate_json(paediatric)
    )
    view = tablet_view(Chart([], protocols), [], 0, recognised_by(text_model), [])
    return to_json({"type": "blank", "view": without_advice(view) if silent else view}).decode()
