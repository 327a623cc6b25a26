"""What the editor asks of the server about a draft: check it, preview it, publish it."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.cases.actions import protocols
from cdss.cases.errors import ConflictError, RefusedError
from cdss.cases.models import ProtocolVersion
from cdss.site.protocols import publishing
from cdss.site.protocols.changes import changes
from cdss.site.protocols.drafts import Draft
from cdss.site.protocols.merge import merge
from cdss.site.protocols.problems import problems_of

MOST_PROBLEMS = 200

Answer = dict[str, Any]


def _takes_valid_draft(answer: Callable[[HttpRequest, str, Draft], Answer]) -> Callable[..., JsonResponse]:
    @require_POST
    def view(request: HttpRequest, kind: str) -> JsonResponse:
        try:
            draft = Draft.model_validate_json(request.body)
        except ValidationError:
            return JsonResponse({"error": "A draft is JSON with a `document` and its `based_on`."}, status=400)
        if problems := problems_of(kind, draft.document):
            return JsonResponse({"problems": [asdict(problem) for problem in problems[:MOST_PROBLEMS]]}, status=422)
        try:
            return JsonResponse(answer(request, kind, draft))
        except ConflictError:
            return JsonResponse({"conflict": _conflict(kind, draft)}, status=409)
        except RefusedError as error:
            return JsonResponse({"error": str(error)}, status=400)

    return view


@needs(Ability.MANAGE_SITE, audit=Action.NONE)
@_takes_valid_draft
def check(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    return {}


@needs(Ability.MANAGE_SITE, audit=Action.VIEW, what="Previewed a protocol on past cases")
@_takes_valid_draft
def preview(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    return {"review": asdict(publishing.review(kind, draft))}


@needs(Ability.MANAGE_SITE, what="Published a protocol")
@_takes_valid_draft
def publish(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    version = publishing.publish(kind, draft, Access.of(request.user).name)
    return {"published": reverse("protocol-version", kwargs={"kind": kind, "number": version.number})}


def _conflict(kind: str, draft: Draft) -> Answer:
    newer = protocols.current_version(kind)
    base = get_object_or_404(ProtocolVersion, kind=kind, number=draft.based_on).protocol
    theirs = newer.protocol
    merged = merge(*(side.model_dump(mode="json") for side in (base, draft.protocol(base), theirs)))
    return {
        "author": newer.published_by,
        "changes": [asdict(change) for change in changes(base, theirs)],
        "merged": {"based_on": newer.number, "document": merged},
    }
