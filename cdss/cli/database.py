import os

import click


def open_database(migrate: bool = True) -> None:
    """Sets Django up, with tables that fit this release. Without `migrate`, older ones are refused."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error

    from cdss.data_folder import setup_lock

    os.environ["DJANGO_SETTINGS_MODULE"] = "cdss.settings"
    try:
        django.setup()
        if not _is_behind():
            return
        if not migrate:
            raise click.ClickException("the database is empty or from an earlier release: run `cdss migrate`")
        from django.core.management import call_command

        with setup_lock():
            call_command("migrate", verbosity=0, skip_checks=True)
    except ImproperlyConfigured as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(f"{error.filename}: {error.strerror}. CDSS_DATA names the data folder.") from error
    except Error as error:
        raise click.ClickException(f"the database cannot be opened: {_reason(error)}") from error


def _reason(error: Exception) -> Exception:
    """The pool says only that it has timed out, be the host or the password wrong."""
    from django.db import Error, connection

    if connection.vendor == "postgresql":
        try:
            with connection.wrap_database_errors:
                connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
        except Error as direct:
            return direct
    return error


def _is_behind() -> bool:
    from django.db import connection
    from django.db.migrations.loader import MigrationLoader

    loader = MigrationLoader(connection)
    known, applied = set(loader.graph.nodes), set(loader.applied_migrations)
    if applied - known:
        raise click.ClickException("the database is from a later release than this one: upgrade, or restore a backup")
    return bool(known - applied)
