import os
import tempfile
from pathlib import Path

import click

WITHIN_S = 30
COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "unknown": "yellow"}


@click.command()
def doctor() -> None:
    """Check the installation, and say how to mend what is wrong. It changes nothing."""
    try:
        _set_up_without_a_trace()
    except Exception as error:  # A setting can be wrong in any way, and saying so is this command's job.
        raise click.ClickException(f"the settings cannot be read: {error}\nCheck the CDSS_ variables.") from error
    from cdss.operations import checks
    from cdss.operations.doctor import CHECKS

    findings = checks.run(CHECKS, WITHIN_S)
    for finding in findings:
        click.echo(f"{click.style(f'{finding.state:9}', fg=COLOURS[finding.state])}{finding.name:14}{finding.text}")
        if finding.remedy:
            click.echo(f"{'':23}{finding.remedy}")
    if failed := [finding.name for finding in findings if not finding.passed]:
        raise click.ClickException(f"not in order: {', '.join(failed)}")


def _set_up_without_a_trace() -> None:
    """Loading the settings makes the data folder and its files, so they are loaded on a folder that is thrown away."""
    import django
    from django.conf import settings

    from cdss.data_folder import data_path

    data = data_path()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(DJANGO_SETTINGS_MODULE="cdss.settings", CDSS_DATA=scratch)
        database = settings.DATABASES["default"]
    os.environ["CDSS_DATA"] = str(data)
    settings.DATA, settings.MEDIA_ROOT = data, data / settings.MEDIA_ROOT.name
    # Without the pool, the database's own words say why it cannot be reached.
    if not database["OPTIONS"].pop("pool", None):
        database["NAME"] = f"{(data / Path(database['NAME']).name).as_uri()}?mode=rw"
        database["OPTIONS"] = {"init_command": "PRAGMA query_only=ON"}
    django.setup()
