from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.routing import URLRouter
from django.urls import path, re_path

from cdss.camera import routing as camera
from cdss.live.consumer import ScreenConsumer


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()


# Django's types for `path` know views alone.
screen: Any = ScreenConsumer.as_asgi()
nothing: Any = NoSuchSocket.as_asgi()
routes: list[Any] = [
    path("ws/bays/<int:bay_id>/", screen),
    path("ws/bays/<int:bay_id>/wall/", screen, {"wall": True}),
    path("ws/cases/<uuid:case_id>/", screen),
    *camera.routes,
    re_path("", nothing),
]
sockets = URLRouter(routes)
