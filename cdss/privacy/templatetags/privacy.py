from typing import Any

from django.template import Context, Library

from cdss.cases.files import keys
from cdss.cases.models import Case
from cdss.privacy.models import KeyBackup, Retention
from cdss.privacy.retention import schedule_of
from cdss.privacy.tasks import deletion_problem

register = Library()


@register.inclusion_tag("privacy/summary.html", takes_context=True)
def case_privacy(context: Context, case: Case) -> dict[str, Any]:
    return {"case": case, "schedule": schedule_of(case), "can": context.get("can")}


@register.inclusion_tag("privacy/reminders.html")
def set_up_reminders(page: str) -> dict[str, Any]:
    """What an administrator has still to do, unless this is the page to do it on."""
    current = keys.history()[-1:]
    return {
        "problem": deletion_problem(),
        "periods": page != "retention" and not Retention.objects.exists(),
        "backup": page != "keys" and bool(current) and not KeyBackup.objects.filter(pk__in=current).exists(),
    }
