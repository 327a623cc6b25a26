from typing import Annotated, Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import AfterValidator, Field, model_validator
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts import audit
from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.shapes import gives, parsed, takes
from cdss.cases.access import case_or_404
from cdss.cases.actions.corrections import correct, recognise_again
from cdss.protocol.corrections import Boundaries, Relabel, Reword, Undo
from cdss.protocol.entries import Enter, Mark, Strike
from cdss.protocol.facts import Frozen
from cdss.review.activities import ACTIVITIES
from cdss.review.api.requests import Time, author_of, command_of
from cdss.review.history import Change, changes_of
from cdss.review.redaction import redact
from cdss.review.standing import Standing, standing_of

AnyButRedact = Mark | Enter | Strike | Reword | Relabel | Boundaries | Undo


def _known_activities(correction: AnyButRedact) -> AnyButRedact:
    if isinstance(correction, Relabel) and any(each.activity not in ACTIVITIES for each in correction.activities):
        raise ValueError(f"an activity must be one of {', '.join(ACTIVITIES)}")
    return correction


class NewCorrection(Frozen):
    """`time` is when an item was done or a new value was true. Other corrections need none."""

    time: Time = 0
    correction: Annotated[AnyButRedact, Field(discriminator="kind"), AfterValidator(_known_activities)]

    @model_validator(mode="after")
    def _timed(self) -> Self:
        match self.correction:
            case Mark(state="done") | Enter(replaces=()) if "time" not in self.model_fields_set:
                raise ValueError("a new tick or value needs its time, in seconds from the start of the recording")
        return self


class NewRedaction(Frozen):
    start: Time
    end: Time


class Logged(TypedDict):
    seq: int


class Corrections(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(responses=gives(list[Change]))
    def get(self, request: Request, case_id: UUID) -> Response:
        """Every correction and redaction, with who made it and when."""
        return Response(changes_of(case_or_404(request.user, case_id)))

    @needs(Ability.ENTER, what="Corrected")
    @extend_schema(request=takes(NewCorrection), responses={201: gives(Logged)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Corrects a tick, a value, words, labels or the phases. What the team saw stays in the log."""
        case_or_404(request.user, case_id)
        new = parsed(request, NewCorrection)
        seq = correct(case_id, command_of(request), new.time, new.correction, author_of(request))
        audit.describe(request, f"Corrected ({new.correction.kind})")
        return Response({"seq": seq}, 201)


class Redactions(APIView):
    @needs(Ability.REDACT, what="Redacted a stretch")
    @extend_schema(request=takes(NewRedaction), responses={201: gives(Logged)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Erases the sound, pictures and words of a stretch for good. Ticks and numbers stay."""
        case_or_404(request.user, case_id)
        new = parsed(request, NewRedaction)
        return Response({"seq": redact(case_id, command_of(request), new.start, new.end, author_of(request))}, 201)


class Reanalysis(APIView):
    @needs(Ability.REVIEW, what="Analysed again")
    @extend_schema(request=None, responses={202: gives(Standing)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Reads the case's words again with the site's present model. Every correction still holds."""
        case = case_or_404(request.user, case_id)
        recognise_again(case_id)
        return Response(standing_of(case), 202)
