"""Whose chart a bundle is for, and the names by which its resources point to each other."""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, urlencode
from uuid import uuid5

from django.utils import timezone

from cdss.cases.models import Case
from cdss.integration.fhir.codes import HL7, Json, concept
from cdss.integration.models import FhirServer, Identity

URI = "urn:ietf:rfc:3986"


class Link(NamedTuple):
    record_system: str
    record_number: str
    encounter_system: str
    encounter: str


def link_of(case: Case) -> Link | None:
    if (identity := Identity.objects.filter(case=case).first()) is None:
        return None
    server = FhirServer.objects.first() or FhirServer()
    return Link(server.record_system, identity.record_number, server.encounter_system, identity.encounter)


@dataclass(frozen=True)
class Subject:
    case: Case
    link: Link | None

    def id_of(self, name: str) -> str:
        """The same at every sending, so that nothing is doubled, and another for another patient."""
        return str(uuid5(self.case.pk, repr((tuple(self.link or ()), name))))

    def reference(self, name: str) -> Json:
        return {"reference": f"urn:uuid:{self.id_of(name)}"}

    @cached_property
    def _timed(self) -> bool:
        return not self.case.recordings.filter(timed=False).exists()

    def moment(self, time: float) -> str:
        """The date alone, if the case is a text with no times."""
        if not self._timed:
            return timezone.localdate(self.case.started_at).isoformat()
        return timezone.localtime(self.case.started_at + timedelta(seconds=time)).isoformat(timespec="milliseconds")

    def resource(self, kind: str, name: str, /, **fields: object) -> Json:
        return {"resourceType": kind, "id": self.id_of(name), **fields}

    @property
    def case_identifier(self) -> Json:
        return {"system": URI, "value": self.case.pk.urn}

    @property
    def about(self) -> Json:
        return {"subject": self.reference("patient"), "encounter": self.reference("encounter")}

    def patient(self) -> Json:
        if self.link is None:
            name = {"use": "anonymous", "text": "Unidentified patient"}
            return self.resource("Patient", "patient", name=[name])
        number = _identifier("MR", self.link.record_system, self.link.record_number)
        return self.resource("Patient", "patient", identifier=[number])

    def encounter(self, start: float, end: float | None) -> Json:
        numbers = [_identifier("VN", self.link.encounter_system, self.link.encounter)] if self.link else []
        # The hospital's encounter outlasts the resuscitation, and only the hospital knows how it stands.
        status = "unknown" if self.link else "in-progress" if end is None else "finished"
        period = {"start": self.moment(start)} | ({} if end is None or self.link else {"end": self.moment(end)})
        return self.resource(
            "Encounter",
            "encounter",
            identifier=[*numbers, self.case_identifier],
            status=status,
            subject=self.reference("patient"),
            period=period,
            **{"class": {"system": f"{HL7}v3-ActCode", "code": "EMER"}},
        )

    def entry(self, resource: Json) -> Json:
        """The hospital's own Patient and Encounter are looked up by their numbers, and never overwritten."""
        kind, full_url = resource["resourceType"], f"urn:uuid:{resource['id']}"
        request = {"method": "PUT", "url": f"{kind}/{resource['id']}"}
        if self.link and kind in ("Patient", "Encounter"):
            query = urlencode(search_for(resource["identifier"][0]), quote_via=quote)
            request = {"method": "POST", "url": kind, "ifNoneExist": query}
            resource = {name: value for name, value in resource.items() if name != "id"}
        return {"fullUrl": full_url, "resource": resource, "request": request}

    def transaction(self, resources: list[Json]) -> Json:
        bundle: Json = {"resourceType": "Bundle", "type": "transaction", "entry": [*map(self.entry, resources)]}
        if self.case.sample:
            bundle["meta"] = {"security": [{"system": f"{HL7}v3-ActReason", "code": "HTEST"}]}
        return bundle


def search_for(identifier: Json) -> dict[str, str]:
    parts = (identifier[name] for name in ("system", "value") if name in identifier)
    return {"identifier": "|".join(re.sub(r"[\\|,$]", r"\\\g<0>", part) for part in parts)}


def _identifier(kind: str, system: str, value: str) -> Json:
    return {"type": concept(f"{HL7}v2-0203", kind), "value": value} | ({"system": system} if system else {})
