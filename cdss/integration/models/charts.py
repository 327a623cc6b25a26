from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from cdss.cases.models import Case
from cdss.integration.outbound import check_url, is_private_line
from cdss.integration.sealing import seal

NUMBER = RegexValidator(r"^[A-Za-z0-9][A-Za-z0-9 ./_:-]*$", "Use letters, digits, spaces and . / _ : - only.")
URI = RegexValidator(r"^[a-z][a-z0-9+.-]*:[!-~]+$", "Give a URI, such as urn:oid:1.2.3 or https://example.org/mrn.")
PRINTABLE = RegexValidator(r"^[ -~]*$", "Use printable ASCII characters only.")


class Identity(models.Model):
    """Who the patient of a case is, by a person's word."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="identity")
    record_number = models.CharField(max_length=64, validators=[NUMBER], db_index=True)
    encounter = models.CharField(max_length=64, validators=[NUMBER])
    linked_by = models.CharField(max_length=150)
    linked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"identity of {self.case_id}"


class FhirServer(models.Model):
    """There is one row, or none."""

    class SignIn(models.TextChoices):
        NONE = "none", "None"
        BEARER = "bearer", "Bearer token"
        BASIC = "basic", "User name and password"
        OAUTH = "oauth", "OAuth client credentials"

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    url = models.CharField("Base address", max_length=500, validators=[check_url])
    record_system = models.CharField("System of record numbers", max_length=200, validators=[URI])
    encounter_system = models.CharField("System of encounter numbers", max_length=200, validators=[URI])
    sign_in = models.CharField("Sign-in", max_length=10, choices=SignIn, default=SignIn.NONE)
    user = models.CharField("User name or client id", max_length=200, blank=True)
    token_url = models.CharField("OAuth token address", max_length=500, blank=True, validators=[check_url])
    scope = models.CharField("OAuth scope", max_length=500, blank=True)
    sealed_secret = models.TextField(blank=True, editable=False)
    adds_patients = models.BooleanField("Add patients and encounters that the server does not know", default=False)
    send_on_sign_off = models.BooleanField("Send each linked case when it is signed off", default=False)

    SETTINGS = (
        "url", "record_system", "encounter_system", "sign_in", "user", "token_url", "scope",
        "adds_patients", "send_on_sign_off",
    )  # fmt: skip

    def __str__(self) -> str:
        return self.url

    def clean(self) -> None:
        problems = {}
        for name in ("url", "token_url"):
            if getattr(self, name) and not is_private_line(getattr(self, name)):
                problems[name] = "Patient data and secrets need an address that starts with https://."
        if self.sign_in != self.SignIn.NONE and not self.sealed_secret:
            problems["secret"] = "Give the secret. It must be given again whenever an address changes."
        if self.sign_in in (self.SignIn.BASIC, self.SignIn.OAUTH) and not self.user:
            problems["user"] = "This sign-in needs a user name or client id."
        if self.sign_in == self.SignIn.OAUTH and not self.token_url:
            problems["token_url"] = "OAuth needs the address that gives out tokens."
        if problems:
            raise ValidationError(problems)

    def take_secret(self, secret: str, url: str, token_url: str) -> None:
        """With no new secret the old one stays, but it never follows the server to another address."""
        if secret or (url, token_url) != (self.url, self.token_url):
            self.sealed_secret = seal(secret)


class Charting(models.Model):
    """The wish that a case be in its patient's chart, and how that stands."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="charting")
    server = models.ForeignKey(FhirServer, models.CASCADE)
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"charting of {self.case_id}"


class ChartCopy(models.Model):
    """What one patient's chart may hold of a case. It is written before sending, since an answer can be lost."""

    charting = models.ForeignKey(Charting, models.CASCADE, related_name="copies")
    record_system = models.CharField(max_length=200)
    record_number = models.CharField(max_length=64)
    encounter_system = models.CharField(max_length=200)
    encounter = models.CharField(max_length=64)
    # By id, the resource that takes each one back.
    retractions = models.JSONField(default=dict)
    # By id, a hash of each resource that the server is known to hold.
    digests = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"copy of {self.charting_id}"
