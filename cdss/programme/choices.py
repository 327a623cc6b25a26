"""The filters as a page draws them."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from cdss.accounts.models import Bay
from cdss.programme.digest import STEPS
from cdss.programme.filters import AGE_GROUPS, REVIEW_STATES, STATES, CaseFilters
from cdss.programme.names import Names
from cdss.programme.words import VERDICTS


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: dict[str, str]
    value: str


class Choices:
    def __init__(self, request: HttpRequest, names: Names) -> None:
        fields = dict(CaseFilters().fields.items())
        self.typed = {name: value for name in fields if (value := request.GET.get(name))}
        filters = CaseFilters(data=self.typed)
        self.chosen: dict[str, Any] = dict(filters.validated_data) if filters.is_valid() else {}
        self.errors = [
            f"{fields[name].label}: {message}" if name in fields else message
            for name, messages in filters.errors.items()
            for message in messages
        ]
        bays = {str(pk): name for pk, name in Bay.objects.values_list("pk", "name")}
        rules = dict(sorted(((code, name.label) for code, name in names.rules.items()), key=lambda pair: pair[1]))
        self.main = [
            self._choice("bay", "Bay", bays | {"0": "No bay"}),
            self._choice("age_group", "Age group", {name: label for name, (label, _) in AGE_GROUPS.items()}),
            self._choice("alert", "Alert", {"any": "Any alert", "none": "No alert"} | rules),
            self._choice("review", "Review", REVIEW_STATES),
        ]
        self.more = [
            self._choice("state", "Record", STATES),
            self._choice("missing", "Item not heard", {code: name.label for code, name in names.items.items()}),
            self._choice("step", "Step reached", STEPS),
            self._choice("verdict", "Verdict on the alert", VERDICTS),
        ]
        self.more_in_use = any(choice.value for choice in self.more)

    def link(self, page: str, **changes: Any) -> str:
        return f"{reverse(page)}?{urlencode(self.typed | changes)}".removesuffix("?")

    def _choice(self, name: str, label: str, options: dict[str, str]) -> Choice:
        """A filter in force always shows, even one for a rule or an item that the site has since dropped."""
        value = self.typed.get(name, "")
        return Choice(name, label, {"": "All"} | options | ({value: options.get(value, value)} if value else {}), value)
