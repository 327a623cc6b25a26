"""Runs the product on each case, as text and as sound, and gathers the report."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from cdss.analysis import analyse_file
from cdss.evaluation.figures import FEW_CASES, RESAMPLINGS, figures_of
from cdss.evaluation.judge import Judgement, Mistake
from cdss.evaluation.truth import LabelledCase
from cdss.protocol.facts import ItemClaim, Understanding, Utterance
from cdss.protocol.result import Json
from cdss.protocol.shipped import recognised_items
from recognition.errors import UnreadableFileError
from recognition.interpreter import Conversation, Interpreter
from recognition.progress.measures import phase_measures
from recognition.recogniser import Recogniser, understanding_weights
from recognition.training.provenance import fingerprint, recorded_cases
from recognition.training.scoring import Counts
from recognition.understanding.excerpts import Samples
from recognition.understanding.model import SHIPPED, Model


class _Witness(Interpreter):
    """The product's interpreter, which also notes the chance of each tick and offer: a result does not hold them."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.claims: list[tuple[Utterance, ItemClaim]] = []

    def step(
        self, state: Conversation, utterances: Sequence[Utterance], sounds: Iterable[Samples | None] | None = None
    ) -> tuple[Conversation, list[Understanding]]:
        state, understood = super().step(state, utterances, sounds)
        for utterance, understanding in zip(utterances, understood, strict=True):
            self.claims += [(utterance, claim) for claim in understanding.items if claim.state in ("done", "heard")]
        return state, understood


class Evaluation:
    def __init__(self, recogniser: Recogniser, seed: int, on_file: Callable[[], object]) -> None:
        self._recogniser, self._seed, self._on_file = recogniser, seed, on_file
        self._weights = understanding_weights()
        self._witness = recogniser.interpreter = _Witness.load(self._weights)
        self._problems: list[str] = []

    def report(self, cases: Sequence[LabelledCase]) -> Json:
        sources = {
            "text": self._scores([(case, [case.transcript]) for case in cases]),
            "sound": self._scores([(case, case.recordings) for case in cases]),
        }
        known = recorded_cases(self._weights, self._witness.version)
        trained_on = None if known is None else [c.transcript.name for c in cases if _fingerprint(c) in known]
        about = {
            "product": version("cdss"),
            "folders": sorted({str(case.transcript.parent) for case in cases}),
            "cases": [case.transcript.name for case in cases],
            "rows": sum(len(case.rows) for case in cases),
            "recordings": [path.name for case in cases for path in case.recordings],
            "text_model": "shipped" if self._weights == SHIPPED else str(self._weights),
            "text_model_version": self._witness.version,
            "speech_model": self._recogniser.transcriber.version if sources["sound"] else None,
            "trained_on": trained_on,
            "seed": self._seed,
            "resamplings": RESAMPLINGS,
        }
        warnings = list(_warnings(cases, trained_on, sources["sound"]))
        return {"about": about, "warnings": warnings, "problems": self._problems} | sources

    def _scores(self, files: Sequence[tuple[LabelledCase, Sequence[Path]]]) -> Json | None:
        by_case: list[Counts] = []
        mistakes: list[Mistake] = []
        phases: list[tuple[list[str], list[str]]] = []
        for case, paths in files:
            # Two recordings of one case are one draw, since they share their words.
            if judged := [judgement for path in paths if (judgement := self._judge(case, path))]:
                by_case.append(Counts(judgement.counts for judgement in judged))
                mistakes += [mistake for judgement in judged for mistake in judgement.mistakes]
                phases += [judgement.phases for judgement in judged if judgement.phases[0]]
        details = {"mistakes": mistakes, "phase_measures": phase_measures(phases) if phases else {}}
        return figures_of(by_case, self._seed) | details if by_case else None

    def _judge(self, case: LabelledCase, path: Path) -> Judgement | None:
        self._witness.claims = []
        try:
            result = analyse_file(path, self._recogniser)
        except UnreadableFileError as error:
            self._problems.append(f"{path}: {error}. It is left out of the scores.")
            return None
        finally:
            self._on_file()
        self._problems += [f"{path}: {problem}. It is scored as it is." for problem in result["problems"]]
        return Judgement(case, path.name, result, self._witness.claims)


def _fingerprint(case: LabelledCase) -> str:
    return fingerprint(row.utterance.text for row in case.rows)


def _warnings(cases: Sequence[LabelledCase], trained_on: Sequence[str] | None, sound: Json | None) -> Iterator[str]:
    if trained_on is None:
        yield "The text model has no record of its training cases. If these are among them, the scores are too high."
    elif trained_on:
        yield f"The text model was trained on {len(trained_on)} of the {len(cases)} cases, so the scores are too high."
    if len(cases) < FEW_CASES or (sound and sound["cases"] < FEW_CASES):
        source = "" if len(cases) < FEW_CASES else " with sound"
        yield f"With fewer than {FEW_CASES} cases{source}, the intervals are too narrow to rely on."
    if unknown := sorted({item for case in cases for row in case.rows for item in row.done} - recognised_items()):
        yield f"The shipped checklist lacks these labelled items, so they count as missed: {', '.join(unknown)}."
    if count := sum(bool(row.unsure) for case in cases for row in case.rows):
        yield f"{count} rows are marked as not fully labelled. A right tick or value there counts as false."
    if count := sum(not case.has_phases for case in cases):
        yield f"Alerts and progress are not scored in {count} of the {len(cases)} cases, where a row has no phase."
