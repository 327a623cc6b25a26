from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.everything.cases import add_speech
from cdss.accounts.models import AuditEntry, Bay
from cdss.accounts.roles import Ability
from cdss.cases.actions.log import locked
from cdss.cases.models import Job, Recording
from cdss.cases.signals import erasing
from cdss.programme.models import Summary
from cdss.programme.search import Search
from cdss.protocol.corrections import Redact, Reword
from cdss.review.state import sign_off, worked_on
from tests.logs import Log
from tests.people import token_client
from tests.programme.cases import correct, judge, run_chores, saying, stored, usual


def ids(response):
    assert response.status_code == 200, response.content
    return [row["id"] for row in response.json()["results"]]


def search(client, words, query=""):
    return client.post(f"/api/v1/cases/search/{query}", {"words": words}, "application/json")


def test_each_filter_finds_its_cases(reviewer, settings):
    settings.TIME_ZONE = "America/New_York"
    bay = Bay.objects.create(name="Resus")
    cases = {
        "adult": stored(usual(), at="2026-02-01T03:00:00+00:00", bay_id=bay.pk),
        "child": stored(Log().hear(10, "airway", age=6, phase="primary"), at="2026-02-01T12:00:00+00:00"),
        "empty": stored(at="2026-03-01T12:00:00+00:00"),
        "sample": stored(Log().hear(10, age=70), at="2026-04-01T12:00:00+00:00", sample=True),
    }
    judge(cases["adult"], "hypotension", 89, "wrong")
    sign_off(cases["child"].pk, "Pat")
    cases["child"].follow_ups.create(text="Ask", owner="Sam", author="Pat")
    worked_on(cases["child"])
    run_chores()
    for query, names in {
        "": "sample empty child adult",
        "until=2026-01-31": "adult",
        "since=2026-02-01&until=2026-03-01": "empty child",
        f"bay={bay.pk}": "adult",
        "bay=0&age_group=child": "child",
        "age_group=older": "sample",
        "age_group=unknown": "empty",
        "alert=hypotension": "adult",
        "alert=hypo": "",
        "alert=any": "adult",
        "alert=none": "child",
        "verdict=wrong": "adult",
        "alert=survey_incomplete&verdict=wrong": "",
        "review=signed_off": "child",
        "review=in_review": "adult",
        "review=to_review": "empty adult",
        "review=follow_up": "child",
        "state=recorded": "child adult",
        "state=sample": "sample",
        "missing=pupils": "child",
        "step=blood&since=": "adult",
    }.items():
        assert ids(reviewer.get(f"/api/v1/cases/?{query}")) == [str(cases[name].pk) for name in names.split()], query


@pytest.mark.parametrize("query", ["since=soon", "until=9999-12-31", "since=2026-02-02&until=2026-02-01", "alert=%00"])
def test_a_bad_filter_is_refused_rather_than_ignored(reviewer, query):
    for path in ("/cases/", "/dashboard/", "/api/v1/cases/", "/api/v1/dashboard/", "/api/v1/registry.csv"):
        assert reviewer.get(f"{path}?{query}").status_code == 400


def test_pages_miss_no_case_and_a_bays_token_sees_only_its_current_one(reviewer):
    bay = Bay.objects.create(name="Resus")
    cases = [stored(at=f"2026-01-0{day}T12:00:00+00:00", bay_id=bay.pk) for day in (1, 2, 2, 2, 3)]
    seen, address = [], "/api/v1/cases/?limit=2"
    while address:
        seen += ids(response := reviewer.get(address))
        address = response.json()["next"]
    assert seen == [str(case.pk) for case in reversed(cases)]
    assert ids(token_client(Ability.READ_CASES, bay_id=bay.pk).get("/api/v1/cases/")) == seen[:1]


def test_search_finds_words_beginnings_and_phrases_and_shows_where(reviewer):
    tube = saying("He takes Warfarin.", "Get a CHEST tube, please", "BP 120/80", at="2026-01-02T12:00:00+00:00")
    other = saying(
        "The tube is in; chest is rising", "Señor Müller, 山田", "OR is ready", at="2026-01-01T12:00:00+00:00"
    )
    run_chores()
    for words, found in {
        "warf": [tube],
        "chest tube": [tube, other],
        "“chest tube”": [tube],
        '"warf"': [],
        "120/80": [tube],
        "12": [],
        "senor MULLER 山田": [other],
        "warfarin OR rising": [],
        "OR": [other],
        "-tube* (chest: NEAR": [],
        '-tube* (chest: "': [tube, other],
        "%_*": [],
    }.items():
        assert ids(search(reviewer, words)) == [str(case.pk) for case in found], words
    assert ids(search(reviewer, "tube", "?until=2026-01-01")) == [str(other.pk)]
    excerpt = search(reviewer, "warfarin tube chest").json()["results"][0]["excerpt"]
    assert excerpt["time"] == 19
    assert [tuple(piece.values()) for piece in excerpt["pieces"]] == [
        ("Get a", False),
        ("CHEST tube,", True),
        ("please", False),
    ]


