from django.apps import AppConfig
from django.db.models.signals import post_save

from cdss.cases.signals import case_written, redacting, words_erased


class ReviewConfig(AppConfig):
    name = "cdss.review"

    def ready(self) -> None:
        from cdss.review import redaction, state, tasks

        case_written.connect(state.follow_log)
        redacting.connect(redaction.erase_sound)
        words_erased.connect(redaction.erase_quotations)
        post_save.connect(tasks.prepare_once_read, "cases.Recording")
