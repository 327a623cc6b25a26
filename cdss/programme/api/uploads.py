from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.idempotency import id_for
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.serializers import CaseSerializer, UploadSerializer
from cdss.api.shapes import gives, valid
from cdss.cases.access import case_or_404, cases_for
from cdss.cases.actions.uploads import add_upload
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job, Recording
from cdss.programme import uploads
from cdss.programme.uploads import Upload, uploads_of

RECENT = timedelta(days=1)


class NewUploadSerializer(serializers.Serializer[None]):
    file = UploadSerializer().fields["file"]
    started_at = serializers.DateTimeField(required=False, help_text="The time of second zero. By default, now.")


class Uploads(APIView):
    parser_classes = [MultiPartParser]

    @needs(Ability.READ_CASES, what="Listed uploads")
    @extend_schema(parameters=PAGING, responses=page_of(Upload), operation_id="recordings_list")
    def get(self, request: Request) -> Response:
        """The files uploaded in the last day, and older ones that are still waiting, newest first."""
        waiting = Job.objects.filter(queue=Job.Queue.BATCH, due_at__isnull=False).values("subject")
        recent = Q(created_at__gte=timezone.now() - RECENT) | Q(pk__in=waiting)
        rows = _uploaded().filter(recent, case__in=cases_for(request.user))
        page = paged(request, rows, "-created_at", lambda row: row).data
        return Response({**page, "results": uploads_of(page["results"])})

    @needs(Ability.FEED, what="Uploaded a file as a new case")
    @extend_schema(request=NewUploadSerializer, responses={202: gives(Upload)})
    def post(self, request: Request) -> Response:
        """Makes a case of one recording or transcript. A file that is refused leaves no case."""
        if Access.of(request.user).bay_id is not None:
            raise PermissionDenied("A token that is tied to a bay can only add to that bay's current case.")
        file = valid(NewUploadSerializer, request.data)["file"]
        if len(request.FILES.getlist("file")) > 1:
            raise RefusedError("send one file a request")
        started_at = valid(CaseSerializer, request.POST).get("started_at")
        recording = add_upload(id_for(request), file, None, new_case_at=started_at or timezone.now())
        audit.concerns(request, recording.case_id)
        return Response(uploads_of([recording])[0], 202)


class OneUpload(APIView):
    @needs(Ability.READ_CASES, Ability.FEED, audit=Action.NONE)
    @extend_schema(responses=gives(Upload))
    def get(self, request: Request, case_id: UUID, recording_id: UUID) -> Response:
        """How far the recognition of an uploaded file has come."""
        return Response(uploads_of([_upload(request, case_id, recording_id)])[0])


class Cancel(APIView):
    @needs(Ability.FEED, what="Cancelled an upload's recognition")
    @extend_schema(request=None, responses=gives(Upload))
    def post(self, request: Request, case_id: UUID, recording_id: UUID) -> Response:
        """Stops the recognition of a file. The file and what was recognised so far stay."""
        uploads.cancel(recording := _upload(request, case_id, recording_id))
        return Response(uploads_of([recording])[0])


class Retry(APIView):
    @needs(Ability.FEED, what="Retried an upload's recognition")
    @extend_schema(request=None, responses=gives(Upload))
    def post(self, request: Request, case_id: UUID, recording_id: UUID) -> Response:
        """Takes up recognition that failed or was cancelled. Nothing is added twice."""
        uploads.retry(recording := _upload(request, case_id, recording_id))
        return Response(uploads_of([recording])[0])


def _uploaded() -> QuerySet[Recording]:
    return Recording.objects.exclude(kind=Recording.Kind.STREAM).only("case", "name", "sha256", "created_at")


def _upload(request: Request, case_id: UUID, recording_id: UUID) -> Recording:
    return _uploaded().get(case=case_or_404(request.user, case_id), pk=recording_id)
