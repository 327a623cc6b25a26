"""What a process that serves for a long time does once it has loaded everything."""

import atexit
import gc

from cdss.cases.remembered import keep_forgetting


def settle() -> None:
    keep_forgetting()
    # What is loaded by now lasts for ever, and each full collection would stall the process to walk it.
    gc.freeze()
    # Or extension modules report their frozen objects as leaks on the way out.
    atexit.register(gc.unfreeze)
    # Folding a case makes many short-lived objects, which would otherwise set off a collection every few taps.
    gc.set_threshold(50_000)
