"""Trains the papers' recipes, their ablations and the default on one split, and prints docs/papers.md's tables."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import torch

from benchmarks.papers import multicat
from benchmarks.papers.voices import spoken
from recognition.tables import markdown, markdown_row
from recognition.training.calibration import fit_calibration
from recognition.training.corpus import Case, digest, heads_of, load_cases
from recognition.training.lessons import predict
from recognition.training.measures import utterance_scores
from recognition.training.recipe import RECIPES, Recipe
from recognition.training.trainer import train
from recognition.training.windowing import windowed

CORPUS = Path(__file__).parents[2] / "corpus" / "train"
LEFT_OUT = ("anz", "childrens", "county")
NO_SOUND = {"audio": "none"}
# Each recipe, and what is changed in it. Ablations of the text and the context are made without sound, which is slow.
VARIANTS: dict[str, dict[str, dict[str, Any]]] = {
    "activity-and-stage": {
        "text and sound": {},
        "sound": {"text": "none"},
        "text": NO_SOUND,
        "text, no context": NO_SOUND | {"context": "none"},
        "text, all words": NO_SOUND | {"keywords": "all", "activity_specific": False},
        "text, keywords by frequency": NO_SOUND | {"keywords": "frequency"},
        "text, other words dropped": NO_SOUND | {"spotting": "drop"},
        "text, no augmentation": NO_SOUND | {"augmentation": "none"},
        "text, windows": NO_SOUND | {"unit": "window"},
    },
    "multimodal-attention": {"text and sound": {}, "sound": {"text": "none"}, "text": NO_SOUND},
    "intention": {"text and sound": {}, "sound": {"text": "none"}, "text": NO_SOUND},
    "default": {"text": {}, "text and sound": {"audio": "conformer"}},
}
SHARED: dict[str, Any] = {"runs_per_step": 2, "perturbation": 0}


@click.command(context_settings={"show_default": True})
@click.option("--cache", required=True, type=click.Path(file_okay=False, path_type=Path), help="Keeps finished work.")
@click.option("--multicat", "table", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Its CSV.")
@click.option("--epochs", default=2.0, type=click.FloatRange(0, min_open=True), help="For every row.")
@click.option("--size", default=0.25, type=click.FloatRange(0, min_open=True), help="Of the papers' widths.")
@click.option("--seed", default=0, type=click.IntRange(0))
def main(cache: Path, table: Path | None, epochs: float, size: float, seed: int) -> None:
    cache.mkdir(parents=True, exist_ok=True)

    def sized(name: str, changes: dict[str, Any]) -> Recipe:
        settings: dict[str, Any] = {"epochs": epochs, "seed": seed, "size": size}
        return replace(RECIPES[name], **SHARED | settings | changes)

    cases = load_cases([CORPUS])
    click.echo(markdown(["recipe", "input", "activity F1", "stage F1", "intention accuracy"]))
    for name, variants in VARIANTS.items():
        for variant, changes in variants.items():
            recipe = sized(name, changes)
            _show([name, variant], cache / f"{digest(cases, recipe)}.json", _compare, cases, recipe, cache)
    if table:
        known, unseen = multicat.split(table)
        click.echo("\n" + markdown(["model", "accuracy", "macro F1"]))
        for label, scores in multicat.baselines(known, unseen).items():
            click.echo(markdown_row([label, *scores]))
        for name in ("intention", "default"):
            recipe = sized(name, NO_SOUND | {"size": 1})
            _show([name], cache / f"{digest(known, recipe)}.json", multicat.score, known, unseen, recipe)


def _compare(cases: Sequence[Case], recipe: Recipe, cache: Path) -> Sequence[float]:
    cases = [spoken(case, recipe.audio, cache, held_out=case.group in LEFT_OUT) for case in cases]
    if recipe.unit == "window":
        rows, cases = sum(len(case.rows) for case in cases), [windowed(case) for case in cases]
        recipe = replace(recipe, epochs=recipe.epochs * rows / sum(len(case.rows) for case in cases))
    heads, left_out = heads_of(cases), [case for case in cases if case.group in LEFT_OUT]
    tokeniser, network = train([case for case in cases if case not in left_out], heads, recipe)
    logits = [predict(network, tokeniser, case.rows) for case in left_out]
    # As in `cdss train`, two numbers for each head are fitted on the cases left out.
    calibration = fit_calibration([row for case in left_out for row in case.rows], torch.cat(logits), heads)
    predicted = [(case, heads.chances(its, calibration)) for case, its in zip(left_out, logits, strict=True)]
    return utterance_scores(predicted, heads)


def _show(labels: Sequence[str], kept: Path, measure: Callable[..., Any], *arguments: Any) -> None:
    if not kept.exists():
        kept.write_text(json.dumps(list(measure(*arguments))))
    click.echo(markdown_row([*labels, *json.loads(kept.read_text())]))


if __name__ == "__main__":
    main()
