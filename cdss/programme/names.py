"""What the site now calls its items and rules."""

from typing import NamedTuple

from cdss.cases.actions.protocols import current_version
from cdss.cases.models import ProtocolVersion


class Name(NamedTuple):
    label: str
    # An item's group, or a rule's severity.
    kind: str


class Names:
    """The adult protocol's, then those that only children have. A code that the site has dropped names itself."""

    def __init__(self) -> None:
        self.items: dict[str, Name] = {}
        self.rules: dict[str, Name] = {}
        for kind in ProtocolVersion.Kind:
            protocol = current_version(kind).protocol
            for group in (group for group in protocol.groups if group.required):
                for item in group.items:
                    self.items.setdefault(item.code, Name(item.label, group.title))
            for rule in protocol.rules:
                self.rules.setdefault(rule.code, Name(rule.title, rule.severity))

    def item(self, code: str) -> Name:
        return self.items.get(code) or Name(code.replace("_", " ").capitalize(), "No longer on the checklist")

    def rule(self, code: str) -> Name:
        return self.rules.get(code) or Name(code.replace("_", " ").capitalize(), "warning")
