"""What a request needs before it is sent. One that uses something up gets a new one each time."""

import io
import wave
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any
from uuid import UUID, uuid4

import httpx
from django.contrib.auth.models import User
from django.utils import timezone

from benchmarks.everything.cases import copy_log, like
from benchmarks.everything.site import NOWHERE, Filled
from benchmarks.everything.web import Web
from cdss.accounts.credentials import new_link, new_person, new_token, pair, token_of
from cdss.accounts.models import Bay, Device, Person
from cdss.accounts.roles import Role
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.actions.protocols import current_version
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job, Recording, Site
from cdss.integration import charts
from cdss.integration.models import Delivery, FhirServer, Monitor, Webhook
from cdss.protocol.entries import End, Note
from cdss.review.alerts import judged_alerts
from cdss.review.models import Comment, FollowUp
from cdss.teaching import actions
from cdss.teaching.models import SiteModel

PASSWORD = "a long and unusual phrase"
FHIR_SERVER = {"url": NOWHERE, "record_system": "urn:oid:1.2", "encounter_system": "urn:oid:1.3", "sign_in": "none"}


@dataclass(frozen=True)
class Ask:
    query: str = ""
    # The parts of the address that differ from `Things.ids`.
    ids: dict[str, Any] = field(default_factory=dict)
    # For httpx.
    options: dict[str, Any] = field(default_factory=dict)
    client: httpx.Client | None = None
    may_fail: bool = False


class Things:
    def __init__(self, web: Web, filled: Filled) -> None:
        self.web, self.filled, self._numbers = web, filled, count(1)
        self.finished, self.running = (Case.objects.get(pk=pk) for pk in (filled.finished, filled.running))
        self.ids = {
            "case_id": filled.finished,
            "bay_id": self.running.bay_id,
            "recording_id": self.finished.recordings.get().pk,
            "person_id": Person.objects.latest("pk").pk,
            "webhook_id": Webhook.objects.latest("pk").pk,
            "delivery_id": Delivery.objects.latest("pk").pk,
            "monitor_id": Monitor.objects.latest("pk").pk,
            "model_id": SiteModel.objects.latest("number").pk,
            "device_id": self.device(),
            "token_id": self.token(),
            "kind": "adult",
            "number": 2,
        }

    def number(self) -> int:
        return next(self._numbers)

    def name(self) -> str:
        return uuid4().hex

    def bay(self) -> int:
        return Bay.objects.create(name=self.name()).pk

    def device(self) -> int:
        pair(device := Device(name="Tablet", bay_id=self.running.bay_id))
        return device.pk

    def token(self) -> int:
        return token_of(new_token("Program")).pk

    def webhook(self) -> UUID:
        return Webhook.objects.create(url=NOWHERE).pk

    def monitor(self) -> dict[str, Any]:
        return {"name": "Monitor", "address": "127.0.0.1", "bed": self.name(), "bay": self.running.bay_id}

    def listed_monitor(self) -> int:
        return Monitor.objects.create(name="Monitor", address="127.0.0.1", bay=Bay.objects.earliest("pk")).pk

    def newcomer(self) -> str:
        """The path of a new person's link."""
        return new_link(new_person(self.name(), Role.CLINICIAN))

    @cached_property
    def with_password(self) -> dict[str, str]:
        (user := new_person(self.name(), Role.CLINICIAN)).set_password(PASSWORD)
        user.save()
        return {"username": user.username, "password": PASSWORD}

    def comment(self) -> UUID:
        return Comment.objects.create(case=self.finished, time=0, user=User.objects.get(username="admin")).pk

    def follow_up(self) -> UUID:
        return FollowUp.objects.create(case=self.finished).pk

    @cached_property
    def alert(self) -> dict[str, Any]:
        alert = judged_alerts(self.finished)[0].alert
        return {"rule": alert.rule.code, "time": alert.start}

    def copy(self) -> UUID:
        """Of the finished case, without its film."""
        (case := like(self.finished, id=uuid4())).save()
        copy_log(self.finished.pk, case.pk)
        return UUID(str(case.pk))

    def linked(self) -> UUID:
        FhirServer.objects.get_or_create(defaults=FHIR_SERVER)
        return charts.link(self.finished.pk, "1234", "5678", "Pat").case_id

    def reopened(self) -> UUID:
        enter(self.running.pk, self.name(), timezone.now(), End(ended=False), "Pat")
        return self.running.pk

    def move(self) -> dict[str, Any]:
        enter(self.running.pk, name := self.name(), timezone.now(), Note(text="For the next bay"), "Pat")
        other = start_case(uuid4(), timezone.now(), bay_id=self.bay(), live=True)
        return {"targets": [f"{name}/note"], "to": str(other.pk)}

    def upload(self, error: str = "") -> dict[str, UUID]:
        """One that waits for a worker, or that has failed."""
        case = start_case(uuid4(), timezone.now())
        recording = Recording.objects.create(case=case, kind=Recording.Kind.MEDIA)
        jobs.request(case, Job.Kind.READ_UPLOAD, recording.pk, Job.Queue.BATCH)
        if error:
            Job.objects.filter(subject=recording.pk).update(error=error, due_at=None)
        return {"case_id": case.pk, "recording_id": recording.pk}

    def sound(self) -> dict[str, Any]:
        """As many bytes as the case would be in a compressed format."""
        content = io.BytesIO()
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(uuid4().bytes * 250 * self.filled.length_s)
        return {"files": {"file": ("case.wav", content.getvalue())}}

    def transcript(self) -> dict[str, Any]:
        lines = (f"{time},{time + 1},pulse is {self.number()}\n" for time in range(0, self.filled.length_s, 2))
        return {"files": {"file": ("case.csv", "".join(["start,end,text\n", *lines]))}}

    def draft(self, kind: str) -> dict[str, Any]:
        current = current_version(kind)
        current.document["rules"][0]["triggers"][0]["delay_s"] = self.number()
        return {"based_on": current.number, "document": current.document}

    def model(self) -> UUID:
        """One that is ready, and not in use."""
        first, last = SiteModel.objects.earliest("number"), SiteModel.objects.latest("number")
        (model := like(first, id=uuid4(), number=last.number + 1)).save()
        return UUID(str(model.pk))

    def model_in_use(self) -> Ask:
        Site.objects.update(text_model=str(self.model()))
        return Ask()

    def being_taught(self) -> UUID:
        return actions.teach("Pat").pk
