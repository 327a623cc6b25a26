"""The job itself, with the real child process and one step of real training."""

import os
import subprocess
import sys
from multiprocessing.connection import Connection

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from filelock import FileLock

from cdss.accounts.roles import Role
from cdss.camera.models import Frame
from cdss.cases.models import Job
from cdss.privacy.erasure import erase
from cdss.protocol.corrections import Boundaries
from cdss.protocol.facts import PHASES
from cdss.review.state import sign_off
from cdss.teaching import actions, examples
from cdss.teaching.models import Example, SiteModel
from recognition.progress.choice import WATCHER
from recognition.recogniser import Recogniser
from recognition.training.provenance import fingerprint, recorded_cases
from tests.films import film, jpeg
from tests.people import client_as
from tests.teaching.site import claimed, rule, run, stocked, stored, talk
from workers import tasks
from workers.teaching import candidate, material, process

pytestmark = pytest.mark.django_db

SECRET = "Her name is Zebedina Quillfeather"
SLEEPER = """
import time, filelock, workers.teaching.process
line, lock = workers.teaching.process.parent()
with filelock.FileLock(lock.decode()):
    line.send_bytes(b"locked")
    time.sleep(60)
"""
DYING_PARENT = """
import os, sys, workers.teaching.process
with workers.teaching.process.child("sleeper", sys.argv[1].encode()) as line:
    line.recv_bytes()
    os.kill(os.getpid(), 9)
"""


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser()


@pytest.fixture
def children(monkeypatch):
    started, popen = [], subprocess.Popen
    monkeypatch.setattr(candidate, "EPOCHS", 0.01)
    monkeypatch.setattr(process.subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    return started


def filmed(case, folder, by_camera):
    seconds = [phase for phase in PHASES for _ in range(3)]
    if by_camera:
        for second, phase in enumerate(seconds):
            frame = Frame.objects.create(case=case, time=second, sender=case.pk, digest=second, is_dark=False)
            default_storage.save(frame.file_name, ContentFile(jpeg(phase, second)))
    else:
        upload = default_storage.save(f"{case.pk}/upload", ContentFile(film(folder / "a.mkv", seconds).read_bytes()))
        case.recordings.create(kind="media", upload=upload)
    rule(case, 0, Boundaries(starts={phase: seconds.index(phase) for phase in PHASES}))
    sign_off(case.pk, "Pat")
    return case


def once_the_child_runs(monkeypatch, children, action):
    poll = Connection.poll

    def polling(line, timeout):
        if len(children) == 1:
            action()
        return poll(line, timeout)

    monkeypatch.setattr(Connection, "poll", polling)
    monkeypatch.setattr(candidate, "LOOK_UP_EVERY_S", 0.01)


def test_a_candidate_is_taught_afresh_without_a_case_that_is_erased_meanwhile(
    recogniser, children, monkeypatch, caplog, tmp_path
):
    cases = [filmed(stored(talk(f"{SECRET} {number}.")), tmp_path, by_camera=number > 4) for number in range(9)]
    admin = client_as(Role.ADMINISTRATOR)
    model_id = admin.post("/api/v1/models/").json()["id"]
    assert admin.post("/api/v1/models/").status_code == 409
    gone = fingerprint(cases[0].utterances.values_list("text", flat=True))
    # Other tests, running beside this one, would starve it.
    monkeypatch.setattr(process, "LOWEST_PRIORITY", os.nice(0))
    once_the_child_runs(monkeypatch, children, lambda: erase(cases[0].pk))
    run("teach", recogniser)

    view = admin.get(f"/api/v1/models/{model_id}/").json()
    assert (view["state"], view["cases_learnt"], view["cases_erased"], len(children)) == ("ready", 4, 0, 2), view
    assert view["comparison"]["thin"] and view["comparison"]["candidate"]["by_item"]["airway"]["labelled"] == 4
    model = SiteModel.objects.get()
    video = view["learnt"]["video"]
    assert view["learnt"]["phases"] and (video["cases"], video["problem"]) == (4, "")
    assert (model.folder / WATCHER).exists() == video["kept"] == (video["with_video"] > video["speech_alone"])
    known = recorded_cases(model.folder / "understanding.safetensors", model.version)
    assert {each.apart for each in Example.objects.filter(fingerprint__in=known)} == {False} and gone not in known
    assert not any(b"Zebedina" in path.read_bytes() for path in model.folder.iterdir())
    assert "Zebedina" not in caplog.text

    actions.activate(model, "Sam", despite_cautions=True)
    run("activate", recogniser)
    assert admin.get("/api/v1/models/in-use/").json()["model"]["id"] == model_id
    assert recogniser.interpreter_in(model.folder).version == model.version != recogniser.interpreter.version


def test_cancelling_kills_the_child_which_ran_at_the_lowest_priority(recogniser, children, monkeypatch):
    stocked()
    admin, model, priorities = client_as(Role.ADMINISTRATOR), actions.teach("Sam"), []
    model.folder.mkdir(parents=True)

    def cancel():
        priorities.append(os.getpriority(os.PRIO_PROCESS, children[0].pid))
        assert admin.post(f"/api/v1/models/{model.pk}/cancel/").json()["state"] == "cancelled"

    once_the_child_runs(monkeypatch, children, cancel)
    run("teach", recogniser)
    run("tidy_models")
    assert priorities == [19] and children[0].returncode < 0 and not model.folder.exists()
    assert admin.get(f"/api/v1/models/{model.pk}/").json()["state"] == "cancelled"
    assert admin.post("/api/v1/models/").status_code == 202


def test_a_child_that_is_killed_is_reported_and_tried_again(recogniser, children, monkeypatch):
    stocked()
    model = actions.teach("Sam")
    once_the_child_runs(monkeypatch, children, lambda: children[0].kill())
    tasks.run(claimed("teach"), recogniser)
    job = Job.objects.get(subject=model.pk)
    assert "stopped from outside" in job.error and job.due_at


def test_cases_that_the_standard_model_was_trained_on_are_no_test(recogniser, children, monkeypatch):
    stocked()
    monkeypatch.setattr(material, "recorded_cases", lambda *_: {examples.usable(apart=True)[0].fingerprint})
    model = actions.teach("Sam")
    tasks.run(claimed("teach"), recogniser)
    assert "trained on the same words" in Job.objects.get(subject=model.pk).error and not children


def test_the_child_ends_when_its_parent_is_killed(tmp_path):
    lock = tmp_path / "lock"
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", DYING_PARENT, lock], env=environment, check=False).returncode == -9
    assert FileLock(lock).acquire(timeout=30)
