"""Scores what a model alone makes of a case, by the rules of `cdss evaluate`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from typing_extensions import TypedDict

from cdss.cases.models import Case
from cdss.cases.reading import events_after, protocols_of
from cdss.evaluation.figures import figures_of
from cdss.evaluation.judge import Judgement
from cdss.evaluation.truth import LabelledCase
from cdss.protocol.chart import Chart
from cdss.protocol.definition import Protocols
from cdss.protocol.events import Event
from cdss.protocol.facts import Utterance
from cdss.protocol.result import result_of
from cdss.teaching.truth import Truth
from recognition.training.scoring import Counts

SEED = 0
KINDS = ("tick", "value", "activity", "stage", "intention", "phase", "error")
# The one figure that is no share, and is better when it is lower.
TIME_LEFT = "remaining_error_min"
HEADLINE = (
    "tick_precision", "tick_recall", "value_precision", "value_recall",
    "activity_f1", "stage_f1", "intention_accuracy", "phase_accuracy", TIME_LEFT,
)  # fmt: skip
# Each end of a 95 % interval leaves this much outside.
TAIL = 0.025


class Estimate(TypedDict):
    """With its 95 % interval. All are null if there was nothing to score."""

    value: float | None
    low: float | None
    high: float | None


class Tally(TypedDict):
    """Of those that the machine gave, how many were right. Of those that were true, how many it found."""

    given: int
    right: int
    labelled: int
    found: int
    precision: Estimate
    recall: Estimate


class Scores(TypedDict):
    cases: int
    headline: dict[str, Estimate]
    ticks: Tally
    values: Tally
    by_item: dict[str, Tally]
    by_measure: dict[str, Tally]


def truth_of(case: Case) -> Truth:
    """Folded afresh, so that many cases do not push the live ones out of the process's cache."""
    return Truth(Chart(events_after(case, 0), protocols_of(case)))


def words_as_heard(case: Case) -> list[Utterance]:
    return [row.spoken.model_copy(update={"text": row.first_text or row.text}) for row in case.utterances.all()]


def judge(truth: Truth, machine: Iterable[Event]) -> Counts:
    """`machine` holds no entry by a person or a monitor. Both sides get the checklist that the case really had."""
    chart = Chart(machine, Protocols.model_construct(adult=truth.chart.protocol, paediatric=truth.chart.protocol))
    labelled = LabelledCase(Path(), [], truth.rows_to_score())
    counts = Judgement(labelled, "", result_of(chart, truth.chart.record.clock())).counts
    return unpacked([row for row in packed(counts) if row[0] in KINDS])


def packed(counts: Counts) -> list[tuple[str, str, str, float]]:
    return [(*key, count) for key, count in counts.sums.items()]


def unpacked(rows: Iterable[tuple[str, str, str, float]]) -> Counts:
    counts = Counts()
    counts.sums.update({(kind, name, field): count for kind, name, field, count in rows})
    return counts


def scores_of(cases: Sequence[Counts]) -> Scores:
    figures, total = figures_of(cases, SEED), Counts(cases)
    headline = {name: figures["headline"][name] for name in HEADLINE}

    def tally(kind: str, name: str | None, precision: Estimate, recall: Estimate) -> Tally:
        given, right, labelled, found = (total.total(kind, f, name) for f in ("given", "right", "labelled", "found"))
        precision, recall = _widened(precision, given), _widened(recall, labelled)
        return Tally(given=given, right=right, labelled=labelled, found=found, precision=precision, recall=recall)

    def by_name(kind: str) -> dict[str, Tally]:
        classes = figures["classes"].get(kind, {})
        return {name: tally(kind, name, each["precision"], each["recall"]) for name, each in classes.items()}

    whole = {k: tally(k, None, headline[f"{k}_precision"], headline[f"{k}_recall"]) for k in ("tick", "value")}
    for kind, own in whole.items():
        headline |= {f"{kind}_precision": own["precision"], f"{kind}_recall": own["recall"]}
    return Scores(
        cases=len(cases),
        headline=headline,
        ticks=whole["tick"],
        values=whole["value"],
        by_item=by_name("tick"),
        by_measure=by_name("value"),
    )


def _widened(estimate: Estimate, count: int) -> Estimate:
    """Resampling makes "3 of 3" look certain, so all or none gets the exact binomial bound instead."""
    if estimate["value"] not in (0, 1):
        return estimate
    bound = round(TAIL ** (1 / count), 6)
    return Estimate(value=1, low=bound, high=1) if estimate["value"] else Estimate(value=0, low=0, high=1 - bound)
