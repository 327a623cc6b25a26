"""Schemathesis over every operation, in this process and with no network. EXAMPLES=200 makes it a long run."""

import os
import socket

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from cdss.accounts.roles import SCOPES, Role
from cdss.api.reference import schema
from cdss.api.results import CaseAnalysis
from cdss.cases.actions.protocols import current_version
from cdss.cases.models import Recording
from cdss.cases.reading import forget_folds
from cdss.integration.models import FhirServer, Identity, Monitor, Webhook
from cdss.integration.webhooks.outbox import ping
from cdss.protocol.entries import End
from cdss.protocol.events import Monitored
from cdss.protocol.facts import Detail, Medication, Reading
from cdss.teaching.models import SiteModel
from tests.integration.site import hear, new_case, tap
from tests.logs import finding, order
from tests.people import token_client, user_as

EXAMPLES = int(os.environ.get("EXAMPLES", 2))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
FHIR_SERVER = {"url": "http://127.0.0.1/", "record_system": "urn:mrn", "encounter_system": "urn:visit"}
# It fetches from whatever address it is given.
LEFT_OUT = {"PUT /api/v1/identity-provider/"}


@pytest.fixture
def caller(db):
    return token_client(*SCOPES)


@pytest.fixture
def known(caller):
    """By the name of a path's parameter, something that exists."""
    case, webhook = new_case(300, "Bay 1"), Webhook(url="http://127.0.0.1/")
    hear(case, 10, "airway", finding("bleeding_major"), order("txa", 1, "g"), phase="primary", sbp=70, age=40)
    hear(
        case,
        20,
        Medication(name="ketamine"),
        Detail(name="allergies", text="none"),
        Reading(name="hr", value=9, sure=False),
    )
    tap(case, 30, Monitored(readings=[Reading(name="spo2", value=85)]))
    tap(case, 200, End())
    webhook.renew_secret()
    FhirServer.objects.create(**FHIR_SERVER)
    Identity.objects.create(case=case, record_number="A1", encounter="V1", linked_by="Pat")
    return {
        "case_id": case.pk,
        "bay_id": case.bay_id,
        "webhook_id": webhook.pk,
        "delivery_id": ping(webhook).pk,
        "monitor_id": Monitor.objects.create(name="Monitor", address="127.0.0.1", bay=case.bay).pk,
        "recording_id": Recording.objects.create(case=case, kind="transcript", name="a.csv", closed=True).pk,
        "model_id": SiteModel.objects.create(number=1, created_by="Pat").pk,
        "comment_id": case.comments.create(time=1, text="A comment", author="Pat", user=caller.user).pk,
        "follow_up_id": case.follow_ups.create(text="A task", owner="Pat", author="Pat").pk,
        "person_id": user_as(Role.CLINICIAN).person.pk,
        "device_id": user_as(Role.DEVICE).device.pk,
        "token_id": token_client().user.token.pk,
        "kind": "adult",
        "number": 1,
    }


@pytest.fixture
def good_bodies(known):
    """Where chance alone seldom finds a body that is taken."""
    bay, case, tick = known["bay_id"], "/cases/{case_id}", {"kind": "mark", "item": "pulses", "state": "done"}
    draft = {"based_on": 1, "document": current_version("adult").document | {"name": "Another name"}}
    return {
        "POST /devices/": {"name": "Tablet", "bay": bay},
        "POST /monitors/": {"name": "Second", "address": "127.0.0.1", "bed": "2", "bay": bay},
        "POST /webhooks/": {"url": "http://127.0.0.1/"},
        "PUT /fhir-server/": FHIR_SERVER,
        "POST /protocols/{kind}/preview/": draft,
        "POST /protocols/{kind}/versions/": draft,
        f"POST {case}/entries/": {"entry": tick},
        f"POST {case}/corrections/": {"correction": tick},
        f"POST {case}/moves/": {"targets": ["u1/sbp"], "to": str(new_case(10, "Bay 2").pk)},
        f"PUT {case}/verdicts/": {"rule": "hypotension", "time": 10, "judgement": "right"},
    }


@pytest.fixture
def application(monkeypatch):
    for holder, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(holder, name, lambda *_, **__: pytest.fail("a request tried to reach the network"))
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_and_nothing_in_it_was_guessed(known):
    schema.cache_clear()
    validate_schema(schema())
    assert not GENERATOR_STATS
    assert all(len(each["description"]) > 30 for methods in schema()["paths"].values() for each in methods.values())
    analysis = token_client().get(f"/api/v1/cases/{known['case_id']}/analysis/").json()
    assert set(analysis) == set(CaseAnalysis.__annotations__)


def test_no_request_gives_a_server_error_or_an_answer_that_the_schema_does_not_describe(
    caller, known, good_bodies, application
):
    # Its client for WSGI asks for compression, and cannot undo it.
    headers = {"Authorization": caller.authorization, "Accept-Encoding": "identity"}
    api = schemathesis.openapi.from_dict(schema())
    api.app, failures, succeeded = application, [], set()

    def attempt(case, real):
        if real:
            case.path_parameters |= {name: str(known[name]) for name in case.path_parameters if name in known}
        case.query.pop("wait", None)
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        forget_folds()
        if response.status_code < 300:
            succeeded.add(case.operation.label)
        case.validate_response(response, checks=CHECKS)

    operations = [each for each in (result.ok() for result in api.get_all_operations()) if each.label not in LEFT_OUT]
    for operation in operations:
        # A long run also sends what the schema forbids, and names things that do not exist.
        cases, real = operation.as_strategy(), st.just(True)
        if "EXAMPLES" in os.environ:
            cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
            real = st.sampled_from([True] * 9 + [False])
        options = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck), "deadline": None}
        try:
            if body := good_bodies.get(operation.label.replace("/api/v1", "")):
                names = {each.name: str(known[each.name]) for each in operation.path_parameters}
                attempt(operation.Case(path_parameters=names, body=body, media_type="application/json"), real=False)
            settings(max_examples=EXAMPLES, derandomize=True, **options)(given(cases, real)(attempt))()
        except (Exception, BaseExceptionGroup) as failure:
            failures.append(f"{operation.label}: {failure!r} {getattr(failure, '__notes__', '')}"[:3000])
    print(
        f"{len(succeeded)} of {len(operations)} succeeded; not:",
        *{each.label for each in operations} - succeeded,
        sep="\n",
    )
    assert not failures, "\n\n".join(failures)
    assert len(succeeded) > 0.75 * len(operations)
