from typing import Any

from django.urls import path

from cdss.live.consumer import ScreenConsumer

# Django's types for `path` know views alone.
screen: Any = ScreenConsumer.as_asgi()
routes: list[Any] = [
    path("ws/bays/<int:bay_id>/", screen),
    path("ws/bays/<int:bay_id>/wall/", screen, {"wall": True}),
    path("ws/cases/<uuid:case_id>/", screen),
]
