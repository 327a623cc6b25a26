"""The words and the sound behind an entry."""

from uuid import UUID

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from cdss.accounts.access import needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.ranges import ranged
from cdss.cases.access import case_or_404
from cdss.cases.files import sound
from cdss.cases.reading import fold
from cdss.protocol.screen import panels

# So that the first and last syllables are not clipped.
MARGIN_S = 0.4


@needs(Ability.BEDSIDE, Ability.READ_CASES, what="Read the transcript")
@require_safe
def transcript(request: HttpRequest, case_id: UUID) -> HttpResponse:
    return JsonResponse({"transcript": panels.transcript(fold(case_or_404(request.user, case_id)).chart.record.heard)})


@needs(Ability.BEDSIDE, Ability.READ_CASES, audit=Action.PLAYBACK, what="Played the sound behind an entry")
@require_safe
def audio(request: HttpRequest, case_id: UUID, number: int) -> HttpResponseBase:
    utterance = case_or_404(request.user, case_id).utterances.filter(number=number).first()
    if not utterance or not utterance.recording or not default_storage.exists(sound.name_of(utterance.recording)):
        raise Http404("This utterance has no sound.")
    wav = sound.as_wav(utterance.recording, utterance.start - MARGIN_S, utterance.end + MARGIN_S)
    return ranged(request, len(wav), lambda first, end: iter([wav[first:end]]), "audio/wav")
