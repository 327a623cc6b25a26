"""A protocol as plain statements: for reading a version and for comparing two."""

from dataclasses import dataclass

from cdss.protocol.definition import Drug, Group, Item, NormalRange, Protocol
from cdss.protocol.rules import Rule
from cdss.protocol.shipped import recognised_items
from cdss.site.protocols import words
from cdss.site.protocols.words import MEASURES, PHASES, Names, duration, number

# The chart looks for these items by their codes, so whoever removes one must see what goes with it.
NEEDED_FOR = {"cpr": "Starting arrest mode", "rosc": "Ending arrest mode", "tourniquet": "The tourniquet timer"}


@dataclass(frozen=True)
class Part:
    title: str
    # An empty text means that it is not set.
    facts: dict[str, str]
    triggers: tuple[str, ...] = ()


def outline(protocol: Protocol, names: Names, recognised: frozenset[str] | None = None) -> dict[str, dict[str, Part]]:
    """The parts of each section, by a key that a new label does not change."""
    spoken = recognised or recognised_items()
    return {
        "General": {"": _general(protocol)},
        "Groups": {group.code: _group(group) for group in protocol.groups},
        "Items": {item.code: _item(item, group, names, spoken) for group in protocol.groups for item in group.items},
        "Alerts": {rule.code: _rule(rule, names) for rule in protocol.rules},
        # Sorted, since a database need not keep the order of a document's keys.
        "Normal ranges": {
            name: _normal(name, bands) for name, bands in sorted(protocol.normal_ranges.items()) if bands
        },
        "Drugs": {drug.name: _drug(drug) for drug in protocol.drugs},
        "Equipment": {
            piece.label: Part(
                piece.label, {"Sizes": "; ".join(f"under {number(s.below_kg)} kg: {s.size}" for s in piece.sizes)}
            )
            for piece in protocol.equipment
        },
        "Sources": {source: Part(source, {}) for source in protocol.sources},
    }


def _general(protocol: Protocol) -> Part:
    facts = {
        "Applies under the age of": number(protocol.below_age) if protocol.below_age else "",
        "Typical length of a case": duration(protocol.typical_duration_s),
        "Length of a CPR cycle": duration(protocol.cpr_cycle_s),
        "Roles": "; ".join(protocol.roles),
        "Reasons to set an item aside": "; ".join(protocol.reasons),
        "Doses and sizes": "Approved" if protocol.tables_approved else "Not approved" if protocol.below_age else "",
    }
    return Part(protocol.name, facts)


def _group(group: Group) -> Part:
    phases = ", ".join(PHASES[phase] for phase in group.phases)
    return Part(group.title, {"For": "Every patient" if group.required else "Some patients", "Shown during": phases})


def _item(item: Item, group: Group, names: Names, recognised: frozenset[str]) -> Part:
    ways = ["from speech"] if item.code in recognised else []
    if item.measure:
        ways.append(f"by a reading of “{MEASURES[item.measure]}”")
    if item.medication:
        ways.append(f"by giving “{names.drugs.get(item.medication, f'any {item.medication}')}”")
    facts = {
        "Group": names.groups[group.code],
        "Ticked": ", or ".join(ways) or "by hand",
        "A tap starts": PHASES[item.starts_phase] if item.starts_phase else "",
        "Needed for": NEEDED_FOR.get(item.code, ""),
    }
    return Part(item.label, facts)


def _rule(rule: Rule, names: Names) -> Part:
    other = rule.action_after
    facts = {
        "Switched": "On" if rule.enabled else "Off",
        "Severity": rule.severity.capitalize(),
        "Suggests": rule.action,
        "Suggests later": f"Once “{names.items[other.item]}” is done: {other.action}" if other else "",
        "Waits for": rule.awaits or "",
    }
    return Part(rule.title, facts, tuple(words.trigger(way, names) for way in rule.triggers))


def _normal(measure: str, bands: tuple[NormalRange, ...]) -> Part:
    ranges = (f"{number(band.low)} to {number(band.high)} ({words.ages(band, len(bands) == 1)})" for band in bands)
    return Part(MEASURES[measure], {"Range": ", ".join(ranges)})


def _drug(drug: Drug) -> Part:
    def amount(value: float | None, per: str = "") -> str:
        return f"{number(value)} {drug.unit}{per}" if value else ""

    facts = {
        "Kind": f"{drug.category.capitalize()}, in {drug.unit}",
        "Lowest usual dose": amount(drug.lowest_per_kg, "/kg"),
        "Highest usual dose": amount(drug.highest_per_kg, "/kg"),
        "Adult maximum": amount(drug.adult_maximum),
        "Child's dose": amount(drug.child_per_kg, "/kg"),
        "Route and purpose": drug.child_use or "",
        "Capped at": amount(drug.adult_dose),
    }
    return Part(drug.label, facts)
