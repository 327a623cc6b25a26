from django.apps import AppConfig
from django.db.models.signals import post_save

from cdss.cases.signals import case_written, redacting


class CameraConfig(AppConfig):
    name = "cdss.camera"

    def ready(self) -> None:
        from cdss.camera import frames, tasks, watching

        redacting.connect(frames.erase)
        case_written.connect(tasks.follow_pauses)
        post_save.connect(watching.follow_recording, "cases.Recording")
