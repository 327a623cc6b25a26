"""Compares one result with its case's labels. The rules are set out in docs/training.md."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from operator import itemgetter
from typing import Literal, TypedDict

from cdss.evaluation.timeline import Timeline
from cdss.evaluation.truth import LabelledCase
from cdss.evaluation.values import judge_given, judge_labelled
from cdss.protocol.facts import ItemClaim, Utterance
from cdss.protocol.result import Json, result_of
from cdss.protocol.view import ProgressView
from recognition.training.scoring import Counts, phase_at, score_progress, score_tick

# The other rules rest on orders, doses and findings being resolved, of which the labels say too little.
SCORED_RULES = (
    "hypotension", "hypoxia", "hypothermia", "gcs_drop", "airway_at_risk", "tube_unconfirmed",
    "shock_untreated", "vitals_missing", "primary_incomplete", "survey_incomplete",
)  # fmt: skip
ALERT_S = 90
# An alert that fell due in silence is listed with the last words, if they are this recent.
LAST_WORDS_S = 60
CHANCE_BINS = (0.0, 0.5, 0.7, 0.85, 0.95)


class Mistake(TypedDict):
    file: str
    kind: str
    fault: Literal["false", "missed"]
    what: str
    time: float
    # The transcript's words at that time, and the words that the product had.
    said: str
    heard: str


class Judgement:
    def __init__(
        self, case: LabelledCase, file: str, result: Json, claims: Iterable[tuple[Utterance, ItemClaim]] = ()
    ) -> None:
        self.counts = Counts()
        self.mistakes: list[Mistake] = []
        # The true phase and the one shown, in each second.
        self.phases: tuple[list[str], list[str]] = [], []
        self._case, self._file, self._result, self._chart = case, file, result, case.chart()
        self._rows = Timeline(case.rows, lambda row: (row.utterance.start, row.utterance.end))
        self._heard: Timeline[Json] = Timeline(result["utterances"], itemgetter("start", "end"))
        self._utterances()
        self._ticks()
        self._chances(claims)
        self._values()
        # With no phases it is no single resuscitation, but drills or other talk.
        if case.has_phases:
            self._alerts()
            self._progress()
        self.mistakes.sort(key=itemgetter("time", "what"))

    def _utterances(self) -> None:
        for row in self._case.rows:
            heard = self._heard.matching(row.utterance.start, row.utterance.end)
            for kind in ("activity", "stage") if row.activities else ():
                guess = {activity[kind] for each in heard for activity in each["activities"]}
                self.counts.compare(kind, {getattr(activity, kind) for activity in row.activities}, guess)
            if row.intention:
                self.counts.compare("intention", [row.intention], [each["intention"] for each in heard[:1]])

    def _ticks(self) -> None:
        ticked, evidence = _first_times(self._result["done"], "item"), defaultdict(list)
        for row in self._case.rows:
            for item in row.done:
                evidence[item].append(row.utterance)
        for item in ticked.keys() | evidence.keys():
            is_false, is_missed = score_tick(self.counts, item, ticked.get(item), evidence[item])
            if is_false:
                self._note("tick", "false", item, ticked[item])
            if is_missed:
                self._note("tick", "missed", item, evidence[item][0].end)

    def _chances(self, claims: Iterable[tuple[Utterance, ItemClaim]]) -> None:
        for utterance, claim in claims:
            lowest = str(CHANCE_BINS[bisect_right(CHANCE_BINS, claim.confidence) - 1])
            is_true = any(claim.item in row.done for row in self._rows.matching(utterance.start, utterance.end))
            self.counts.measure("chance", lowest, claim.confidence)
            self.counts.measure("came true", lowest, is_true)

    def _values(self) -> None:
        for value, is_right in judge_given(self._case, self._chart, self._result):
            self.counts.given(value.kind, value.name, is_right)
            if not is_right:
                self._note(value.kind, "false", str(value), value.end)
        for label, is_found in judge_labelled(self._case, self._result):
            self.counts.labelled(label.kind, label.name, is_found)
            if not is_found:
                self._note(label.kind, "missed", str(label), label.end)

    def _alerts(self) -> None:
        due = _first_times(result_of(self._chart, self._chart.record.clock())["alerts"], "rule")
        raised = _first_times(self._result["alerts"], "rule")
        for rule in raised.keys() - SCORED_RULES:
            self.counts.measure("unscored alert", rule, 1)
        for rule in SCORED_RULES:
            is_on_time = abs(raised.get(rule, -inf) - due.get(rule, inf)) <= ALERT_S
            if rule in raised:
                self.counts.given("alert", rule, is_on_time)
                if not is_on_time:
                    self._note("alert", "false", rule, raised[rule])
            if rule in due:
                self.counts.labelled("alert", rule, is_on_time)
                if not is_on_time:
                    self._note("alert", "missed", rule, due[rule])

    def _progress(self) -> None:
        phases = [(row.utterance.start, str(row.phase)) for row in self._case.rows]
        end = self._case.rows[-1].utterance.end
        seconds = [_shown_at(self._result["progress"], now) for now in range(int(phases[0][0]) + 1, int(end))]
        self.phases = [phase_at(phases, shown["time"]) for shown in seconds], [shown["phase"] for shown in seconds]
        score_progress(self.counts, phases, end, seconds)

    def _note(self, kind: str, fault: Literal["false", "missed"], what: str, time: float) -> None:
        if fault == "false":
            spans = [(each["start"], each["end"]) for each in self._heard.touching(time - LAST_WORDS_S, time)]
        else:
            spans = [(row.utterance.start, row.utterance.end) for row in self._rows.touching(time - LAST_WORDS_S, time)]
        span = min(spans, key=lambda span: abs(span[1] - time), default=(time, time))
        said = " ".join(row.utterance.text for row in self._rows.matching(*span))
        heard = " ".join(each["text"] for each in self._heard.matching(*span))
        self.mistakes.append(
            Mistake(file=self._file, kind=kind, fault=fault, what=what, time=time, said=said, heard=heard)
        )


def _first_times(entries: Iterable[Json], key: str) -> dict[str, float]:
    return {entry[key]: entry["time"] for entry in sorted(entries, key=itemgetter("time"), reverse=True)}


def _shown_at(estimates: Sequence[ProgressView], now: float) -> ProgressView:
    known = bisect_right(estimates, now, key=itemgetter("time"))
    if not known:
        return {"time": now, "phase": "pre_arrival", "completeness": 0, "remaining_s": 0}
    return estimates[known - 1] | {"time": now}
