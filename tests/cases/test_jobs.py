import errno
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.utils import timezone

from cdss.cases.analysis import analysis_of
from cdss.cases.background import jobs
from cdss.cases.background.tasks import DECLARED, Task
from cdss.cases.models import Job
from cdss.logs import DiscreetFormatter
from workers import tasks


def ask(case):
    jobs.request(case, Job.Kind.UNDERSTAND, case.pk, Job.Queue.LIVE)


def test_a_job_is_held_by_one_worker_and_a_request_during_its_run_is_not_lost(case):
    ask(case)
    assert jobs.claim(Job.Queue.BATCH) is None
    job = jobs.claim(Job.Queue.LIVE)
    ask(case)
    assert jobs.claim(Job.Queue.LIVE) is None
    jobs.finish(job)
    jobs.finish(jobs.claim(Job.Queue.LIVE))
    assert jobs.claim(Job.Queue.LIVE) is None and not analysis_of(case)["pending"]


def test_a_lapsed_lease_is_taken_over_and_its_old_holder_can_write_nothing(case):
    ask(case)
    old = jobs.claim(Job.Queue.LIVE)
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert jobs.claim(Job.Queue.LIVE).lease != old.lease
    with pytest.raises(jobs.LeaseLostError), jobs.holding(old):
        pass
    jobs.finish(old)
    assert analysis_of(case)["pending"]


def test_a_failing_job_is_tried_three_times_then_reported_and_its_message_is_never_logged(case, monkeypatch, caplog):
    speech = "my name is " + "Secret"

    def broken(job, recogniser):
        raise ValueError(speech)

    monkeypatch.setattr(tasks.TASKS[Job.Kind.UNDERSTAND], broken)
    caplog.handler.setFormatter(DiscreetFormatter())
    ask(case)
    for _ in range(jobs.MOST_ATTEMPTS):
        assert analysis_of(case)["pending"]
        Job.objects.update(due_at=timezone.now())
        with caplog.at_level(logging.ERROR):
            tasks.run(jobs.claim(Job.Queue.LIVE), None)
    result = analysis_of(case)
    assert not result["pending"] and "recognition failed (ValueError)" in result["problems"][0]
    assert "in broken" in caplog.text and "Secret" not in caplog.text + str(result)


def test_a_cancelled_job_stops_at_its_next_report_and_can_be_asked_for_again(case):
    ask(case)
    job = jobs.claim(Job.Queue.LIVE)
    assert jobs.cancel(job.kind, job.subject)
    with pytest.raises(jobs.LeaseLostError):
        jobs.report(job, 0.5)
    result = analysis_of(case)
    assert not result["pending"] and result["problems"] == [jobs.CANCELLED]
    ask(case)
    assert jobs.claim(Job.Queue.LIVE)


def test_a_periodic_task_comes_back_even_after_its_last_failure(db, monkeypatch):
    def broken(job):
        raise ValueError

    periodic = Task("tidy", Job.Queue.MEDIA, broken, delay_s=0, every_s=3600)
    monkeypatch.setitem(DECLARED, "tidy", periodic)
    periodic.request()
    for _ in range(jobs.MOST_ATTEMPTS):
        Job.objects.filter(kind="tidy").update(due_at=timezone.now())
        tasks.run(jobs.claim(Job.Queue.MEDIA), None)
    job = Job.objects.get(kind="tidy")
    assert "ValueError" in job.error and job.due_at > timezone.now() + timedelta(minutes=59)


def test_workers_that_claim_at_once_never_share_a_job(transactional_db):
    for _ in range(40):
        jobs.request(None, "tidy", uuid4(), Job.Queue.CHORES)

    def claim_all(_):
        with closing(connection):
            return [job.pk for job in iter(lambda: jobs.claim(Job.Queue.CHORES), None)]

    with ThreadPoolExecutor(4) as pool:
        claimed = [pk for own in pool.map(claim_all, range(4)) for pk in own]
    assert sorted(claimed) == sorted(Job.objects.filter(kind="tidy").values_list("pk", flat=True))


def test_beat_finds_delays_and_lapsed_leases_but_not_work_in_hand(case):
    Job.objects.all().delete()
    ask(case)
    jobs.request(None, "tidy", uuid4(), Job.Queue.MEDIA, delay_s=60)
    jobs.claim(Job.Queue.LIVE)
    assert jobs.due_queues() == set()
    Job.objects.filter(queue=Job.Queue.LIVE).update(lease_until=timezone.now() - timedelta(seconds=1))
    Job.objects.filter(queue=Job.Queue.MEDIA).update(due_at=timezone.now())
    assert jobs.due_queues() == {"live", "media"}


def test_a_full_disk_uses_up_no_attempt(case, monkeypatch):
    def full(job, recogniser):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tasks.TASKS[Job.Kind.UNDERSTAND], full)
    ask(case)
    for _ in range(2 * jobs.MOST_ATTEMPTS):
        Job.objects.update(due_at=timezone.now())
        tasks.run(jobs.claim(Job.Queue.LIVE), None)
    result = analysis_of(case)
    assert result["pending"] and "disk is full" in result["problems"][0]


def test_jobs_that_died_together_take_their_last_attempts_in_turn(db):
    for queue in (Job.Queue.BATCH, Job.Queue.MEDIA):
        jobs.request(None, "tidy", uuid4(), queue)
    for _ in range(jobs.MOST_ATTEMPTS - 1):
        assert jobs.claim(Job.Queue.BATCH) and jobs.claim(Job.Queue.MEDIA)
        Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert jobs.claim(Job.Queue.BATCH) and not jobs.claim(Job.Queue.MEDIA)
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    tasks.run(jobs.claim(Job.Queue.BATCH), None)
    assert "interrupted 3 times" in Job.objects.get(queue=Job.Queue.BATCH).error
    assert jobs.claim(Job.Queue.MEDIA).attempts == jobs.MOST_ATTEMPTS
