"""What keeps the answers quick, held by counts and sizes."""

import gzip
import json
from uuid import uuid4

import pytest
from django.db import connection
from django.http import HttpResponse, JsonResponse
from django.test.utils import CaptureQueriesContext
from fontTools.ttLib.tables.otBase import BaseTTXConverter

from benchmarks.everything import asking, routes
from benchmarks.everything.cases import like
from cdss.accounts.roles import Role
from cdss.api.compression import LargeAnswers
from cdss.programme.report import report_pdf
from cdss.teaching.models import Lesson
from tests.people import client_as
from tests.programme.cases import pages_of, stored, usual
from tests.teaching.site import ready, stocked

LARGE = {"lines": ["Airway is clear."] * 2000}


def test_the_benchmark_asks_for_no_route_that_has_gone():
    found = {name.split()[1] for name in routes.requests()}
    assert {name.partition(",")[0].split()[1] for name in asking.RECIPES | asking.LEFT_OUT} <= found


def test_more_models_take_no_more_queries_and_each_counts_its_own_cases(db):
    stocked()
    admin, model = client_as(Role.ADMINISTRATOR), ready()

    def queries(address):
        admin.get(address)
        with CaptureQueriesContext(connection) as made:
            assert admin.get(address).status_code == 200
        return len(made)

    before = queries("/models/"), queries("/api/v1/models/")
    for number in (2, 3):
        (copy := like(model, id=uuid4(), number=number)).save()
        Lesson.objects.bulk_create(Lesson(model=copy, apart=apart) for apart in [True, *[False] * number])
    assert (queries("/models/"), queries("/api/v1/models/")) == before
    listed = admin.get("/api/v1/models/").json()["results"]
    assert [(each["cases_learnt"], each["cases_erased"]) for each in listed] == [(3, 3), (2, 2), (3, 0)]


def test_a_report_parses_none_of_its_fonts_layout_tables(db, monkeypatch):
    monkeypatch.setattr(BaseTTXConverter, "decompile", lambda table, *_: parsed.append(table.tableTag))
    parsed = []
    assert "Trauma resuscitation report" in pages_of(report_pdf(stored(usual())))[0]
    assert not {"GPOS", "GSUB"} & {*parsed}


@pytest.mark.parametrize(
    ("address", "answer", "compressed"),
    [
        ("10.0.0.7", JsonResponse(LARGE), True),
        ("127.0.0.1", JsonResponse(LARGE), False),
        ("10.0.0.7", JsonResponse({"secret": "cdss_" * 100}), False),
        ("10.0.0.7", HttpResponse(json.dumps(LARGE)), False),
    ],
)
def test_only_large_data_for_another_machine_is_compressed(rf, address, answer, compressed):
    plain, request = answer.content, rf.get("/", REMOTE_ADDR=address, headers={"Accept-Encoding": "gzip"})
    sent = LargeAnswers(lambda _: answer)(request).content
    assert (len(sent) < len(plain) / 5 and gzip.decompress(sent) == plain) if compressed else sent == plain
