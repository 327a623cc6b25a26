import click

from cdss.accounts.roles import PEOPLES_ROLES, SCOPES, Role
from cdss.cli.database import open_database

LONGEST_NAME = 150
FIRST_ADMINISTRATOR = "admin"


def _name(context: click.Context, parameter: click.Parameter, value: str) -> str:
    if not 1 <= len(value.strip()) <= LONGEST_NAME:
        raise click.BadParameter(f"a name has 1 to {LONGEST_NAME} characters")
    return value.strip()


@click.command()
@click.argument("name", callback=_name)
@click.option(
    "--scope",
    "scopes",
    multiple=True,
    type=click.Choice([scope.value for scope in SCOPES]),
    help="What it may do. Repeat it for more. By default it feeds, reads and exports cases.",
)
@click.option("--days", type=click.IntRange(1, 3650), help="It expires after this many days. By default, never.")
@click.option("--bay", "bay_name", help="It reaches only the current case of the bay of this name.")
def token(name: str, scopes: tuple[str, ...], days: int | None, bay_name: str | None) -> None:
    """Print a new API token. NAME says what uses it."""
    open_database()
    from django.core.exceptions import ValidationError

    from cdss.accounts import audit
    from cdss.accounts.credentials import new_token
    from cdss.accounts.models import Bay

    bay = Bay.objects.filter(name=bay_name).first()
    if bay_name is not None and bay is None:
        raise click.UsageError(f"there is no such bay, only: {', '.join(map(str, Bay.objects.all()))}")
    try:
        secret = new_token(name, scopes, days, bay.pk if bay else None)
    except ValidationError as error:
        raise click.UsageError(error.messages[0]) from error
    audit.record(audit.COMMAND_LINE, audit.Action.CHANGE, f"Made the token {name}")
    click.echo(secret)


@click.command()
@click.argument("name", default=FIRST_ADMINISTRATOR, callback=_name)
@click.option(
    "--role",
    type=click.Choice([role.value for role in PEOPLES_ROLES]),
    help="Give the person this role. A new person needs one.",
)
def link(name: str, role: str | None) -> None:
    """Print a one-time link that signs in the username NAME, who is added or let back in if need be."""
    open_database()
    from cdss.accounts import audit
    from cdss.accounts.credentials import new_link, new_person
    from cdss.accounts.models import Person
    from cdss.cli.serve import last_address

    person = Person.objects.filter(user__username__iexact=name).first()
    if not (person or role or name == FIRST_ADMINISTRATOR):
        raise click.UsageError(f"nobody has the username {name}: to add them, give --role")
    person = person or new_person(name, role or Role.ADMINISTRATOR).person
    person.role, person.user.is_active = role or person.role, True
    person.save()
    person.user.save()
    audit.record(audit.COMMAND_LINE, audit.Action.CHANGE, f"Made a sign-in link for {person}, as {person.role}")
    click.echo(last_address() + new_link(person.user))
