from typing import Any

from django import forms

from cdss.privacy.keyring import SHORTEST_PASSPHRASE
from cdss.privacy.models import Hold, Retention
from cdss.privacy.trail import ACTIONS


class RetentionForm(forms.ModelForm[Retention]):
    confirm = forms.BooleanField(label="Yes, delete them now", required=False)

    class Meta:
        model = Retention
        fields = ["recordings_days", "transcripts_days"]
        labels = {"recordings_days": "Days to keep recordings", "transcripts_days": "Days to keep transcripts"}
        help_texts = {
            "recordings_days": "Sound, video and uploaded files. Programmes usually keep them for 21 to 30 days.",
            "transcripts_days": "The words. Ticks, values, alerts and times stay, for the dashboard and the registry.",
        }


class HoldForm(forms.ModelForm[Hold]):
    class Meta:
        model = Hold
        fields = ["reason"]
        labels = {"reason": "Reason or reference"}


class ErasureForm(forms.Form):
    confirm = forms.BooleanField(label="I understand that this cannot be undone")


class BackupForm(forms.Form):
    passphrase = forms.CharField(
        min_length=SHORTEST_PASSPHRASE,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=f"At least {SHORTEST_PASSPHRASE} characters. The backup is useless without it.",
    )
    again = forms.CharField(
        label="The same again", strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean_again(self) -> Any:
        if self.cleaned_data["again"] != self.data.get("passphrase"):
            raise forms.ValidationError("The two passphrases differ.")
        return self.cleaned_data["again"]


class AuditForm(forms.Form):
    words = forms.CharField(label="Who or what", required=False, max_length=200)
    action = forms.ChoiceField(label="Kind", choices=[("", "Any"), *ACTIONS], required=False)
    case = forms.UUIDField(label="Case ID", required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
