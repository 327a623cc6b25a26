"""What a screen is sent, with no socket and on the test's own thread, which alone sees its transaction."""

import json
from types import SimpleNamespace
from unittest.mock import patch

from asgiref.sync import async_to_sync, sync_to_async

from cdss.live import pictures
from cdss.live.survey import survey_of


def _here(work, *args, **options):
    return sync_to_async(work)(*args, **options)


def shown(feed, access):
    survey, watcher = survey_of([feed.subject]), SimpleNamespace(picture_of=lambda s, _: _here(pictures.draw, s, None))
    assert feed.allows(access, survey)
    with patch("cdss.live.feed.in_thread", _here):
        return [json.loads(message) for message in async_to_sync(feed.messages)(access, survey, watcher)]
