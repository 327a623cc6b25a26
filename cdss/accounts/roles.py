"""What there is to do, and which role may do it."""

from enum import StrEnum
from typing import Self


class Labelled(StrEnum):
    """Not Django's TextChoices, since the command line lists these in its help, which must come at once."""

    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_, member.label = value, label
        return member


class Ability(Labelled):
    PUBLIC = "public", "Anybody"
    SIGNED_IN = "signed_in", "Anybody who is signed in"
    WATCH = "watch", "Watch the wall displays"
    BEDSIDE = "bedside", "Run a case at the bedside"
    READ_CASES = "read_cases", "Read cases and play their recordings"
    FEED = "feed", "Start cases and send speech or files"
    ENTER = "enter", "Make and correct entries"
    LINK_IDENTITY = "link_identity", "Link a case to a patient"
    EXPORT = "export", "Export cases"
    REVIEW = "review", "Review and sign off"
    REDACT = "redact", "Redact sound and text"
    DASHBOARD = "dashboard", "See the dashboard"
    HOLD = "hold", "Place and lift legal holds"
    ERASE = "erase", "Erase cases"
    READ_AUDIT = "read_audit", "Read the audit trail"
    READ_METRICS = "read_metrics", "See the system's state and metrics"
    MANAGE_MODELS = "manage_models", "Train and activate models"
    MANAGE_INTEGRATIONS = "manage_integrations", "Manage integrations"
    MANAGE_SITE = "manage_site", "Manage bays, devices and protocols"
    MANAGE_PEOPLE = "manage_people", "Manage people, tokens and sign-in"
    MANAGE_PRIVACY = "manage_privacy", "Manage retention and keys"


class Role(Labelled):
    DEVICE = "device", "Bedside device"
    CLINICIAN = "clinician", "Clinician"
    REVIEWER = "reviewer", "Reviewer"
    ADMINISTRATOR = "administrator", "Administrator"
    INTEGRATION = "integration", "Integration"


# From the least trusted to the most.
PEOPLES_ROLES = (Role.CLINICIAN, Role.REVIEWER, Role.ADMINISTRATOR)
SCOPES = tuple(ability for ability in Ability if ability not in (Ability.PUBLIC, Ability.SIGNED_IN))

_CASE_WORK = frozenset({Ability.WATCH, Ability.READ_CASES, Ability.FEED, Ability.ENTER, Ability.LINK_IDENTITY})
ABILITIES: dict[Role, frozenset[Ability]] = {
    Role.DEVICE: frozenset({Ability.WATCH, Ability.BEDSIDE}),
    Role.CLINICIAN: _CASE_WORK | {Ability.BEDSIDE},
    Role.REVIEWER: _CASE_WORK | {Ability.EXPORT, Ability.REVIEW, Ability.REDACT, Ability.DASHBOARD, Ability.HOLD},
    Role.ADMINISTRATOR: frozenset(SCOPES),
    # A token's scopes, unless it was given others.
    Role.INTEGRATION: _CASE_WORK | {Ability.BEDSIDE, Ability.EXPORT},
}
# All that a token which is tied to a bay can have, since the rest concerns the whole site.
BAY_SCOPES = _CASE_WORK | {Ability.BEDSIDE}
