"""The dashboard's figures, from the summaries alone. Nothing here is by person."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter
from statistics import quantiles
from typing import Any

from django.utils import timezone
from typing_extensions import TypedDict

from cdss.programme.filters import summaries_for
from cdss.programme.names import Names
from cdss.programme.standing import Standing
from cdss.programme.summaries import behind
from cdss.review.models import Review

TIMED = ("first_vitals", "primary_end", "intubation", "blood", "departure")
MOST_MONTHS = 36
ITEM_OUTCOMES = ("confirmed", "missing", "not_applicable")
ALERT_COUNTS = ("raised", "right", "wrong", "unsure")


class Spread(TypedDict):
    """Seconds from arrival, over the cases in which the step was heard or entered."""

    cases: int
    lower_quartile: float | None
    median: float | None
    upper_quartile: float | None


class Totals(TypedDict):
    cases: int
    signed_off: int
    # Items done, as a share of those that applied.
    completion: float | None
    times: dict[str, Spread]
    alerts: int
    alerts_a_case: float | None
    # Judged right or wrong. An alert with no verdict, or with "cannot tell", is neither.
    judged: int
    right: int
    share_right: float | None


class Month(Totals):
    month: str


class ItemFigures(TypedDict):
    item: str
    label: str
    group: str
    heard: int
    confirmed: int
    missing: int
    not_applicable: int
    completion: float | None


class RuleFigures(TypedDict):
    rule: str
    title: str
    raised: int
    right: int
    wrong: int
    unsure: int


class Figures(TypedDict):
    totals: Totals
    months: list[Month]
    items: list[ItemFigures]
    rules: list[RuleFigures]
    # How many cases pass the filters and are not counted, by their state.
    left_out: dict[str, int]
    # Cases, within the filters or not, whose latest change is not in the figures yet.
    updating: int


def figures_for(user: Any, chosen: dict[str, Any], names: Names) -> Figures:
    columns = ("started_s", "standing", "review_state", "items", "items_done", "items_applying", *ITEM_OUTCOMES)
    found = summaries_for(user, chosen).filter(case__sample=False)
    rows = list(found.values_list(*columns, *ALERT_COUNTS, *(f"{name}_s" for name in TIMED), named=True))
    recorded = Standing.RECORDED.value
    counted = [row for row in rows if row.standing == recorded]
    return {
        "totals": _totals(counted),
        "months": _months(counted),
        "items": _items(counted, names),
        "rules": _rules(counted, names),
        "left_out": dict(Counter(row.standing for row in rows if row.standing != recorded)),
        "updating": behind().filter(case__sample=False).exclude(case__summary__by_log=Standing.RUNNING).count(),
    }


def _totals(rows: Sequence[Any]) -> Totals:
    raised, right, wrong = (len(_codes(rows, column)) for column in ("raised", "right", "wrong"))
    return {
        "cases": len(rows),
        "signed_off": [row.review_state for row in rows].count(Review.State.SIGNED_OFF.value),
        "completion": _share(sum(_column(rows, "items_done")), sum(_column(rows, "items_applying"))),
        "times": {name: _spread(_column(rows, f"{name}_s")) for name in TIMED},
        "alerts": raised,
        "alerts_a_case": _share(raised, len(rows)),
        "judged": right + wrong,
        "right": right,
        "share_right": _share(right, right + wrong),
    }


def _months(rows: Sequence[Any]) -> list[Month]:
    """The latest, with no month skipped."""
    zone, by_month = timezone.get_current_timezone(), defaultdict(list)
    for row in rows:
        day = datetime.fromtimestamp(row.started_s, zone)
        by_month[day.year * 12 + day.month - 1].append(row)
    last = max(by_month, default=-1)
    first = min((month for month in by_month if month > last - MOST_MONTHS), default=0)
    return [{"month": f"{n // 12:04}-{n % 12 + 1:02}", **_totals(by_month[n])} for n in range(first, last + 1)]


def _items(rows: Sequence[Any], names: Names) -> list[ItemFigures]:
    confirmed, missing, aside = (Counter(_codes(rows, outcome)) for outcome in ITEM_OUTCOMES)
    listed = Counter[str]()
    for checklist, cases in Counter(_column(rows, "items")).items():
        listed.update(dict.fromkeys(checklist.split(), cases))
    heard = listed - confirmed - missing - aside
    return [
        {
            "item": code,
            "label": names.item(code).label,
            "group": names.item(code).kind,
            "heard": heard[code],
            "confirmed": confirmed[code],
            "missing": missing[code],
            "not_applicable": aside[code],
            "completion": _share(heard[code] + confirmed[code], listed[code] - aside[code]),
        }
        for code in dict.fromkeys([*names.items, *sorted(listed)])
        if code in listed
    ]


def _rules(rows: Sequence[Any], names: Names) -> list[RuleFigures]:
    raised, right, wrong, unsure = (Counter(_codes(rows, column)) for column in ALERT_COUNTS)
    return [
        {
            "rule": code,
            "title": names.rule(code).label,
            "raised": count,
            "right": right[code],
            "wrong": wrong[code],
            "unsure": unsure[code],
        }
        for code, count in raised.most_common()
    ]


def _spread(times: Iterable[float | None]) -> Spread:
    known = [time for time in times if time is not None]
    if not known:
        return {"cases": 0, "lower_quartile": None, "median": None, "upper_quartile": None}
    cuts = quantiles(known, method="inclusive") if known[1:] else known * 3
    lower, median, upper = (round(cut, 1) for cut in cuts)
    return {"cases": len(known), "lower_quartile": lower, "median": median, "upper_quartile": upper}


def _column(rows: Sequence[Any], name: str) -> Iterable[Any]:
    return map(attrgetter(name), rows)


def _codes(rows: Sequence[Any], column: str) -> list[str]:
    return "".join(_column(rows, column)).split()


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
