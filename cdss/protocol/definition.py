"""A protocol: the checklist, the alert rules and the reference tables that a site edits."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from cdss.protocol.entries import Code
from cdss.protocol.facts import DoseUnit, Frozen, Measure, Phase
from cdss.protocol.rules import Ages, Done, Given, Label, Open, Raised, Rule, Seconds, Sentence, Years


class Item(Frozen):
    code: Code
    label: Label
    # A reading of this measure ticks the item.
    measure: Measure | None = None
    # Entering this medication, or one of this category, ticks the item.
    medication: Code | None = None
    # A tick by hand moves the case on to this phase, so that phases follow a case run without a microphone.
    starts_phase: Phase | None = None


class Group(Frozen):
    code: Code
    title: Label
    phases: tuple[Phase, ...] = ()
    # Procedures are not required: only some patients need them.
    required: bool = True
    items: tuple[Item, ...] = Field(min_length=1, max_length=30)


class NormalRange(Ages):
    low: float
    high: float

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError("the low end is above the high end")
        return self


class Drug(Frozen):
    """Amounts are in `unit`. The range and the maximum catch a wrong order; the child's dose fills the dose table."""

    name: Code
    label: Label
    category: Literal["drug", "blood", "fluid"] = "drug"
    unit: DoseUnit
    lowest_per_kg: float | None = Field(default=None, gt=0)
    highest_per_kg: float | None = Field(default=None, gt=0)
    adult_maximum: float | None = Field(default=None, gt=0)
    child_per_kg: float | None = Field(default=None, gt=0)
    adult_dose: float | None = Field(default=None, gt=0)
    # The route and purpose of the child's dose, where others would differ.
    child_use: Label | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lowest, highest = self.lowest_per_kg or 0, self.highest_per_kg or float("inf")
        if lowest > highest:
            raise ValueError("the lowest dose is above the highest")
        if self.child_per_kg and not lowest <= self.child_per_kg <= highest:
            raise ValueError("the child's dose is outside the drug's own range")
        if self.child_per_kg and not self.adult_dose:
            raise ValueError("a child's dose needs an adult dose to cap it")
        if self.adult_dose and self.adult_maximum and self.adult_dose > self.adult_maximum:
            raise ValueError("the adult dose is above the adult maximum")
        return self


class Size(Frozen):
    below_kg: float = Field(gt=0)
    size: Label


class Equipment(Frozen):
    label: Label
    sizes: tuple[Size, ...] = Field(min_length=1, max_length=20)


class Protocol(Frozen):
    name: Label
    # Set on the paediatric protocol: it applies to patients younger than this.
    below_age: Years | None = None
    # The time from arrival to departure that is assumed until recognition has an estimate.
    typical_duration_s: Seconds = Field(gt=0)
    cpr_cycle_s: Seconds = Field(gt=0)
    groups: tuple[Group, ...] = Field(min_length=1, max_length=12)
    # Among alerts of one severity, an earlier rule ranks higher.
    rules: tuple[Rule, ...] = Field(max_length=100)
    normal_ranges: dict[Measure, tuple[NormalRange, ...]]
    drugs: tuple[Drug, ...] = Field(max_length=200)
    equipment: tuple[Equipment, ...] = Field(default=(), max_length=30)
    # Doses and sizes stay off the screen until the site has checked them.
    tables_approved: bool = False
    roles: tuple[Label, ...] = Field(max_length=20)
    reasons: tuple[Label, ...] = Field(min_length=1, max_length=10)
    sources: tuple[Sentence, ...] = Field(default=(), max_length=30)

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.code: item for group in self.groups for item in group.items}

    @cached_property
    def treatments(self) -> list[Item]:
        """Only some patients need a treatment, so its group is not required. A line is the one that all get."""
        items = ((group, item) for group in self.groups for item in group.items)
        return [item for group, item in items if not group.required or item.medication or item.code == "access"]

    @cached_property
    def medication_items(self) -> list[Item]:
        return [item for item in self.items.values() if item.medication]

    @cached_property
    def procedures(self) -> list[str]:
        """The items that can be ordered. A medication's own order says more, and the two would count twice."""
        return [i.code for group in self.groups if not group.required for i in group.items if not i.medication]

    @cached_property
    def drugs_by_name(self) -> dict[str, Drug]:
        return {drug.name: drug for drug in self.drugs}

    def items_named_by(self, condition: Open) -> list[str]:
        grouped = (item.code for group in self.groups if group.code in condition.groups for item in group.items)
        return list(dict.fromkeys([*condition.items, *grouped]))

    def medication_label(self, name: str) -> str:
        drug = self.drugs_by_name.get(name)
        return drug.label if drug else name.replace("_", " ").capitalize()

    @model_validator(mode="after")
    def _references_hold(self) -> Self:
        if problems := [*self._repeats(), *self._unknown_names()]:
            raise ValueError("; ".join(problems))
        return self

    def _repeats(self) -> Iterator[str]:
        codes = {
            "group": [group.code for group in self.groups],
            "item": [item.code for group in self.groups for item in group.items],
            "rule": [rule.code for rule in self.rules],
            "drug": [drug.name for drug in self.drugs],
        }
        for what, names in codes.items():
            yield from (f"the {what} code {name} is used twice" for name, count in Counter(names).items() if count > 1)

    def _unknown_names(self) -> Iterator[str]:
        known = {
            "item": set(self.items),
            "group": {group.code for group in self.groups},
            "drug": set(self.drugs_by_name),
            "earlier rule": set[str](),
        }
        for rule in self.rules:
            for what, name in dict.fromkeys(_references(rule)):
                if name not in known[what]:
                    yield f"the rule “{rule.title}” names the {what} {name}, which this protocol does not have"
            known["earlier rule"].add(rule.code)


def _references(rule: Rule) -> Iterator[tuple[str, str]]:
    yield from (("item", code) for trigger in rule.triggers for code in trigger.answered_by)
    if rule.action_after:
        yield "item", rule.action_after.item
    for condition in rule.conditions:
        if isinstance(condition, Done | Open):
            yield from (("item", code) for code in condition.items)
        if isinstance(condition, Open):
            yield from (("group", code) for code in condition.groups)
        elif isinstance(condition, Raised):
            yield "earlier rule", condition.rule
        elif isinstance(condition, Given):
            yield "drug", condition.medication


class Protocols(Frozen):
    """A case begins before its patient's age is known, so it pins both, and the age chooses between them."""

    adult: Protocol
    paediatric: Protocol

    @model_validator(mode="after")
    def _paediatric_has_an_age(self) -> Self:
        if not self.paediatric.below_age:
            raise ValueError("the paediatric protocol needs the age below which it applies")
        return self

    def for_age(self, age: float | None) -> Protocol:
        return self.paediatric if age is not None and age < (self.paediatric.below_age or 0) else self.adult

    def has_item(self, code: str) -> bool:
        return code in self.adult.items or code in self.paediatric.items
