from importlib import import_module

from django.apps import AppConfig


class Integration(AppConfig):
    name = "cdss.integration"

    def ready(self) -> None:
        import_module("cdss.integration.receivers")
