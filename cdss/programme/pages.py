from calendar import monthrange
from collections.abc import Callable
from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe
from rest_framework.request import Request

from cdss.accounts.access import needs
from cdss.accounts.audit import Action
from cdss.accounts.roles import Ability
from cdss.api.limits import LARGEST_UPLOAD_MB
from cdss.cases.errors import RefusedError
from cdss.programme.choices import Choices
from cdss.programme.digest import STEPS
from cdss.programme.figures import TIMED, Figures, Month, figures_for
from cdss.programme.listing import CaseRow, case_page
from cdss.programme.names import Names
from cdss.programme.runs import RunChart, Sample, run_chart
from cdss.programme.search import Search
from cdss.programme.standing import Standing
from cdss.programme.words import minutes, percent
from cdss.review.models import Review

SEVERITIES = ("critical", "warning", "quiet")
ALERTS_NAMED = 2


@needs(Ability.READ_CASES, audit=Action.VIEW, what="Listed cases")
@require_http_methods(["GET", "HEAD", "POST"])
def cases(request: HttpRequest) -> HttpResponse:
    """A search is posted, so that its words are in no address."""
    names, words = Names(), request.POST.get("words", "").strip()
    choices, page = Choices(request, names), None
    try:
        if not choices.errors:
            reader = Request(request)
            reader.user = request.user
            page = case_page(reader, choices.chosen, Search(words) if words else None)
            page["results"] = [_shown(row, names) for row in page["results"]]
    except RefusedError as error:
        choices.errors.append(f"{str(error).capitalize()}.")
    context = {
        "choices": choices,
        "page": page,
        "words": words,
        "registry": choices.link("registry"),
        "config": {"csrf": get_token(request), "largest_mb": LARGEST_UPLOAD_MB},
    }
    return render(request, "programme/cases.html", context, status=400 if choices.errors else 200)


@needs(Ability.DASHBOARD, what="Opened the dashboard")
@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    names = Names()
    choices = Choices(request, names)
    context: dict[str, Any] = {"choices": choices, "registry": choices.link("registry")}
    if not choices.errors:
        context |= _linked(figures_for(request.user, choices.chosen, names), choices)
    return render(request, "programme/dashboard.html", context, status=400 if choices.errors else 200)


def _shown(row: CaseRow, names: Names) -> dict[str, Any]:
    rules = {names.rule(code): None for code in row["findings"]["alerts"]} if row["findings"] else {}
    worst = sorted(rules, key=lambda name: SEVERITIES.index(name.kind))
    return {
        **row,
        "state_label": Standing(row["state"]).label,
        "review_label": Review.State(row["review_state"]).label,
        "alerts": worst[:ALERTS_NAMED],
        "more_alerts": len(worst[ALERTS_NAMED:]),
    }


def _linked(figures: Figures, choices: Choices) -> dict[str, Any]:
    """Each figure with the address of the cases behind it."""

    def link(**changes: object) -> str:
        return choices.link("cases", **{"state": Standing.RECORDED} | changes)

    months: list[Any] = [{**month, "days": _days(month, choices)} for month in figures["months"]]
    months = [month | {"href": link(**month["days"]), "date": _first_day(month)} for month in months]
    return {
        "totals": figures["totals"],
        "updating": figures["updating"],
        "links": {"all": link(), "signed_off": link(review="signed_off")},
        "left_out": [(Standing(state).label, count, link(state=state)) for state, count in figures["left_out"].items()],
        "times": [
            {"label": STEPS[name], "href": link(step=name), **figures["totals"]["times"][name]} for name in TIMED
        ],
        "items": [{**item, **_bar(item), "href": link(missing=item["item"])} for item in figures["items"]],
        "rules": [
            {
                **rule,
                "unjudged": rule["raised"] - rule["right"] - rule["wrong"] - rule["unsure"],
                "href": link(alert=rule["rule"]),
                "wrong_href": link(alert=rule["rule"], verdict="wrong"),
            }
            for rule in figures["rules"]
        ],
        "months": months[::-1],
        "charts": _charts(months, link),
    }


def _bar(item: Any) -> dict[str, Any]:
    done, applying = item["heard"] + item["confirmed"], item["heard"] + item["confirmed"] + item["missing"]
    widths = {f"{name}_width": round(100 * item[name] / (applying or 1), 1) for name in ("confirmed", "heard")}
    return {"done": done, "applying": applying, **widths}


def _charts(months: list[Any], link: Callable[..., str]) -> list[RunChart]:
    def samples(value: str, count: str) -> list[Sample]:
        return [Sample(month["date"], month[value], month[count], month["href"]) for month in months]

    def timed(name: str) -> RunChart:
        spreads = [(month["date"], month["times"][name], link(step=name, **month["days"])) for month in months]
        points = [Sample(day, spread["median"], spread["cases"], href) for day, spread, href in spreads]
        return run_chart(f"Time to {STEPS[name].lower()}", points, minutes, 30)

    return [
        run_chart("Cases", samples("cases", "cases"), "{:g}".format, 5),
        run_chart("Checklist completion", samples("completion", "cases"), percent, 0.5),
        *map(timed, TIMED),
        run_chart("Alerts a case", samples("alerts_a_case", "cases"), "{:.1f}".format, 0.5),
        run_chart("Alerts judged right", samples("share_right", "judged"), percent, 0.5),
    ]


def _first_day(month: Month) -> date:
    return date.fromisoformat(f"{month['month']}-01")


def _days(month: Month, choices: Choices) -> dict[str, date]:
    first = _first_day(month)
    last = first.replace(day=monthrange(first.year, first.month)[1])
    return {
        "since": max(first, choices.chosen.get("since", first)),
        "until": min(last, choices.chosen.get("until", last)),
    }
