"""Who stands behind each fact: the listener, a monitor, a person, and whoever signed the case off."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from cdss.integration.fhir.codes import HL7, Json, concept
from cdss.integration.fhir.subject import Subject
from cdss.protocol.events import Noted
from cdss.review.models import Review

PRODUCT = "Listening checklist"
Facts = Sequence[Noted[Any]]


class Vouching:
    def __init__(self, subject: Subject, review: Review) -> None:
        self.subject, self.review = subject, review
        self._recorded: dict[int, datetime] = dict(subject.case.events.values_list("seq", "created_at"))

    @property
    def signed_off(self) -> bool:
        return self.review.state == Review.State.SIGNED_OFF

    def device(self) -> Json:
        versions = [{"value": version} for version in self.subject.case.model_versions]
        device = self.subject.resource("Device", "device", deviceName=[{"name": PRODUCT, "type": "model-name"}])
        return device | {"type": {"text": "Speech recognition software"}} | ({"version": versions} if versions else {})

    def of_facts(self, resource: Json, facts: Facts) -> Json:
        authors = dict.fromkeys((noted.source, noted.event.author or "Unknown") for noted in facts)
        agents = [_agent("enterer" if by == "person" else "author", self._who(by, name)) for by, name in authors]
        return self._provenance(resource, agents, self._stored_at(max(noted.event.seq for noted in facts)))

    def of_whole(self, resource: Json) -> Json:
        """A sign-off vouches for the checklist and the report. It confirms no single entry, which may be unread."""
        agents = [_agent("assembler", self._who("heard", ""))]
        if not (self.signed_off and self.review.signed_at):
            return self._provenance(resource, agents, self._stored_at(self.subject.case.last_seq))
        agents.append(_agent("verifier", self._who("person", self.review.signed_by)))
        return self._provenance(resource, agents, self.review.signed_at)

    def _stored_at(self, seq: int) -> datetime:
        return self._recorded.get(seq, self.subject.case.started_at)

    def _provenance(self, resource: Json, agents: list[Json], recorded: datetime) -> Json:
        target = [{"reference": f"urn:uuid:{resource['id']}"}]
        name = f"provenance {resource['id']}"
        return self.subject.resource("Provenance", name, target=target, recorded=recorded.isoformat(), agent=agents)

    def _who(self, source: str, name: str) -> Json:
        if source == "heard":
            return self.subject.reference("device") | {"type": "Device", "display": PRODUCT}
        return {"type": "Practitioner" if source == "person" else "Device", "display": name}


def _agent(role: str, who: Json) -> Json:
    return {"type": concept(f"{HL7}provenance-participant-type", role), "who": who}
