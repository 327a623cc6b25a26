import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cdss.cli.keys import PASSPHRASE, explained

if TYPE_CHECKING:
    from cdss.operations.backups.archive import Label
    from cdss.operations.backups.parts import Closing
    from cdss.operations.backups.restoring import KeysAtHand

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--with-keys", is_flag=True, help="Put the keys in it, under a passphrase: asked for, or CDSS_PASSPHRASE."
)
def backup(path: Path, with_keys: bool) -> None:
    """Back the site up to one encrypted file, while it runs.

    PATH is a new file, or a folder in which one is named for the time. The recordings' key opens it.
    """
    path = path / f"cdss-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.backup" if path.is_dir() else path
    passphrase = _passphrase(twice=True) if with_keys else None
    with _unmigrated():
        from cdss.operations.backups.making import back_up

        closing, uncopied = back_up(path, passphrase)
    _report(f"Wrote and verified {path}", closing)
    if uncopied:
        raise click.ClickException(
            f"It cannot be restored without the key {', '.join(sorted(uncopied))}, of which there is no backup. "
            "Run `cdss keys backup FILE` now, and keep that file somewhere else."
        )
    if closing.soundless:
        raise click.ClickException("The backup is not whole. Check that CDSS_DATA names the volume of the recordings.")
    click.echo(f"To restore it you need {'its' if with_keys else 'the backup of the keys and its'} passphrase.")


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--keys", type=FILE, help="A file from `cdss keys backup`. Its passphrase: asked for, or CDSS_PASSPHRASE."
)
@click.option("--check", is_flag=True, help="Only check that the backup is whole and that the keys open it.")
def restore(file: Path, keys: Path | None, check: bool) -> None:
    """Restore a backup into an empty installation, on SQLite or PostgreSQL."""
    with _unmigrated(), file.open("rb") as opened:
        from cdss.operations.backups import restoring
        from cdss.operations.backups.archive import Archive
        from cdss.operations.backups.target import Target

        restoring.refuse_newer(archive := Archive(opened))
        at_hand, target = _keys_for(archive.label, keys), Target()
        closing = restoring.check(archive, at_hand) if check else restoring.restore(archive, at_hand, target)
    done = f"{'Checked' if check else 'Restored and verified'} the backup of {archive.label.made_at:%Y-%m-%d %H:%M} UTC"
    _report(done, closing, target.rows_with_nul)
    if not check:
        click.echo("What was erased or revoked since then is back, and must be erased or revoked again.")


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--keys", type=FOLDER, help="The folder of its keys, unless CDSS_KEYS names that too.")
def move(folder: Path, keys: Path | None) -> None:
    """Move the embedded installation in FOLDER to PostgreSQL.

    Stop it first. Its data is copied to CDSS_DATABASE_URL, CDSS_DATA and CDSS_KEYS, and FOLDER stays as it is.
    """
    with _unmigrated():
        from django.conf import settings

        from cdss.operations.backups import moving
        from cdss.operations.backups.target import Target

        target = Target(with_files=folder != settings.DATA)
        closing = moving.move(folder, keys or settings.KEYS, target)
    _report("Moved and verified", closing, target.rows_with_nul)
    old = folder if target.with_files else folder / moving.DATABASE
    click.echo(f"Erasure and retention no longer reach {old}. Delete it once the new set-up has proved itself.")


@contextmanager
def _unmigrated() -> Iterator[None]:
    """Sets Django up and leaves the tables as they are, so that a new release can back up before it migrates."""
    import django
    from django.conf import settings
    from django.db import Error

    os.environ["DJANGO_SETTINGS_MODULE"] = "cdss.settings"
    with explained():
        # One connection, so that a failure is told at once, and any other belongs to another program.
        settings.DATABASES["default"]["OPTIONS"].pop("pool", None)
        django.setup()
        try:
            yield
        except Error as error:
            raise click.ClickException(f"the database failed: {str(error).partition(chr(10))[0]}") from error


def _keys_for(label: "Label", file: Path | None) -> "KeysAtHand":
    from cdss.operations.backups.restoring import KeysAtHand

    if not file and (label.key_id in (here := KeysAtHand.here()) or not label.keys):
        return here
    return KeysAtHand.from_backup(file.read_bytes() if file else bytes.fromhex(label.keys), _passphrase())


def _passphrase(twice: bool = False) -> str:
    return os.environ.get(PASSPHRASE) or str(click.prompt("Passphrase", hide_input=True, confirmation_prompt=twice))


def _report(done: str, closing: "Closing", rows_with_nul: int = 0) -> None:
    click.echo(f"{done}: {closing}.")
    if closing.lost_key_ids:
        click.echo(f"Some recordings need a key that is lost: {', '.join(sorted(closing.lost_key_ids))}.", err=True)
    if cases := closing.soundless:
        click.echo(f"Cases whose sound was not on the site's disk: {len(cases):,}, such as {min(cases)}.", err=True)
    if rows_with_nul:
        click.echo(f"Rows in which NUL, which PostgreSQL cannot store, became U+FFFD: {rows_with_nul:,}.", err=True)
