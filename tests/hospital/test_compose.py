import subprocess

import pytest
import yaml
from click.testing import CliRunner

from benchmarks.compose import FILE, services_of
from cdss.cases.models import Job
from cdss.cli import main
from cdss.cli.hospital import QUEUES

REQUIRED = {
    "CDSS_NAME": "trauma.example",
    "CDSS_POSTGRES_PASSWORD": "first",
    "CDSS_REDIS_PASSWORD": "second",
    "CDSS_CERTIFICATE": __file__,
    "CDSS_CERTIFICATE_KEY": __file__,
    "TZ": "UTC",
}
SERVICES = services_of(REQUIRED)


@pytest.fixture
def compose(require, tmp_path):
    def config(variables):
        (tmp_path / "env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        options = ["--env-file", tmp_path / "env", "-f", FILE, "--profile", "gpu", "--profile", "monitors"]
        return subprocess.run([require("docker-compose"), *options, "config"], env={}, capture_output=True, text=True)

    return config


def test_compose_accepts_the_file_and_reads_the_commands_as_the_tests_do(compose):
    run = compose(REQUIRED)
    assert run.returncode == 0, run.stderr
    services = yaml.safe_load(run.stdout)["services"]
    for part in ("command", "environment"):
        assert {name: each[part] for name, each in services.items()} == {n: s[part] for n, s in SERVICES.items()}


@pytest.mark.parametrize("secret", ["CDSS_POSTGRES_PASSWORD", "CDSS_REDIS_PASSWORD", "CDSS_CERTIFICATE_KEY"])
def test_no_secret_has_a_default(compose, secret):
    run = compose({name: value for name, value in REQUIRED.items() if name != secret})
    assert run.returncode and secret in run.stderr


def test_every_queue_has_a_worker():
    commands = [service["command"] for service in SERVICES.values() if "profiles" not in service]
    assert {command[2] for command in commands if command[1] == "worker"} == set(Job.Queue) == set(QUEUES)


def test_nothing_runs_as_root_or_unwatched_and_only_the_proxy_and_monitors_are_published():
    stages = FILE.with_name("Dockerfile").read_text().split("\nFROM ")
    for name, service in SERVICES.items():
        if "build" in service:
            [stage] = (stage for stage in stages if f" AS {service['build']['target']}\n" in stage)
            assert "\nUSER 10001:10001\n" in stage
        else:
            assert service["user"] == name
        assert ("healthcheck" in service) == (name != "migrate")
    assert {name for name, service in SERVICES.items() if "ports" in service} == {"proxy", "monitors"}


def test_a_hospitals_process_names_what_it_lacks():
    result = CliRunner().invoke(main, ["worker", "live"], env={"CDSS_DATABASE_URL": None, "CDSS_REDIS_URL": None})
    assert result.exit_code == 2 and "set CDSS_DATABASE_URL and CDSS_REDIS_URL" in result.output
