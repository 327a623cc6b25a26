"""The hospital set-up without Docker: each service of docker-compose.yml runs its own command in a process."""

import os
import shutil
import subprocess
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

import httpx

from benchmarks.compose import FILE, services_of
from benchmarks.processes import Process, free_port
from benchmarks.server import CDSS, Server
from benchmarks.services import Services
from cdss.accounts.certificates import Authority


class Hospital(Server):
    """Only folders, hosts and ports differ from the containers'. Without `proxy`, it is reached by plain HTTP."""

    def __init__(
        self,
        data: Path,
        environment: Mapping[str, str] = {},
        without: Collection[str] = (),
        proxy: bool = False,
        program: Sequence[str] = CDSS,
    ) -> None:
        super().__init__(data, program=program)
        self._scratch, self._stack = data.with_name(f"{data.name}-containers"), ExitStack()
        self.services = Services(data.with_name(f"{data.name}-services.log"))
        self._web_port, self._proxy_port = free_port(), free_port()
        self.url = f"https://127.0.0.1:{self._proxy_port}" if proxy else self.plain_url
        self.described = services_of(self.services.variables)
        for service in self.described.values():
            if service["command"][0] == "cdss":
                service["command"] = [*program, *service["command"][1:]]
        self._here = {
            **self.services.environment,
            "CDSS_ADDRESS": self.url,
            "CDSS_DATA": str(data),
            "CDSS_KEYS": self._environment["CDSS_KEYS"],
            "CDSS_MODELS": os.environ.get("CDSS_MODELS", ""),
            "CDSS_WEB_HOST": "127.0.0.1",
            "CDSS_WEB_PORT": str(self._web_port),
            "PROXY_HOST": "127.0.0.1",
            "PROXY_PORT": str(self._proxy_port),
            "PROXY_WEB": f"127.0.0.1:{self._web_port}",
            **dict.fromkeys(("PROXY_SECRETS", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self._scratch)),
        }
        self._own = {"CDSS_HTTPS": str(int(proxy)), **environment}
        self._environment = self._environment_of("migrate")
        names = [name for name, service in self.described.items() if "build" in service and "profiles" not in service]
        left_out = {"migrate", *without, *([] if proxy else ["proxy"])}
        self.processes = {name: self.process_of(name) for name in names if name not in left_out}
        self.processes |= self.services.processes

    def __enter__(self) -> Self:
        ours = [process for name, process in self.processes.items() if name not in self.services.processes]
        with ExitStack() as stack:
            stack.enter_context(self.services)
            self._scratch.mkdir(parents=True)
            subprocess.run(self.described["migrate"]["command"], env=self._environment, check=True)
            if "proxy" in self.processes:
                issued = Authority(self.data, ["127.0.0.1"]).issue()
                for name in self.described["proxy"]["secrets"]:
                    shutil.copy(issued, self._scratch / name)
            stack.callback(self._kill_ours)
            for process in ours:
                process.launch()
            for process in ours:
                process.wait_until_ready()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def plain_url(self) -> str:
        return f"http://127.0.0.1:{self._web_port}"

    @property
    def pids(self) -> dict[str, int]:
        return {name: process.popen.pid for name, process in self.processes.items() if process.popen}

    def start(self, service: str = "web") -> None:
        """Returns once it is healthy. A name such as live-2 starts a further worker."""
        if service not in self.processes:
            self.processes[service] = self.process_of(service)
        self._alive_file(service).unlink(missing_ok=True)
        self.processes[service].start()

    def kill(self, service: str = "web") -> None:
        self.processes[service].kill()

    def process_of(self, name: str) -> Process:
        ready = {
            "web": lambda: self._answers(self.plain_url),
            "proxy": lambda: self._answers(self.url),
        }
        command = self.described[name.partition("-")[0]]["command"]
        is_ready = ready.get(name, self._alive_file(name).exists)
        return Process(command, self._environment_of(name), self.log, is_ready, cwd=FILE.parent)

    def is_healthy(self, name: str) -> bool:
        """By the container's own health check."""
        check = self.described[name]["healthcheck"]["test"][1].replace("/tmp/alive", str(self._alive_file(name)))
        return not subprocess.run(check, shell=True, env=self._environment_of(name), capture_output=True).returncode

    def _kill_ours(self) -> None:
        for name in self.processes.keys() - self.services.processes.keys():
            self.kill(name)

    def _environment_of(self, name: str) -> dict[str, str]:
        here = self._here | {"CDSS_ALIVE": str(self._alive_file(name))}
        described = self.described[name.partition("-")[0]]["environment"]
        return {**os.environ, **{key: here.get(key, value) for key, value in described.items()}, **self._own}

    def _alive_file(self, name: str) -> Path:
        return self._scratch / f"{name}.alive"

    def _answers(self, url: str) -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/healthz", verify=False, trust_env=False).is_success
        return False
