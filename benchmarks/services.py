"""PostgreSQL and Redis, started on loopback by the commands that docker-compose.yml names."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psycopg
import redis
from tzlocal import get_localzone_name

from benchmarks.compose import services_of
from benchmarks.processes import Process, find_program, free_port


class Services:
    def __init__(self, log: Path | None = None) -> None:
        # Not under the caller's folder, which the user that PostgreSQL runs as may be unable to enter.
        self._folder = Path(tempfile.mkdtemp(prefix="cdss-services-"))
        self._owner: dict[str, Any] = {"cwd": self._folder} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        self.variables = {
            "CDSS_NAME": "127.0.0.1",
            "CDSS_POSTGRES_PASSWORD": secrets.token_hex(),
            "CDSS_REDIS_PASSWORD": secrets.token_hex(),
            "TZ": get_localzone_name() or "UTC",
        }
        described, log = services_of(self.variables), log or self._folder / "log"
        database_port, redis_port = str(free_port()), str(free_port())
        urls = described["web"]["environment"]
        self.database_url = urls["CDSS_DATABASE_URL"].replace("@postgres:5432", f"@127.0.0.1:{database_port}")
        self.redis_url = urls["CDSS_REDIS_URL"].replace("@redis:6379", f"@127.0.0.1:{redis_port}")
        self.environment = {"CDSS_DATABASE_URL": self.database_url, "CDSS_REDIS_URL": self.redis_url}

        def process(name: str, ready: Any, *where: str) -> Process:
            program, *options = described[name]["command"]
            return Process([_program(program), *options, *where], os.environ, log, ready, **self._owner)

        self.processes = {
            "postgres": process(
                "postgres", self._has_database, "-D", "db", "-k", "", "-h", "127.0.0.1", "-p", database_port
            ),
            "redis": process("redis", self._has_redis, "--bind", "127.0.0.1", "--port", redis_port),
        }

    def __enter__(self) -> Self:
        (self._folder / "password").write_text(self.variables["CDSS_POSTGRES_PASSWORD"])
        if "user" in self._owner:
            shutil.chown(self._folder, self._owner["user"])
        options = [
            "-D",
            "db",
            "-U",
            "cdss",
            "-E",
            "UTF8",
            "--no-sync",
            "--auth",
            "scram-sha-256",
            "--pwfile",
            "password",
        ]
        subprocess.run([_program("initdb"), *options], check=True, capture_output=True, **self._owner)
        for process in self.processes.values():
            process.start()
        self.new_database("cdss")
        return self

    def __exit__(self, *_: object) -> None:
        self.processes["redis"].kill()
        # At once, but giving its shared memory back.
        self.processes["postgres"].stop(signal.SIGQUIT)
        shutil.rmtree(self._folder)

    def new_database(self, name: str) -> str:
        """The URL of another, empty database."""
        with psycopg.connect(self._url_of("postgres"), autocommit=True) as connection:
            connection.execute(psycopg.sql.SQL("CREATE DATABASE {}").format(psycopg.sql.Identifier(name)))
        return self._url_of(name)

    def _url_of(self, database: str) -> str:
        return f"{self.database_url.rpartition('/')[0]}/{database}"

    def _has_database(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self._url_of("postgres")):
            return True
        return False

    def _has_redis(self) -> bool:
        with suppress(redis.RedisError), redis.from_url(self.redis_url, retry=None) as client:
            return bool(client.ping())
        return False


def _program(name: str) -> str:
    if found := find_program(name):
        return found
    raise RuntimeError(f"{name} is not installed")
