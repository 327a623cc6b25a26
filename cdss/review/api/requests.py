"""What the routes of a review have in common."""

from hashlib import sha256
from typing import Annotated
from uuid import uuid4

from pydantic import Field, StringConstraints
from rest_framework import serializers
from rest_framework.request import Request

from cdss.accounts.access import Access
from cdss.api.idempotency import key_of
from cdss.protocol.events import LONGEST_CASE_S

Time = Annotated[float, Field(ge=0, le=LONGEST_CASE_S, description="Seconds from the case's second zero.")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class At(serializers.Serializer[None]):
    at = serializers.FloatField(min_value=0, max_value=LONGEST_CASE_S, help_text="Seconds from second zero.")


def author_of(request: Request) -> str:
    return Access.of(request.user).name


def command_of(request: Request) -> str:
    """The key reaches the log itself, so a retry adds nothing even if the first answer was never kept."""
    key = key_of(request)
    return sha256(f"{request.user.pk} {request.path} {key}".encode()).hexdigest()[:32] if key else uuid4().hex
