import time
from typing import Any

from django.core.cache import cache
from rest_framework.throttling import BaseThrottle

from cdss.api.settings import REQUESTS_A_MINUTE


class RequestsAMinute(BaseThrottle):
    """A counter for each caller and minute. DRF's own keeps a list of times, which is slow at this rate."""

    def allow_request(self, request: Any, view: Any) -> bool:
        key = f"requests:{request.user.pk or request.META.get('REMOTE_ADDR')}:{time.time() // 60:.0f}"
        made = 1 if cache.add(key, 1, 120) else cache.incr(key)
        return made <= REQUESTS_A_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60
