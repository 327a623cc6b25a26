from django.apps import AppConfig

from cdss.cases.signals import case_changed, case_written
from cdss.live.nudges import nudge_screens


class LiveConfig(AppConfig):
    name = "cdss.live"

    def ready(self) -> None:
        from cdss.cases.actions.streams import hear_last_words

        case_changed.connect(nudge_screens)
        case_written.connect(hear_last_words)
