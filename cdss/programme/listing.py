"""A page of the case list."""

from datetime import datetime
from typing import Any
from uuid import UUID

from rest_framework.request import Request
from typing_extensions import TypedDict

from cdss.accounts import audit
from cdss.api.paging import paged
from cdss.cases.models import Recording
from cdss.programme.filters import summaries_for
from cdss.programme.search import Excerpt, Search
from cdss.programme.standing import UNJUDGED, Standing
from cdss.programme.summaries import catch_up, just_finished
from cdss.review.models import Review

# The page asks as soon as an upload is recognised, which is before the job that summarises it.
MOST_CAUGHT_UP = 5


class Findings(TypedDict):
    items_done: int
    items_applicable: int
    alerts: list[str]


class CaseRow(TypedDict):
    id: UUID
    started_at: datetime
    bay: str | None
    # The name of its first upload.
    file: str | None
    live: bool
    sample: bool
    silent: bool
    ended: bool
    state: Standing
    review_state: Review.State
    open_follow_ups: int
    age: float | None
    departure_s: float | None
    # Null where the record is too poor to judge by.
    findings: Findings | None
    excerpt: Excerpt | None


def case_page(request: Request, chosen: dict[str, Any], search: Search | None = None) -> dict[str, Any]:
    """`next`, `previous` and `results`, newest first."""
    catch_up(just_finished()[:MOST_CAUGHT_UP])
    rows = summaries_for(request.user, chosen).select_related("case__bay").defer("cells")
    page = paged(request, search.among(rows) if search else rows, ("-started_at", "-id"), lambda row: row).data
    excerpts = search.excerpts(page["results"]) if search else {}
    audit.record_each(audit.actor_of(request), audit.Action.VIEW, "Found the case's words in a search", excerpts)
    uploads = Recording.objects.filter(case__summary__in=page["results"]).exclude(kind=Recording.Kind.STREAM)
    files = dict(uploads.order_by("-created_at").values_list("case", "name"))
    results = [_row(each, files.get(each.case_id), excerpts.get(each.case_id)) for each in page["results"]]
    return {**page, "results": results}


def _row(summary: Any, file: str | None, excerpt: Excerpt | None) -> CaseRow:
    case = summary.case
    findings: Findings = {
        "items_done": summary.items_done,
        "items_applicable": summary.items_applying,
        "alerts": summary.alerts.split(),
    }
    return {
        "id": case.pk,
        "started_at": case.started_at,
        "bay": case.bay.name if case.bay else None,
        "file": file,
        "live": case.live,
        "sample": case.sample,
        "silent": case.silent,
        "ended": case.ended,
        "state": summary.standing,
        "review_state": summary.review_state,
        "open_follow_ups": summary.open_follow_ups,
        "age": summary.age,
        "departure_s": summary.departure_s,
        "findings": None if summary.standing in UNJUDGED else findings,
        "excerpt": excerpt,
    }
