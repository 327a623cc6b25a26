"""Programs that run in the background, on ports of their own."""

import os
import random
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

START_WITHIN_S = 300
# Below the ports of outgoing connections, one of which could take a service's place while it is down.
PORTS = range(20_000, 32_000)


def find_program(name: str) -> str | None:
    # Debian keeps PostgreSQL's programs off the PATH.
    folders = [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders))


def free_port() -> int:
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().choice(PORTS)))
            return int(probe.getsockname()[1])


class Process:
    """A program with all that it starts, as a container would hold them."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], log: Path, ready: Callable[[], bool], **how: Any
    ) -> None:
        self.command, self.environment = command, environment
        self._log, self._ready, self._how = log, ready, how
        self.popen: subprocess.Popen[bytes] | None = None

    def launch(self) -> None:
        with self._log.open("a") as log:
            self.popen = subprocess.Popen(
                self.command, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._how
            )

    def wait_until_ready(self) -> None:
        assert self.popen
        deadline = time.monotonic() + START_WITHIN_S
        while not self._ready():
            if self.popen.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{' '.join(self.command[:3])} did not start:\n{self._log.read_text()[-5000:]}")
            time.sleep(0.1)

    def start(self) -> None:
        self.launch()
        self.wait_until_ready()

    def kill(self) -> None:
        if self.popen is None or self.popen.poll() is not None:
            return
        # Stopped first, so that it starts no child in place of those that are killed.
        self.popen.send_signal(signal.SIGSTOP)
        children = psutil.Process(self.popen.pid).children(recursive=True)
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self.popen.kill()
        self.popen.wait()
        while any(map(_lives, children)):
            time.sleep(0.02)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        assert self.popen
        self.popen.send_signal(how)
        return self.popen.wait(START_WITHIN_S)


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
