"""Stored cases that real jobs have read, with a reader of set phrases in place of the models."""

import re
from types import SimpleNamespace
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from cdss.cases.actions.cases import start_case
from cdss.cases.actions.uploads import add_upload
from cdss.cases.background import jobs
from cdss.cases.models import Job
from cdss.protocol.facts import Activity, Detail, ItemClaim, Medication, Outlook, Reading, Understanding, Utterance
from workers import tasks


class Phrases:
    """Reads "hr 120", "hr 120?" (unsure), "airway done", "airway maybe", "gave txa", "allergic to X" and "primary"."""

    version = progress_version = "phrases"

    def __init__(self, mishears=()):
        self.mishears = dict(mishears)

    def start(self):
        return "pre_arrival"

    def step(self, phase, utterances, sounds):
        understood = []
        for text in (self.mishears.get(utterance.text, utterance.text) for utterance in utterances):
            phase = next(iter(re.findall(r"primary|secondary|departure", text)), phase)
            values = [
                *(Reading(name=n, value=float(v), sure=not q) for n, v, q in re.findall(r"(\w+) (\d+)(\??)", text)),
                *(Medication(name=name) for name in re.findall(r"gave (\w+)", text)),
                *(Detail(name="allergies", text=said) for said in re.findall(r"allergic to (\w+)", text)),
            ]
            states = {"done": "done", "maybe": "heard", "please": "requested"}
            claims = re.findall(r"(\w+) (done|maybe|please)", text)
            understood.append(
                Understanding(
                    activities=[Activity(activity="BP" if values else "AA", stage="after")],
                    intention="RP",
                    items=[ItemClaim(item=item, state=states[word], confidence=0.9) for item, word in claims],
                    values=values,
                    outlook=Outlook(phase=phase, remaining_s=600),
                )
            )
        return phase, understood


def work(*queues, reader=None, hears=()):
    """Runs every job that is due. `hears` is what a recording says: (start, end, text)."""

    def transcribe(blocks):
        for _ in blocks:
            pass
        return (Utterance(start=start, end=end, text=text) for start, end, text in hears)

    transcriber = SimpleNamespace(version="ears", transcribe=transcribe)
    recogniser = SimpleNamespace(interpreter=reader or Phrases(), transcriber=transcriber, watcher=None)
    for queue in queues or (Job.Queue.BATCH, Job.Queue.MEDIA):
        while job := jobs.claim(queue):
            tasks.run(job, recogniser)


def upload(case, name, content, offset_s=None):
    return add_upload(case.pk, SimpleUploadedFile(name, content), offset_s)


def empty_case(**options):
    return start_case(uuid4(), options.pop("started_at", timezone.now()), **options)


def spoken_case(lines, reader=None):
    """`lines` gives the words that end at each time."""
    case = empty_case()
    rows = "".join(f'{end - 2},{end},"{text}"\n' for end, text in lines.items())
    upload(case, "case.csv", f"start,end,text\n{rows}".encode())
    work(reader=reader)
    case.refresh_from_db()
    return case


class Desk:
    """One person's use of one case's routes."""

    def __init__(self, client, case):
        self.client, self.case, self.url = client, case, f"/api/v1/cases/{case.pk}/"

    def send(self, method, path, body=None, **headers):
        return getattr(self.client, method)(self.url + path, body, content_type="application/json", headers=headers)

    def ask(self, method, path, body=None, **headers):
        response = self.send(method, path, body, **headers)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, **query):
        response = self.client.get(self.url + path, query)
        assert response.status_code == 200, response.content
        return response.json()

    def fetch(self, path, **headers):
        response = self.client.get(self.url + path, headers=headers)
        response.body = response.getvalue()
        return response

    def correct(self, kind, time=0, **fields):
        return self.ask("post", "corrections/", {"time": time, "correction": {"kind": kind, **fields}})["seq"]

    def enter(self, time, replaces=(), **readings):
        values = [{"kind": "reading", "name": name, "value": value} for name, value in readings.items()]
        return self.correct("enter", time, values=values, replaces=replaces)

    def entries(self, kind=None, **query):
        return [entry for entry in self.get("timeline/", **query)["entries"] if kind in (None, entry["kind"])]

    def labels(self, kind, **query):
        return [(entry["time"], entry["label"], entry["source"]) for entry in self.entries(kind, **query)]

    def alerts(self, rule):
        return [alert for alert in self.get("timeline/")["alerts"] if alert["rule"] == rule]

    @property
    def state(self):
        return self.get("review/")["state"]
