"""Which queues have a worker, by the reports that each process of the background work leaves in the database."""

import os
import socket
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from cdss.cases.models import Worker

# Stands among the queues of whichever process watches the clock for the rest.
BEAT = "beat"
REPORT_EVERY_S = 2
GONE_AFTER = timedelta(seconds=7)
FORGOTTEN_AFTER = timedelta(days=1)


def report(queues: Iterable[str]) -> None:
    name, seen = _own_name(), {"queues": list(queues), "seen_at": Now(), "clock": timezone.now()}
    if not Worker.objects.filter(name=name).update(**seen):
        Worker.objects.filter(seen_at__lt=Now() - FORGOTTEN_AFTER).delete()
        Worker.objects.create(name=name, **seen)
    # A container's health check reads this, since starting Python for it would take a second each time.
    if path := os.environ.get("CDSS_ALIVE"):
        Path(path).touch()


def leave() -> None:
    Worker.objects.filter(name=_own_name()).delete()


def present() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - GONE_AFTER)


def served_queues() -> set[str]:
    return {queue for queues in present().values_list("queues", flat=True) for queue in queues}


def _own_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"
