"""What each service takes of the processor and of memory, with all its child processes."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress

import psutil


class Usage:
    """Counts from when it is made."""

    def __init__(self, pids: Mapping[str, int]) -> None:
        self._pids, self._began = {**pids, "generator": os.getpid()}, time.monotonic()
        self._before = {name: used(pid)[0] for name, pid in self._pids.items()}

    def table(self) -> str:
        passed_s, now = time.monotonic() - self._began, {name: used(pid) for name, pid in self._pids.items()}
        rows = {name: (seconds - self._before[name], size) for name, (seconds, size) in now.items()}
        rows["all"] = sum(seconds for seconds, _ in rows.values()), sum(size for _, size in rows.values())
        return "\n".join(
            f"    {name:10}{seconds / passed_s:5.0%} of a core{seconds:7.1f} s{size / 2**20:7.0f} MB"
            for name, (seconds, size) in rows.items()
        )


def used(pid: int) -> tuple[float, int]:
    """Processor seconds and bytes. Memory that processes share is divided among them."""
    root, seconds, size = psutil.Process(pid), 0.0, 0
    for process in [root, *([] if pid == os.getpid() else root.children(recursive=True))]:
        with suppress(psutil.NoSuchProcess):
            seconds, size = seconds + sum(process.cpu_times()[:4]), size + process.memory_full_info().pss
    return seconds, size
