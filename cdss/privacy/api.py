from dataclasses import asdict
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.audit import Action
from cdss.accounts.models import AuditEntry
from cdss.accounts.roles import Ability
from cdss.api.paging import PAGING, page_of, paged
from cdss.api.shapes import file_of, gives, valid
from cdss.cases.access import case_or_404
from cdss.privacy import erasure, keyring, retention, trail
from cdss.privacy.models import Hold, Retention
from cdss.privacy.tasks import apply_retention
from cdss.privacy.views import backup_download


class RetentionSerializer(serializers.ModelSerializer[Retention]):
    confirm = serializers.BooleanField(
        required=False, write_only=True, help_text="Needed where the periods delete something at once."
    )
    chosen_at = serializers.DateTimeField(read_only=True, allow_null=True)

    class Meta:
        model = Retention
        fields = ["recordings_days", "transcripts_days", "confirm", "chosen_by", "chosen_at"]
        read_only_fields = ["chosen_by"]
        extra_kwargs = {name: {"required": True, "help_text": "Null keeps them for ever."} for name in fields[:2]}


class HoldSerializer(serializers.ModelSerializer[Hold]):
    class Meta:
        model = Hold
        fields = ["case", "reason", "placed_by", "placed_at"]
        read_only_fields = ["case", "placed_by"]


class BackupSerializer(serializers.Serializer[object]):
    passphrase = serializers.CharField(min_length=keyring.SHORTEST_PASSPHRASE, trim_whitespace=False)


class AuditFilters(serializers.Serializer[object]):
    words = serializers.CharField(required=False, max_length=200, help_text="In the name of who did it, or what.")
    action = serializers.ChoiceField(trail.ACTIONS, required=False)
    case = serializers.UUIDField(required=False)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ["id", "at", "actor", "actor_id", "role", "address", "action", "what", "case_id"]


@needs(Ability.MANAGE_PRIVACY)
class Periods(APIView):
    @extend_schema(responses=RetentionSerializer)
    def get(self, request: Request) -> Response:
        """How long recordings and transcripts are kept. Nothing is deleted until somebody has chosen."""
        return Response(RetentionSerializer(Retention.objects.first() or Retention()).data)

    @extend_schema(request=RetentionSerializer, responses=RetentionSerializer)
    def put(self, request: Request) -> Response:
        """Choose the periods."""
        chosen = retention.choose(**valid(RetentionSerializer, request.data), author=Access.of(request.user).name)
        audit.describe(request, f"Chose to keep {chosen}")
        apply_retention.request()
        return Response(RetentionSerializer(chosen).data)


class CaseRetention(APIView):
    @needs(Ability.READ_CASES, what="Looked at the dates of deletion")
    @extend_schema(responses=gives(retention.Schedule))
    def get(self, request: Request, case_id: UUID) -> Response:
        """When the case's recordings and transcript will be deleted, or were."""
        return Response(asdict(retention.schedule_of(case_or_404(request.user, case_id))))


class Holds(APIView):
    @needs(Ability.HOLD, audit=Action.VIEW, what="Listed the legal holds")
    @extend_schema(parameters=PAGING, responses=page_of(HoldSerializer), operation_id="holds_list")
    def get(self, request: Request) -> Response:
        """The cases that are under a legal hold."""
        return paged(request, Hold.objects.all(), "-placed_at", HoldSerializer)


class CaseHold(APIView):
    @needs(Ability.HOLD, what="Placed a legal hold")
    @extend_schema(request=HoldSerializer, responses=HoldSerializer)
    def put(self, request: Request, case_id: UUID) -> Response:
        """Place a legal hold, which stops retention, redaction and erasure."""
        case = case_or_404(request.user, case_id)
        retention.place_hold(case_id, valid(HoldSerializer, request.data)["reason"], Access.of(request.user).name)
        return Response(HoldSerializer(case.hold).data)

    @needs(Ability.HOLD, what="Lifted the legal hold")
    @extend_schema(responses={204: None})
    def delete(self, request: Request, case_id: UUID) -> Response:
        """Lift the hold. Whatever is past its period is deleted within the hour."""
        retention.lift_hold(case_or_404(request.user, case_id).pk)
        return Response(status=204)


class Erasure(APIView):
    # Files go after the commit, and a second erasure finds no case.
    keeps_own_keys = True

    @needs(Ability.ERASE, what="Erased the case")
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Erase the whole case, for good. It conflicts under a legal hold, and while a microphone is recording."""
        erasure.erase(case_or_404(request.user, case_id).pk)
        return Response(status=204)


class Keys(APIView):
    @needs(Ability.MANAGE_PRIVACY)
    @extend_schema(responses=gives(keyring.KeyStatus))
    def get(self, request: Request) -> Response:
        """The ids of the recordings' keys, the newest first, and whether each is backed up."""
        return Response(asdict(keyring.status()))

    @needs(Ability.MANAGE_PRIVACY, what="Rotated the key of the recordings")
    @extend_schema(request=None, responses={202: gives(keyring.KeyStatus)})
    def post(self, request: Request) -> Response:
        """Rotate: make a new key, and bring every file under it in the background."""
        keyring.rotate()
        return Response(asdict(keyring.status()), 202)


class BackupOfKeys(APIView):
    @needs(Ability.MANAGE_PRIVACY, audit=Action.EXPORT, what="Downloaded a backup of the keys")
    @extend_schema(request=BackupSerializer, responses=file_of("application/octet-stream"))
    def post(self, request: Request) -> HttpResponse:
        """The keys, encrypted with a passphrase, for `cdss keys restore`."""
        return backup_download(valid(BackupSerializer, request.data)["passphrase"])


class AuditTrail(APIView):
    @needs(Ability.READ_AUDIT, audit=Action.VIEW, what="Searched the audit trail")
    @extend_schema(
        parameters=[*PAGING, AuditFilters], responses=page_of(AuditEntrySerializer), operation_id="audit_list"
    )
    def get(self, request: Request) -> Response:
        """Search the audit trail, the newest first. No route changes it."""
        entries = trail.search(**valid(AuditFilters, request.query_params.dict()))
        return paged(request, entries, "-id", AuditEntrySerializer)
