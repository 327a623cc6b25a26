"""Brings the FHIR server into line with a case: first the wrong chart is put right, then the right one is filled."""

import hashlib
import json
from contextlib import suppress

from django.db.models import F
from django.utils import timezone

from cdss.accounts import audit
from cdss.cases.background import jobs
from cdss.cases.errors import RefusedError
from cdss.cases.models import Job
from cdss.integration.fhir.bundle import contents_of, retraction_of
from cdss.integration.fhir.client import Client, NotTakenError, connected
from cdss.integration.fhir.codes import Json
from cdss.integration.fhir.subject import Link, Subject, link_of
from cdss.integration.models import ChartCopy, Charting, FhirServer, Identity

# Some servers take no more than 500 entries in a transaction.
PAIRS_AT_ONCE = 200
LONGEST_PAUSE_S = 1800


def bring_into_line(job: Job) -> float | None:
    """It never gives up, since what waits may be the removal of a case from the wrong patient's chart."""
    rows = Charting.objects.filter(case=job.subject)
    if (charting := rows.select_related("case", "server").first()) is None:
        return None
    case, link = charting.case, link_of(charting.case)
    try:
        with connected(charting.server) as client:
            for copy in charting.copies.all():
                if link_in(copy) != link:
                    _take_back(client, Subject(case, link_in(copy)), copy)
            if link:
                _send(job, client, Subject(case, link), charting)
    except RefusedError as error:
        rows.update(error=str(error), failures=F("failures") + 1)
        return float(min(5 * 2 ** min(charting.failures, 20), LONGEST_PAUSE_S))
    if link:
        rows.update(error="", failures=0, sent_at=timezone.now())
    else:
        rows.filter(case__identity=None).delete()
    return None


def link_in(copy: ChartCopy) -> Link:
    return Link(*(getattr(copy, name) for name in Link._fields))


def _send(job: Job, client: Client, subject: Subject, charting: Charting) -> None:
    assert subject.link
    frame, pairs = contents_of(subject)
    copy = charting.copies.first() or ChartCopy(charting=charting, **subject.link._asdict())
    if not copy.digests:
        _check_link(client, frame[0], frame[1], charting.server)
    standing = {resource["id"] for resource, _ in pairs}
    _retract(client, subject, copy, [name for name in copy.retractions if name not in standing])
    changed = [pair for pair in pairs if copy.digests.get(pair[0]["id"]) != _digest(pair)]
    for first in range(0, len(changed), PAIRS_AT_ONCE):
        if not _send_some(job, client, subject, copy, frame, changed[first : first + PAIRS_AT_ONCE]):
            return
    if changed:
        audit.record(None, audit.Action.EXPORT, "Sent to the FHIR server", subject.case.pk, once=True)


def _send_some(
    job: Job, client: Client, subject: Subject, copy: ChartCopy, frame: list[Json], pairs: list[tuple[Json, Json]]
) -> bool:
    before = copy.retractions
    with jobs.holding(job) as case:
        # Whoever changed the link has asked for another run.
        if link_of(case) != subject.link:
            return False
        copy.retractions = before | {resource["id"]: retraction_of(resource) for resource, _ in pairs}
        copy.save()
    try:
        client.transact(subject.transaction([*frame, *(resource for pair in pairs for resource in pair)]))
    except NotTakenError:
        copy.retractions = before
        _keep(copy)
        raise
    copy.digests |= {pair[0]["id"]: _digest(pair) for pair in pairs}
    _keep(copy)
    return True


def _check_link(client: Client, patient: Json, encounter: Json, server: FhirServer) -> None:
    """A slip in one number can name another patient. Only the other number shows it, and the server would not."""
    try:
        patients = {found.get("id") for found in client.find("Patient", patient["identifier"][0])}
        encounters = client.find("Encounter", encounter["identifier"][0])
    except NotTakenError:
        if server.adds_patients:
            return
        raise
    if not server.adds_patients and not (patients and encounters):
        unknown = "encounter with this number" if patients else "patient with this record number"
        raise RefusedError(f"The FHIR server knows no {unknown}. Check the link, or wait until it is registered.")
    owners = (found.get("subject", {}).get("reference", "") for found in encounters)
    if any(owner.partition("Patient/")[2].partition("/")[0] not in patients for owner in owners if "Patient/" in owner):
        raise RefusedError("On the FHIR server, this encounter belongs to another patient.")


def _take_back(client: Client, subject: Subject, copy: ChartCopy) -> None:
    if copy.retractions:
        _retract_encounter(client, subject)
        _retract(client, subject, copy, list(copy.retractions))
        audit.record(None, audit.Action.CHANGE, "Taken back from a chart", subject.case.pk)
    ChartCopy.objects.filter(pk=copy.pk).delete()


def _retract(client: Client, subject: Subject, copy: ChartCopy, names: list[str]) -> None:
    for first in range(0, len(names), PAIRS_AT_ONCE):
        some = names[first : first + PAIRS_AT_ONCE]
        # Should the answer be lost and the fact come back, it must be sent again.
        copy.digests = {name: digest for name, digest in copy.digests.items() if name not in some}
        _keep(copy)
        client.transact(subject.transaction([subject.patient(), *(copy.retractions[name] for name in some)]))
        copy.retractions = {name: kept for name, kept in copy.retractions.items() if name not in some}
        _keep(copy)


def _retract_encounter(client: Client, subject: Subject) -> None:
    """Only an Encounter that was made from this case bears its id. It gives its number up, for the right patient."""
    assert subject.link
    numbers = {"record_number": subject.link.record_number, "encounter": subject.link.encounter}
    if Identity.objects.filter(**numbers).exclude(case=subject.case).exists():
        return
    made: list[Json] = []
    with suppress(NotTakenError):
        made = client.find("Encounter", subject.case_identifier)
    for found in made:
        if found.get("status") == "unknown":
            retraction = found | {"status": "entered-in-error", "identifier": [subject.case_identifier]}
            entry = {"resource": retraction, "request": {"method": "PUT", "url": f"Encounter/{found['id']}"}}
            client.transact({"resourceType": "Bundle", "type": "transaction", "entry": [entry]})


def _keep(copy: ChartCopy) -> None:
    """An update, which cannot bring back the row of a case that was erased meanwhile."""
    ChartCopy.objects.filter(pk=copy.pk).update(retractions=copy.retractions, digests=copy.digests)


def _digest(pair: tuple[Json, Json]) -> str:
    return hashlib.sha256(json.dumps(pair).encode()).hexdigest()[:16]
