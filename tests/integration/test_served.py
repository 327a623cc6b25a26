"""With the real server: the docs' examples, and `cdss stream`."""

import os
import re
import signal
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

from benchmarks.processes import free_port
from benchmarks.server import CDSS
from tests.browser.network import Network
from tests.integration.peers import Fhir

DOCS = Path(__file__).parents[2] / "docs"
CODE = re.compile(r"^```(sh|python)\n(.*?)^```$", re.M | re.S)


@pytest.fixture
def room(server, tmp_path):
    """The environment of a machine that talks to a new bay."""
    write_wave(tmp_path / "drill.wav", 1)
    return os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CDSS_SERVER": server.url,
        "CDSS_TOKEN": server.token,
        "BAY": str(server.admin.post("/api/v1/bays/", json={"name": tmp_path.name[-30:]}).json()["id"]),
    }


def write_wave(path, seconds):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(0).integers(-40, 41, seconds * 16000, np.int16).tobytes())


def run_examples(page, folder, environment, require):
    require("curl"), require("jq")
    blocks = CODE.findall((DOCS / page).read_text())
    for code in (code for language, code in blocks if language == "python"):
        (folder / code.split()[1]).write_text(code)
    script = "".join(code for language, code in blocks if language == "sh")
    command = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_examples_of_the_api(room, tmp_path, require):
    printed = run_examples("api.md", tmp_path, room, require)
    assert '"rule":"hypotension"' in printed and '["hypoxia"]' in printed and '["end"]' in printed


def test_the_examples_of_integration(server, room, tmp_path, require):
    token = server.admin.post("/api/v1/tokens/", json={"name": "docs", "scopes": ["manage_integrations"]}).json()
    ports = {"MLLP_PORT": str(free_port()), "RECEIVER_PORT": str(free_port())}
    try:
        with Fhir() as fhir:
            fhir.admit("A123456", "V789")
            environment = room | ports | {"ADMIN_TOKEN": token["secret"], "FHIR_URL": fhir.url}
            printed = run_examples("integration.md", tmp_path, environment, require)
    finally:
        server.admin.delete("/api/v1/fhir-server/")
        server.admin.patch("/api/v1/monitor-port/", json={"enabled": False})
        for kind in ("webhooks", "monitors"):
            for row in server.admin.get(f"/api/v1/{kind}/").json()["results"]:
                server.admin.delete(f"/api/v1/{kind}/{row['id']}/")
    assert "MSA|AA|1" in printed and "verified ping" in printed
    assert {each["code"]["text"] for each in fhir.chart("A123456", "Observation")} == {
        "Blood pressure",
        "Body temperature",
    }
    assert server.api.get(f"/api/v1/bays/{room['BAY']}/case/").json()["ended"]


def stream(room, *arguments):
    command = [*CDSS, "stream", "--bay", room["BAY"], *map(str, arguments)]
    return subprocess.Popen(command, env=room, stderr=subprocess.PIPE, text=True)


def until_it_says(process, words):
    assert any(words in line for line in process.stderr)


def recordings(server, case):
    return server.api.get(f"/api/v1/cases/{case}/recordings/").json()["results"]


def test_a_stream_waits_for_a_case_and_loses_nothing_when_the_link_breaks(server, room, tmp_path):
    write_wave(tmp_path / "room.wav", 5)
    with Network(server.url) as network, stream(room, tmp_path / "room.wav", "--server", network.url) as process:
        until_it_says(process, "Waiting for a case")
        case = server.api.post(f"/api/v1/bays/{room['BAY']}/case/").json()["id"]
        until_it_says(process, f"Streaming to case {case}")
        network.cut()
        until_it_says(process, "cannot be reached")
        network.mend()
        assert process.wait(120) == 0
        network.shutdown()
    assert sum(recording["length_s"] for recording in recordings(server, case)) == pytest.approx(5)


def test_the_rest_of_a_file_does_not_go_to_the_next_patient(server, room, tmp_path):
    write_wave(tmp_path / "room.wav", 100)
    address = f"/api/v1/bays/{room['BAY']}/case/"
    with stream(room, tmp_path / "room.wav", "--start") as process:
        until_it_says(process, "Streaming to case")
        process.send_signal(signal.SIGSTOP)
        server.api.post(f"/api/v1/cases/{server.api.get(address).json()['id']}/end/")
        following = server.api.post(address).json()["id"]
        process.send_signal(signal.SIGCONT)
        until_it_says(process, "the case ended before the file did")
    assert process.returncode == 1 and recordings(server, following) == []


def test_a_token_that_is_refused_stops_it(room, tmp_path):
    with stream(room | {"CDSS_TOKEN": "wrong"}, tmp_path / "drill.wav") as process:
        until_it_says(process, "the server refused")
    assert process.returncode == 1
