"""A case's log as a feed. A reader keeps one number, and can go on from it after any break."""

import time
from uuid import UUID

from django.db import connection
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts.access import needs
from cdss.accounts.roles import Ability
from cdss.api.authentication import BearerToken
from cdss.api.shapes import gives, valid
from cdss.cases.access import case_or_404
from cdss.cases.reading import fold
from cdss.protocol.events import Body, Event

LOOK_EVERY_S = 0.2


class Position(serializers.Serializer[None]):
    after = serializers.IntegerField(default=0, min_value=0, help_text="The `after` of the last answer.")
    limit = serializers.IntegerField(default=200, min_value=1, max_value=1000)
    wait = serializers.FloatField(default=0, min_value=0, max_value=8, help_text="Seconds to wait for an event.")


class LoggedEvent(TypedDict):
    """`afterwards` marks a correction made in review, or a later recognition."""

    seq: int
    id: str
    time: float
    author: str | None
    afterwards: bool
    body: Body


class EventFeed(TypedDict):
    """When `revision` changes, earlier words were corrected or erased: drop your copy and read from 0 again."""

    events: list[LoggedEvent]
    after: int
    more: bool
    ended: bool
    revision: int


class Events(APIView):
    @needs(Ability.READ_CASES)
    @extend_schema(parameters=[Position], responses=gives(EventFeed))
    def get(self, request: Request, case_id: UUID) -> Response:
        """All that was heard, entered or measured, in the order in which it was stored. Numbers have no gaps."""
        asked = valid(Position, request.query_params.dict())
        after, deadline = asked["after"], time.monotonic() + asked["wait"]
        while (case := case_or_404(request.user, case_id)).last_seq <= after and time.monotonic() < deadline:
            # A reader that waits must not hold one of the pool's connections.
            if not connection.in_atomic_block:
                connection.close()
            time.sleep(LOOK_EVERY_S)
        # The token may have been revoked during the wait.
        if asked["wait"]:
            BearerToken().authenticate(request)
        folded = fold(case)
        page = folded.events[after : after + asked["limit"]]
        feed = {"after": page[-1].seq if page else after, "more": folded.seq > after + len(page), "ended": case.ended}
        return Response({"events": [*map(_shown, page)], **feed, "revision": case.revision})


def _shown(event: Event) -> dict[str, object]:
    fields = {name: getattr(event, name) for name in LoggedEvent.__annotations__}
    return fields | {"body": event.body.model_dump(mode="json")}
