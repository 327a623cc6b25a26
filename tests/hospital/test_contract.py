"""The tests of jobs, events and sockets that `cdss serve` passes, against the services of docker-compose.yml."""

import asyncio
import json
import subprocess
from uuid import uuid4

import httpx
import psutil
import psycopg
import pytest
import redis
from websockets.asyncio.client import connect

from benchmarks.hospital import Hospital
from benchmarks.server import CDSS
from benchmarks.tablet import CHUNK
from tests import sample
from tests.api.test_cases import *  # noqa: F403
from tests.cases.test_background import *  # noqa: F403
from tests.cases.test_background import eventually
from tests.live.conftest import *  # noqa: F403
from tests.live.test_commands import *  # noqa: F403
from tests.live.test_sound import *  # noqa: F403


@pytest.fixture(scope="module")
def server(require, tmp_path_factory):
    require("postgres"), require("redis-server"), require("caddy"), require("curl")
    with Hospital(tmp_path_factory.mktemp("hospital") / "data", proxy=True) as hospital:
        yield hospital


def family(server, service):
    process = psutil.Process(server.pids[service])
    return [process, *process.children(recursive=True)]


def has_torch(process):
    return any("libtorch" in mapping.path for mapping in process.memory_maps())


def test_every_container_passes_its_health_check(server):
    assert [
        name for name in server.processes if name not in server.services.processes and not server.is_healthy(name)
    ] == []
    assert server.client().get("/readyz").is_success and not (server.data / "cdss.sqlite3").exists()


def test_models_are_loaded_after_the_fork_and_only_where_they_are_needed(server):
    assert [has_torch(process) for process in family(server, "batch")] == [False, True]
    assert not any(has_torch(each) for name in ("web", "beat", "outbound", "chores") for each in family(server, name))


def test_the_proxy_is_believed_about_https_and_no_client_about_its_address(server):
    page = server.client(headers={"X-Forwarded-For": "192.0.2.7"}).get(server.link())
    assert "Secure" in page.headers["Set-Cookie"] and "max-age" in page.headers["Strict-Transport-Security"]
    with psycopg.connect(server.services.database_url) as database:
        addresses = {address for (address,) in database.execute("SELECT address FROM accounts_auditentry")}
    assert "127.0.0.1" in addresses and "192.0.2.7" not in addresses


def test_sockets_pass_through_the_proxy(server, bay):
    address, headers = f"{server.url.replace('http', 'ws', 1)}/ws/bays/{bay}/", server.api.headers

    async def first_messages():
        options = {"additional_headers": {"Authorization": headers["Authorization"]}, "ssl": server.tls, "proxy": None}
        async with asyncio.timeout(60), connect(address, **options) as socket:
            return [json.loads(await socket.recv())["type"] for _ in range(3)]

    for _ in range(30):
        assert asyncio.run(first_messages()) == ["blank", "case", "beat"]


# The tests from here on stop services, and so come last.
def test_another_worker_takes_a_case_over_in_mid_sentence(server, bay, tablet):
    speech, results = sample.samples()[: 450 * CHUNK], []
    for handed_over in (False, True):
        case = tablet.start(bay, ago_s=120)
        stream = tablet.microphone(case, ago_s=120)
        tablet.send_sound(stream, speech[: 200 * CHUNK])
        server.analysis(case)
        if handed_over:
            server.start("live-2")
            assert server.processes["live"].stop() == 0
        tablet.send_sound(stream, speech[200 * CHUNK :], first_chunk=200)
        tablet.command("microphone_off", case, stream=stream)
        result = server.analysis(case)
        results.append([[each["text"] for each in result["utterances"]], [each["item"] for each in result["done"]]])
        tablet.tap(case, kind="end")
    assert results[0] == results[1] and results[0][1]


def test_calls_to_an_absent_worker_neither_pile_up_nor_carry_speech(server):
    for name in server.processes.keys() & {"live", "live-2"}:
        server.kill(name)
    case = server.api.post("/api/v1/cases/", json={}).json()["id"]
    for start in range(40):
        server.api.post(f"/api/v1/cases/{case}/utterances/", json={"start": start, "end": 41, "text": "Pulse is 99."})
    with redis.from_url(server.services.redis_url) as broker:
        waiting = eventually(lambda: broker.lrange("live", 0, -1))
    assert len(waiting) < 20 and case.encode() not in b"".join(waiting)
    assert server.api.get(f"/api/v1/cases/{case}/analysis/").json()["pending"]


def test_each_service_stops_cleanly_and_no_log_holds_a_link_or_speech(server):
    link = server.link()
    assert [server.processes[name].stop() for name in ("beat", "batch", "chores", "web")] == [0] * 4
    assert server.client().get(link).status_code == httpx.codes.BAD_GATEWAY
    log = server.log.read_text()
    assert link.partition("/sign-in/")[2].strip("/") not in log and "funambulist" not in log
    assert '"level": "ERROR"' not in log


def test_a_worker_refuses_a_database_that_is_not_migrated(server):
    empty = server.services.new_database(f"empty{uuid4().hex}")
    environment = server.processes["beat"].environment | {"CDSS_DATABASE_URL": empty}
    run = subprocess.run([*CDSS, "beat"], env=environment, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1 and "run `cdss migrate`" in run.stderr
