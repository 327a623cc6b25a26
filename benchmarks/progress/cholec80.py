"""Both recipes beside the clock on Cholec80: the instruments in view are the input, and nothing is saved.

python -m benchmarks.progress.cholec80 FOLDER
"""

import csv
import gzip
from functools import partial
from pathlib import Path
from statistics import mean

import click
import torch

from recognition.progress import measures
from recognition.progress.choice import RECIPES
from recognition.progress.fusion import follow_signals
from recognition.progress.senses import Card, Sensed
from recognition.progress.training.fusion import train_estimator
from recognition.progress.training.paper import train_paper
from recognition.progress.training.truth import Course, Truth
from recognition.progress.training.watcher import EPOCHS, Follow, judge

# Every recording begins and ends with its operation, so the first and the last never occur.
PHASES = (
    "before", "Preparation", "CalotTriangleDissection", "ClippingCutting", "GallbladderDissection",
    "GallbladderPackaging", "CleaningCoagulation", "GallbladderRetraction", "after",
)  # fmt: skip
TOOLS = ("Grasper", "Bipolar", "Hook", "Scissors", "Clipper", "Irrigator", "SpecimenBag")
FOLDS = 4


def operation(path: Path) -> Course:
    with gzip.open(path, "rt") as file:
        rows = list(csv.DictReader(file))
    tools = torch.tensor([[float(row[tool]) for tool in TOOLS] for row in rows])
    phases = torch.tensor([PHASES.index(row["phase"]) for row in rows])
    truth = Truth(torch.arange(len(rows)).float(), phases, 0, len(rows), len(rows))
    return Course({"tools": Sensed(tools, torch.ones(len(rows), dtype=torch.bool))}, truth)


def trained(card: Card, courses: list[Course]) -> Follow:
    if card.is_papers:
        return train_paper(card, courses, EPOCHS, lambda: None).follow
    return partial(follow_signals, train_estimator(card, [courses[n::FOLDS] for n in range(FOLDS)], EPOCHS))


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--recipe", "recipes", type=click.Choice(RECIPES), multiple=True, default=RECIPES)
@click.option("--seed", default=0)
def main(folder: Path, recipes: tuple[str, ...], seed: int) -> None:
    """FOLDER holds video01.csv.gz to video80.csv.gz, each with a row a second: phase, and a column for each tool."""
    torch.set_num_threads(1)
    operations = [operation(folder / f"video{number:02}.csv.gz") for number in range(1, 81)]
    training, test = operations[:40], operations[40:]
    rows = {}
    for recipe in recipes:
        follow = trained(Card(recipe=recipe, phases=len(PHASES), shapes={"tools": (len(TOOLS),)}, seed=seed), training)
        rows[recipe] = measures.figures([judge(follow, c) for c in test], mean(c.truth.stay_s for c in training))
    click.echo(measures.table(rows))


if __name__ == "__main__":
    main()
