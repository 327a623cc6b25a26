from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict

from cdss.accounts.models import Bay, Device, Provider
from cdss.accounts.roles import ABILITIES, PEOPLES_ROLES, SCOPES, Role
from cdss.cases.models import Site

LONGEST_TOKEN_DAYS = 3650
ROLES = [(role.value, role.label) for role in PEOPLES_ROLES]


def sent(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows an action's refusal on the form that asked for it."""
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


class SiteForm(forms.ModelForm[Site]):
    class Meta:
        model = Site
        fields = ["silent"]


class BayForm(forms.ModelForm[Bay]):
    class Meta:
        model = Bay
        fields = ["name"]
        labels = {"name": "Name of the bay"}


class DeviceForm(forms.ModelForm[Device]):
    bay = forms.ModelChoiceField(Bay.objects.all(), required=False, empty_label="All bays (a board)")

    class Meta:
        model = Device
        fields = ["name", "kind", "bay"]
        labels = {"name": "Name of the device"}


class NewPersonForm(forms.Form):
    name = forms.CharField(label="Full name", max_length=150)
    username = forms.CharField(max_length=150, validators=[UnicodeUsernameValidator()])
    role = forms.ChoiceField(choices=ROLES)


class PersonForm(forms.Form):
    role = forms.ChoiceField(choices=ROLES)
    active = forms.BooleanField(label="May sign in", required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it", max_length=150)
    scopes = forms.MultipleChoiceField(
        label="What it may do",
        choices=[(scope.value, scope.label) for scope in SCOPES],
        initial=sorted(ABILITIES[Role.INTEGRATION]),
        widget=forms.CheckboxSelectMultiple,
    )
    bay = forms.ModelChoiceField(
        Bay.objects.all(),
        required=False,
        empty_label="All bays",
        help_text="A token for one bay, such as a room microphone's, reaches only that bay's current case.",
    )
    days = forms.IntegerField(
        label="Days until it expires",
        min_value=1,
        max_value=LONGEST_TOKEN_DAYS,
        initial=365,
        required=False,
        help_text="Leave it empty for a token that never expires.",
    )


class ProviderForm(forms.ModelForm[Provider]):
    class Meta:
        model = Provider
        fields = [
            "issuer",
            "client_id",
            "client_secret",
            "scopes",
            "name",
            "groups_claim",
            "clinician_groups",
            "reviewer_groups",
            "administrator_groups",
        ]
        widgets: dict[str, Any] = {
            "client_secret": forms.PasswordInput({"autocomplete": "new-password"}),
            **{name: forms.Textarea({"rows": 2}) for name in fields if name.endswith("_groups")},
        }
        help_texts = {"client_secret": "It is never shown again. Leave it empty to keep the one that is saved."}
