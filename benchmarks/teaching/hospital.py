"""A site that uses the REST API alone, as an administrator."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import click

from benchmarks.server import Server
from cdss.evaluation.truth import LabelledCase
from cdss.protocol.result import Json


class Hospital:
    def __init__(self, server: Server) -> None:
        self._server = server

    def call(self, method: str, route: str, **request: Any) -> Any:
        response = self._server.admin.request(method, f"/api/v1/{route}", **request)
        if response.is_error:
            raise click.ClickException(f"{method} {route}: {response.text}")
        return response.json()

    def wait(self, route: str, is_over: Callable[[Json], bool]) -> Json:
        while not is_over(answer := self.call("GET", route)):
            time.sleep(1)
        return dict(answer)

    def upload(self, case: LabelledCase) -> tuple[str, Json]:
        """The product reads only the times and the words of the file."""
        case_id = self.call("POST", "cases/", json={})["id"]
        self.call("POST", f"cases/{case_id}/recordings/", files={"file": ("case.csv", case.transcript.read_bytes())})
        return case_id, self._server.analysis(case_id)

    def review(self, case_id: str, corrections: Sequence[tuple[float, Json]]) -> None:
        for moment, correction in corrections:
            self.call("POST", f"cases/{case_id}/corrections/", json={"time": moment, "correction": correction})
        self.call("PUT", f"cases/{case_id}/sign-off/", json={})

    def teach(self) -> Json:
        model_id = self.call("POST", "models/")["id"]
        model = self.wait(f"models/{model_id}/", lambda model: model["state"] != "teaching")
        if model["state"] != "ready":
            raise click.ClickException(f"teaching ended as {model['state']}: {model['error']}")
        return model

    def activate(self, model: Json) -> None:
        self.call("PUT", "models/in-use/", json={"model": model["id"], "accept_cautions": True})
        change = self.wait("models/in-use/", lambda site: site["latest_change"]["state"] != "waiting")["latest_change"]
        if change["error"]:
            raise click.ClickException(change["error"])
