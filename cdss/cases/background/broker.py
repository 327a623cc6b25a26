"""Wakes Celery's workers. A message names a queue and nothing else, so losing or doubling one does no harm."""

import logging
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

if TYPE_CHECKING:
    from celery import Celery

logger = logging.getLogger(__name__)

RUN_DUE = "cdss.run_due"
# Any one call sets a worker on all that is due, so more would only fill Redis while a worker is away.
MOST_WAITING = 8
TIMEOUT_S = 3

_sender = ThreadPoolExecutor(1, "broker")
_unsent: set[str] = set()
_failing: set[str] = set()


@cache
def celery() -> "Celery":
    from celery import Celery

    # Celery's Django fix-up would close the database's pool after every task.
    app = Celery("cdss", broker=settings.REDIS_URL.replace("unix://", "redis+socket://", 1), fixups=[])
    app.conf.update(
        broker_transport_options={
            # Nothing is kept for redelivery: the job's row outlives the message, and beat calls again.
            "ack_emulation": False,
            "priority_steps": [0],
            "socket_connect_timeout": TIMEOUT_S,
            "socket_timeout": TIMEOUT_S,
            "socket_keepalive": True,
            # Or a worker would wait for up to 51 s on a connection that has died without a word.
            "health_check_interval": TIMEOUT_S,
        },
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
    )
    return app


def wake(queue: str, **_: Any) -> None:
    """Returns at once, so that no acknowledgement waits for Redis."""
    if queue not in _unsent:
        _unsent.add(queue)
        _sender.submit(_send, str(queue))


def _send(queue: str) -> None:
    _unsent.discard(queue)
    try:
        with celery().producer_or_acquire() as producer:
            producer.connection.ensure_connection(max_retries=0)
            if producer.channel.queue_declare(queue).message_count < MOST_WAITING:
                celery().send_task(RUN_DUE, [queue], queue=queue, producer=producer)
        _failing.clear()
    except Exception:
        if not _failing:
            logger.exception("The workers cannot be woken through Redis")
        _failing.add(queue)
