from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cdss.cli.database import open_database

PASSPHRASE = "CDSS_PASSPHRASE"


@click.group()
def keys() -> None:
    """Back up, restore and rotate the keys of the recordings."""


@keys.command("list")
def list_keys() -> None:
    """Show the keys, the current one first."""
    open_database()
    from cdss.cases.files.keys import path_of
    from cdss.privacy import keyring

    status = keyring.status()
    for key in status.keys:
        backup = f"backed up {key.backed_up_at:%Y-%m-%d}" if key.backed_up_at else "NOT BACKED UP"
        click.echo(f"{path_of(key.id)}  {'current' if key.current else 'earlier'}, {backup if key.present else 'gone'}")
    if status.problem:
        raise click.ClickException(status.problem)


@keys.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--passphrase", envvar=PASSPHRASE, prompt=True, hide_input=True, confirmation_prompt=True, hidden=True)
def backup(file: Path, passphrase: str) -> None:
    """Write the keys to a new FILE, under a passphrase that is asked for or taken from CDSS_PASSPHRASE."""
    with _audited("Wrote a backup of the keys", "export"):
        from cdss.data_folder import replace_private
        from cdss.privacy import keyring

        if file.exists():
            raise click.ClickException(f"{file} exists, and may hold keys that are no longer here")
        replace_private(file, keyring.backup(passphrase))
        keyring.note_backup()
    click.echo(f"Keep {file} apart from the backups of the data folder.")


@keys.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--passphrase", envvar=PASSPHRASE, prompt=True, hide_input=True, hidden=True)
def restore(file: Path, passphrase: str) -> None:
    """Bring back the keys in FILE. The passphrase is asked for, or taken from CDSS_PASSPHRASE."""
    with _audited("Restored keys from a backup"):
        from cdss.privacy import keyring

        click.echo(f"Restored {', '.join(keyring.restore(file.read_bytes(), passphrase))}.")
    require_key()


@keys.command()
@click.option("--lost", is_flag=True, help="The current key is gone for good: go on without what it encrypted.")
def rotate(lost: bool) -> None:
    """Make a new key, and bring every file under it. The server may be running."""
    with _audited("Rotated the key of the recordings"):
        from cdss.privacy import keyring

        click.echo(f"The new key is {keyring.rotate(lost)}. Back it up with `cdss keys backup FILE`.")
    with explained():
        keyring.rewrap_all()


def require_key() -> None:
    """Call it once the database is open."""
    from cdss.cases.files.keys import current_id, load

    with explained():
        load(current_id())


@contextmanager
def _audited(what: str, action: str = "change") -> Iterator[None]:
    open_database()
    from cdss.accounts import audit

    with explained():
        yield
    audit.record(audit.COMMAND_LINE, audit.Action(action), what)


@contextmanager
def explained() -> Iterator[None]:
    from django.core.exceptions import ImproperlyConfigured

    from cdss.cases.errors import RefusedError

    try:
        yield
    except (ImproperlyConfigured, RefusedError, OSError) as error:
        raise click.ClickException(str(error)) from error
