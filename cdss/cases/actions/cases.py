from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from cdss.accounts.models import Bay
from cdss.cases.actions.log import announce
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import Case, CaseAlias, ProtocolVersion, Site
from cdss.cases.signals import case_written

# A bay holds one patient, so a start this soon after an open case's is a second tablet's tap for the same one.
SAME_PATIENT = timedelta(minutes=10)
CLOCKS_DIFFER = timedelta(seconds=2)


def case_known_as(case_id: UUID) -> Case | None:
    return Case.objects.filter(pk=case_id).first() or Case.objects.filter(aliases=case_id).first()


@transaction.atomic
def start_in_bay(case_id: UUID, started_at: datetime, bay_id: int) -> None:
    bay = Bay.objects.select_for_update().get(pk=bay_id)
    if case_known_as(case_id):
        return
    latest = Case.objects.filter(bay=bay).order_by("-started_at").first()
    if latest and not latest.ended and -CLOCKS_DIFFER <= started_at - latest.started_at <= SAME_PATIENT:
        CaseAlias.objects.create(pk=case_id, case=latest)
    else:
        start_case(case_id, started_at, bay_id=bay_id, live=True)


@transaction.atomic
def start_case(
    case_id: UUID, started_at: datetime, *, bay_id: int | None = None, live: bool = False, sample: bool = False
) -> Case:
    """Starting a case that exists returns it unchanged."""
    site = Site.get()
    case, new = Case.objects.get_or_create(
        pk=case_id,
        defaults={
            "started_at": started_at,
            "bay_id": bay_id,
            "live": live,
            "sample": sample,
            # A sample is there to show what an alert looks like.
            "silent": site.silent and not sample,
            "text_model": site.text_model,
            "adult_protocol": current_version(ProtocolVersion.Kind.ADULT),
            "paediatric_protocol": current_version(ProtocolVersion.Kind.PAEDIATRIC),
        },
    )
    if new:
        case_written.send(None, case=case, events=[])
    announce(case)
    return case
