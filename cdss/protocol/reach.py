"""Which facts a person's entries can change. A new rule in `Standing` needs its counterpart here."""

import re
from typing import Any

from cdss.protocol.corrections import Relabel, Reword, Undo
from cdss.protocol.entries import targets_of
from cdss.protocol.events import Event, Noted, source_of
from cdss.protocol.facts import Medication
from cdss.protocol.standing import Standing, same_dose


class Reach:
    """Of the entries and corrections so far, over facts that come later."""

    def __init__(self, standing: Standing) -> None:
        self.reviewed = bool(standing.corrections)
        self.reworded = any(isinstance(event.body, Reword) for event in standing.corrections)
        self.sources = {source for event in standing.entries for source in _sources_named(event)}
        self._doses = [dose for event in standing.entries for dose in _doses(event)]

    def bears_on(self, noted: Noted[Any]) -> bool:
        is_twin = type(noted.fact) is Medication and any(same_dose(noted, dose) for dose in self._doses)
        return is_twin or source_of(noted.id) in self.sources


def reaches_back(entry: Event) -> bool:
    """Whether it may change facts other than its own."""
    return bool(isinstance(entry.body, Undo) or _sources_named(entry) or _doses(entry))


def _sources_named(entry: Event) -> list[str]:
    if isinstance(entry.body, Relabel):
        return [f"u{entry.body.number}"]
    # A sender chooses its command's id, which may look like an utterance's.
    own = re.findall(r"^u\d+\b", entry.id)
    return [*own, *map(source_of, targets_of(entry.body))]


def _doses(entry: Event) -> list[Noted[Medication]]:
    return [noted for noted in entry.facts if isinstance(noted.fact, Medication) and noted.fact.status == "given"]
