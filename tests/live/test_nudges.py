"""Nudges between processes, through a real Redis that comes and goes."""

import asyncio
import subprocess
import tempfile
from contextlib import contextmanager
from uuid import uuid4

from cdss.live import nudges
from cdss.live.nudges import Nudge


@contextmanager
def running(redis, socket):
    with subprocess.Popen(
        [redis, "--port", "0", "--unixsocket", socket, "--save", ""], stdout=subprocess.DEVNULL
    ) as it:
        try:
            yield
        finally:
            it.kill()


def test_nudges_cross_processes_once_redis_is_there_and_again_after_it_was_killed(require, settings, monkeypatch):
    redis, heard = require("redis-server"), []

    async def reaches(other):
        """A nudge that is sent before the subscription stands is lost, so it is sent until it comes."""
        nudge = Nudge(uuid4(), 7)
        async with asyncio.timeout(60):
            while nudge not in heard:
                other.waiting.put(nudge)
                await asyncio.sleep(0.05)

    async def come_and_go(socket):
        listening, other = asyncio.create_task(nudges.listen(heard.append)), nudges._Sender()
        await asyncio.sleep(0)
        for _ in range(2):
            nudges.nudge_screens(own := uuid4(), None)
            await asyncio.sleep(0)
            assert Nudge(own, None) in heard
            with running(redis, socket):
                await reaches(other)
        listening.cancel()

    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        settings.REDIS_URL = f"unix://{folder}/redis"
        layer = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [settings.REDIS_URL]}}
        settings.CHANNEL_LAYERS = {"default": layer}
        monkeypatch.setattr(nudges, "RETRY_AFTER_S", 0.05)
        asyncio.run(come_and_go(f"{folder}/redis"))
    nudges._sender.cache_clear()
