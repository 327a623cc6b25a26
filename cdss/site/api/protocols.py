from dataclasses import asdict

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import gives, parsed, shape, takes
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import ProtocolVersion
from cdss.protocol.definition import Protocol
from cdss.site.protocols import publishing
from cdss.site.protocols.drafts import Draft
from cdss.site.protocols.problems import problems_of

KIND = OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=ProtocolVersion.Kind.values)


@extend_schema_field(shape(Protocol))
class DocumentField(serializers.JSONField):
    pass


class VersionSerializer(serializers.ModelSerializer[ProtocolVersion]):
    class Meta:
        model = ProtocolVersion
        fields = ["number", "published_at", "published_by"]


class ProtocolSerializer(VersionSerializer):
    document = DocumentField()

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "document"]


class CurrentProtocol(APIView):
    @needs(Ability.MANAGE_SITE, Ability.READ_CASES, audit=Action.NONE)
    @extend_schema(parameters=[KIND], responses=ProtocolSerializer)
    def get(self, request: Request, kind: str) -> Response:
        """The protocol that a new case gets."""
        return Response(ProtocolSerializer(_current(kind)).data)


class Versions(APIView):
    @needs(Ability.MANAGE_SITE)
    @extend_schema(parameters=[KIND, *PAGING], responses=page_of(VersionSerializer), operation_id="versions_list")
    def get(self, request: Request, kind: str) -> Response:
        """Every published version, the newest first."""
        versions = ProtocolVersion.objects.filter(kind=_current(kind).kind).defer("document")
        return paged(request, versions, "-number", VersionSerializer)

    @needs(Ability.MANAGE_SITE, what="Published a protocol")
    @extend_schema(parameters=[KIND], request=takes(Draft), responses={201: ProtocolSerializer})
    def post(self, request: Request, kind: str) -> Response:
        """Publish a draft. It conflicts unless `based_on` is the current version's number."""
        version = publishing.publish(kind, _valid_draft(request, kind), Access.of(request.user).name)
        return Response(ProtocolSerializer(version).data, 201)


class OneVersion(APIView):
    @needs(Ability.MANAGE_SITE)
    @extend_schema(parameters=[KIND], responses=ProtocolSerializer)
    def get(self, request: Request, kind: str, number: int) -> Response:
        """One published version."""
        version = get_object_or_404(ProtocolVersion, kind=_current(kind).kind, number=number)
        return Response(ProtocolSerializer(version).data)


class DraftPreview(APIView):
    @needs(Ability.MANAGE_SITE, audit=Action.VIEW, what="Previewed a protocol on past cases")
    @extend_schema(parameters=[KIND], request=takes(Draft), responses=gives(publishing.DraftReview))
    def post(self, request: Request, kind: str) -> Response:
        """Check a draft, and replay past cases under it. Nothing is saved."""
        return Response(asdict(publishing.review(kind, _valid_draft(request, kind))))


def _current(kind: str) -> ProtocolVersion:
    if kind not in ProtocolVersion.Kind.values:
        raise Http404("There is no such protocol.")
    return current_version(kind)


def _valid_draft(request: Request, kind: str) -> Draft:
    draft = parsed(request, Draft)
    if problems := problems_of(_current(kind).kind, draft.document):
        raise ValidationError({".".join(map(str, ("document", *each.path))): each.message for each in problems})
    return draft
