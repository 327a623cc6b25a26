from collections.abc import Iterator
from functools import partial
from typing import Any
from uuid import UUID

from django.core.files.storage import default_storage
from django.http import Http404, HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts.access import needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.ranges import CHUNK_BYTES, ranged
from cdss.api.shapes import file_of, gives, valid
from cdss.camera import frames
from cdss.cases.access import case_or_404
from cdss.cases.models import Recording
from cdss.protocol.events import LONGEST_CASE_S
from cdss.review.api.requests import At
from cdss.review.media import uploads
from cdss.review.media.stretches import stretches_of
from cdss.review.media.track import Track, with_sound
from cdss.review.media.waveform import LEVELS_A_SECOND, waveform
from cdss.review.tasks import prepare_upload


def in_ranges(media_type: str) -> dict[Any, Any]:
    return {**file_of(media_type), **file_of(media_type, status=206), 416: None}


class Length(serializers.Serializer[None]):
    seconds = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=LONGEST_CASE_S,
        help_text="The length of the file, which then holds while a running case grows. By default, all the sound.",
    )


class Levels(TypedDict):
    per_second: int
    levels: list[int]


class Sound(APIView):
    @needs(Ability.READ_CASES, audit=Action.PLAYBACK, what="Played the sound")
    @extend_schema(parameters=[Length], responses=in_ranges("audio/wav"))
    def get(self, request: Request, case_id: UUID) -> HttpResponseBase:
        """Every recording of the case in one file, whose time is the case's. It takes a Range header."""
        case = case_or_404(request.user, case_id)
        seconds = valid(Length, request.query_params.dict()).get("seconds")
        if not (recordings := with_sound(case)):
            raise Http404("This case has no sound.")
        track = Track(case, recordings, seconds or min(max(each.end_s for each in recordings), LONGEST_CASE_S))
        return ranged(request, track.size, track.read, "audio/wav")


class Waveform(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(responses=gives(Levels))
    def get(self, request: Request, case_id: UUID) -> Response:
        """How loud the case is from second zero on, from 0 to 255."""
        levels = waveform(case_or_404(request.user, case_id))
        return Response({"per_second": LEVELS_A_SECOND, "levels": levels.tolist()})


class Video(APIView):
    @needs(Ability.READ_CASES, audit=Action.PLAYBACK, what="Played the video")
    @extend_schema(responses=in_ranges("video/mp4"))
    def get(self, request: Request, case_id: UUID, recording_id: UUID) -> HttpResponseBase:
        """An uploaded video as H.264 and AAC, once its `picture` is `ready`. It takes a Range header."""
        case = case_or_404(request.user, case_id)
        if not (name := uploads.picture_file(case.recordings.get(pk=recording_id), stretches_of(case))):
            raise Http404("This recording has no picture that can be played now.")
        return ranged(request, default_storage.size(name), partial(_read, name), "video/mp4")

    @needs(Ability.REVIEW, what="Asked for a recording to be converted again")
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, case_id: UUID, recording_id: UUID) -> Response:
        """Tries again to convert or redact an upload whose `picture` is `failed`."""
        case = case_or_404(request.user, case_id)
        prepare_upload.request(case.recordings.get(pk=recording_id, kind=Recording.Kind.MEDIA).pk, case)
        return Response(status=202)


class FrameTimes(APIView):
    @needs(Ability.READ_CASES, what="Read the timeline")
    @extend_schema(responses=gives(list[float]))
    def get(self, request: Request, case_id: UUID) -> Response:
        """The times of the frames that the bay's camera took."""
        return Response(frames.times(case_or_404(request.user, case_id)))


class Frame(APIView):
    @needs(Ability.READ_CASES, audit=Action.PLAYBACK, what="Played the camera's frames")
    @extend_schema(parameters=[At], responses=file_of("image/jpeg"))
    def get(self, request: Request, case_id: UUID) -> HttpResponse:
        """What the bay's camera saw at a moment."""
        case = case_or_404(request.user, case_id)
        if (jpeg := frames.jpeg_at(case, valid(At, request.query_params.dict())["at"])) is None:
            raise Http404("The camera took no frame at this moment.")
        return HttpResponse(jpeg, content_type="image/jpeg")


def _read(name: str, first: int, end: int) -> Iterator[bytes]:
    with default_storage.open(name) as file:
        file.seek(first)
        for start in range(first, end, CHUNK_BYTES):
            yield file.read(min(CHUNK_BYTES, end - start))
