"""python -m benchmarks.programme corpus/train. With CDSS_DATABASE_URL it makes a test database there."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import django


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cases", default=10_000, show_default=True)
def main(folder: Path, cases: int) -> None:
    with TemporaryDirectory() as data:
        os.environ.update(CDSS_DATA=f"{data}/data", CDSS_KEYS=f"{data}/keys", DJANGO_SETTINGS_MODULE="cdss.settings")
        django.setup()
        from django.db import connection

        from benchmarks.programme import site, timing
        from cdss.cases.models import Utterance

        name = connection.settings_dict["NAME"]
        connection.creation.create_test_db(verbosity=0, serialize=False)
        try:
            site.fill(sorted(folder.glob("*.csv"))[:cases], cases)
            click.echo(f"{cases:,} cases and {Utterance.objects.count():,} utterances on {connection.display_name}\n")
            for line in timing.table():
                click.echo(line)
        finally:
            connection.creation.destroy_test_db(name, verbosity=0)


main()
