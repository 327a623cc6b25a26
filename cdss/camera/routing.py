from typing import Any

from django.urls import path

from cdss.camera.consumer import CameraConsumer

# Django's types for `path` know views alone.
camera: Any = CameraConsumer.as_asgi()
routes: list[Any] = [path("ws/cases/<uuid:case_id>/camera/", camera)]
