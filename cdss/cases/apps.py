from django.apps import AppConfig
from django.conf import settings

from cdss.cases.background import broker
from cdss.cases.signals import job_requested


class CasesConfig(AppConfig):
    name = "cdss.cases"

    def ready(self) -> None:
        if settings.REDIS_URL:
            job_requested.connect(broker.wake)
