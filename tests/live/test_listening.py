"""The states that pass within seconds, which a test through a socket could miss."""

from datetime import timedelta

import pytest
from django.utils import timezone

from cdss.cases.models import Case, Recording
from cdss.live.listening import Means, judge

NOW = timezone.now()
WELL = Means(has_worker=True, disk_is_full=False)


@pytest.mark.parametrize(
    ("sound", "waiting", "means", "state"),
    [
        ({}, None, WELL, "listening"),
        ({"audible": [[0, 27]]}, None, WELL, "muted"),
        ({"recognised_s": 20}, None, WELL, "behind"),
        ({}, 20, WELL, "behind"),
        ({"length_s": 1, "recognised_s": 1, "audible": [[0, 1]]}, None, WELL, "behind"),
        ({"recognised_s": 20}, None, WELL._replace(has_worker=False), "no_worker"),
        ({"fed_at": NOW - timedelta(seconds=3)}, None, WELL, "lost"),
        ({"fed_at": NOW - timedelta(seconds=3)}, None, WELL._replace(disk_is_full=True), "disk_full"),
    ],
)
def test_each_way_of_not_hearing_has_its_name(monkeypatch, sound, waiting, means, state):
    monkeypatch.setattr(timezone, "now", lambda: NOW)
    case = Case(live=True, started_at=NOW - timedelta(seconds=30))
    heard = {"offset_s": 0, "length_s": 30, "recognised_s": 30, "audible": [[0, 30]], "fed_at": NOW}
    stream = Recording(kind=Recording.Kind.STREAM, **heard | sound)
    assert judge(case, [stream], {"ended": False, "paused": False}, {}, waiting, means)["state"] == state
