from importlib import import_module

from django.apps import AppConfig


class PrivacyConfig(AppConfig):
    name = "cdss.privacy"

    def ready(self) -> None:
        # For its receivers.
        import_module("cdss.privacy.erasure")
