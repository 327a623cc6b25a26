import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import numpy as np
import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from cdss.accounts.access import Access
from cdss.accounts.models import AuditEntry, Bay
from cdss.accounts.roles import Role
from cdss.cases.actions.cases import start_case
from cdss.cases.actions.log import locked
from cdss.cases.actions.speech import post_utterance, record_understanding
from cdss.cases.actions.streams import store_chunks
from cdss.cases.background import jobs
from cdss.cases.files import sound
from cdss.cases.files.storage import case_file, on_disk
from cdss.cases.models import Case, Job, Recording
from cdss.live.commands import obey
from cdss.live.feed import Feed
from cdss.privacy import erasure, scrubbing
from cdss.privacy.retention import schedule_of
from cdss.privacy.tasks import apply_retention
from tests.logs import Log
from tests.people import client_as
from tests.screens import shown
from workers import tasks

JSON = "application/json"
NAME = "zebulon"


@pytest.fixture
def admin(transactional_db):
    return client_as(Role.ADMINISTRATOR)


def say(case, time, text):
    log = Log()
    log.hear(time, text=text, spo2=84)
    heard = log.events[0].body
    with locked(case.pk) as held:
        record_understanding(held, [post_utterance(held, str(time), heard.utterance)], [heard.understanding])
    case.jobs.filter(queue__in=Job.RECOGNITION).delete()


def recorded(days_ago=0, **fields):
    moment = timezone.now() - timedelta(days_ago)
    case = start_case(uuid4(), moment, **fields)
    recording = Recording.objects.create(case=case, kind="stream", name=f"{NAME}.wav", length_s=1, closed=True)
    sound.write(recording, 0, np.ones(16_000, np.int16))
    say(case, 1, f"This is {NAME}, sats 84")
    case.utterances.update(recording=recording)
    case.recordings.update(created_at=moment)
    case.events.update(created_at=moment)
    return case


def try_chores():
    tasks.prepare()
    for _ in range(3):
        Job.objects.filter(due_at__isnull=False).update(due_at=timezone.now())
        while job := jobs.claim(Job.Queue.CHORES) or jobs.claim(Job.Queue.MEDIA):
            tasks.run(job, None)


def do_chores():
    try_chores()
    assert not Job.objects.exclude(error="").exists()


def keep(admin, recordings, transcripts, **more):
    return admin.put(
        "/api/v1/retention/", {"recordings_days": recordings, "transcripts_days": transcripts} | more, JSON
    )


def found(admin, words=NAME):
    return len(admin.post("/api/v1/cases/search/", {"words": words}, JSON).json()["results"])


def in_the_database_file():
    name = Path(connection.settings_dict["NAME"])
    return any(NAME.encode() in path.read_bytes().lower() for path in name.parent.glob(f"{name.name}*"))


def test_nothing_is_deleted_until_periods_are_chosen_and_a_deletion_at_once_is_confirmed(admin):
    case = recorded(days_ago=4000)
    assert "recordings of 1 case and the transcripts of 0 cases" in keep(admin, 30, None).json()["detail"]
    assert "Yes, delete them now" in admin.post("/settings/retention/", {"recordings_days": 30}).text
    assert "same words" in keep(admin, 60, 30, confirm=True).json()["detail"]
    do_chores()
    assert on_disk(str(case.pk)).exists()
    assert schedule_of(case).sentences == ["No date is set for deleting the recordings or the transcript."]


def test_recordings_go_first_then_the_words_and_the_facts_stay(admin):
    young, middle, old = recorded(29), recorded(31), recorded(91)
    assert keep(admin, 30, 90, confirm=True).status_code == 200
    do_chores()
    assert [on_disk(str(case.pk)).exists() for case in (young, middle, old)] == [True, False, False]
    assert [admin.get(f"/cases/{case.pk}/audio/1/").status_code for case in (young, middle)] == [200, 404]
    assert found(admin) == 2
    analysis = admin.get(f"/api/v1/cases/{old.pk}/analysis/")
    assert NAME not in analysis.text + str(list(old.recordings.values()))
    assert [(value["name"], value["value"]) for value in analysis.json()["values"]] == [("spo2", 84)]
    assert schedule_of(young).recordings_on == young.started_at + timedelta(30)
    assert "recordings were deleted" in admin.get(f"/cases/{middle.pk}/review/").text
    assert AuditEntry.objects.filter(actor="System", what__startswith="Deleted").count() == 3


