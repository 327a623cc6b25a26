"""What an administrator must know before a model is used."""

from django.template.defaultfilters import pluralize

from cdss.evaluation.figures import FEW_CASES
from cdss.teaching.comparison import Comparison, Direction, directions, false_ticks
from cdss.teaching.models import SiteModel, name_of
from cdss.teaching.scoring import TIME_LEFT

FIGURES = {
    "tick_precision": "Ticks that were right",
    "tick_recall": "Done items that it ticked",
    "value_precision": "Values that were right",
    "value_recall": "Charted values that it heard",
    "activity_f1": "Activities (F1)",
    "stage_f1": "Stages (F1)",
    "intention_accuracy": "Intentions",
    "phase_accuracy": "Phase shown",
    TIME_LEFT: "Error in the time left",
}


def figures_that_are(direction: Direction, comparison: Comparison) -> list[str]:
    found = directions(comparison["change"])
    return [title for name, title in FIGURES.items() if found[name] == direction]


def cautions_about(model: SiteModel, current: SiteModel | None) -> list[str]:
    if model.stage != SiteModel.Stage.READY or model.comparison is None:
        return []
    cautions = _from_comparison(model.comparison, _in_a_sentence(model.compared_with))
    if current not in (model, model.compared_with):
        cautions.append(f"It has not been compared with {_in_a_sentence(current)}, which is now in use.")
    if erased := model.cases_erased:
        cautions.append(
            f"It learnt from {erased} case{pluralize(erased)} that {pluralize(erased, 'has,have')} since been "
            "erased or redacted. To be rid of what it learnt there, teach a new model and delete this one."
        )
    return cautions


def _from_comparison(comparison: Comparison, other: str) -> list[str]:
    cautions = []
    before, after = (false_ticks(scores["ticks"]) for scores in (comparison["current"], comparison["candidate"]))
    if after > before:
        cautions.append(f"It made {after} false tick{pluralize(after)} where {other} made {before}.")
    if worse := figures_that_are("worse", comparison):
        cautions.append(f"It is clearly worse than {other} in: {'; '.join(worse)}.")
    if comparison["thin"]:
        cases = comparison["candidate"]["cases"]
        cautions.append(
            f"The evidence is thin: it was compared on {cases} case{pluralize(cases)}. "
            f"With fewer than {FEW_CASES}, a difference may be chance, and a rare false tick would not show."
        )
    return cautions


def _in_a_sentence(model: SiteModel | None) -> str:
    return name_of(model).lower()
