"""What a trial in silent mode keeps from the team, so that none of the product's advice reaches a patient's care."""

from cdss.cases.models import Case
from cdss.protocol.view import View


def withholds_alerts(case: Case) -> bool:
    """From every page, route and export, since a reviewer may well be in the room. They are all there once it ends."""
    return case.silent and case.live and not case.ended


def without_advice(view: View) -> View:
    """The record stays. A range would mark a reading as low, and a question would give away the rule that asks it."""
    return {
        **view,
        "alerts": [],
        "vitals": {name: {**vital, "normal": None} for name, vital in view["vitals"].items()},
        "patient": {**view["patient"], "asks": []},
        "dosing": None,
    }
