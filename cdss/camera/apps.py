from django.apps import AppConfig
from django.db.models.signals import post_save

from cdss.cases.signals import case_written, redacting


class CameraConfig(AppConfig):
    name = "cdss.camera"

    def ready(self) -> None:
        from cdss.camera import frames, watching

        redacting.connect(frames.erase)
        case_written.connect(frames.erase_paused)
        post_save.connect(watching.follow_recording, "cases.Recording")
