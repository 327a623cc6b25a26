from contextlib import contextmanager
from threading import Event, Thread
from uuid import uuid4

import pytest
from django.utils import timezone

from cdss.cases.background import jobs, presence
from cdss.cases.background.tasks import DECLARED, Task
from cdss.cases.models import Job, Worker
from tests.cases.test_background import eventually
from workers import runner, tasks
from workers.runner import Runner


@pytest.fixture
def at_work(transactional_db, monkeypatch):
    """A runner in the middle of a job, which ends with the block."""
    monkeypatch.setattr(presence, "REPORT_EVERY_S", 0.02)

    @contextmanager
    def working(queue, **options):
        began, may_end, worker = Event(), Event(), Runner(None, [queue], **options)

        def work(job):
            began.set()
            may_end.wait()

        monkeypatch.setitem(DECLARED, "slow", Task("slow", queue, work, delay_s=0, every_s=None))
        Job.objects.all().delete()
        DECLARED["slow"].request()
        (thread := Thread(target=worker.run_due, args=[queue], daemon=True)).start()
        assert began.wait(60)
        worker.start()
        try:
            yield worker
        finally:
            may_end.set()
            thread.join()
            worker.stopping.set()
            worker._keeper.join()

    return working


def is_renewed():
    then = timezone.now() + jobs.LEASE
    return eventually(lambda: Job.objects.get().lease_until > then)


def test_leases_are_kept_through_a_fault_that_is_not_the_databases(at_work, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("CDSS_ALIVE", str(tmp_path / "later" / "alive"))
    with at_work(Job.Queue.BATCH):
        eventually(lambda: "FileNotFoundError" in caplog.text)
        assert is_renewed()
        (tmp_path / "later").mkdir()
        eventually((tmp_path / "later" / "alive").exists)


def test_a_worker_that_stops_gives_a_file_back_with_its_attempt(at_work):
    with at_work(Job.Queue.BATCH) as worker:
        worker.stopping.set()
        eventually(lambda: Job.objects.get().lease is None)
    assert jobs.claim(Job.Queue.BATCH).attempts == 1


def test_a_worker_that_stops_holds_a_message_until_it_is_sent(at_work):
    with at_work(Job.Queue.OUTBOUND) as worker:
        eventually(Worker.objects.exists)
        worker.stopping.set()
        eventually(lambda: not Worker.objects.exists())
        assert is_renewed()
    assert Job.objects.get().due_at is None


def test_a_live_job_that_hangs_is_given_up(at_work, monkeypatch):
    monkeypatch.setattr(runner, "HUNG_AFTER_RENEWALS", 1)
    hung = Event()
    with at_work(Job.Queue.LIVE, when_hung=hung.set):
        assert hung.wait(60) and not presence.served_queues()


def test_a_librarys_panic_fails_the_job_and_not_the_thread(db, monkeypatch):
    class PanicException(BaseException):
        pass

    def work(job):
        raise PanicException

    monkeypatch.setitem(DECLARED, "tidy", Task("tidy", Job.Queue.MEDIA, work, delay_s=0, every_s=None))
    DECLARED["tidy"].request(uuid4())
    tasks.run(jobs.claim(Job.Queue.MEDIA), None)
    assert "PanicException" in Job.objects.get(kind="tidy").error
