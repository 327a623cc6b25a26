from datetime import date
from typing import Annotated
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import StringConstraints
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.shapes import parsed, takes
from cdss.cases.access import case_or_404
from cdss.cases.errors import RefusedError
from cdss.privacy.retention import refuse_if_held
from cdss.protocol.facts import Frozen
from cdss.review.api.requests import Text, author_of
from cdss.review.models import FollowUp
from cdss.review.state import working_on

MOST_FOLLOW_UPS = 200


class NewFollowUp(Frozen):
    text: Text
    owner: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=150)]
    due_on: date | None = None
    done: bool = False


class FollowUpSerializer(serializers.ModelSerializer[FollowUp]):
    class Meta:
        model = FollowUp
        fields = ["id", "text", "owner", "due_on", "done_at", "done_by", "author", "created_at"]


class FollowUps(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(responses=FollowUpSerializer(many=True))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The actions that follow from the case, oldest first."""
        return Response(FollowUpSerializer(case_or_404(request.user, case_id).follow_ups.all(), many=True).data)

    @needs(Ability.REVIEW, what="Added a follow-up")
    @extend_schema(request=takes(NewFollowUp), responses={201: FollowUpSerializer})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Adds an action, whose owner is a person or a post."""
        with working_on(case_or_404(request.user, case_id).pk) as case:
            if case.follow_ups.count() >= MOST_FOLLOW_UPS:
                raise RefusedError(f"a case holds at most {MOST_FOLLOW_UPS} follow-ups")
            return _saved(FollowUp(case=case, author=author_of(request)), request, 201)


class OneFollowUp(APIView):
    @needs(Ability.REVIEW, what="Changed a follow-up")
    @extend_schema(request=takes(NewFollowUp), responses=FollowUpSerializer)
    def put(self, request: Request, case_id: UUID, follow_up_id: UUID) -> Response:
        """Changes an action, or marks it as done."""
        with working_on(case_or_404(request.user, case_id).pk) as case:
            return _saved(case.follow_ups.get(pk=follow_up_id), request, 200)

    @needs(Ability.REVIEW, what="Deleted a follow-up")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: UUID, follow_up_id: UUID) -> Response:
        """Deletes an action."""
        with working_on(case_or_404(request.user, case_id).pk) as case:
            refuse_if_held(case)
            case.follow_ups.get(pk=follow_up_id).delete()
        return Response(status=204)


def _saved(follow_up: FollowUp, request: Request, status: int) -> Response:
    new = parsed(request, NewFollowUp)
    follow_up.text, follow_up.owner, follow_up.due_on = new.text, new.owner, new.due_on
    if new.done != bool(follow_up.done_at):
        follow_up.done_at, follow_up.done_by = (timezone.now(), author_of(request)) if new.done else (None, "")
    follow_up.save()
    return Response(FollowUpSerializer(follow_up).data, status)
