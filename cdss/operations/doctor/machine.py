"""Folders, clocks and certificates."""

import os
import ssl
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from cryptography import x509
from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from cdss.accounts.models import Bay
from cdss.cases.background import presence
from cdss.cases.models import Event, Worker
from cdss.operations.checks import State, Verdict, cause_of

# Well inside a lease.
MOST_DRIFT_S = 2
RENEW_WITHIN = timedelta(days=30)
CONNECT_WITHIN_S = 5


def folders() -> Verdict:
    secret = settings.DATA / "secret.key"
    if not secret.exists():
        remedy = "Set CDSS_DATA to the site's folder. For a new site, run `cdss serve` or `cdss migrate`."
        return Verdict(State.FAILED, f"{settings.DATA} holds no installation: it has no {secret.name}.", remedy)
    written = [settings.MEDIA_ROOT, *(settings.DATA / name for name in ("incoming", "models", "cdss.sqlite3"))]
    read = [secret, settings.DATA / "authority.pem", *settings.KEYS.glob("*.key")]
    written, read = ([path for path in paths if path.exists()] for paths in (written, read))
    barred = [path for path in (settings.DATA, *written) if not os.access(path, os.R_OK | os.W_OK)]
    if barred := barred + [path for path in read if not os.access(path, os.R_OK)]:
        return Verdict(
            State.FAILED, f"This user may not use {_listed(barred)}.", "Give them to the server's user with `chown -R`."
        )
    if os.name == "posix" and (exposed := [path for path in written + read if path.stat().st_mode & 0o077]):
        return Verdict(
            State.WARNING, f"Other users have rights to {_listed(exposed)}.", "Take them away with `chmod go-rwx`."
        )
    if settings.KEYS.is_relative_to(settings.DATA):
        remedy = "Move them out, and name their folder in CDSS_KEYS."
        return Verdict(State.WARNING, "The keys lie in the data folder, so a copy of it opens the recordings.", remedy)
    return Verdict(State.OK, f"What {settings.DATA} holds is private to its owner.")


def clock() -> Verdict:
    remedy = "Keep every machine's clock right with NTP: leases and the times of cases depend on it."
    before, databases, after = timezone.now(), Bay.objects.values_list(Now(), flat=True).first(), timezone.now()
    drifts = {"This machine": max(before - databases, databases - after) if databases else timedelta()}
    # By the database's clock, since this machine's may be the wrong one.
    reported = Worker.objects.filter(seen_at__gt=Now() - presence.GONE_AFTER)
    drifts |= {f"The worker {worker.name}": abs(worker.clock - worker.seen_at) for worker in reported}
    for who, drift in drifts.items():
        if drift.total_seconds() > MOST_DRIFT_S:
            return Verdict(State.FAILED, f"{who} is {drift.total_seconds():,.0f} s off the database's clock.", remedy)
    latest = Event.objects.order_by("pk").values_list("created_at", flat=True).last()
    if latest and (latest - timezone.now()).total_seconds() > MOST_DRIFT_S:
        return Verdict(State.FAILED, f"The clock has gone back: an event is dated {latest:%Y-%m-%d %H:%M} UTC.", remedy)
    return Verdict(State.OK, f"It is {timezone.localtime(after):%Y-%m-%d %H:%M %Z}, and the clocks agree.")


def certificate() -> Verdict:
    """The one that the site's address presents, whoever serves it."""
    last = settings.DATA / "address.txt"
    address = urlsplit(settings.ADDRESS or (last.read_text() if last.exists() else ""))
    if address.scheme != "https" or not address.hostname:
        return Verdict(State.OK, "No HTTPS address is known, so there is none to check.")
    try:
        pem = ssl.get_server_certificate((address.hostname, address.port or 443), timeout=CONNECT_WITHIN_S)
    except OSError as error:
        remedy = "Start the server or its proxy, or run this where that address can be reached."
        return Verdict(State.WARNING, f"{address.geturl()} does not answer: {cause_of(error)}", remedy)
    until = x509.load_pem_x509_certificate(pem.encode()).not_valid_after_utc
    remedy = "Renew it, and restart the server or its proxy. One of the server's own making is renewed by the restart."
    if until < timezone.now():
        return Verdict(State.FAILED, f"That of {address.netloc} ran out on {until:%Y-%m-%d}.", remedy)
    text = f"That of {address.netloc} lasts until {until:%Y-%m-%d}."
    return Verdict(State.WARNING, text, remedy) if until - timezone.now() < RENEW_WITHIN else Verdict(State.OK, text)


def _listed(paths: list[Path]) -> str:
    return ", ".join(map(str, paths))
