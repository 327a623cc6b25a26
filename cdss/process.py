"""What a process that serves for a long time does once it has loaded everything."""

import atexit
import ctypes
import gc
import platform
import time
from threading import Thread

from cdss.cases.remembered import keep_forgetting

TRIM_EVERY_S = 10


def settle() -> None:
    keep_forgetting()
    if platform.libc_ver()[0] == "glibc":
        Thread(target=_keep_trimming, name="trimming", daemon=True).start()
    # What is loaded by now lasts for ever, and each full collection would stall the process to walk it.
    gc.freeze()
    # Or extension modules report their frozen objects as leaks on the way out.
    atexit.register(gc.unfreeze)
    # Folding a case makes many short-lived objects, which would otherwise set off a collection every few taps.
    gc.set_threshold(50_000)


def _keep_trimming() -> None:
    """glibc keeps what each thread has freed, so the process would grow through a long case."""
    while True:
        time.sleep(TRIM_EVERY_S)
        ctypes.CDLL(None).malloc_trim(0)
