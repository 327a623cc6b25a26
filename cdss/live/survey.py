"""Reads all that a process's screens follow, in the same few queries however many they are."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import UUID

from django.db.models import Min
from pydantic_core import to_json

from cdss.accounts.models import Bay
from cdss.cases.access import current_cases
from cdss.cases.models import Case, Job, Recording, Utterance
from cdss.live.listening import Listening, Means, judge, means
from cdss.live.nudges import Nudge
from cdss.protocol.view import View


class Subject(NamedTuple):
    """A screen follows a bay's current case, or else one case."""

    bay_id: int | None = None
    case_id: UUID | None = None


@dataclass(frozen=True)
class Sight:
    """A case as it stood."""

    case: Case
    recordings: Sequence[Recording]
    # The error of each failed job of recognition, by its subject.
    failures: Mapping[UUID, str]
    # The end of the oldest utterance that is not yet understood.
    waiting: float | None

    @property
    def streams(self) -> list[Recording]:
        return [each for each in self.recordings if each.kind == Recording.Kind.STREAM]

    def listening(self, view: View, means: Means) -> Listening:
        return judge(self.case, self.streams, view, self.failures, self.waiting, means)


@dataclass(frozen=True)
class Survey:
    bay_names: Mapping[int, str]
    current: Mapping[int | None, UUID]
    # Each bay's case that has not ended, in the JSON by which a beat names it.
    running: Mapping[UUID, str]
    sights: Mapping[UUID | None, Sight]
    means: Means

    def sight_of(self, subject: Subject) -> Sight | None:
        return self.sights.get(subject.case_id or self.current.get(subject.bay_id))


def survey_of(subjects: Collection[Subject]) -> Survey:
    in_bays = list(current_cases().order_by("bay").values_list("bay", "pk", "ended"))
    names = dict(Bay.objects.values_list("pk", "name"))
    current: dict[int | None, UUID] = {bay: case for bay, case, _ in in_bays}
    running = {case: to_json({"case": case, "bay": names[bay]}).decode() for bay, case, ended in in_bays if not ended}
    followed = {case for each in subjects if (case := each.case_id or current.get(each.bay_id))}
    return Survey(names, current, running, sights_of(list(Case.objects.filter(pk__in=followed))), means())


def with_new_events(survey: Survey, nudges: Collection[Nudge]) -> Survey | None:
    """With no query, for the commonest change. None if something else has happened, which takes a new survey."""
    sights = dict(survey.sights)
    for case_id, _, seq in nudges:
        if seq is None or case_id not in sights:
            return None
        case = copy(sights[case_id].case)
        case.last_seq = max(case.last_seq, seq)
        sights[case_id] = replace(sights[case_id], case=case)
    return replace(survey, sights=sights)


def sights_of(cases: Collection[Case]) -> dict[UUID | None, Sight]:
    case_ids, recordings = [case.pk for case in cases], defaultdict(list)
    for recording in Recording.objects.filter(case__in=case_ids).defer("state"):
        recordings[recording.case_id].append(recording)
    failed = Job.objects.filter(case__in=case_ids, kind__in=Job.Kind.values).exclude(error="")
    failures = dict(failed.values_list("subject", "error"))
    unread = Utterance.objects.filter(case__in=case_ids, understood=False)
    waiting = dict(unread.order_by().values_list("case").annotate(Min("end")))
    return {case.pk: Sight(case, recordings[case.pk], failures, waiting.get(case.pk)) for case in cases}
