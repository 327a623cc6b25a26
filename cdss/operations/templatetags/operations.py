import re
from typing import Any

from django.template import Library
from django.utils.html import escape
from django.utils.safestring import SafeString

from cdss.operations import readiness
from cdss.operations.checks import State

register = Library()


@register.inclusion_tag("operations/trouble.html")
def system_trouble(page: str) -> dict[str, Any]:
    """Above every page of an administrator, but for the one that has the details."""
    findings = [] if page == "system" else readiness.findings()
    return {"findings": [finding for finding in findings if finding.state != State.OK]}


@register.filter
def with_commands(text: str) -> SafeString:
    return SafeString(re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text)))
