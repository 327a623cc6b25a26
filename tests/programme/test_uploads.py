from django.core.files.uploadedfile import SimpleUploadedFile

from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.cases.background import jobs
from cdss.cases.models import Case, Job
from tests.people import token_client
from workers import tasks

TRANSCRIPT = b"start,end,text\n1,2,Airway is clear\n3,4,Pulse is ninety\n"


def send(client, content=TRANSCRIPT, **fields):
    return client.post("/api/v1/recordings/", {"file": SimpleUploadedFile("case.csv", content), **fields})


def test_an_upload_can_be_followed_cancelled_and_retried(reviewer):
    upload = send(reviewer, started_at="2026-01-02T09:30:00Z").json()
    route = f"/api/v1/cases/{upload['case']}/recordings/{upload['id']}/"

    def states():
        [case], [listed] = (reviewer.get(f"/api/v1/{name}/").json()["results"] for name in ("cases", "recordings"))
        assert listed == reviewer.get(route).json() and case["findings"] is None
        return listed["state"], case["state"]

    assert states() == ("waiting", "processing") and Case.objects.get().started_at.year == 2026
    assert reviewer.post(f"{route}retry/").status_code == 409
    jobs.report(jobs.claim(Job.Queue.BATCH), 0.4)
    assert states()[0] == "transcribing" and reviewer.get(route).json()["share_done"] == 0.4
    reviewer.post(f"{route}cancel/")
    assert states() == ("cancelled", "failed") and reviewer.post(f"{route}cancel/").status_code == 409

    assert reviewer.post(f"{route}retry/").json()["state"] == "waiting"
    tasks.run(jobs.claim(Job.Queue.BATCH), None)
    assert states() == ("recognising", "processing")
    Job.objects.filter(kind=Job.Kind.UNDERSTAND).update(due_at=None, error="the model is missing")
    assert states() == ("failed", "failed") and reviewer.get(route).json()["problem"] == "the model is missing"
    assert reviewer.post(f"{route}retry/").json()["state"] == "recognising"
    jobs.finish(jobs.claim(Job.Queue.BATCH))
    assert states()[0] == "ready" and Case.objects.get().utterances.count() == 2


def test_a_refused_file_leaves_no_case_and_a_repeated_one_is_pointed_out(reviewer):
    refused = send(reviewer, b"no,header\n")
    assert refused.status_code == 400 and "case.csv: no header row" in refused.json()["detail"]
    assert send(token_client(Ability.FEED, bay_id=Bay.objects.create(name="Resus").pk)).status_code == 403
    assert not Case.objects.exists()
    assert [send(reviewer).json()["duplicate"] for _ in range(2)] == [False, True]
