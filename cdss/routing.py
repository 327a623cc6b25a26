"""Every socket, as urls.py has every page."""

from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import re_path

from cdss.camera import routing as camera
from cdss.live import routing as live


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


routes = [*live.routes, *camera.routes]
# Django's types for `re_path` know views alone.
nothing: Any = NoSuchSocket.as_asgi()
fallback: Any = re_path("", nothing)
sockets = URLRouter([*routes, fallback])
