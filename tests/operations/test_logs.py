import errno
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx
import pytest
from asgiref.sync import async_to_sync
from celery import Celery

from cdss import logs
from cdss.accounts import views
from cdss.asgi import application

WORDS = "she is on " + "WARFARIN".lower()


@pytest.fixture
def logged(caplog):
    caplog.handler.setFormatter(logs.JsonFormatter())

    def lines():
        assert "warfarin" not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    return lines


def test_a_failure_is_one_line_with_its_job_and_place_and_without_its_message(logged):
    case = uuid4()
    with logs.context(job="listen", case=case, job_id=None):
        try:
            raise ValueError(WORDS)
        except ValueError as error:
            logging.getLogger("workers.tasks").exception("The job %s failed: %s", "listen", error)
    logging.getLogger("workers.tasks").warning("Afterwards")
    failure, afterwards = logged()
    assert failure.items() >= {"level": "ERROR", "job": "listen", "case": str(case), "error": "ValueError"}.items()
    assert failure["message"] == "The job listen failed: ValueError" and "test_logs.py" in failure["trace"]
    assert "job_id" not in failure and "job" not in afterwards


def test_what_libraries_quote_is_left_out(logged):
    library = logging.getLogger("uvicorn.error")
    library.warning("Got %s after %d tries", WORDS, 3)
    library.warning(ValueError(WORDS))
    library.warning(f"Traceback\n{WORDS}")
    library.warning("GET /sign-in/warfarin/")
    try:
        raise KeyError(WORDS)
    except KeyError as error:
        library.error(f"Failed: {error}")
    messages = ["Got ... after 3 tries", "ValueError", "Traceback", "GET /sign-in/.../", "Failed: KeyError"]
    assert [line["message"] for line in logged()] == messages


def test_the_systems_code_for_an_error_is_kept(logged):
    error = OSError(errno.ENOSPC, WORDS)
    logging.getLogger("uvicorn.error").error(error, exc_info=error)
    [line] = logged()
    assert line["message"] == line["trace"] == "OSError ENOSPC"


def test_a_celery_task_that_fails_gives_away_neither_its_arguments_nor_its_error(logged):
    @Celery(set_as_current=False, fixups=[]).task(shared=False)
    def fail(words):
        raise ValueError(words)

    fail.apply([WORDS])
    assert [line["error"] for line in logged()] == ["ValueError"]


def test_a_failed_request_is_logged_by_its_id_and_route_and_not_its_address(transactional_db, logged, monkeypatch):
    monkeypatch.setattr(views, "spend_link", lambda secret: {}[secret])

    async def ask():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url="http://localhost") as client:
            return await client.get("/sign-in/warfarin/?words=warfarin")

    with ThreadPoolExecutor() as apart:
        answer = apart.submit(async_to_sync(ask)).result()
    [line] = logged()
    assert (line["request"], line["status"], line["error"]) == (answer.headers["X-Request-ID"], 500, "KeyError")
    assert line["route"].startswith("/sign-in/<")
