"""python -m benchmarks.faults --faults 200 --seed 1 [--embedded]"""

import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from statistics import median

import click

from benchmarks.faults.deadly_file import deadly_file
from benchmarks.faults.kinds import DISK, EMBEDDED, HOSPITAL
from benchmarks.faults.peers import StuckError
from benchmarks.faults.site import open_site
from benchmarks.faults.trial import Outcome, Trial


@click.command()
@click.option("--faults", type=click.IntRange(1), default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--embedded", is_flag=True, help="`cdss serve`, instead of the hospital set-up.")
@click.option("--only", multiple=True, help="Only this kind of fault, as the table names it.")
@click.option("--within", "within_s", default=10.0, show_default=True, help="The seconds allowed for a recovery.")
def main(faults: int, seed: int, embedded: bool, only: tuple[str, ...], within_s: float) -> None:
    kinds = [kind for kind in (EMBEDDED if embedded else HOSPITAL) if kind.name in only or not only]
    if len(kinds) < len(only):
        raise click.UsageError("--only names a fault that this set-up does not have")
    # So that the services are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, began = Path(tempfile.mkdtemp(prefix="cdss-faults-")), time.monotonic()
    with open_site(folder, embedded) as site:
        if DISK in kinds and not site.disk.mounted:
            raise click.ClickException("filling a disk needs root or user namespaces: leave it out with --only")
        trial = Trial(site, seed, within_s)
        try:
            with nullcontext() if embedded or only else deadly_file(site):
                trial.run(kinds, faults, click.echo)
        except StuckError as error:
            site.violations.append(f"the run stopped at fault {len(trial.outcomes) + 1}: {error}")
    _print_table(trial.outcomes)
    click.echo(f"\n{len(trial.outcomes)} faults in {(time.monotonic() - began) / 60:.1f} minutes.")
    click.echo(f"Answers that were lost and replayed: {site.api.replays}.")
    click.echo(f"Webhooks that came again under the same id: {site.receiver.repeats} of {len(site.receiver.by_id)}.")
    click.echo("\n    ".join([f"Violations: {len(site.violations)}.", *site.violations]))
    if site.violations:
        sys.exit(f"The logs are in {folder}")
    shutil.rmtree(folder)


def _print_table(outcomes: Sequence[Outcome]) -> None:
    click.echo("\nSeconds, as median / longest:\n")
    click.echo("| fault | count | named after | recovered after | timed alert after |\n" + "| --- " * 5 + "|")
    for kind in sorted({outcome.kind for outcome in outcomes}, key=str.lower):
        own = [outcome for outcome in outcomes if outcome.kind == kind]
        times = zip(*((each.told_s, each.recovered_s, each.alerted_s) for each in own), strict=True)
        click.echo(f"| {kind} | {len(own)} | {' | '.join(map(_spread, times))} |")


def _spread(seconds: Sequence[float | None]) -> str:
    known = [each for each in seconds if each is not None]
    return f"{median(known):.1f} / {max(known):.1f}" if known else ""


if __name__ == "__main__":
    main()
