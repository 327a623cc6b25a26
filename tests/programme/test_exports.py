import csv
import io

import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.everything.cases import add_speech, labelled_case
from cdss.accounts.models import Bay
from cdss.cases.models import Job, Recording
from cdss.programme.sheets import as_csv
from cdss.programme.transcript import labelled_transcript
from cdss.protocol.corrections import Boundaries, Redact, Relabel, Reword
from cdss.protocol.entries import Enter, Mark, Strike
from cdss.protocol.facts import Activity, Medication, Reading
from cdss.review.state import sign_off
from recognition.training.labelled import read_labelled
from tests.logs import CORPUS, Log
from tests.people import token_client
from tests.programme.cases import correct, monitored, run_chores, saying, stored, table, usual


def registry(query=""):
    return {row["case_id"]: row for row in table(token_client().get(f"/api/v1/registry.csv{query}"))}


def read_back(case, tmp_path):
    (path := tmp_path / "case.csv").write_text(labelled_transcript(case), encoding="utf-8")
    return read_labelled(path)


def test_the_registry_has_the_standard_names_and_the_first_of_each_value(db, settings):
    settings.TIME_ZONE = "America/New_York"
    case = stored(usual(), at="2026-03-01T04:59:30+00:00", bay_id=Bay.objects.create(name="=Bay").pk)
    expected = {
        "bay": "'=Bay", "state": "open", "record": "recorded", "review_state": "unreviewed",
        "Age": "40", "AgeUnits": "Years", "Weight": "80",
        "HospitalArrivalDate": "2026-03-01", "HospitalArrivalTime": "00:00:29", "arrival_source": "heard",
        "Sbp": "80", "PulseRate": "120", "PulseOximetry": "", "GcsVerbal": "4", "TotalGcs": "14",
        "first_vitals_s": "30", "primary_end_s": "180", "intubation_s": "", "blood_s": "120", "departure_s": "240",
        "items_done": "10", "items_applicable": "31", "completion_percent": "32.3", "orders_acknowledged": "1",
    }  # fmt: skip
    row = registry()[str(case.pk)]
    assert {name: row[name] for name in expected} == expected and "hypotension" in row["alerts"].split()


def test_the_registry_is_never_stale_though_no_worker_has_run(db):
    case = stored(Log().hear(10, phase="arrival"))
    run_chores()
    [heard] = [event.body for event in Log().hear(20, phase="arrival", sbp=70).events]
    add_speech(case, [(heard.utterance, heard.understanding)])
    assert registry()[str(case.pk)]["Sbp"] == "70"
    correct(case, 20, Enter(values=[Reading(name="sbp", value=170)], replaces=["u2/sbp"]))
    sign_off(case.pk, "Pat")
    row = registry()[str(case.pk)]
    assert (row["Sbp"], row["alerts"], row["review_state"]) == ("170", "", "signed_off")

    # Ten minutes of sound with no speech add no event.
    Recording.objects.create(case=case, kind="media", closed=True, offset_s=0, recognised_s=600)
    assert registry()[str(case.pk)]["alerts"] == "vitals_missing"


def test_the_registry_tells_an_arrival_that_only_follows_from_the_first_care(db):
    logs = [Log().hear(10, "airway", phase="primary"), Log().hear(10, phase="arrival", hr=90), Log().hear(10, age=6)]
    cases, rows = [stored(log) for log in logs], registry()
    assert [rows[str(case.pk)]["arrival_source"] for case in cases] == ["inferred", "inferred", ""]


def test_the_registry_leaves_blank_what_a_poor_record_cannot_say(db):
    empty, failed, _ = stored(), stored(usual()), stored(usual(), sample=True)
    failed.jobs.filter(kind=Job.Kind.UNDERSTAND).update(error="recognition failed")
    rows = registry()
    assert {case: row["record"] for case, row in rows.items()} == {str(empty.pk): "empty", str(failed.pk): "failed"}
    assert {(row["completion_percent"], row["alert_count"]) for row in rows.values()} == {("", "")}
    assert rows[str(failed.pk)]["Sbp"] == "80" and list(registry("?state=empty")) == [str(empty.pk)]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("=+-@;,\t\r\n \"'a1\uff1d", max_size=8))
