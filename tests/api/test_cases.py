import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from fhir.resources.R4B.bundle import Bundle

from cdss.cli import main
from tests import sample
from tests.logs import CORPUS, rows_of

TRANSCRIPT = CORPUS / "dev" / "child-bicycle.csv"
SECTIONS = ("utterances", "done", "values", "alerts", "progress")


def core(result):
    return {name: result[name] for name in SECTIONS}


@pytest.fixture(scope="module")
def from_file(tmp_path_factory):
    out = tmp_path_factory.mktemp("results")
    assert CliRunner().invoke(main, ["analyze", str(TRANSCRIPT), "--out", str(out)]).exit_code == 0
    return core(json.loads((out / f"{TRANSCRIPT.stem}.json").read_text()))


@pytest.fixture
def case(server):
    return server.api.post("/api/v1/cases/", json={}).json()["id"]


def post(server, case, row, **headers):
    body = {"start": float(row["start"]), "end": float(row["end"]), "text": row["text"]}
    return server.api.post(f"/api/v1/cases/{case}/utterances/", json=body, headers=headers)


def upload(server, case, name, content, **fields):
    return server.api.post(f"/api/v1/cases/{case}/recordings/", files={"file": (name, content)}, data=fields)


def test_a_transcript_fed_live_gives_its_files_result_and_its_first_half_the_first_half(server, case, from_file):
    rows = rows_of(TRANSCRIPT)
    middle = len(rows) // 2
    for row in rows[:middle]:
        assert post(server, case, row).status_code == 201
    half, until = server.analysis(case), float(rows[middle - 1]["end"])
    assert half["done"] and half["values"]
    for name in SECTIONS:
        assert half[name] == [each for each in from_file[name] if each.get("time", each.get("end")) <= until], name
    for row in rows[middle:]:
        post(server, case, row)
    assert core(server.analysis(case)) == from_file


def test_utterances_that_arrive_out_of_order_give_the_same_result(server, case, from_file):
    shuffle = random.Random(0)
    rows = [row for _, row in sorted(enumerate(rows_of(TRANSCRIPT)), key=lambda pair: pair[0] + shuffle.uniform(0, 12))]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda row: post(server, case, row).status_code, rows)) == {201}
    assert core(server.analysis(case)) == from_file


def test_an_uploaded_transcript_gives_its_files_result_even_when_sent_twice(server, case, from_file):
    first, again = (upload(server, case, "case.csv", TRANSCRIPT.read_bytes()) for _ in range(2))
    assert (first.status_code, first.json()) == (202, again.json())
    assert core(server.analysis(case)) == from_file


def test_a_whole_case_gives_a_valid_bundle_before_and_after_sign_off(server, case):
    def statuses():
        bundle = Bundle.model_validate_json(server.api.get(f"/api/v1/cases/{case}/fhir/").content)
        resources = [entry.resource for entry in bundle.entry]
        return {(each.get_resource_type(), each.status) for each in resources if hasattr(each, "status")}

    upload(server, case, "case.csv", TRANSCRIPT.read_bytes())
    server.analysis(case)
    assert ("Observation", "preliminary") in (heard := statuses())
    assert not heard & {("Observation", "final"), ("Procedure", "completed"), ("MedicationAdministration", "completed")}
    seq = server.api.get(f"/api/v1/cases/{case}/view/").json()["seq"]
    server.admin.put(f"/api/v1/cases/{case}/sign-off/", json={"seq": seq}).raise_for_status()
    assert statuses() - heard == {("QuestionnaireResponse", "completed")}


def test_a_large_upload_is_taken_from_a_page_and_refused_unread_from_a_stranger(server, case):
    address, files = f"/api/v1/cases/{case}/recordings/", {"file": ("a.mp4", b"%PDF" * 600_000)}
    assert "not audio or video" in server.admin.post(address, files=files).json()["detail"]
    assert server.client().post(address, files=files).json()["code"] == "not_authenticated"


