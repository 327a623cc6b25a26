"""Replays past cases under the current protocols and under a draft, one case at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from django.db.models import QuerySet
from django.urls import reverse

from cdss.cases.models import Case, Job
from cdss.cases.reading import Fold, clock, events_after
from cdss.protocol.alerts import Alert
from cdss.protocol.definition import Protocols

LATEST_CASES = 300
LISTED = 200

Effect = Literal["appears", "vanishes", "moves"]


@dataclass(frozen=True)
class Difference:
    case_url: str
    case_started_at: float
    alert: str
    effect: Effect
    # When it is raised, in seconds from the start of the case.
    before: float | None
    after: float | None


@dataclass
class Preview:
    checked: int = 0
    # The cases whose patient gets the drafted protocol, now or under the draft.
    concerned: int = 0
    changed: int = 0
    totals: dict[str, dict[Effect, int]] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)
    unlisted: int = 0


def preview(current: Protocols, drafted: Protocols, for_children: bool) -> Preview:
    result = Preview()
    latest = Case.objects.filter(sample=False).order_by("-started_at")[:LATEST_CASES]
    ages = dict(_settled(latest).values_list("pk", "summary__age"))
    for case in latest:
        result.checked += 1
        if case.pk in ages and for_children not in (_is_child(ages[case.pk], each) for each in (current, drafted)):
            continue
        # Read past the cache of folds, which belongs to the cases that are running.
        old = Fold(events_after(case, 0), current)
        new = Fold(old.events, drafted, old)
        if for_children in (old.chart.is_child, new.chart.is_child):
            result.concerned += 1
            _add(result, list(_differences(case, old, new)))
    return result


def _settled(cases: QuerySet[Case]) -> QuerySet[Case]:
    """Those whose summary is up to date, so that their age is known without their log."""
    unfinished = Job.objects.filter(case__in=cases).exclude(due_at=None, error="").values("case")
    return Case.objects.filter(pk__in=cases, summary__settled=True).exclude(pk__in=unfinished)


def _is_child(age: float | None, protocols: Protocols) -> bool:
    return protocols.for_age(age) is protocols.paediatric


def _add(result: Preview, differences: list[Difference]) -> None:
    result.changed += bool(differences)
    for found in differences:
        result.totals.setdefault(found.alert, {"appears": 0, "vanishes": 0, "moves": 0})[found.effect] += 1
    listed = differences[: LISTED - len(result.differences)]
    result.differences += listed
    result.unlisted += len(differences) - len(listed)


def _differences(case: Case, old: Fold, new: Fold) -> Iterator[Difference]:
    url, started_at, now = reverse("case", args=[case.pk]), case.started_at.timestamp(), clock(case, old)
    before, after = _raised(old, now), _raised(new, now)
    for code in before | after:
        title = (after[code] or before[code])[0].rule.title
        for was, will in _pairs(before[code], after[code]):
            effect: Effect = "appears" if was is None else "vanishes" if will is None else "moves"
            if was != will:
                yield Difference(url, started_at, title, effect, was, will)


def _raised(folded: Fold, now: float) -> dict[str, list[Alert]]:
    episodes = defaultdict(list)
    for alert in folded.alerts:
        if alert.start <= now:
            episodes[alert.rule.code].append(alert)
    return episodes


def _pairs(old: list[Alert], new: list[Alert]) -> Iterator[tuple[float | None, float | None]]:
    """The starts of one rule's episodes. Two that overlap in time are the same episode."""
    old, new = old[::-1], new[::-1]
    while old or new:
        if not new or (old and old[-1].end < new[-1].start):
            yield old.pop().start, None
        elif not old or new[-1].end < old[-1].start:
            yield None, new.pop().start
        else:
            yield old.pop().start, new.pop().start
