from contextlib import suppress
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from cdss.cases.actions.cases import start_case
from cdss.cases.actions.entries import enter
from cdss.cases.models import Case
from cdss.cases.reading import fold
from cdss.protocol.entries import Note


@pytest.mark.django_db(transaction=True)
def test_a_fold_is_extended_by_what_was_committed_and_never_by_what_was_rolled_back():
    start_case(case_id := uuid4(), timezone.now(), live=True)

    def folded_after(text):
        enter(case_id, text, timezone.now(), Note(text=text), "Nurse")
        return fold(Case.objects.get(pk=case_id))

    def notes(folded):
        return [noted.fact.text for noted in folded.chart.record.of(Note)]

    first = folded_after("first")
    with suppress(OSError), transaction.atomic():
        assert notes(folded_after("lost")) == ["first", "lost"]
        raise OSError
    with transaction.atomic():
        second = folded_after("second")
    assert (notes(first), notes(second)) == (["first"], ["first", "second"])
    assert fold(Case.objects.get(pk=case_id)) is second
    assert second.events[0] is first.events[0]
