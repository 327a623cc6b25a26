"""Runs work in a child process that yields to live cases and dies with its job. They talk JSON over a socket pair."""

import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread

LOWEST_PRIORITY = 19
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


@contextmanager
def child(module: str, order: bytes) -> Iterator[Connection]:
    """The child is killed on leaving. What it prints is thrown away, since it might quote speech."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(theirs.fileno())],
            pass_fds=[theirs.fileno()],
            env=os.environ | ONE_THREAD | {"DJANGO_SETTINGS_MODULE": "cdss.settings"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
    try:
        os.setpriority(os.PRIO_PROCESS, process.pid, LOWEST_PRIORITY)
        # If memory runs out, Linux then takes the child and not the server.
        with suppress(OSError):
            Path(f"/proc/{process.pid}/oom_score_adj").write_text("1000")
        ours.send_bytes(order)
        yield ours
    finally:
        process.kill()
        process.wait()
        ours.close()


def parent() -> tuple[Connection, bytes]:
    """In the child: the line to the parent, and its order. The child ends when the parent does, however that dies."""
    # A core dump would put the cases on the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    line = Connection(int(sys.argv[1]))
    order = line.recv_bytes()

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            line.recv_bytes()
        os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    return line, order
