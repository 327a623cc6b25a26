"""The wheel, built from this tree and run from a user's folder with no Node. Only the dependencies are shared."""

import json
import os
import re
import subprocess
import sysconfig
import venv
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from benchmarks.server import Server

ROOT = Path(__file__).parents[2]
PACKAGES = ("cdss", "recognition", "workers")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    [path] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    with ZipFile(path) as archive:
        yield archive


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The command, and the folder of packages."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    wheel.extractall(site)
    # The .pth files of that folder are not read, so this tree stays out of reach.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    [entry] = next(iter(distributions(path=[str(site)]))).entry_points
    script = home / "bin" / entry.name
    script.write_text(f"from {entry.module} import {entry.attr}\n{entry.attr}()\n")
    return (str(home / "bin" / "python"), str(script)), site


@pytest.fixture(autouse=True)
def users_folder(wheel, tmp_path, monkeypatch):
    """It happens to hold folders named as our packages are."""
    for package in PACKAGES:
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('the wrong package was imported')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.devnull)
    for name in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)


def test_it_holds_the_packages_and_nothing_else(wheel):
    names = [name for name in wheel.namelist() if ".dist-info/" not in name]
    assert len(names) == len(set(names))
    assert {name.partition("/")[0] for name in names} == set(PACKAGES)
    assert not [name for name in names if re.search(r"__pycache__|/test_|\.(draft|orig|log|sqlite3)$", name)]
    weights = {f"recognition/weights/{file.name}" for file in (ROOT / "recognition" / "weights").glob("*.safetensors")}
    assert weights < set(names)


def test_help_imports_nothing_slow(installed):
    (python, script), _ = installed
    done = subprocess.run([python, "-X", "importtime", script, "--help"], capture_output=True, text=True, check=True)
    assert "analyze" in done.stdout
    assert not re.search(r"\| +(torch|django|numpy|av|pydantic)$", done.stderr, re.MULTILINE)


def test_analyze(installed):
    program, site = installed
    subprocess.run([*program, "analyze", site / "cdss/live/sample/case.csv", "--out", "."], check=True)
    assert len(json.loads(Path("case.json").read_text())["done"]) > 10


def test_serve(installed, tmp_path):
    program, site = installed
    with Server(tmp_path / "data", program=program) as server:
        page = server.admin.get("/settings/").raise_for_status()
        linked = re.findall(r'"(/static/[^"]+)"', page.text)
        assert linked
        for path in [*linked, "/static/app.js", "/static/sample.mp3"]:
            assert server.admin.get(path).raise_for_status().content
        with (site / "cdss/live/sample/case.mp3").open("rb") as file:
            upload = server.api.post("/api/v1/recordings/", files={"file": file}).raise_for_status().json()
        assert len(server.analysis(upload["case"])["done"]) > 10
