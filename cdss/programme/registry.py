"""registry.csv: one row a case. Names in CamelCase are those of the National Trauma Data Standard."""

from datetime import timedelta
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
COLUMNS = (*ABOUT, *PATIENT, *FIRST_READINGS.values(), *(f"{name}_s" for name in STEPS), *JUDGED)


def registry_csv(user: Any, chosen: dict[str, Any]) -> str:
    catch_up(behind().filter(case__in=cases_for(user)))
    rows = summaries_for(user, chosen).filter(case__sample=False).select_related("case__bay")
    cells = map(_cells, rows.order_by("case__started_at", "pk").iterator())
    return as_csv(COLUMNS, ([_plain(row.get(column)) for column in COLUMNS] for row in cells))


def _cells(summary: Any) -> dict[str, Any]:
    case, alerts = summary.case, summary.alerts.split()
    cells: dict[str, Any] = summary.cells | {
        "case_id": str(case.pk),
        "started_at": timezone.localtime(case.started_at).isoformat(timespec="seconds"),
        "bay": case.bay.name if case.bay else "",
        "state": "ended" if case.ended else "open",
        "record": summary.standing,
        "review_state": summary.review_state,
        "silent_mode": "yes" if case.silent else "no",
        "Age": summary.age,
        "AgeUnits": "" if summary.age is None else "Years",
        **{f"{name}_s": getattr(summary, f"{name}_s") for name in STEPS},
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
        arrived = timezone.localtime(case.started_at + timedelta(seconds=summary.arrival_s))
        cells |= {"HospitalArrivalDate": arrived.date().isoformat(), "HospitalArrivalTime": f"{arrived:%H:%M:%S}"}
    if summary.standing == Standing.RECORDED and summary.items_applying:
        cells["completion_percent"] = round(100 * summary.items_done / summary.items_applying, 1)
    return cells | dict.fromkeys(JUDGED) if summary.standing in UNJUDGED else cells


def _plain(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else round(cell, 3)
    return cell
