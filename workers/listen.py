"""Turns the sound that a microphone has sent so far into utterances."""

from datetime import timedelta

from django.utils import timezone

from cdss.cases.actions.entries import enter
from cdss.cases.actions.log import pin_model
from cdss.cases.actions.speech import add_utterances, shifted
from cdss.cases.background import jobs
from cdss.cases.files import sound
from cdss.cases.models import Case, Job, Recording
from cdss.protocol.entries import Pause
from cdss.protocol.facts import Utterance
from recognition.recogniser import Recogniser
from recognition.speech.live import LiveState, step

# A backlog is worked off in turns, so that other rooms are heard meanwhile.
MOST_S_A_TURN = 15
# A microphone that is no longer needed and has sent nothing for this long is gone. Its unfinished words are recognised.
GIVE_UP_WAITING_S = 3
# A case that someone forgot to end stops recording the room.
STOP_AFTER_SILENCE_S = 20 * 60
LONGEST_SPEECH_S = 60


def listen(job: Job, recogniser: Recogniser) -> float | None:
    stream = Recording.objects.select_related("case").get(pk=job.subject)
    state = LiveState.from_bytes(bytes(stream.state)) if stream.state else LiveState()
    stored, first = round(stream.length_s * sound.SAMPLE_RATE), round(stream.recognised_s * sound.SAMPLE_RATE)
    last = min(stored, first + MOST_S_A_TURN * sound.SAMPLE_RATE)
    stalled = timezone.now() - (stream.fed_at or stream.created_at) >= timedelta(seconds=GIVE_UP_WAITING_S)
    later = stream.case.recordings.filter(kind=stream.kind, offset_s__gt=stream.start_s)
    needless = stream.case.ended or later.exists()
    final = last == stored and (stream.closed or (stalled and needless))
    # After a final step the state starts afresh, so its own count of samples begins later than the stream's.
    origin_s = stream.start_s + (first - state.samples) / sound.SAMPLE_RATE
    state, utterances = step(recogniser.transcriber, state, sound.read(stream, first, last), final=final)
    with jobs.holding(job) as case:
        if utterances:
            heard = [each for u in utterances if not _heard_already(each := shifted(u, origin_s), stream)]
            pin_model(case, recogniser.transcriber.version)
            add_utterances(case, {f"{stream.pk}:{u.start}:{u.end}": u for u in heard}, Job.Queue.LIVE, stream)
        stream.state, stream.recognised_s = b"" if final else state.to_bytes(), last / sound.SAMPLE_RATE
        # Or a receiver of the save would see the case as it was before the lock.
        stream.case = case
        stream.save(update_fields=["state", "recognised_s"])
        if first // sound.SAMPLE_RATE // 10 != last // sound.SAMPLE_RATE // 10:
            _stop_if_forgotten(case, stream)
    if last < stored:
        return 0
    return GIVE_UP_WAITING_S if needless and not final else None


def _heard_already(utterance: Utterance, stream: Recording) -> bool:
    """A device that was offline went on recording after another took over, and the room must not be heard twice."""
    others = stream.case.utterances.filter(recording__kind=stream.kind).exclude(recording=stream)
    near = others.filter(start__range=(utterance.start - LONGEST_SPEECH_S, utterance.end), end__gt=utterance.start)
    shared = sum(
        min(end, utterance.end) - max(start, utterance.start) for start, end in near.values_list("start", "end")
    )
    return shared > (utterance.end - utterance.start) / 2


def _stop_if_forgotten(case: Case, stream: Recording) -> None:
    """Judged every ten seconds, by the sound that has been recognised, so that a backlog is not taken for silence."""
    heard_until = stream.start_s + stream.recognised_s
    since = heard_until - STOP_AFTER_SILENCE_S
    spoken = case.utterances.filter(start__gt=since - LONGEST_SPEECH_S, end__gt=since)
    tapped = case.events.filter(time__gt=since).exclude(kind__in=["heard", "monitor", "watched"])
    if not stream.closed and stream.start_s <= since and not spoken.exists() and not tapped.exists():
        at = case.started_at + timedelta(seconds=heard_until)
        enter(case.pk, f"silence-{stream.pk}-{case.last_seq}", at, Pause(paused=True, after_silence=True), author="")
