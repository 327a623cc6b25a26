"""When a case's recordings and transcript are deleted, and the legal hold that stops it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Case as Choose
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils import timezone
from django.utils.dateformat import format as format_date

from cdss.cases.actions.log import locked
from cdss.cases.errors import ConflictError
from cdss.cases.models import Case, Event, Job, Recording, Utterance
from cdss.privacy.models import Expiry, Hold, Retention

Part = Literal["recordings", "transcripts"]
PARTS: tuple[Part, ...] = ("recordings", "transcripts")


@dataclass(frozen=True)
class Schedule:
    """A date is None where nothing is to be deleted: no period is set, the case is held, or it is gone already."""

    held: bool
    recordings_on: datetime | None
    transcript_on: datetime | None
    recordings_deleted_at: datetime | None
    transcript_deleted_at: datetime | None

    @property
    def sentences(self) -> list[str]:
        parts = [
            _sentence("The recordings", "were", self.recordings_deleted_at, self.recordings_on),
            _sentence("The transcript", "was", self.transcript_deleted_at, self.transcript_on),
            "This case is under a legal hold, so nothing of it will be deleted." if self.held else "",
        ]
        return [part for part in parts if part] or ["No date is set for deleting the recordings or the transcript."]


def schedule_of(case: Case) -> Schedule:
    policy, held = Retention.objects.first(), is_held(case)
    received_at: datetime = _with_receipt().values_list("received_at", flat=True).get(pk=case.pk)
    expiry = Expiry.objects.filter(case=case).first() or Expiry()
    deleted = [at if at and at >= received_at else None for at in (expiry.recordings_at, expiry.transcripts_at)]
    periods = (policy.recordings_days, policy.transcripts_days) if policy and not held else (None, None)
    dates = [
        received_at + timedelta(days) if days and not at else None for days, at in zip(periods, deleted, strict=True)
    ]
    return Schedule(held, dates[0], dates[1], deleted[0], deleted[1])


def due(policy: Retention, part: Part) -> QuerySet[Case]:
    days = getattr(policy, f"{part}_days")
    if days is None:
        return Case.objects.none()
    still_there = Q(**{f"expiry__{part}_at": None}) | Q(**{f"expiry__{part}_at__lt": F("received_at")})
    being_read = Job.objects.filter(case=OuterRef("pk"), queue__in=Job.RECOGNITION, due_at__isnull=False)
    old = timezone.now() - timedelta(days)
    cases: QuerySet[Case] = _with_receipt().filter(still_there, ~Exists(being_read), hold=None, received_at__lte=old)
    return cases


def choose(recordings_days: int | None, transcripts_days: int | None, author: str, confirm: bool = False) -> Retention:
    """A slip of the finger here would delete for good, so a choice that deletes at once must be confirmed."""
    policy = Retention(1, recordings_days, transcripts_days, author)
    policy.clean()
    recordings, transcripts = (due(policy, part).count() for part in PARTS)
    if (recordings or transcripts) and not confirm:
        counts = f"the recordings of {count_cases(recordings)} and the transcripts of {count_cases(transcripts)}"
        raise ValidationError({"confirm": f"These periods delete {counts} now. Confirm that to go on."})
    policy.save()
    return policy


def is_held(case: Case) -> bool:
    return Hold.objects.filter(case=case).exists()


def refuse_if_held(case: Case) -> None:
    if is_held(case):
        raise ConflictError("This case is under a legal hold, so nothing of it may be erased.")


def place_hold(case_id: UUID, reason: str, author: str) -> None:
    with locked(case_id) as case:
        Hold.objects.update_or_create(case=case, defaults={"reason": reason, "placed_by": author})


def lift_hold(case_id: UUID) -> None:
    Hold.objects.filter(case_id=case_id).delete()


def count_cases(count: int) -> str:
    return "1 case" if count == 1 else f"{count:,} cases"


def _with_receipt() -> Any:
    """A period runs from when the case last received speech, so an old recording is not deleted as it is uploaded."""
    recordings = Recording.objects.filter(case=OuterRef("pk")).annotate(at=Coalesce("fed_at", "created_at"))
    words = Event.objects.filter(case=OuterRef("pk"), kind__in=["heard", "note"], afterwards=False).order_by("-seq")
    recorded, spoken = Subquery(recordings.order_by("-at").values("at")[:1]), Subquery(words.values("created_at")[:1])
    # A case that was given an old date may be taking its first file at this moment.
    waiting = Q(~Exists(Utterance.objects.filter(case=OuterRef("pk"))), live=False)
    now = Value(timezone.now())
    start = Choose(When(waiting, then=now), default=Least("started_at", now))
    return Case.objects.annotate(
        received_at=Greatest(Coalesce(recorded, spoken, start), Coalesce(spoken, recorded, start))
    )


def _sentence(subject: str, was: str, deleted_at: datetime | None, due_on: datetime | None) -> str:
    if not (moment := deleted_at or due_on):
        return ""
    day = format_date(timezone.localtime(moment), "j F Y")
    return f"{subject} {was if deleted_at else 'will be'} deleted on {day}."