def test_an_uploaded_recording_is_analysed_and_a_second_part_follows_it(server, case):
    upload(server, case, "first.mp3", sample.RECORDING.read_bytes())
    whole = server.analysis(case)
    assert "hypotension" in [alert["rule"] for alert in whole["alerts"]] and len(whole["models"]) == 3
    upload(server, case, "second.mp3", sample.RECORDING.read_bytes()[:80_000])
    longer = server.analysis(case)
    assert longer["utterances"][: len(whole["utterances"])] == whole["utterances"] != longer["utterances"]
    assert "second.mp3: the file is cut short" in longer["problems"][0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.wav", b"", "the file is empty"),
        ("a.mp4", b"%PDF-1.7 not a film" * 50, "a.mp4: the file is not audio or video"),
        ("a.csv", b"start,end,text\nx,2,hello\n", "a.csv: line 2"),
    ],
)
def test_an_unreadable_upload_is_refused_and_not_kept(server, case, name, content, cause):
    before = set(server.data.glob("recordings/**/*.upload"))
    response = upload(server, case, name, content)
    assert response.status_code == 400 and cause in response.json()["detail"]
    assert set(server.data.glob("recordings/**/*.upload")) == before


def test_an_idempotency_key_makes_a_retry_harmless(server, case):
    row, key = {"start": 1, "end": 2, "text": "airway is clear"}, {"Idempotency-Key": "k/" * 127 + "!"}
    assert post(server, case, row, **key).json() == post(server, case, row, **key).json()
    assert post(server, case, row | {"text": "other words"}, **key).status_code == 409
    assert "255" in post(server, case, row, **{"Idempotency-Key": "k" * 256}).json()["detail"]
    assert len(server.analysis(case)["utterances"]) == 1


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"start": 5, "end": 2, "text": "x"}', 400, "before the start"),
        ('{"start": -1, "end": 2, "text": "x"}', 400, "from 0 to 86,400"),
        ('{"start": 1, "end": 1e12, "text": "x"}', 400, "from 0 to 86,400"),
        ('{"start": "nan", "end": 2, "text": "x"}', 400, ""),
        ('{"start": 1, "end": 2}', 400, "text: This field is required"),
        ('{"start": 1, "end": 2, "text": "\\ud800"}', 400, "text: Surrogate"),
        ('{"start": 1,', 400, "JSON parse error"),
        ("[" * 100_000, 400, "nested too deeply"),
        (json.dumps({"start": 1, "end": 2, "text": "word " * 2000}), 400, "limit of 5,000 characters"),
        (" " * 2_200_000, 413, "limit of 2 MB"),
    ],
    ids=range(10),
)
def test_a_bad_utterance_names_its_cause(server, case, body, status, cause):
    headers = {"Content-Type": "application/json"}
    response = server.api.post(f"/api/v1/cases/{case}/utterances/", content=body, headers=headers)
    assert response.status_code == status and cause in response.json()["detail"]


def test_a_case_keeps_the_true_time_of_its_second_zero(server):
    made = server.api.post("/api/v1/cases/", json={"started_at": "2020-05-01T10:00:00+02:00"}).json()
    assert server.api.get(f"/api/v1/cases/{made['id']}/").json()["started_at"].startswith("2020-05-01T")
    assert server.analysis(made["id"])["progress"] == [], "only speech moves its clock"
    assert "time zone" in server.api.post("/api/v1/cases/", json={"started_at": "2020-05-01T10:00"}).json()["detail"]


def test_the_schema_lists_the_routes(server):
    assert "/api/v1/cases/{case_id}/utterances/" in server.api.get("/api/v1/schema/").json()["paths"]


def test_requests_as_common_clients_send_them(server, case):
    address, body = f"/api/v1/cases/{case}/utterances/", b'{"start": 1, "end": 2, "text": "hello"}'
    as_curl_does = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.api.post(address, content=body, headers=as_curl_does).status_code == 201
    assert server.api.post(address, content=iter([body[:9], body[9:]])).status_code == 201
    assert server.api.post(address, content=iter([b" " * 100_000] * 22)).status_code == 413
    assert server.api.post("/api/v1/cases/").status_code == 201
    assert server.api.post("/api/v1/cases/", json={"started_at": "2027-1-2T9:30:00Z"}).status_code == 201
    assert "ends with a slash" in server.api.post("/api/v1/cases", json={}).json()["detail"]
