from uuid import uuid4

from django.utils import timezone

from cdss.cases.actions.cases import start_case
from cdss.cases.reading import fold
from cdss.privacy.erasure import erase


def test_erasing_one_case_does_not_make_a_live_one_be_read_again(transactional_db):
    old, running = (start_case(uuid4(), timezone.now(), live=True) for _ in range(2))
    folded = fold(running)
    erase(old.pk)
    assert fold(running) is folded