def test_any_text_is_searched_as_text(db):
    summary = saying("nothing").summary

    @settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=[HealthCheck.too_slow])
    @given(st.text(max_size=12) | st.text("\"'*:&|!()<->\\ a1\0", max_size=12))
    def finds_nothing(typed):
        assert not Search(typed).among(Summary.objects.filter(pk=summary.pk)).exists()

    finds_nothing()


def test_the_page_keeps_search_words_out_of_its_links_and_shows_speech_as_text(reviewer):
    for _ in range(2):
        saying("<b>Quetiapine</b> overdose")
    run_chores()
    page = reviewer.post("/cases/?limit=1", {"words": "overdose"}).content.decode()
    assert "&lt;b&gt;Quetiapine&lt;/b&gt; <mark>overdose</mark>" in page and 'rel="next"' in page
    assert not [link for link in page.split('href="')[1:] if "overdose" in link.partition('"')[0]]


def index_holds(word):
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("CHECKPOINT")
            cursor.execute("SELECT pg_read_binary_file(pg_relation_filepath('programme_search'))")
            return word in bytes(cursor.fetchone()[0])
    database = Path(connection.settings_dict["NAME"])
    return any(word in path.read_bytes() for path in database.parent.glob(f"{database.name}*"))


@pytest.mark.django_db(transaction=True)
def test_search_follows_corrections_and_nothing_erased_stays_in_the_index(reviewer):
    # No other word begins like these, so the index holds each of them whole.
    kept, erased = saying("He takes warfarin", "Mr Zzyzxov is here"), saying("Mrs Qqwrtyski")
    run_chores()
    assert index_holds(b"zzyzxov") and index_holds(b"qqwrtyski")
    correct(kept, 0, Reword(number=1, text="He takes apixaban"))
    run_chores()
    assert (ids(search(reviewer, "warfarin")), ids(search(reviewer, "apixaban"))) == ([], [str(kept.pk)])

    correct(kept, 19, Redact(end=20))
    with locked(erased.pk) as case:
        erasing.send(None, case=case)
        case.delete()
    assert ids(search(reviewer, "zzyzxov")) == ids(search(reviewer, "qqwrtyski")) == []
    run_chores(("summarise", "scrub_index"))
    assert not index_holds(b"zzyzxov") and not index_holds(b"qqwrtyski")
    assert ids(search(reviewer, "apixaban")) == [str(kept.pk)]


def test_a_search_is_in_the_audit_trail_of_each_case_whose_words_it_shows(reviewer):
    found, _ = saying("He takes warfarin"), saying("No medicines")
    run_chores()
    search(reviewer, "warfarin")
    reviewer.post("/cases/", {"words": "warfarin"})
    seen = AuditEntry.objects.exclude(case_id=None).values_list("case_id", "action")
    assert list(seen) == [(found.pk, "view")] * 2 and not AuditEntry.objects.filter(actor_id=None, case_id=found.pk)


def test_uploads_of_one_minute_are_told_apart_by_their_names(reviewer):
    case = stored()
    for kind, name in (("stream", "Tablet"), ("media", "<b>.mp3"), ("media", "later.mp3")):
        Recording.objects.create(case=case, kind=kind, name=name)
    assert [row["file"] for row in reviewer.get("/api/v1/cases/").json()["results"]] == ["<b>.mp3"]
    assert "&lt;b&gt;.mp3" in reviewer.get("/cases/").text


def test_the_figures_of_half_a_case_are_never_shown_as_the_whole(reviewer):
    case = stored(Log().hear(10, "airway", phase="primary"))
    understanding = case.jobs.filter(kind=Job.Kind.UNDERSTAND)
    understanding.update(due_at=timezone.now())
    run_chores()
    [heard] = [event.body for event in Log().hear(20, "pulses", phase="primary").events]
    add_speech(case, [(heard.utterance, heard.understanding)])
    assert reviewer.get("/api/v1/dashboard/").json()["left_out"] == {"processing": 1}
    (row,) = reviewer.get("/api/v1/cases/").json()["results"]
    assert (row["state"], row["findings"]["items_done"]) == ("recorded", 2)


def test_the_number_of_queries_does_not_grow_with_the_cases_and_no_log_is_read(reviewer):
    def counts():
        stored(usual(), bay_id=Bay.objects.first().pk)
        run_chores()
        for path, words in (("/cases/", ""), ("/cases/", "pressure"), ("/dashboard/", "")):
            with CaptureQueriesContext(connection) as queries:
                response = reviewer.post(path, {"words": words}) if words else reviewer.get(path)
            assert response.status_code == 200 and not [query for query in queries if "cases_event" in query["sql"]]
            yield len(queries)

    Bay.objects.get_or_create(name="Bay 1")
    list(counts())
    few = list(counts())
    for month in range(1, 9):
        stored(usual(age=10 * month), at=f"2026-0{month}-01T12:00:00+00:00")
    assert list(counts()) == few
