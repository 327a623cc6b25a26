"""A hospital that the model has never heard teaches it through the product, and is scored on its other cases.

python -m benchmarks.teaching
"""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.server import CDSS, Server
from benchmarks.teaching.hospital import Hospital
from benchmarks.teaching.reviewer import label_corrections, tick_corrections, value_corrections
from cdss.evaluation.figures import differences, figures_of
from cdss.evaluation.judge import Judgement
from cdss.evaluation.truth import LabelledCase, load_cases
from cdss.protocol.result import Json
from recognition.training.scoring import Counts

CORPUS = Path(__file__).parents[2] / "corpus"
# A short run, which a processor does in minutes. The two hospitals that it leaves out set its threshold.
SHORT_RUN = ("--epochs", "3.5", "--runs-per-step", "2", "--perturbation", "0")
SHOWN = (
    "tick_precision", "tick_recall", "value_precision", "value_recall",
    "activity_f1", "stage_f1", "intention_accuracy", "phase_accuracy", "remaining_error_min",
)  # fmt: skip


def scored(case: LabelledCase, result: Json) -> Counts:
    return Judgement(case, case.transcript.name, result).counts


def show(title: str, before: Sequence[Counts], after: Sequence[Counts]) -> None:
    old, new = (figures_of(cases, 0)["headline"] for cases in (before, after))
    change = differences(before, after, 0)
    click.echo(f"\n{title:36}before   after  change (95 % interval)")
    for name in SHOWN:
        value, low, high = change[name]["value"], change[name]["low"], change[name]["high"]
        click.echo(
            f"{name:34}{old[name]['value']:8.3f}{new[name]['value']:8.3f}  {value:+.3f} ({low:+.3f} to {high:+.3f})"
        )
    totals = Counts(before), Counts(after)
    click.echo(
        f"{'false ticks':34}" + "".join(f"{t.total('tick', 'given') - t.total('tick', 'right'):8}" for t in totals)
    )
    click.echo(f"{'items done':34}" + "".join(f"{t.total('tick', 'labelled'):8}" for t in totals))


def starting_model(hospital: str, out: Path) -> Path:
    unheard = hospital if hospital != "anz" and any(CORPUS.glob(f"train/{hospital}-*")) else "county"
    left_out = ("--leave-out", unheard, "--leave-out", "anz")
    subprocess.run([*CDSS, "train", str(CORPUS / "train"), *left_out, *SHORT_RUN, "--out", str(out)], check=True)
    return out / "understanding.safetensors"


@click.command(help=__doc__)
@click.option("--hospital", default="county", show_default=True, help="A prefix in corpus/train, or ward.")
@click.option("--start", type=click.Path(exists=True, path_type=Path), help="Weights trained without it.")
@click.option("--quick-review", is_flag=True, help="The reviewer corrects only ticks and values.")
def main(hospital: str, start: Path | None, quick_review: bool) -> None:
    every = load_cases([CORPUS / "train", CORPUS / "extra"])
    own = [case for case in every if case.transcript.name.startswith(f"{hospital}-")]
    if not own:
        raise click.BadParameter(f"the corpus has no hospital {hospital}")
    elsewhere = load_cases([CORPUS / "dev"])
    reviewers = [tick_corrections, value_corrections, *([] if quick_review else [label_corrections])]
    with tempfile.TemporaryDirectory() as folder:
        weights = (start or starting_model(hospital, Path(folder) / "start")).resolve()
        with Server(Path(folder) / "data", environment={"CDSS_UNDERSTANDING": str(weights)}) as server:
            site, uploaded, made = Hospital(server), {}, 0
            for case in own:
                case_id, heard = site.upload(case)
                site.review(case_id, corrections := [each for find in reviewers for each in find(case, heard)])
                uploaded[case_id], made = (case, scored(case, heard)), made + len(corrections)
            click.echo(f"Signed off {len(own)} cases of {hospital}, with {made} corrections. Teaching.")
            elsewhere_before = [scored(case, site.upload(case)[1]) for case in elsewhere]
            model = site.teach()
            click.echo(
                f"It learnt from {model['cases_learnt']}. The product's verdict: {model['comparison']['verdict']}."
            )
            click.echo("\n".join(model["cautions"]))
            site.activate(model)
            # Uploaded again as new cases, and judged by the corpus's labels and not by the product's own comparison.
            lessons = site.call("GET", f"models/{model['id']}/cases/")
            apart = [uploaded[lesson["case"]] for lesson in lessons if lesson["use"] == "compared"]
            after = [scored(case, site.upload(case)[1]) for case, _ in apart]
            show(f"Its other {len(apart)} cases", [before for _, before in apart], after)
            show("corpus/dev", elsewhere_before, [scored(case, site.upload(case)[1]) for case in elsewhere])


if __name__ == "__main__":
    main()
