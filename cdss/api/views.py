import hashlib
from uuid import UUID, uuid4

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit
from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.idempotency import key_of
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.results import CaseAnalysis
from cdss.api.serializers import (
    CaseSerializer,
    PlacedRecordingSerializer,
    RecordingSerializer,
    UploadSerializer,
    UtteranceSerializer,
)
from cdss.api.shapes import gives, valid
from cdss.cases.access import case_or_404
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import post_utterance
from cdss.cases.actions.uploads import add_upload
from cdss.cases.analysis import analysis_of
from cdss.cases.errors import RefusedError
from recognition.transcripts import make_utterance


class Cases(APIView):
    @needs(Ability.FEED, what="Started a case")
    @extend_schema(request=CaseSerializer, responses={201: CaseSerializer})
    def post(self, request: Request) -> Response:
        """Makes a case that is fed by utterances or uploads."""
        case = start_case(uuid4(), valid(CaseSerializer, request.data).get("started_at") or timezone.now())
        audit.concerns(request, case.pk)
        return Response(CaseSerializer(case).data, 201)


class OneCase(APIView):
    @needs(Ability.READ_CASES)
    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, case_id: UUID) -> Response:
        """One case."""
        return Response(CaseSerializer(case_or_404(request.user, case_id)).data)


class Utterances(APIView):
    # A key is stored with its utterance, and so lasts as long as the case.
    keeps_own_keys = True

    @needs(Ability.READ_CASES)
    @extend_schema(parameters=PAGING, responses=page_of(UtteranceSerializer))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The transcript, in the order in which it was stored."""
        return paged(request, case_or_404(request.user, case_id).utterances.all(), "number", UtteranceSerializer)

    @needs(Ability.FEED, what="Sent speech", steady=True)
    @extend_schema(request=UtteranceSerializer, responses={201: UtteranceSerializer})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Adds speech from the site's own recogniser. Utterances may come at any speed and in any order."""
        case_or_404(request.user, case_id)
        posted = valid(UtteranceSerializer, request.data)
        try:
            utterance = make_utterance(posted["start"], posted.get("end"), posted["text"])
        except ValueError as error:
            raise RefusedError(str(error)) from error
        key = key_of(request) or str(uuid4())
        with locked(case_id) as case:
            stored = post_utterance(case, hashlib.sha256(key.encode()).hexdigest(), utterance)
        return Response(UtteranceSerializer(stored).data, 201)


class Recordings(APIView):
    parser_classes = [MultiPartParser]

    @needs(Ability.READ_CASES)
    @extend_schema(
        parameters=PAGING, responses=page_of(PlacedRecordingSerializer), operation_id="cases_recordings_list"
    )
    def get(self, request: Request, case_id: UUID) -> Response:
        """The case's uploads and runs of a microphone."""
        recordings = case_or_404(request.user, case_id).recordings.defer("state")
        return paged(request, recordings, "created_at", PlacedRecordingSerializer)

    @needs(Ability.FEED, what="Uploaded a file")
    @extend_schema(request=UploadSerializer, responses={202: RecordingSerializer})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Adds a recording, a video or a transcript. The same file sent again adds nothing."""
        case_or_404(request.user, case_id)
        fields = valid(UploadSerializer, request.data)
        if len(request.FILES.getlist("file")) > 1:
            raise RefusedError("send one file a request")
        recording = add_upload(case_id, fields["file"], fields.get("offset_s"))
        return Response(RecordingSerializer(recording).data, 202)


class Analysis(APIView):
    @needs(Ability.READ_CASES)
    @extend_schema(responses=gives(CaseAnalysis))
    def get(self, request: Request, case_id: UUID) -> Response:
        """What was made of the case so far."""
        return Response(analysis_of(case_or_404(request.user, case_id)))
