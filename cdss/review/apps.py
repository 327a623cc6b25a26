from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "cdss.review"

    def ready(self) -> None:
        from cdss.cases.signals import case_written
        from cdss.review import state

        case_written.connect(state.follow_log)
