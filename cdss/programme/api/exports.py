from uuid import UUID

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from cdss.accounts.access import needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.shapes import file_of, valid
from cdss.cases.access import case_or_404
from cdss.programme.api.cases import filters_of
from cdss.programme.filters import CaseFilters
from cdss.programme.registry import registry_csv
from cdss.programme.report import report_pdf
from cdss.programme.transcript import captions, labelled_transcript

CSV = "text/csv; charset=utf-8"


class CaptionOptions(serializers.Serializer[None]):
    recording = serializers.UUIDField(required=False, help_text="Caption this recording alone, in its own time.")


class Report(APIView):
    @needs(Ability.READ_CASES, Ability.EXPORT, audit=Action.EXPORT, what="Opened the report")
    @extend_schema(responses=file_of("application/pdf"))
    def get(self, request: Request, case_id: UUID) -> HttpResponse:
        """The corrected case on one or two pages."""
        report = report_pdf(case_or_404(request.user, case_id))
        return _file(report, "application/pdf", f"{case_id}.pdf", download=False)


class Transcript(APIView):
    @needs(Ability.EXPORT, what="Exported the labelled transcript")
    @extend_schema(responses=file_of("text/csv"))
    def get(self, request: Request, case_id: UUID) -> HttpResponse:
        """The corrected case as a labelled transcript, which `cdss train`, `evaluate` and `analyze` read."""
        return _file(labelled_transcript(case_or_404(request.user, case_id)), CSV, f"{case_id}.csv")


class Captions(APIView):
    @needs(Ability.EXPORT, what="Exported captions")
    @extend_schema(parameters=[CaptionOptions], responses=file_of("text/vtt"))
    def get(self, request: Request, case_id: UUID) -> HttpResponse:
        """The corrected words as WebVTT."""
        case = case_or_404(request.user, case_id)
        chosen = valid(CaptionOptions, request.query_params.dict()).get("recording")
        text = captions(case, case.recordings.get(pk=chosen) if chosen else None)
        return _file(text, "text/vtt; charset=utf-8", f"{case_id}.vtt")


class Registry(APIView):
    @needs(Ability.EXPORT, what="Exported the registry")
    @extend_schema(parameters=[CaseFilters], responses=file_of("text/csv"))
    def get(self, request: Request) -> HttpResponse:
        """One row for each case but the samples, as it stands at this moment."""
        return _file(registry_csv(request.user, filters_of(request)), CSV, "registry.csv")


def _file(content: str | bytes, content_type: str, name: str, download: bool = True) -> HttpResponse:
    return HttpResponse(
        content, content_type, headers={"Content-Disposition": content_disposition_header(download, name)}
    )
