"""Asks for each page through Django's whole stack, with no network."""

import time
from collections.abc import Iterator
from statistics import median

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from cdss.accounts.credentials import new_person
from cdss.accounts.roles import Role

REPEATS = 9
FILTERS = "since=2000-01-01&age_group=adult&alert=hypotension&review=to_review&state=recorded"
ASKED = {
    "list": ("/cases/", None),
    "list, five filters": (f"/cases/?{FILTERS}", None),
    "list, a filter that nothing passes": ("/cases/?state=failed", None),
    "search, a rare word": ("/cases/", "apixaban"),
    "search, a common word": ("/cases/", "the"),
    "search, three common words": ("/cases/", "blood pressure okay"),
    "search, a common phrase": ("/cases/", '"in the"'),
    "search, a word never said": ("/cases/", "xylophone"),
    "dashboard": ("/dashboard/", None),
    "dashboard, five filters": (f"/dashboard/?{FILTERS}", None),
    "API list": ("/api/v1/cases/", None),
    "API dashboard": ("/api/v1/dashboard/", None),
    "registry.csv": ("/api/v1/registry.csv", None),
}


def table() -> Iterator[str]:
    client = Client(headers={"Host": "localhost"})
    client.force_login(new_person("pat", Role.REVIEWER, "Pat"), "django.contrib.auth.backends.ModelBackend")
    yield "| request | median ms | slowest ms | median processor ms | queries |\n| --- | --- | --- | --- | --- |"
    for name, (path, words) in ASKED.items():
        _ask(client, path, words)
        with CaptureQueriesContext(connection) as queries:
            _ask(client, path, words)
        count = len(queries)
        wall, processor = zip(*(_ask(client, path, words) for _ in range(REPEATS)), strict=True)
        yield f"| {name} | {median(wall):.0f} | {max(wall):.0f} | {median(processor):.0f} | {count} |"


def _ask(client: Client, path: str, words: str | None) -> tuple[float, float]:
    # A request to the server opens its own connection, whose cache is empty.
    connection.close()
    wall, processor = time.perf_counter(), time.process_time()
    response = client.post(path, {"words": words}, secure=True) if words else client.get(path, secure=True)
    assert response.status_code == 200, f"{path} answered {response.status_code}"
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)