def test_an_old_case_that_is_uploaded_today_gets_its_whole_period_even_after_a_deletion(admin):
    case = recorded(100)
    keep(admin, 30, 30, confirm=True)
    do_chores()
    Recording.objects.create(case=case, upload=default_storage.save(case_file(case.pk, "new"), ContentFile(b"new")))
    apply_retention.work(None)
    assert on_disk(case_file(case.pk, "new")).exists()
    assert schedule_of(case).recordings_on > timezone.now() + timedelta(29)


def test_an_old_case_that_has_received_nothing_yet_is_left_alone(admin):
    started = {"started_at": (timezone.now() - timedelta(100)).isoformat()}
    case = Case.objects.get(pk=admin.post("/api/v1/cases/", started, JSON).json()["id"])
    assert keep(admin, 30, 30).status_code == 200
    assert schedule_of(case).recordings_on > timezone.now() + timedelta(29)


def test_sound_that_a_tablet_delivers_after_the_deletion_gets_a_date_again(admin):
    case = recorded(31, live=True)
    keep(admin, 30, None, confirm=True)
    do_chores()
    store_chunks(case.pk, case.recordings.get().pk, 10, b"\1" * 3200)
    assert on_disk(str(case.pk)).exists()
    assert schedule_of(case).recordings_on > timezone.now() + timedelta(29)


def test_a_case_that_cannot_be_deleted_holds_up_no_other_and_the_administrator_is_told(admin):
    cases = [recorded(31) for _ in range(3)]
    # As when a folder was moved to another disk, and a link left in its place.
    for case in cases[::2]:
        (folder := on_disk(str(case.pk))).rename(moved := on_disk(f"moved-{case.pk}"))
        folder.symlink_to(moved)
    keep(admin, 30, None, confirm=True)
    try_chores()
    assert [on_disk(str(case.pk)).exists() for case in cases] == [True, False, True]
    assert "the files of 2 cases could not be deleted" in admin.get("/settings/").text
    for case in cases[::2]:
        on_disk(str(case.pk)).unlink()
    do_chores()
    assert "could not be deleted" not in admin.get("/settings/").text


def test_an_erasure_whose_files_will_not_go_is_audited_and_the_administrator_is_told(admin):
    case = recorded()
    (folder := on_disk(str(case.pk))).rename(moved := on_disk("moved"))
    folder.symlink_to(moved)
    assert admin.post(f"/api/v1/cases/{case.pk}/erasure/").status_code == 204
    assert AuditEntry.objects.filter(what="Erased the case", case_id=case.pk).count() == 1
    assert Job.objects.get(kind=erasure.sweep_erased.kind).due_at < timezone.now() + timedelta(minutes=1)
    try_chores()
    assert "the files of 1 case could not be deleted" in admin.get("/settings/").text


def test_a_hold_stops_retention_and_erasure_until_it_is_lifted(admin):
    case = recorded(100)
    admin.post(f"/cases/{case.pk}/privacy/", {"reason": "Inquest"})
    assert keep(admin, 30, 30).status_code == 200
    do_chores()
    assert admin.post(f"/api/v1/cases/{case.pk}/erasure/").status_code == 409
    assert (on_disk(str(case.pk)).exists(), found(admin)) == (True, 1)
    assert admin.get(f"/api/v1/cases/{case.pk}/retention/").json()["recordings_on"] is None
    admin.delete(f"/api/v1/cases/{case.pk}/hold/")
    do_chores()
    assert (on_disk(str(case.pk)).exists(), found(admin)) == (False, 0)


