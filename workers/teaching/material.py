"""Which cases, films and weights a candidate is taught from and compared on."""

from math import ceil
from pathlib import Path

from django.db import transaction

from cdss.cases.errors import RefusedError
from cdss.cases.models import Case, Recording
from cdss.protocol.facts import PHASES
from cdss.teaching import actions, examples
from cdss.teaching.models import Lesson, SiteModel
from cdss.teaching.truth import Truth
from recognition.recogniser import understanding_weights
from recognition.training.provenance import fingerprint, recorded_cases
from recognition.video.decode import has_picture
from workers.teaching.messages import Film


def choose_cases(model: SiteModel, current: SiteModel | None, standard_version: str) -> tuple[list[Case], list[Case]]:
    """Those to learn from, and those kept apart that no model in the comparison has met. Both are recorded."""
    actions.check_stock()
    to_learn = list(examples.usable(apart=False).select_related("case")[: examples.MOST_TO_LEARN])
    apart = list(examples.usable(apart=True).select_related("case")[: examples.MOST_TO_COMPARE])
    known = {example.fingerprint for example in to_learn}
    known |= recorded_cases(weights_of(None), standard_version) or set()
    if current:
        known |= recorded_cases(weights_of(current), current.version) or set()
    apart = [each for each in apart if known.isdisjoint({each.fingerprint, _as_corrected(each.case)})]
    if min(len(to_learn), len(apart)) < examples.FEWEST_A_SIDE:
        raise RefusedError(
            f"fewer than {examples.FEWEST_A_SIDE} of the cases kept apart are new to the models, which have "
            "been trained on the same words before. Sign off cases of your own."
        )
    with transaction.atomic():
        model.lessons.all().delete()
        Lesson.objects.bulk_create(
            Lesson(model=model, case=each.case, apart=bool(each.apart)) for each in (*to_learn, *apart)
        )
    return [each.case for each in to_learn], [each.case for each in apart]


def weights_of(model: SiteModel | None) -> Path:
    """With no model of the site's, the standard one's."""
    from recognition.understanding.model import SHIPPED

    return model.folder / SHIPPED.name if model else understanding_weights()


def film_of(case: Case, truth: Truth) -> Film | None:
    if (boundaries := truth.chart.record.boundaries) is None:
        return None
    starts = boundaries.fact.starts
    phases = [(starts[phase], phase) for phase in PHASES if phase in starts]
    for recording in case.recordings.filter(kind=Recording.Kind.MEDIA).exclude(upload="").defer("state"):
        if has_picture(recording.uploaded):
            return Film(phases=phases, upload=str(recording.upload), offset_s=recording.start_s)
    frames = {ceil(frame.time): frame.file_name for frame in case.frames.all()}
    return Film(phases=phases, frames=frames) if frames else None


def _as_corrected(case: Case) -> str:
    return fingerprint(case.utterances.values_list("text", flat=True))
