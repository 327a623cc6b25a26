from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.shapes import gives, valid
from cdss.cases.access import case_or_404
from cdss.review.api.requests import At
from cdss.review.moment import Moment, moment_of
from cdss.review.standing import Standing, standing_of
from cdss.review.timeline import Timeline, timeline_of


class Version(serializers.Serializer[None]):
    as_seen = serializers.BooleanField(default=False, help_text="As the team saw it, with no correction.")


class When(At, Version):
    pass


class CaseReview(APIView):
    @needs(Ability.READ_CASES, what="Opened the review")
    @extend_schema(responses=gives(Standing))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The state of the review, of recognition and of each recording."""
        return Response(standing_of(case_or_404(request.user, case_id)))


class CaseTimeline(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(parameters=[Version], responses=gives(Timeline))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The transcript with its labels, the phases, every entry, the vital signs, and the alerts with verdicts."""
        case = case_or_404(request.user, case_id)
        return Response(timeline_of(case, **valid(Version, request.query_params.dict())))


class Checklist(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(parameters=[When], responses=gives(Moment))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The checklist, the latest vital signs and the alerts as they stood at a moment."""
        case = case_or_404(request.user, case_id)
        return Response(moment_of(case, **valid(When, request.query_params.dict())))
