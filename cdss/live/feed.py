"""What one screen is sent: the case whenever it has changed, and a beat that proves the link."""

import time
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import F, OuterRef, Subquery

from cdss.accounts import audit
from cdss.accounts.access import Access
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.cases.access import cases_within, current_case
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import Case, Site
from cdss.cases.reading import clock, fold
from cdss.cases.text_models import recognised_by
from cdss.live.listening import listened, listening_of, streams_of
from cdss.live.nudges import bay_group, case_group
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocols
from cdss.protocol.screen.tablet import tablet_view
from cdss.protocol.screen.wall import wall_view
from cdss.protocol.view import View

Message = dict[str, Any]


@dataclass
class _Sent:
    case_id: UUID
    seq: int
    view: View


class Feed:
    def __init__(self, bay_id: int | None = None, case_id: UUID | None = None, wall: bool = False) -> None:
        self.bay_id, self.case_id, self.wall = bay_id, case_id, wall
        self.group = bay_group(bay_id) if case_id is None else case_group(case_id)
        self._sent: _Sent | None = None
        self._begun = False

    def allows(self, access: Access) -> bool:
        if self.bay_id is not None:
            allowed = access.sees_wall(self.bay_id) if self.wall else access.works_in(self.bay_id)
            return allowed and Bay.objects.filter(pk=self.bay_id).exists()
        # A client may follow a case that it is about to start.
        case = self._case()
        return access.can(Ability.BEDSIDE) and (case is None or self._shows(case, access))

    def messages(self, access: Access) -> list[Message]:
        first, self._begun = not self._begun, True
        messages: list[Message] = [{"type": "blank", "view": _blank_view()}] if first and not self.wall else []
        case, listening = self._case(), None
        if case is None or not self._shows(case, access):
            if first or self._sent:
                messages.append({"type": "case", "case": None})
            case = self._sent = None
        else:
            streams, folded = streams_of(case), fold(case)
            now, sent = clock(case, folded), self._sent
            if sent is None or sent.case_id != case.pk:
                what = "Watched the wall display" if self.wall else "Followed the checklist"
                audit.record(access, audit.Action.VIEW, what, case.pk, once=True)
            if sent is None or (sent.case_id, sent.seq) != (case.pk, folded.seq) or now >= sent.view["fresh_until"]:
                view = tablet_view(
                    folded.chart, folded.alerts, now, recognised_by(case.text_model), listened(case, streams)
                )
                sent = self._sent = _Sent(case.pk, folded.seq, view)
                messages.append({"type": "case", "case": self._describe(case, sent)})
            listening = listening_of(case, streams, sent.view)
            # A microphone goes by the name of whoever is signed in on it.
            listening["device"] = None if self.wall else listening["device"]
        neighbours = [] if self.wall or case is None or case.sample else _neighbours(case)
        return [*messages, {"type": "beat", "now": time.time(), "listening": listening, "neighbours": neighbours}]

    def _shows(self, case: Case, access: Access) -> bool:
        if self.case_id is None:
            return access.reaches(case.bay_id)
        return cases_within(access).filter(pk=case.pk).exists()

    def _case(self) -> Case | None:
        cases = Case.objects.filter(pk=self.case_id) if self.case_id else current_case(self.bay_id or 0)
        return cases.select_related("bay").first()

    def _describe(self, case: Case, sent: _Sent) -> Message:
        view = sent.view.copy()
        if case.silent:
            view["alerts"] = []
        return {
            "id": str(case.pk),
            "bay": case.bay.name if case.bay else None,
            "started_at": case.started_at.timestamp(),
            "live": case.live,
            "sample": case.sample,
            "silent": case.silent,
            "seq": sent.seq,
            "view": wall_view(view) if self.wall else view,
        }


def _blank_view() -> View:
    """What a tablet shows for a case that it starts without a network."""
    protocols = Protocols(adult=current_version("adult").protocol, paediatric=current_version("paediatric").protocol)
    return tablet_view(Chart([], protocols), [], 0, recognised_by(Site.get().text_model), [])


def _neighbours(case: Case) -> list[Message]:
    latest = Case.objects.filter(bay=OuterRef("pk")).exclude(bay__cleared_at__gt=F("started_at"))
    latest = latest.order_by("-started_at")[:1]
    bays = Bay.objects.annotate(latest=Subquery(latest.values("pk")), ended=Subquery(latest.values("ended")))
    others = bays.filter(ended=False).exclude(latest=case.pk).values_list("latest", "name")
    return [{"case": str(case_id), "bay": name} for case_id, name in others]
