from django.apps import AppConfig


class ProgrammeConfig(AppConfig):
    name = "cdss.programme"

    def ready(self) -> None:
        from cdss.programme import following  # noqa: F401