def test_no_cell_is_a_formula_even_where_a_spreadsheet_splits_at_semicolons(text):
    written = as_csv(["first", "second"], [[text, -1]])
    assert list(csv.reader(io.StringIO(written, newline="")))[1][1] == "-1"
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell != "-1" and cell.strip().startswith(tuple("=+-@\uff1d"))]


def test_a_labelled_case_comes_back_with_its_labels(db, tmp_path):
    source = sorted((CORPUS / "train").glob("*.csv"))[0]
    rows = zip(read_labelled(source), read_back(labelled_case(source, stored().started_at), tmp_path), strict=True)
    for given_row, row in rows:
        assert (row.utterance, row.activities, row.phase) == (
            given_row.utterance,
            given_row.activities,
            given_row.phase,
        )
        assert set(row.done) >= set(given_row.done) and set(row.numbers) == set(given_row.numbers)


def test_the_labelled_transcript_holds_the_corrected_case(db, tmp_path):
    case = stored(monitored(usual(), 95, spo2=97))
    correct(case, 89, Enter(values=[Reading(name="sbp", value=118)], replaces=["u5/sbp"]))
    correct(case, 89, Strike(targets=["u5/dbp"]))
    correct(case, 0, Mark(item="airway", state="open"))
    correct(case, 238.5, Mark(item="ears", state="done"))
    correct(case, 220, Mark(item="back", state="done"))
    correct(case, 0, Reword(number=3, text='=HYPERLINK("x"); -2, equal'))
    correct(case, 0, Relabel(number=3, activities=[Activity(activity="BA", stage="during")], intention="RS"))
    correct(case, 0, Boundaries(starts={"arrival": 59, "primary": 79.5, "departure": 290}))
    correct(case, 9, Redact(end=10))
    assert ",\"'=HYPERLINK" in labelled_transcript(case)
    rows = {row.utterance.end: row for row in read_back(case, tmp_path)}
    assert 10 not in rows and dict(rows[89].numbers) == {"hr": 120, "sbp": 118}
    assert (rows[70].utterance.text, rows[70].intention) == ('=HYPERLINK("x"); -2, equal', "RS")
    assert [rows[end].phase for end in (70, 80, 250, 299)] == ["arrival", "primary", "primary", "departure"]
    assert (rows[80].done, rows[239].done, rows[130].statements) == ([], ["head", "ears"], [("drug", "fentanyl:50mcg")])
    # No words show what a monitor sent, or a tick made in a long silence.
    assert not {"spo2", "back"} & {item for row in rows.values() for item in row.done}


def test_a_typed_drugs_name_adds_no_label(db, tmp_path):
    case = saying("It is in")
    correct(case, 10, Enter(values=[Medication(name="x;hr=5;y")]))
    (row,) = read_back(case, tmp_path)
    assert (row.numbers, row.statements) == ([], [("drug", "x,hr=5,y")])


def test_a_case_with_no_words_has_no_transcript(reviewer):
    response = reviewer.get(f"/api/v1/cases/{stored().pk}/transcript.csv")
    assert response.status_code == 400 and "no transcript" in response.json()["detail"]


def test_captions_are_webvtt_in_which_speech_is_never_markup(reviewer):
    case = saying("Sats <90 & falling --> bag him", "Größer")
    recording = Recording.objects.create(case=case, kind="media", offset_s=15)
    case.utterances.filter(number=2).update(recording=recording)

    def cues(query=""):
        text = reviewer.get(f"/api/v1/cases/{case.pk}/transcript.vtt{query}").content.decode()
        return [(cue.start, cue.end, cue.raw_text) for cue in webvtt.from_string(text)]

    assert cues() == [
        ("00:00:09.000", "00:00:10.000", "Sats &lt;90 &amp; falling --&gt; bag him"),
        ("00:00:19.000", "00:00:20.000", "Größer"),
    ]
    assert cues(f"?recording={recording.pk}") == [("00:00:04.000", "00:00:05.000", "Größer")]
