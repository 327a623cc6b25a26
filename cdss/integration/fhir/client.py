"""Talks to the site's FHIR server."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx
from fhir.resources.R4B.bundle import Bundle

from cdss.cases.errors import RefusedError
from cdss.integration import outbound
from cdss.integration.fhir.codes import FHIR_JSON, Json
from cdss.integration.fhir.subject import search_for
from cdss.integration.models import FhirServer
from cdss.integration.sealing import unseal

TRANSACTION_S = 90


class NotTakenError(RefusedError):
    """The server is known to have stored nothing. After any other failure it may have."""


class Client:
    def __init__(self, http: httpx.Client, base: str) -> None:
        self._http, self._base = http, base.rstrip("/")

    def transact(self, bundle: Json) -> None:
        Bundle.model_validate(bundle)
        headers = {"Content-Type": FHIR_JSON, "Prefer": "return=minimal"}
        timeout = httpx.Timeout(TRANSACTION_S, connect=outbound.CONNECT_S)
        answer = _post(self._http, self._base, json=bundle, headers=headers, timeout=timeout)
        statuses = [str(entry.get("response", {}).get("status", "")) for entry in answer.get("entry", [])]
        if answer.get("type") != "transaction-response" or not all(status.startswith("2") for status in statuses):
            raise RefusedError("The FHIR server did not confirm the transaction. Is the base address right?")

    def find(self, kind: str, identifier: Json) -> list[Json]:
        """By POST, which keeps a record number out of the server's access log."""
        found = _post(self._http, f"{self._base}/{kind}/_search", data=search_for(identifier))
        resources = (entry.get("resource", {}) for entry in found.get("entry", []))
        # A server may ignore a parameter that it does not know, and answer with all that it has.
        return [each for each in resources if each.get("resourceType") == kind and _bears(each, identifier["value"])]


@contextmanager
def connected(server: FhirServer) -> Iterator[Client]:
    with outbound.client(headers={"Accept": FHIR_JSON}) as http:
        if server.sign_in == FhirServer.SignIn.BASIC:
            http.auth = (server.user, unseal(server.sealed_secret))
        elif server.sign_in == FhirServer.SignIn.BEARER:
            http.headers["Authorization"] = f"Bearer {unseal(server.sealed_secret)}"
        elif server.sign_in == FhirServer.SignIn.OAUTH:
            grant = {"grant_type": "client_credentials"} | ({"scope": server.scope} if server.scope else {})
            client = (server.user, unseal(server.sealed_secret))
            token = _post(http, server.token_url, data=grant, auth=client, headers={"Accept": "application/json"})
            http.headers["Authorization"] = f"Bearer {token.get('access_token')}"
        yield Client(http, server.url)


def _bears(resource: Json, number: str) -> bool:
    return any(identifier.get("value") == number for identifier in resource.get("identifier", []))


def _post(http: httpx.Client, url: str, **request: Any) -> Json:
    try:
        response = http.post(url, **request)
    except httpx.HTTPError as error:
        never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | outbound.OffLimitsError)
        raise (NotTakenError if never_left else RefusedError)(f"The FHIR server: {outbound.cause_of(error)}") from None
    answer: Json = {}
    with suppress(ValueError, TypeError):
        answer = dict(response.json())
    if response.is_success:
        return answer
    issues = (issue.get("diagnostics") or issue.get("details", {}).get("text", "") for issue in answer.get("issue", []))
    cause = f"The FHIR server answered {response.status_code} {response.reason_phrase}. {' '.join(issues)}"
    raise (RefusedError if response.is_server_error else NotTakenError)(cause[:500].replace("\0", "").strip())
