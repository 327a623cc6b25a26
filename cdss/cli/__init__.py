"""The `cdss` command. Each command imports what it needs when it runs, so that help comes at once."""

import gc

import click

from cdss.cli.access import link, token
from cdss.cli.analyze import analyze
from cdss.cli.backup import backup, move, restore
from cdss.cli.doctor import doctor
from cdss.cli.evaluate import evaluate
from cdss.cli.hospital import beat, migrate, monitors, web, worker
from cdss.cli.keys import keys
from cdss.cli.models import models
from cdss.cli.serve import serve
from cdss.cli.stream import stream
from cdss.cli.train import train


@click.group(
    commands=[
        serve,
        analyze,
        stream,
        token,
        link,
        keys,
        models,
        train,
        evaluate,
        migrate,
        web,
        worker,
        beat,
        monitors,
        doctor,
        backup,
        restore,
        move,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="cdss")
def main() -> None:
    """A trauma checklist that listens."""
    # Importing torch makes very many objects, and each collection would walk them all.
    gc.set_threshold(50_000)
