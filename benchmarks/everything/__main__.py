"""python -m benchmarks.everything [--postgres]. The method is in docs/timings.md."""

import os
import re
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.everything.browser import time_serving
from benchmarks.everything.commands import time_commands
from benchmarks.everything.stages import apart, fill_site, time_web
from benchmarks.everything.timing import Results, left_out, table
from benchmarks.services import Services

TRANSCRIPTS = sorted((Path(__file__).parents[2] / "corpus/train").glob("*.csv"))


@click.command()
@click.option("--postgres", is_flag=True, help="On a PostgreSQL and a Redis of its own, instead of SQLite.")
@click.option("--only", default="", help="A regular expression for the names of the rows.")
def main(postgres: bool, only: str) -> None:
    """Time every page, route, socket message and command, on a site and on one ten times its size."""
    small, large = (_time_site(scale, postgres, only) for scale in (1, 10))
    click.echo(f"The large site, on {'PostgreSQL' if postgres else 'SQLite'}:\n")
    click.echo("\n".join(table(small, large)))
    click.echo("\nLeft out:\n")
    reasons = left_out(small, large)
    click.echo("\n".join(f"- `{name}`: {reason}" for name, reason in reasons.items()))
    if any(reason.startswith("NOT TIMED") for reason in reasons.values()):
        raise click.ClickException("some things were not timed: see the list above")


def _time_site(scale: int, postgres: bool, only: str) -> Results:
    click.echo(f"Timing the site of size {scale}.", err=True)
    with ExitStack() as stack:
        data = Path(stack.enter_context(TemporaryDirectory()), "data")
        # It must never fill a real site's database.
        for name in ("CDSS_DATABASE_URL", "CDSS_REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(stack.enter_context(Services()).environment if postgres else {})
        os.environ.update(CDSS_DATA=str(data), CDSS_KEYS=f"{data}-keys", CDSS_HTTPS="0")
        filled = apart(fill_site, TRANSCRIPTS, scale)
        # Workers run only here, before any request has left them something to send.
        results = time_serving(data, filled[0]) if re.search(only, "cdss serve, review page") else {}
        results |= apart(time_web, filled, only)
        return results | time_commands(TRANSCRIPTS[-2 * scale :], only)


main()