def test_erasing_leaves_nothing_in_files_rows_search_or_the_database_file(admin):
    case, other = recorded(), start_case(uuid4(), timezone.now())
    for time in range(2, 30):
        say(case, time, f"{NAME} " * time)
        say(other, time, "somebody else " * time)
    address = f"/api/v1/cases/{case.pk}/"
    admin.post(f"{address}comments/", {"time": 1, "text": NAME}, JSON, headers={"Idempotency-Key": "1"})
    admin.put(f"{address}identity/", {"record_number": NAME, "encounter": NAME}, JSON)
    do_chores()
    assert (case.comments.count(), case.identity.record_number, found(admin)) == (1, NAME, 1)
    assert in_the_database_file()
    assert admin.post(f"/cases/{case.pk}/privacy/erase/", {}).status_code == 400
    assert "has been erased" in admin.post(f"/cases/{case.pk}/privacy/erase/", {"confirm": "on"}).text
    assert not on_disk(str(case.pk)).exists()
    default_storage.save(case_file(case.pk, "from a worker that was still busy"), ContentFile(b"late"))
    do_chores()
    assert (on_disk(str(case.pk)).exists(), found(admin), in_the_database_file()) == (False, 0, False)
    naming_it = {model.__name__ for model in apps.get_models() if str(case.pk) in str(list(model.objects.values()))}
    assert naming_it == {"AuditEntry", "ErasedCase"}
    assert (admin.get(address).status_code, other.utterances.count(), found(admin, "somebody")) == (404, 28, 1)


def test_a_large_database_is_not_rewritten_while_a_case_is_running(db, monkeypatch):
    monkeypatch.setattr(scrubbing, "QUICK_BYTES", 0)
    start_case(uuid4(), timezone.now(), live=True)
    assert scrubbing.scrub_database.work(None) == scrubbing.ASK_AGAIN_S


def test_a_large_database_is_not_rewritten_while_a_script_feeds_a_case(transactional_db, monkeypatch):
    monkeypatch.setattr(scrubbing, "QUICK_BYTES", 0)
    case = recorded()
    assert scrubbing.scrub_database.work(None) == scrubbing.ASK_AGAIN_S
    case.events.update(created_at=timezone.now() - timedelta(hours=1))
    assert scrubbing.scrub_database.work(None) is None
    jobs.request(case, Job.Kind.READ_UPLOAD, uuid4(), Job.Queue.BATCH)
    assert scrubbing.scrub_database.work(None) == scrubbing.ASK_AGAIN_S


def test_a_long_reader_does_not_make_the_rewrite_keep_writers_waiting(transactional_db):
    waits = []

    def note_wait(execute, sql, *rest):
        if "checkpoint" in sql:
            waits.append(patience_ms())
        return execute(sql, *rest)

    def patience_ms():
        return connection.connection.execute("PRAGMA busy_timeout").fetchone()[0]

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader, connection.execute_wrapper(note_wait):
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM cases_case").fetchall()
        assert scrubbing.scrub_database.work(None) == scrubbing.ASK_AGAIN_S
    assert (waits, patience_ms()) == ([200], 20_000)
    assert scrubbing.scrub_database.work(None) is None


def test_a_tablet_cannot_read_an_earlier_patient_by_moving_entries_to_its_own_case(db):
    bay = Bay.objects.create(name="Resus").pk
    earlier, case = recorded(0.1, bay_id=bay, live=True), recorded(bay_id=bay, live=True)
    move = {"type": "move", "id": str(uuid4()), "case": str(earlier.pk), "to": str(case.pk), "targets": ["u1/spo2"]}
    answer = obey(json.dumps(move | {"at": 0}), Access.of(client_as(Role.DEVICE, bay_id=bay).user))
    assert "another bay's" in answer["error"]


def test_a_tablet_neither_brings_an_erased_case_back_nor_falls_back_to_the_patient_before(admin):
    bay = Bay.objects.create(name="Resus").pk
    tablet = client_as(Role.DEVICE, bay_id=bay)
    earlier, case = recorded(0.1, bay_id=bay, live=True), recorded(bay_id=bay, live=True)
    assert [tablet.get(f"/cases/{each.pk}/transcript/").status_code for each in (earlier, case)] == [404, 200]
    case.recordings.update(closed=False, fed_at=timezone.now())
    assert "microphone" in admin.post(f"/api/v1/cases/{case.pk}/erasure/").json()["detail"]
    case.recordings.update(closed=True)
    Case.objects.update(ended=True)
    assert admin.post(f"/api/v1/cases/{case.pk}/erasure/").status_code == 204
    access = Access.of(tablet.user)
    assert tablet.get(f"/cases/{earlier.pk}/transcript/").status_code == 404
    assert {"type": "case", "case": None} in shown(Feed(bay), access)
    again = {"type": "start", "id": str(uuid4()), "case": str(case.pk), "bay": bay, "at": case.started_at.timestamp()}
    assert obey(json.dumps(again), access)["error"] == "this case has been erased"
    assert list(Case.objects.all()) == [earlier]
