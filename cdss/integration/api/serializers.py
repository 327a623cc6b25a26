from copy import copy
from typing import Any, TypeVar

from django.db.models import Model
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from typing_extensions import TypedDict

from cdss.api.shapes import shape
from cdss.integration.models import Delivery, EventType, FhirServer, Monitor, MonitorPort, Webhook
from cdss.integration.models.charts import PRINTABLE

M = TypeVar("M", bound=Model)


class Setting(serializers.ModelSerializer[M]):
    """Checked by its model, as the page's form is."""

    def changed(self) -> M:
        """The row with the request's changes, not yet saved."""
        self.is_valid(raise_exception=True)
        model: Any = self.Meta.model
        row: M = copy(self.instance) if self.instance else model()
        self.apply(row, dict(self.validated_data))
        row.clean()
        return row

    def apply(self, row: M, changes: dict[str, Any]) -> None:
        for name, value in changes.items():
            setattr(row, name, value)


class FhirServerSerializer(Setting[FhirServer]):
    secret = serializers.CharField(
        write_only=True,
        required=False,
        max_length=4000,
        validators=[PRINTABLE],
        help_text="The token, password or client secret. Left out, the stored one stays while the addresses do.",
    )

    class Meta:
        model = FhirServer
        fields = [*FhirServer.SETTINGS, "secret"]

    def apply(self, row: FhirServer, changes: dict[str, Any]) -> None:
        row.take_secret(changes.pop("secret", ""), changes["url"], changes.get("token_url", row.token_url))
        super().apply(row, changes)


class WebhookSerializer(Setting[Webhook]):
    events = serializers.ListField(
        child=serializers.ChoiceField(EventType.values), required=False, allow_empty=False, max_length=20
    )

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "with_details", "enabled", "created_at"]


class WebhookWithSecretSerializer(WebhookSerializer):
    secret = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class DeliveryAttempt(TypedDict):
    at: str
    status: int | None
    error: str


class DeliverySerializer(serializers.ModelSerializer[Delivery]):
    log = serializers.SerializerMethodField()

    class Meta:
        model = Delivery
        fields = ["id", "message", "webhook", "case", "type", "happened_at", "state", "due_at", "attempts", "log"]

    @extend_schema_field(shape(list[DeliveryAttempt]))
    def get_log(self, delivery: Delivery) -> Any:
        return delivery.log


class DeliveryFilters(serializers.Serializer[None]):
    webhook = serializers.UUIDField(required=False)
    case = serializers.UUIDField(required=False)
    state = serializers.ChoiceField(Delivery.State.values, required=False)
    type = serializers.ChoiceField([*EventType.values, "ping"], required=False)


class MonitorPortSerializer(Setting[MonitorPort]):
    class Meta:
        model = MonitorPort
        fields = ["enabled", "host", "port", "listening", "problem", "refusal", "refused_at"]


class MonitorSerializer(Setting[Monitor]):
    class Meta:
        model = Monitor
        fields = ["id", "name", "address", "application", "bed", "bay", "heard_at", "outcome"]
