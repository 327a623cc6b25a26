import socket
from datetime import timedelta
from threading import Event
from uuid import uuid4

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from cdss.accounts.roles import Ability, Role
from cdss.cases.actions.cases import start_case
from cdss.cases.background import jobs, presence
from cdss.cases.files import keys
from cdss.cases.models import Job, Utterance
from cdss.operations import checks, readiness, tallies
from cdss.operations.checks import Check, State, Verdict
from cdss.operations.models import Tally
from tests.people import client_as, token_client

EVERYTHING = [*Job.Queue.values, presence.BEAT]


@pytest.fixture(autouse=True)
def patient(transactional_db, monkeypatch):
    """Checks run in other threads, which see only what is committed."""
    # One that an earlier test began may still be running.
    checks.run(readiness.CHECKS, 60)
    monkeypatch.setattr(readiness, "FRESH_S", 0)
    monkeypatch.setattr(readiness, "WITHIN_S", 60)
    monkeypatch.setattr(readiness, "free_bytes", lambda: 10**11)
    monkeypatch.setattr(presence, "GONE_AFTER", timedelta(hours=1))
    tallies.save()
    Tally.objects.all().delete()


def readyz():
    answer = Client().get("/readyz")
    return answer.status_code, answer.text


@pytest.mark.parametrize("missing", ["live", "training", "beat"])
def test_strangers_learn_only_the_status_and_administrators_the_cause(missing, caplog):
    admin = client_as(Role.ADMINISTRATOR)
    presence.report(EVERYTHING)
    assert readyz() == (200, "ok\n") and "needs attention" not in admin.get("/settings/").text
    presence.report(set(EVERYTHING) - {missing})
    assert readyz() == (503, "not ready\n") and Client().get("/healthz").status_code == 200
    assert caplog.messages == ["Not ready: Workers"]
    assert readiness.WITHOUT[missing] in admin.get("/settings/").text
    assert "<code>cdss serve</code>" in admin.get("/settings/system/").text
    assert "needs attention" not in client_as(Role.REVIEWER).get("/cases/").text


@pytest.mark.parametrize(("free", "status"), [(10**9, 200), (10**8, 503)])
def test_a_filling_disk_warns_before_it_fails(monkeypatch, free, status):
    presence.report(EVERYTHING)
    monkeypatch.setattr(readiness, "free_bytes", lambda: free)
    assert readyz()[0] == status and "Disk: Only" in client_as(Role.ADMINISTRATOR).get("/settings/").text


def test_a_site_that_cannot_read_its_key_is_not_ready(settings, tmp_path, caplog):
    presence.report(EVERYTHING)
    keys.current_id()
    settings.KEYS = tmp_path
    assert readyz()[0] == 503 and caplog.messages == ["Not ready: Keys"]


def test_a_broker_that_never_answers_fails_the_check(settings, monkeypatch):
    monkeypatch.setattr(readiness, "WITHIN_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        settings.REDIS_URL = f"redis://:a-password@127.0.0.1:{mute.getsockname()[1]}"
        broker = readiness.findings()[1]
    checks.run(readiness.CHECKS, 60, fresh_s=60)
    assert broker.state == State.FAILED and "Redis" in broker.remedy and "a-password" not in broker.text


def test_a_check_that_hangs_holds_one_thread_and_no_caller():
    looks, freed = [], Event()

    def hang():
        looks.append(1)
        freed.wait()
        return Verdict(State.OK, "")

    stuck = Check("Stuck", hang, "Mend it.")
    assert [checks.run([stuck], 0.01)[0].remedy for _ in range(5)] == ["Mend it."] * 5
    freed.set()
    assert checks.run([stuck], 60, fresh_s=60)[0].passed and looks == [1]


def scraped():
    answer = token_client(Ability.READ_METRICS).get("/metrics")
    families = text_string_to_metric_families(answer.text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_metrics_add_up_across_saves_and_outlast_an_outage(monkeypatch, django_assert_num_queries):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    case = start_case(uuid4(), now - timedelta(seconds=10), live=True)
    jobs.request(case, Job.Kind.UNDERSTAND, case.pk, Job.Queue.LIVE)
    job = Job.objects.get(queue=Job.Queue.LIVE)
    job.due_at = now - timedelta(seconds=0.25)
    job.save()
    heard, read_again = Utterance(end=9.25, recording_id=uuid4()), Utterance(end=1, understood=True)
    with django_assert_num_queries(0):
        tallies.note_understood(job, case, [heard, Utterance(end=9), read_again])
        tallies.note_understood(Job(queue=Job.Queue.BATCH), case, [heard])
    tallies.save()
    tallies.note_understood(job, case, [heard])
    tallies.note_job(job, True, 2)
    with monkeypatch.context() as outage:
        outage.setattr(Tally.objects, "filter", lambda **_: (_ for _ in ()).throw(OperationalError()))
        tallies.save()
    tallies.save()
    presence.report(["live"])

    found, delay = scraped(), "cdss_speech_to_tick_seconds"
    assert [found[f"{delay}_bucket", bound, "sound"] for bound in ("0.5", "0.75", "+Inf")] == [0, 2, 2]
    assert (found[f"{delay}_sum", "sound"], found[f"{delay}_sum", "text"]) == (1.5, 0.25)
    assert [found["cdss_job_failures_total", queue] for queue in ("live", "batch")] == [1, 0]
    assert (found["cdss_jobs_waiting", "live"], found["cdss_longest_wait_seconds", "live"]) == (1, 0.25)
    assert [found["cdss_workers", queue] for queue in ("live", "beat")] == [1, 0]
    assert (found["cdss_ready", "database"], found["cdss_ready", "workers"]) == (1, 0)
    assert str(case.pk) not in str(found)
    jobs.claim(Job.Queue.LIVE)
    assert [scraped()[name, "live"] for name in ("cdss_jobs_waiting", "cdss_jobs_running")] == [0, 1]
