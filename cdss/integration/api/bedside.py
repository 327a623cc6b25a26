"""What a tablet does, for a program that has no socket."""

from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import AwareDatetime, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView
from typing_extensions import TypedDict

from cdss.accounts import audit
from cdss.accounts.access import Access, needs
from cdss.accounts.models import Bay
from cdss.accounts.roles import Ability
from cdss.api.serializers import CaseSerializer
from cdss.api.shapes import gives, parsed, takes
from cdss.cases.access import case_or_404, current_case
from cdss.cases.actions import entries
from cdss.cases.actions.cases import case_known_as, start_in_bay
from cdss.cases.models import Case
from cdss.live import commands
from cdss.live.listening import Listening, means
from cdss.live.pictures import draw
from cdss.live.survey import sights_of
from cdss.protocol.entries import End, Entry, FactId, Pause, Silence
from cdss.protocol.facts import Frozen
from cdss.protocol.view import View


class Timed(Frozen):
    at: AwareDatetime | None = Field(default=None, description="When it happened. By default, now.")

    @property
    def moment(self) -> datetime:
        return self.at or timezone.now()


class NewEntry(Timed):
    entry: Entry


class NewMove(Timed):
    targets: list[FactId] = Field(min_length=1, max_length=12, description="The `id` of each one's evidence.")
    to: UUID = Field(description="The case of another bay.")


class Entered(TypedDict):
    """The id of each fact that the entry made is `ID/NAME`: the value's name, or else the entry's kind."""

    id: str
    seq: int


class Screen(TypedDict):
    seq: int
    silent: bool
    listening: Listening
    view: View


class CaseOfBay(APIView):
    @needs(Ability.BEDSIDE, Ability.READ_CASES)
    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, bay_id: int) -> Response:
        """The case that the bay's screens show, open or ended."""
        if (case := current_case(_bay(request, bay_id).pk).first()) is None:
            raise Http404("The bay is empty.")
        audit.concerns(request, case.pk)
        return Response(CaseSerializer(case_or_404(request.user, case.pk)).data)

    @needs(Ability.BEDSIDE, what="Started a case")
    @extend_schema(request=None, responses={200: CaseSerializer, 201: CaseSerializer})
    def post(self, request: Request, bay_id: int) -> Response:
        """Starts a case on the wall clock. An open case from the ten minutes before is joined instead (200)."""
        start_in_bay(case_id := uuid4(), timezone.now(), _bay(request, bay_id).pk)
        case = case_known_as(case_id)
        assert case
        audit.concerns(request, case.pk)
        return Response(CaseSerializer(case).data, 201 if case.pk == case_id else 200)


class Entries(APIView):
    @needs(Ability.BEDSIDE, Ability.ENTER, what="Made an entry")
    @extend_schema(request=takes(NewEntry), responses={201: gives(Entered)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """A tap: a tick, a value, a correction, a note, an answer to an alert, a pause or the end."""
        case, new = case_or_404(request.user, case_id), parsed(request, NewEntry)
        if isinstance(new.entry, End | Pause | Silence) and not Access.of(request.user).can(Ability.BEDSIDE):
            raise PermissionDenied(f"This entry needs the scope {Ability.BEDSIDE}.")
        return Response(_enter(request, case, new.moment, new.entry), 201)


class Ending(APIView):
    @needs(Ability.BEDSIDE, what="Ended the case")
    @extend_schema(request=None, responses=CaseSerializer)
    def post(self, request: Request, case_id: UUID) -> Response:
        """Ends the case. One that has ended keeps the time at which it did."""
        if not (case := case_or_404(request.user, case_id)).ended:
            _enter(request, case, timezone.now(), End())
            case.refresh_from_db()
        return Response(CaseSerializer(case).data)


class Moves(APIView):
    @needs(Ability.BEDSIDE, what="Moved an entry to another case")
    @extend_schema(request=takes(NewMove), responses={201: gives(Entered)})
    def post(self, request: Request, case_id: UUID) -> Response:
        """Strikes ticks, values or notes here, and enters them in the case of the patient to whom they belong."""
        case, move, name = case_or_404(request.user, case_id), parsed(request, NewMove), str(uuid4())
        seq = commands.move(Access.of(request.user), case, move.to, name, move.moment, move.targets)
        return Response({"id": name, "seq": seq}, 201)


class TabletView(APIView):
    @needs(Ability.BEDSIDE, Ability.READ_CASES)
    @extend_schema(responses=gives(Screen))
    def get(self, request: Request, case_id: UUID) -> Response:
        """What the tablet shows now, and whether the room is being heard. A silent case shows no alert."""
        case = case_or_404(request.user, case_id)
        sight = sights_of([case])[case.pk]
        picture = draw(sight, None)
        listening = sight.listening(picture.view, means())
        return Response(Screen(seq=picture.seq, silent=case.silent, listening=listening, view=picture.view))


def _bay(request: Any, bay_id: int) -> Bay:
    if not Access.of(request.user).reaches(bay_id) or (bay := Bay.objects.filter(pk=bay_id).first()) is None:
        raise Http404("There is no such bay.")
    return bay


def _enter(request: Any, case: Case, at: datetime, entry: Entry) -> Entered:
    name = str(uuid4())
    return {"id": name, "seq": entries.enter(case.pk, name, at, entry, Access.of(request.user).name)}
