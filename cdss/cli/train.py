from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click

from recognition.errors import ModelUnavailableError, UnreadableFileError
from recognition.progress import choice
from recognition.training import recipe as recipes
from recognition.training.recipe import RECIPES, UntrainableError
from recognition.understanding import design

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
SHIPPED_NAME = "shipped"


def _part(name: str, kinds: object, text: str) -> Callable[[Any], Any]:
    return click.option(name, type=click.Choice(get_args(kinds)), help=text)


@click.command()
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Where to write.")
@click.option("--heard", type=FOLDER, help="The same rows as a speech recogniser wrote them.")
@click.option("--from", "start", metavar="WEIGHTS", help=f"Go on from this model, or from `{SHIPPED_NAME}`.")
@click.option("--replay", type=FOLDER, multiple=True, help="With --from: cases that the model knows, to rehearse.")
@click.option("--recipe", type=click.Choice(list(RECIPES)), help="The options below change single parts of it.")
@click.option("--progress", type=click.Choice(list(choice.RECIPES)), help="Train progress on recordings instead.")
@click.option("--base", help="A BERT encoder: its Hugging Face name, or a folder.")
@_part("--text", design.Text, "The text encoder.")
@_part("--audio", design.Audio, "The audio encoder.")
@_part("--fusion", design.Fusion, "What joins text and sound.")
@_part("--context", design.Context, "What joins the turns.")
@_part("--readout", design.Readout, "Whether a label also takes its strongest word.")
@_part("--unit", design.Unit, "Utterances, or sliding windows of five seconds.")
@_part("--keywords", recipes.Keywords, "How the words that the encoder knows are chosen.")
@click.option("--keyword-threshold", type=click.FloatRange(0, 1))
@_part("--spotting", design.Spotting, "What becomes of any other word.")
@click.option(
    "--activity-specific/--no-activity-specific", default=None, help="Train on each class's own keywords too."
)
@_part("--augmentation", recipes.Augmentation, "Ours, or what the papers simulate.")
@_part("--balance", recipes.Balance, "What makes up for rare activities.")
@click.option("--size", type=click.FloatRange(0, 4, min_open=True), help="Scales the widths. The papers' are 1.")
@click.option("--epochs", type=click.FloatRange(0, 10_000, min_open=True))
@click.option("--runs-per-step", type=click.IntRange(min=1), help="The batch size, in runs of 32 turns.")
@click.option("--perturbation", type=click.FloatRange(0, 1), help="Adversarial training. 0 halves the time.")
@click.option("--folds", type=click.IntRange(min=2))
@_part("--fold-by", recipes.FoldBy, "A hospital is a file's name up to its first hyphen.")
@click.option("--leave-out", multiple=True, metavar="HOSPITAL", help="Train one network without it, and no folds.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1))
@click.option("--only", type=click.IntRange(min=0), help="Train only this fold, or with 0 the network that is used.")
def train(folders: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Train a model on labelled transcripts, and on any recordings of their names.

    Writes OUT/understanding.safetensors: name it in CDSS_UNDERSTANDING to use it. It runs on a GPU if there is one.
    Give the same command again to resume a run that was stopped.
    """
    from recognition.training.labelled import find_recordings

    given = {name: value for name, value in options.items() if value not in (None, ())}
    try:
        if "start" in given:
            _continue(folders, out, **_allowed(given, "--from", "start", "heard", "replay", "seed", "epochs"))
        elif "progress" in given:
            _watch(folders, out, **_allowed(given, "--progress", "progress", "seed", "epochs", "folds"))
        elif "replay" in given:
            raise click.UsageError("--replay needs --from.")
        else:
            _from_scratch(folders, out, **given)
    except UnreadableFileError as error:
        may_mean_progress = "progress" not in given and find_recordings(folders)
        hint = (
            "\nIf the recordings are labelled with phases alone, give --progress default." if may_mean_progress else ""
        )
        raise click.ClickException(f"{error}{hint}") from error
    except (UntrainableError, ModelUnavailableError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _allowed(given: dict[str, Any], mode: str, *names: str) -> dict[str, Any]:
    if others := [name for name in given if name not in names]:
        raise click.UsageError(f"--{others[0].replace('_', '-')} does not go with {mode}.")
    return given


def _from_scratch(
    folders: tuple[Path, ...],
    out: Path,
    heard: Path | None = None,
    only: int | None = None,
    recipe: str = "default",
    **changes: Any,
) -> None:
    changed = replace(RECIPES[recipe], **changes)
    if only and (only > changed.folds or changed.leave_out):
        raise click.UsageError(
            f"--only {only} is past the last of the {0 if changed.leave_out else changed.folds} folds."
        )

    from recognition.training.pipeline import prepare

    training = prepare(folders, heard, changed, out, click.echo)
    if only is None:
        training.whole()
    else:
        training.part(only)


def _watch(
    folders: tuple[Path, ...],
    out: Path,
    progress: str,
    seed: int = 0,
    epochs: float | None = None,
    folds: int = recipes.Recipe.folds,
) -> None:
    from recognition.progress.training.watcher import train_watcher

    train_watcher(folders, out, progress, seed, epochs, folds, click.echo)


def _continue(
    folders: tuple[Path, ...],
    out: Path,
    start: str,
    heard: Path | None = None,
    replay: tuple[Path, ...] = (),
    **settings: Any,
) -> None:
    from recognition.training.continued import continue_training
    from recognition.training.corpus import load_cases
    from recognition.understanding.model import SHIPPED

    weights = SHIPPED if start == SHIPPED_NAME else Path(start)
    taught = continue_training(weights, load_cases(folders, heard), out, replay=load_cases(replay, heard), **settings)
    click.echo(
        f"Wrote {taught.path}, which ticks above {taught.tick}. Score it with `cdss evaluate` before you use it."
    )
    lists = {
        "New": [f"{name} ({head})" for head, name in taught.new_labels if head in ("activity", "done")],
        "Offered and never ticked, for want of cases": taught.offered_only,
        "Not taught, but used to check the threshold": taught.set_aside,
    }
    for title, names in lists.items():
        if names:
            click.echo(f"{title}: {', '.join(names)}")
