"""The settings of a training run, and the papers' recipes. No torch here, so that a command's help is quick."""

from dataclasses import dataclass
from typing import Literal

from recognition.understanding.design import Design

Keywords = Literal["sensitivity", "frequency", "all"]
Augmentation = Literal["speech", "utterances", "conversations", "both", "none"]
Balance = Literal["weights", "sampling", "none"]
FoldBy = Literal["hospital", "case"]


class UntrainableError(Exception):
    """The cases or the settings allow no run. The message says what to change."""


@dataclass(frozen=True)
class Recipe(Design):
    keywords: Keywords = "all"
    keyword_threshold: float = 0.00075
    # Whether the first half of training often shows a row with only the keywords of its own activities and stages.
    activity_specific: bool = False
    augmentation: Augmentation = "speech"
    # What makes up for rare activities and stages.
    balance: Balance = "none"
    # The share of training in which only the sound is given.
    sound_first: float = 0.0
    # The heads that the recipe is for. The others count for less, and are there so that it can serve a case.
    focus: tuple[str, ...] = ()
    epochs: float = 45.0
    runs_per_step: int = 32
    encoder_rate: float = 3e-4
    head_rate: float = 2e-3
    # The length of the nudge to each word vector, in the direction that hurts most, relative to a typical vector.
    perturbation: float = 0.1
    folds: int = 4
    # With None, by hospital if there is one for each fold.
    fold_by: FoldBy | None = None
    # Hospitals that the model never learns from. They take the place of the folds.
    leave_out: tuple[str, ...] = ()
    seed: int = 0


RECIPES = {
    "default": Recipe(),
    "activity-and-stage": Recipe(
        text="conformer", audio="conformer", fusion="late", context="both", readout="turn",
        keywords="sensitivity", activity_specific=True, augmentation="both", balance="weights",
        focus=("activity", "stage"), runs_per_step=8, perturbation=0,
    ),
    "multimodal-attention": Recipe(
        text="attention", audio="attention", fusion="attention", context="none", readout="turn",
        augmentation="none", balance="sampling", sound_first=0.25,
        focus=("activity",), epochs=200, runs_per_step=4, perturbation=0,
    ),
    "intention": Recipe(
        text="convolution", audio="convolution", fusion="joint", context="none", readout="turn",
        augmentation="none",
        focus=("intention",), epochs=15, runs_per_step=4, perturbation=0,
    ),
}  # fmt: skip
