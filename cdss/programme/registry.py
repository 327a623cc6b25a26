"""registry.csv: one row a case. Names in CamelCase are those of the National Trauma Data Standard."""

from datetime import timedelta, tzinfo
from typing import Any

from django.utils import timezone

from cdss.cases.access import cases_for
from cdss.programme.digest import STEPS
from cdss.programme.filters import summaries_for
from cdss.programme.sheets import as_csv
from cdss.programme.standing import UNJUDGED, Standing
from cdss.programme.summaries import FIRST_READINGS, behind, catch_up

ABOUT = ("case_id", "started_at", "bay", "state", "record", "review_state", "silent_mode")
PATIENT = ("Age", "AgeUnits", "Weight", "HospitalArrivalDate", "HospitalArrivalTime", "arrival_source")
# Blank where silence says nothing, so that no sum or mean takes such a case for a bad or a quiet one.
JUDGED = (
    "items_done", "items_applicable", "completion_percent", "items_confirmed", "items_missing", "steps_out_of_order",
    "orders", "orders_acknowledged", "alert_count", "alerts", "alerts_judged_right", "alerts_judged_wrong",
)  # fmt: skip
TIMES = tuple(f"{name}_s" for name in STEPS)
COLUMNS = (*ABOUT, *PATIENT, *FIRST_READINGS.values(), *TIMES, *JUDGED)
# Plain rows are read several times as fast as a summary with its case and its bay.
READ = (
    "case_id", "started_at", "case__bay__name", "case__ended", "case__silent", "standing", "review_state", "age",
    "arrival_s", *TIMES, "items_done", "items_applying", "confirmed", "missing", "alerts", "right", "wrong", "cells",
)  # fmt: skip


def registry_csv(user: Any, chosen: dict[str, Any]) -> str:
    catch_up(behind().filter(case__in=cases_for(user)))
    rows = summaries_for(user, chosen).filter(case__sample=False).order_by("case__started_at", "pk")
    zone, summaries = timezone.get_current_timezone(), rows.values_list(*READ, named=True).iterator()
    return as_csv(COLUMNS, (_row(_cells(summary, zone)) for summary in summaries))


def _cells(summary: Any, zone: tzinfo) -> dict[str, Any]:
    alerts = summary.alerts.split()
    cells: dict[str, Any] = summary.cells | {
        "case_id": str(summary.case_id),
        "started_at": summary.started_at.astimezone(zone).isoformat(timespec="seconds"),
        "bay": summary.case__bay__name,
        "state": "ended" if summary.case__ended else "open",
        "record": summary.standing,
        "review_state": summary.review_state,
        "silent_mode": "yes" if summary.case__silent else "no",
        "Age": summary.age,
        "AgeUnits": "" if summary.age is None else "Years",
        **{name: getattr(summary, name) for name in TIMES},
        "items_done": summary.items_done,
        "items_applicable": summary.items_applying,
        "items_confirmed": len(summary.confirmed.split()),
        "items_missing": " ".join(summary.missing.split()),
        "alert_count": len(alerts),
        "alerts": " ".join(dict.fromkeys(alerts)),
        "alerts_judged_right": len(summary.right.split()),
        "alerts_judged_wrong": len(summary.wrong.split()),
    }
    if summary.arrival_s is not None:
        arrived = (summary.started_at + timedelta(seconds=summary.arrival_s)).astimezone(zone)
        cells |= {"HospitalArrivalDate": arrived.date().isoformat(), "HospitalArrivalTime": f"{arrived:%H:%M:%S}"}
    if summary.standing == Standing.RECORDED and summary.items_applying:
        cells["completion_percent"] = round(100 * summary.items_done / summary.items_applying, 1)
    return cells | dict.fromkeys(JUDGED) if summary.standing in UNJUDGED else cells


def _row(cells: dict[str, Any]) -> list[object]:
    return [_plain(cell) if isinstance(cell, float) else cell for cell in map(cells.get, COLUMNS)]


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else round(number, 3)
