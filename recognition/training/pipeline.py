"""A whole training run: one network for each fold and one for use, then calibration, thresholds and progress."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from recognition.progress.training.tracker import train_tracker
from recognition.training import folds, provenance, report
from recognition.training.calibration import choose_thresholds, fit_calibration
from recognition.training.corpus import Case, digest, heads_of, load_cases, with_sound
from recognition.training.measures import Predicted
from recognition.training.recipe import Recipe, UntrainableError
from recognition.training.trainer import lexicon_words, train
from recognition.training.windowing import windowed
from recognition.understanding.heads import Heads
from recognition.understanding.model import SHIPPED, Card, load_model, save_model
from recognition.understanding.network import best_device
from recognition.understanding.weights import compress

# In a part's file, this comes before the name of each case that was left out.
LOGITS = "logits of "


@dataclass(frozen=True)
class Training:
    cases: Sequence[Case]
    heads: Heads
    recipe: Recipe
    out: Path
    say: Callable[[str], None]

    def part(self, number: int) -> dict[str, Tensor]:
        """Part 0 is the network for use, and any other is a fold. Each holds its logits for the cases left out."""
        path = self.out / f"part-{number}-{digest(self.cases, self.recipe)}.safetensors"
        kept, checkpoint = self._kept(number), path.with_suffix(".checkpoint")
        name = f"Fold {number} of {self.recipe.folds}" if number else "The network for use"
        state = "already trained" if path.exists() else "resuming" if checkpoint.exists() else "training"
        self.say(f"{name}, on {len(kept)} of the {len(self.cases)} cases: {state}")
        if not path.exists():
            tokeniser, network = train(kept, self.heads, self.recipe, checkpoint)
            logits = folds.left_out_logits(network, tokeniser, [case for case in self.cases if case not in kept])
            tensors = {LOGITS + name: views for name, views in logits.items()}
            save_file(tensors if number else tensors | compress(network), path)
            checkpoint.unlink(missing_ok=True)
        return load_file(path)

    def whole(self) -> None:
        heads, recipe, path = self.heads, self.recipe, self.out / SHIPPED.name
        parts = [self.part(number) for number in range(1 if recipe.leave_out else recipe.folds + 1)]
        network = {name: tensor for name, tensor in parts[0].items() if not name.startswith(LOGITS)}
        self.say("Calibrating")
        calibration, written, rough = self._calibrated({name: each for part in parts for name, each in part.items()})
        # Drills, which have no phases, are made of traps: a threshold set by them would miss ticks in every real case.
        thresholds = choose_thresholds([pair for pair in written if pair[0].has_phases] or written, heads)
        card = Card(
            recipe=recipe, labels=heads.labels, thresholds=thresholds, words=lexicon_words(self._kept(0), recipe)
        )
        save_model(path, card, network, calibration)
        trained_on = {each for case in self._kept(0) for each in case.fingerprints}
        provenance.record_cases(path, load_model(path).version, trained_on)
        self.say(f"Wrote {path}, which ticks above {thresholds.tick}. On cases left out of training:")
        self.say(report.table(written, rough, heads, thresholds))
        split = [] if recipe.leave_out else folds.split(self.cases, recipe)
        if sum(any(case.has_phases for case in fold) for fold in split) > 1:
            train_tracker([written, rough], heads, split, self.out, recipe.seed, recipe.epochs, self.say)
        else:
            self.say("No progress network is trained, since that needs two folds with a phase on every row of a case")

    def _kept(self, number: int) -> list[Case]:
        left_out = folds.split(self.cases, self.recipe)[number - 1] if number else []
        return [case for case in self.cases if case not in left_out and case.group not in self.recipe.leave_out]

    def _calibrated(self, tensors: dict[str, Tensor]) -> tuple[Tensor, Predicted, Predicted]:
        """The calibration, and the chances for the cases left out, as they are written and as they are misheard."""
        logits = [(case, tensors[LOGITS + case.name].float()) for case in self.cases if LOGITS + case.name in tensors]
        rows = [row for case, _ in logits for row in case.rows]
        calibration = fit_calibration(rows, torch.cat([views[0] for _, views in logits]), self.heads)
        written, rough = (
            [(case, self.heads.chances(views[view], calibration)) for case, views in logits] for view in (0, 1)
        )
        return calibration, written, rough


def prepare(
    folders: Sequence[Path], heard: Path | None, recipe: Recipe, out: Path, say: Callable[[str], None]
) -> Training:
    """Makes every check before any training."""
    cases = load_cases(folders, heard)
    if recipe.audio != "none" and not any(case.recording for case in cases):
        say("No transcript has a recording of its name beside it, so the network gets no audio encoder")
        recipe = replace(recipe, audio="none")
    _check(recipe)
    heads, recipe = heads_of(cases), folds.settled(cases, recipe)
    if missing := [head for head in ("activity", "intention", "done") if not heads.labels[head]]:
        raise UntrainableError(f"no row has a label in the column {missing[0]}")
    if (base := Path(recipe.base).expanduser()).is_dir():
        # The weights name their base, and will be loaded from another working directory.
        recipe = replace(recipe, base=str(base.resolve()))
    cases = [with_sound(case, recipe.audio) for case in cases]
    out.mkdir(parents=True, exist_ok=True)
    rows, heard_rows = (sum(len(case.rows) for case in each) for each in (cases, [c for c in cases if c.has_sound]))
    parts = (
        f"without {', '.join(recipe.leave_out)}" if recipe.leave_out else f"{recipe.folds} folds by {recipe.fold_by}"
    )
    device = best_device().type
    say(f"{len(cases)} cases, {rows:,} rows ({heard_rows:,} with sound), {parts}, seed {recipe.seed}, on {device}")
    return Training([windowed(case) for case in cases] if recipe.unit == "window" else cases, heads, recipe, out, say)


def _check(recipe: Recipe) -> None:
    if recipe.text == recipe.audio == "none":
        raise UntrainableError("a network needs a text encoder, or an audio encoder and recordings")
    if recipe.text == "pretrained" and (recipe.keywords != "all" or recipe.spotting != "mark"):
        raise UntrainableError("the pretrained encoder reads every word: for keywords, choose another with --text")
    if recipe.balance == "sampling" and (recipe.context != "none" or recipe.augmentation == "speech"):
        raise UntrainableError(
            "--balance sampling draws single rows, so it needs --context none, and an --augmentation other than speech"
        )
