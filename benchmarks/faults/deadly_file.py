"""A file that kills its worker: the worker's child is killed whenever it has that file open."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil

from benchmarks.faults.peers import wait
from benchmarks.faults.site import Site
from benchmarks.faults.take import RECORDING

# Three, give or take one that another fault cut short.
A_FEW = range(2, 5)


@contextmanager
def deadly_file(site: Site) -> Iterator[None]:
    """Whatever is done meanwhile must succeed. The file itself must fail, with a reason for its user."""
    worker, over, kills = psutil.Process(site.hospital.pids["batch"]), Event(), set[int]()
    case = site.api.new_case()

    def kill_readers() -> None:
        while not over.wait(0.1):
            for child in worker.children():
                if _has_open(child, case):
                    child.kill()
                    kills.add(child.pid)

    Thread(target=kill_readers, daemon=True).start()
    try:
        # Too long to be read between two looks.
        file = {"file": ("deadly.mp3", RECORDING.read_bytes() * 8)}
        route = f"cases/{case}/recordings/{site.api.post(f'cases/{case}/recordings/', files=file)['id']}/"
        yield
        wait(lambda: site.api.get(route).json()["state"] in ("failed", "ready"), "the deadly file to fail", 1)
    finally:
        over.set()
    upload = site.api.get(route).json()
    if upload["state"] != "failed" or "interrupted" not in upload["problem"] or len(kills) not in A_FEW:
        site.violations.append(f"a file that killed {len(kills)} workers ended as {upload}")


def _has_open(process: psutil.Process, case: str) -> bool:
    # psutil leaves out files that this process cannot see, as those on the small disk are.
    with suppress(OSError):
        return any(case in str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return False
