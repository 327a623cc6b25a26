"""The shape of an alert rule. Rules are data: nothing in them is ever run as code."""

from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from cdss.protocol.entries import Code
from cdss.protocol.facts import FindingName, Frozen, Measure, Phase
from cdss.protocol.view import Severity

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=240)]
Seconds = Annotated[float, Field(ge=0, le=86_400)]
Years = Annotated[float, Field(ge=0, le=125)]
# Beside the measures: heart rate over systolic pressure, and the fall of the GCS from its best so far.
Series = Measure | Literal["shock_index", "gcs_fall"]


class Ages(Frozen):
    """With neither bound it holds for everyone, a patient of unknown age too."""

    from_age: Years | None = None
    below_age: Years | None = None

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.below_age is not None and self.below_age <= (self.from_age or 0):
            raise ValueError("the upper age must be above the lower one")
        return self

    def holds(self, age: float | None) -> bool:
        if age is None:
            return self.from_age is None and self.below_age is None
        return age >= (self.from_age or 0) and (self.below_age is None or age < self.below_age)


class Threshold(Ages):
    """`value` plus `per_year` for each whole year of age. No value means that these ages have no threshold."""

    value: float | None = Field(ge=0)
    per_year: float = 0


class Crossed(Frozen):
    """The latest reading is past the first threshold that holds for the patient's age."""

    kind: Literal["reading"]
    measure: Series
    direction: Literal["below", "above"]
    thresholds: tuple[Threshold, ...] = Field(min_length=1, max_length=20)
    # A dismissed alert comes back when a reading is this much worse.
    worse_by: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if any(threshold.holds(None) for threshold in self.thresholds[:-1]):
            raise ValueError("the threshold for all other ages must come last, or it hides the ones after it")
        return self

    def threshold(self, age: float | None) -> float | None:
        band = next((threshold for threshold in self.thresholds if threshold.holds(age)), None)
        return None if band is None or band.value is None else band.value + band.per_year * int(age or 0)


class Found(Frozen):
    """The finding was stated within `recent_s`, and not contradicted since."""

    kind: Literal["finding"]
    finding: FindingName
    recent_s: Seconds = 600


class Done(Frozen):
    """One of the items is done. Asked for anew `again_after_s` or more later and done again, it is a new episode."""

    kind: Literal["done"]
    items: tuple[Code, ...] = Field(min_length=1)
    again_after_s: Seconds | None = None


class Open(Frozen):
    """One of the items, or an item of one of the groups, is not done, set aside, or offered as likely done."""

    kind: Literal["open"]
    items: tuple[Code, ...] = ()
    groups: tuple[Code, ...] = ()

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not self.items and not self.groups:
            raise ValueError("name at least one item or group")
        return self


class Reached(Frozen):
    kind: Literal["phase"]
    phase: Phase


class Raised(Frozen):
    """An earlier rule's alert holds, dismissed or not. This lets rules share a threshold."""

    kind: Literal["rule"]
    rule: Code


class Given(Frozen):
    """The team or the ambulance crew gave this medication."""

    kind: Literal["given"]
    medication: Code


class InjuryOlder(Frozen):
    kind: Literal["injury_older"]
    seconds: Seconds


class ImplausibleDose(Frozen):
    """A dose is `factor` times outside its drug's range for the weight, or above the adult maximum."""

    kind: Literal["implausible_dose"]
    factor: float = Field(default=2, ge=1)
    recent_s: Seconds = 180


class UnansweredOrder(Frozen):
    kind: Literal["unanswered_order"]


Condition = Annotated[
    Crossed | Found | Done | Open | Reached | Raised | Given | InjuryOlder | ImplausibleDose | UnansweredOrder,
    Field(discriminator="kind"),
]


class Trigger(Frozen):
    """One way for a rule to fire: all of `when` have held for `delay_s`, and none of `unless` holds."""

    when: tuple[Condition, ...] = Field(min_length=1, max_length=5)
    delay_s: Seconds = 0
    unless: tuple[Condition, ...] = Field(default=(), max_length=5)
    # Items that settle an episode if done during it, or up to `answer_counts_s` before its first evidence.
    answered_by: tuple[Code, ...] = ()
    answer_counts_s: Seconds = 0
    # The delay starts again with each new piece of evidence.
    restarts: bool = False
    # It does not show during a cardiac arrest or after a death.
    rests: bool = False

    @property
    def needs_times(self) -> bool:
        """Whether it fires because time has passed."""
        return self.delay_s > 0 or any(isinstance(each, InjuryOlder | UnansweredOrder) for each in self.when)

    @cached_property
    def awaited(self) -> list[str]:
        """The items whose tick would settle it."""
        return [*self.answered_by, *(condition.items[0] for condition in self.unless if isinstance(condition, Done))]


class OtherAction(Frozen):
    """What to suggest instead once `item` is done."""

    item: Code
    action: Sentence


class Rule(Frozen):
    code: Code
    title: Label
    severity: Severity
    action: Sentence
    action_after: OtherAction | None = None
    # What the rule is waiting to hear, for a rule about something left undone.
    awaits: Label | None = None
    enabled: bool = True
    triggers: tuple[Trigger, ...] = Field(min_length=1, max_length=20)

    @property
    def conditions(self) -> list[Condition]:
        return [condition for trigger in self.triggers for condition in (*trigger.when, *trigger.unless)]
