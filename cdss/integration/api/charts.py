from uuid import UUID

from django.http import JsonResponse
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.shapes import gives, valid
from cdss.cases.access import case_or_404
from cdss.integration import charts
from cdss.integration.fhir.bundle import bundle_of
from cdss.integration.fhir.codes import FHIR_JSON
from cdss.integration.fhir.subject import Subject, link_of
from cdss.integration.models import Identity

BUNDLE = {
    "type": "object",
    "description": "A FHIR R4 Bundle of the type `transaction`.",
    "properties": {"resourceType": {"const": "Bundle"}, "entry": {"type": "array", "items": {"type": "object"}}},
    "required": ["resourceType", "entry"],
}


class IdentitySerializer(serializers.ModelSerializer[Identity]):
    class Meta:
        model = Identity
        fields = ["record_number", "encounter", "linked_by", "linked_at"]
        read_only_fields = ["linked_by"]


class LinkSerializer(serializers.Serializer[object]):
    identity = IdentitySerializer(allow_null=True)


class CaseIdentity(APIView):
    @needs(Ability.READ_CASES, Ability.LINK_IDENTITY)
    @extend_schema(responses=LinkSerializer)
    def get(self, request: Request, case_id: UUID) -> Response:
        """Who the patient is. A case starts with no identity."""
        identity = Identity.objects.filter(case=case_or_404(request.user, case_id)).first()
        return Response(LinkSerializer({"identity": identity}).data)

    @needs(Ability.LINK_IDENTITY, what="Linked the case to a patient")
    @extend_schema(request=IdentitySerializer, responses=LinkSerializer)
    def put(self, request: Request, case_id: UUID) -> Response:
        """Links the case, or corrects the link. What was sent to a chart then moves to the right one."""
        case, numbers = case_or_404(request.user, case_id), valid(IdentitySerializer, request.data)
        identity = charts.link(case.pk, **numbers, author=Access.of(request.user).name)
        return Response(LinkSerializer({"identity": identity}).data)

    @needs(Ability.LINK_IDENTITY, what="Unlinked the case from its patient")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: UUID) -> Response:
        """Removes the link. What was sent to a chart is marked there as entered in error."""
        charts.unlink(case_or_404(request.user, case_id).pk)
        return Response(status=204)


class CaseChart(APIView):
    @needs(Ability.READ_CASES, Ability.EXPORT, audit=Action.VIEW)
    @extend_schema(responses=gives(charts.ChartState))
    def get(self, request: Request, case_id: UUID) -> Response:
        """Whether the case is in its patient's chart."""
        return Response(charts.state_of(case_or_404(request.user, case_id)))

    @needs(Ability.EXPORT, what="Asked for the case to be sent to the chart")
    @extend_schema(request=None, responses={202: gives(charts.ChartState)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Sends a linked case to the site's FHIR server, and from then on its changes. Twice makes no duplicates."""
        case = case_or_404(request.user, case_id)
        charts.send(case.pk)
        return Response(charts.state_of(case), 202)


class CaseBundle(APIView):
    @needs(Ability.EXPORT, what="Fetched the FHIR bundle")
    @extend_schema(responses={(200, FHIR_JSON): OpenApiResponse(BUNDLE)})
    def get(self, request: Request, case_id: UUID) -> JsonResponse:
        """The case as FHIR R4. Until it is linked, its patient is unidentified."""
        case = case_or_404(request.user, case_id)
        headers = {"Content-Disposition": f'attachment; filename="case-{case.pk}.fhir.json"'}
        return JsonResponse(bundle_of(Subject(case, link_of(case))), content_type=FHIR_JSON, headers=headers)
