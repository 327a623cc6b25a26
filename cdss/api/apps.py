from importlib import import_module

from django.apps import AppConfig


class Api(AppConfig):
    name = "cdss.api"

    def ready(self) -> None:
        import_module("cdss.api.idempotency")
