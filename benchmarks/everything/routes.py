"""Finds every route in the URL configuration, and times it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import httpx
from django.conf import settings
from django.urls import URLResolver, get_resolver

from benchmarks.everything.asking import LEFT_OUT, NOTHING, RECIPES, Recipe
from benchmarks.everything.site import rest
from benchmarks.everything.things import Things
from benchmarks.everything.timing import NOT_WRITTEN, Results, Run, repeated
from cdss.cases.reading import forget_folds

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
FORM_TO_ITSELF = re.compile(r'<form(?![^>]*action=)[^>]*method="post"')


def routes(patterns: Iterable[Any], prefix: str = "/") -> Iterator[tuple[str, Any]]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback


def short(route: str) -> str:
    return re.sub(r"<\w+:", "<", route)


def requests() -> Iterator[str]:
    """A page does not declare its methods. It is asked for by GET, and its answer tells whether it takes a POST."""
    for route, view in routes(get_resolver().url_patterns):
        methods = [name for name in METHODS if hasattr(view.cls, name.lower())] if hasattr(view, "cls") else ["GET"]
        yield from (f"{method} {short(route)}" for method in methods)


class Walk:
    def __init__(self, things: Things, only: str) -> None:
        self._things, self._only, self._admin = things, only, things.web.signed_in()
        self._found = set(requests())

    def results(self) -> Results:
        files = [f"GET {settings.STATIC_URL}{name}" for name in ("app.js", "app.css", "review.js", "sample.mp3")]
        plain = [name for name in self._found if name.startswith("GET") and name not in RECIPES | LEFT_OUT]
        results: Results = {}
        for name, recipe in (dict.fromkeys(sorted(plain) + files, NOTHING) | RECIPES).items():
            if re.search(self._only, name):
                results |= self._timed(name, recipe)
        written = {name.partition(",")[0] for name in (*plain, *RECIPES)}
        return results | {name: LEFT_OUT.get(name, NOT_WRITTEN) for name in sorted(self._found - written)}

    def _timed(self, name: str, recipe: Recipe) -> Results:
        forget_folds()
        try:
            return {name: repeated(partial(self._run, name, recipe))}
        except httpx.HTTPStatusError as error:
            if error.response.status_code == 405 and name not in RECIPES:
                self._found.remove(name)
                self._found.add(name.replace("GET", "POST"))
                return {}
            return {name: f"NOT TIMED: it answered {error.response.status_code}"}
        except Exception as error:
            # The rest of the table is still worth having.
            return {name: f"NOT TIMED: {error!r}"}

    def _run(self, name: str, recipe: Recipe) -> Run:
        rest()
        ask, (method, route) = recipe(self._things), name.partition(",")[0].split()
        ids, client = self._things.ids | ask.ids, ask.client or self._admin
        address = re.sub(r"<(\w+)>", lambda part: str(ids[part[1]]), route)
        request, answers = client.build_request(method, address, params=ask.query, **ask.options), []

        def send() -> int:
            answers.append(client.send(request))
            return answers[0].num_bytes_downloaded

        run = self._things.web.counted(send)
        if answers[0].is_error and not ask.may_fail:
            answers[0].raise_for_status()
        if method == "GET" and "html" in answers[0].headers.get("Content-Type", ""):
            self._found.update([f"POST {route}"] if FORM_TO_ITSELF.search(answers[0].text) else [])
        return run
