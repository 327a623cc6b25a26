"""A text with no times, from the file to everything that is made of it."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cdss.accounts.roles import Role
from cdss.analysis import analyse_file
from cdss.cases.background import jobs
from cdss.cases.models import Job
from cdss.cli.summary import summary
from recognition.recogniser import Recogniser
from recognition.transcripts import read_transcript
from tests.people import client_as
from tests.programme.cases import pages_of, table
from tests.transcripts.tools import save
from workers import tasks

# Long enough for a delayed alert to fall due, if the made-up times were believed.
CHAT = "Somebody has left a sandwich and a cup of coffee on the counter by the door, " * 5 + "again."
LINES = ["The patient is here, move him over.", "Airway is clear.", "BP: 70 over 40.", *[CHAT] * 12]
TEXT = "\n".join(LINES)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Ann: Airway is clear.\n\nBo: The pulse\nis ninety.\n"),
        ("a.csv", "No,Speaker,Text\n1,Ann,Airway is clear.\n2,Bo,The pulse is ninety.\n"),
        ("a.csv", "start,text\n,Airway is clear.\n,The pulse is ninety.\n"),
        ("a.json", '{"text": "Airway is clear. The pulse is ninety."}'),
    ],
)
def test_a_file_with_no_times_is_known_as_such(tmp_path, name, content):
    transcript = read_transcript(save(tmp_path / name, content), name)
    assert " ".join(each.text for each in transcript.utterances) == "Airway is clear. The pulse is ninety."
    assert not transcript.timed


def test_it_raises_only_the_alerts_that_need_no_clock_and_says_so(tmp_path, recogniser):
    result = analyse_file(save(tmp_path / "a.txt", TEXT), recogniser)
    rows = "".join(f'{each["start"]},{each["end"]},"{each["text"]}"\n' for each in result["utterances"])
    timed = analyse_file(save(tmp_path / "a.csv", "start,end,text\n" + rows), recogniser)
    assert {"hypotension", "shock_untreated"} <= {alert["rule"] for alert in timed["alerts"]}
    assert [alert["rule"] for alert in result["alerts"]] == ["hypotension"]
    assert (result["done"], result["values"]) == (timed["done"], timed["values"])
    assert (result["timed"], result["progress"], timed["timed"], timed["notices"]) == (False, [], True, [])
    assert "has no times" in summary("a", result) and not re.search(r"\d:\d\d", summary("a", result))


def test_nothing_that_is_made_of_an_upload_gives_a_time(db, recogniser):
    client = client_as(Role.REVIEWER)

    def send(route, name, text):
        return client.post(route, {"file": SimpleUploadedFile(name, text.encode())})

    upload = send("/api/v1/recordings/", "a.txt", "\n".join(LINES[:3])).json()
    case = f"/api/v1/cases/{upload['case']}/"
    while job := jobs.claim(Job.Queue.BATCH):
        tasks.run(job, recogniser)
    analysis = client.get(f"{case}analysis/").json()
    assert (analysis["timed"], len(analysis["notices"]), len(analysis["values"])) == (False, 1, 2)
    assert client.get(f"{case}review/").json()["timed"] is False

    report = " ".join(pages_of(client.get(f"{case}report/").content))
    assert "has no times" in report and "Arrived" not in report and not re.search(r"(?<![\d,] )\b0:\d\d", report)
    resources = [entry["resource"] for entry in client.get(f"{case}fhir/").json()["entry"]]
    moments = re.findall(r'"(?:\w+DateTime|start|end)": "([^"]+)"', json.dumps(resources))
    assert moments and all(len(moment) == len("2026-01-01") for moment in moments)
    [row] = table(client.get("/api/v1/registry.csv"))
    assert (row["Sbp"], row["HospitalArrivalTime"], row["first_vitals_s"]) == ("70", "", "")
    assert {row["start"] for row in table(client.get(f"{case}transcript.csv"))} == {""}

    assert "takes no other file" in send(f"{case}recordings/", "b.csv", "start,text\n1,hi\n").json()["detail"]
    other = send("/api/v1/recordings/", "b.csv", "start,text\n1,hi\n").json()["case"]
    assert "a case of its own" in send(f"/api/v1/cases/{other}/recordings/", "a.txt", "hi").json()["detail"]
