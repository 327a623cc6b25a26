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
from cdss.accounts.roles import Ability
from cdss.cases.actions import protocols
from cdss.cases.errors import ConflictError
from cdss.cases.models import ProtocolVersion
from cdss.protocol.definition import Protocol, Protocols
from cdss.site.protocols.changes import changes
from cdss.site.protocols.drafts import Draft, dosing_examples
from cdss.site.protocols.merge import merge
from cdss.site.protocols.preview import preview as replay
from cdss.site.protocols.problems import problems_of

MOST_PROBLEMS = 200

Answer = dict[str, Any]


def _takes_valid_draft(answer: Callable[[HttpRequest, str, Draft], Answer]) -> Callable[..., JsonResponse]:
    @needs(Ability.MANAGE_SITE)
    @require_POST
    def view(request: HttpRequest, kind: str) -> JsonResponse:
        try:
            draft = Draft.model_validate_json(request.body)
        except ValidationError:
            return JsonResponse({"error": "A draft is JSON with a `document` and its `based_on`."}, status=400)
        if problems := problems_of(kind, draft.document):
            return JsonResponse({"problems": [asdict(problem) for problem in problems[:MOST_PROBLEMS]]}, status=422)
        try:
            result = answer(request, kind, draft)
        except ConflictError:
            return JsonResponse({"conflict": _conflict(kind, draft)}, status=409)
        return JsonResponse(result, status=400 if "error" in result else 200)

    return view


@_takes_valid_draft
def check(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    return {}


@_takes_valid_draft
def preview(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    base = _base(kind, draft)
    drafted = draft.protocol(base)
    current = {each: protocols.current_version(each).protocol for each in ProtocolVersion.Kind.values}
    cases = replay(Protocols(**current), Protocols(**current | {kind: drafted}), for_children=kind == "paediatric")
    review = {
        "changes": [asdict(change) for change in changes(base, drafted)],
        "cases": asdict(cases),
        "was_approved": base.tables_approved,
        "stays_approved": drafted.tables_approved,
        "examples": dosing_examples(drafted),
    }
    return {"review": review}


@_takes_valid_draft
def publish(request: HttpRequest, kind: str, draft: Draft) -> Answer:
    base = _base(kind, draft)
    drafted = draft.protocol(base)
    if drafted.model_dump() == base.model_dump():
        return {"error": "The draft is the same as the current version, so there is nothing to publish."}
    version = protocols.publish(kind, drafted, draft.based_on, Access.of(request.user).name)
    return {"published": reverse("protocol-version", kwargs={"kind": kind, "number": version.number})}


def _base(kind: str, draft: Draft) -> Protocol:
    current = protocols.current_version(kind)
    if current.number != draft.based_on:
        raise ConflictError
    return current.protocol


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
