from typing import Any

from django import forms

from cdss.integration.models import EventType, FhirServer, Monitor, MonitorPort, Webhook
from cdss.integration.models.charts import PRINTABLE


class FhirServerForm(forms.ModelForm[FhirServer]):
    secret = forms.CharField(
        label="Token, password or client secret",
        help_text="It is stored encrypted, and never shown. Leave it empty to keep the one that is stored.",
        required=False,
        max_length=4000,
        validators=[PRINTABLE],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    field_order = ["url", "record_system", "encounter_system", "sign_in", "user", "secret"]

    class Meta:
        model = FhirServer
        fields = FhirServer.SETTINGS
        help_texts = {
            "url": "Such as https://fhir.example.org/r4. It must take transactions, and ids that a client chose.",
            "record_system": "The URI that the server gives as the system of a patient's identifier.",
            "adds_patients": "For a test server or a registry. With this on, a mistyped number can go unnoticed.",
        }

    def clean(self) -> dict[str, Any] | None:
        self.instance.take_secret(*(self.cleaned_data.get(name, "") for name in ("secret", "url", "token_url")))
        return super().clean()


class WebhookForm(forms.ModelForm[Webhook]):
    events = forms.MultipleChoiceField(
        choices=EventType.choices, initial=EventType.values, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Webhook
        fields = ["url", "events", "with_details", "enabled"]
        labels = {"enabled": "Switched on"}
        help_texts = {
            "url": "Events go to this address and no other. A redirect is not followed.",
            "with_details": "The record number, the encounter and an alert's readings. Speech is never sent.",
        }


class MonitorPortForm(forms.ModelForm[MonitorPort]):
    class Meta:
        model = MonitorPort
        fields = ["enabled", "host", "port"]
        help_texts = {"host": "This server's address on the monitors' network, or 0.0.0.0 for all of its addresses."}


class MonitorForm(forms.ModelForm[Monitor]):
    class Meta:
        model = Monitor
        fields = ["name", "bay", "address", "application", "bed"]
        help_texts = {
            "name": "It is shown as the author of its readings.",
            "address": "The monitor's, or its gateway's. A network such as 10.20.30.0/28 will do.",
            "application": "Leave it empty to take any application at that address.",
            "bed": "Unit, room and bed as they are sent, such as ED^RESUS^1. Empty takes messages with no bed.",
        }
