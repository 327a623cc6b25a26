from typing import Any

from cdss.cases.background.tasks import task
from cdss.cases.models import Job, Recording
from cdss.review.media import uploads, waveform


@task("prepare_upload", Job.Queue.MEDIA)
def prepare_upload(job: Job) -> None:
    recording = Recording.objects.select_related("case", "playable").get(pk=job.subject)
    uploads.prepare(job, recording)
    waveform.levels_of(recording.case, recording)


def prepare_once_read(instance: Recording, **_: Any) -> None:
    """Not before, since recognition needs the processor first."""
    if instance.kind == Recording.Kind.MEDIA and (instance.length_s or instance.problem):
        prepare_upload.request(instance.pk, instance.case)
