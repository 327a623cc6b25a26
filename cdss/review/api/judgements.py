from typing import Literal
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.shapes import gives, parsed, takes
from cdss.cases.access import case_or_404
from cdss.protocol.entries import Code
from cdss.protocol.facts import Frozen
from cdss.review.alerts import judge
from cdss.review.api.requests import Remark, Time, author_of
from cdss.review.standing import Standing, standing_of
from cdss.review.state import sign_off, withdraw_sign_off


class NewVerdict(Frozen):
    """`rule` and `time` are an alert's `rule` and `start` in the timeline. A null judgement takes the verdict back."""

    rule: Code
    time: Time
    judgement: Literal["right", "wrong", "unsure"] | None
    note: Remark = ""


class NewSignOff(Frozen):
    seq: int | None = Field(None, ge=0, description="The timeline's `seq`. If the case has changed since, 409.")
    summary: Remark = ""


class Verdicts(APIView):
    @needs(Ability.REVIEW, what="Judged an alert")
    @extend_schema(request=takes(NewVerdict), responses={204: None})
    def put(self, request: Request, case_id: UUID) -> Response:
        """Says whether an alert was right."""
        case_or_404(request.user, case_id)
        new = parsed(request, NewVerdict)
        judge(case_id, new.rule, new.time, new.judgement, new.note, author_of(request))
        return Response(status=204)


class SignOff(APIView):
    @needs(Ability.REVIEW, what="Signed off")
    @extend_schema(request=takes(NewSignOff), responses=gives(Standing))
    def put(self, request: Request, case_id: UUID) -> Response:
        """Vouches for the case as it stands. A later change makes its state `changed` until it is signed off again."""
        case = case_or_404(request.user, case_id)
        new = parsed(request, NewSignOff)
        sign_off(case_id, author_of(request), new.seq, new.summary)
        return Response(standing_of(case))

    @needs(Ability.REVIEW, what="Withdrew the sign-off")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: UUID) -> Response:
        """Puts the case back in review."""
        withdraw_sign_off(case_or_404(request.user, case_id).pk)
        return Response(status=204)
