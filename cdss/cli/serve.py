import ipaddress
import os
import signal
import socket
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cdss.cli.database import open_database
from cdss.cli.keys import require_key
from cdss.cli.models import recognition

DEFAULT_PORT = 8000
UVICORN: dict[str, Any] = {
    "log_config": None,
    # An address can be a sign-in link.
    "access_log": False,
    "server_header": False,
    "lifespan": "off",
    # Above the largest frame of sound.
    "ws_max_size": 400_000,
    "ws_per_message_deflate": False,
    "timeout_graceful_shutdown": 3,
}
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback is served as HTTPS.")
@click.option("--name", "names", multiple=True, help="A name or address by which devices reach this server.")
@click.option("--certificate", type=FILE, help="The site's own certificate, as PEM. Without it, one is made.")
@click.option("--key", type=FILE, help="The certificate's key, unless it is in the same file.")
def serve(port: int, host: str, names: tuple[str, ...], certificate: Path | None, key: Path | None) -> None:
    """Run the whole product in one process."""
    if key and not certificate:
        raise click.UsageError("--key needs --certificate")
    listener = _bind(host, port)
    address = ipaddress.ip_address(listener.getsockname()[0])
    if not names and address.is_unspecified:
        raise click.UsageError("give --name too: the name or address by which devices reach this server")
    site_names = [_in_url(name) for name in names or ([] if host in ("127.0.0.1", "::1", "localhost") else [host])]
    secure = bool(certificate or names) or not address.is_loopback
    os.environ["CDSS_NAMES"] = " ".join([*site_names, os.environ.get("CDSS_NAMES", "")])
    if secure:
        os.environ["CDSS_HTTPS"] = "1"
        certificate = _checked(certificate, key) if certificate else _own_certificate(site_names)
    else:
        os.environ.setdefault("CDSS_HTTPS", "0")
    open_database()
    require_key()
    origin = f"{'https' if secure else 'http'}://{[*site_names, _in_url(str(address))][0]}:{listener.getsockname()[1]}"
    _run(listener, origin, ssl_certfile=certificate, ssl_keyfile=key)


def last_address() -> str:
    """Where the server of this data folder last answered."""
    from django.conf import settings

    path = _address_file()
    return settings.ADDRESS or (path.read_text() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}")


def _run(listener: socket.socket, origin: str, **tls: Any) -> None:
    import uvicorn

    from cdss.accounts.credentials import administrator, new_link
    from cdss.asgi import started
    from cdss.integration.monitors.listener import listening_for_monitors
    from workers import tasks
    from workers.threads import ThreadRunner

    with recognition() as recogniser:
        click.echo("Loading the models. The first start downloads them.", err=True)
        tasks.load(recogniser)
    _address_file().write_text(origin)
    config = uvicorn.Config(started(), **UVICORN, **tls)
    listener.listen(config.backlog)
    if (admin := administrator("admin")).is_active:
        click.echo(f"Sign in with this link, which works once:\n\n    {origin}{new_link(admin)}\n")
    else:
        click.echo(f"Serving at {origin}")
    # Uvicorn raises the signal again once it has stopped, and the workers must still be stopped after that.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ThreadRunner(recogniser), listening_for_monitors():
        uvicorn.Server(config).run([listener])


def _bind(host: str, port: int) -> socket.socket:
    """Before anything slow, so that a port in use is told at once. It takes no connection until all is ready."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind((host, port))
    except OSError as error:
        raise click.ClickException(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    return listener


def _in_url(name: str) -> str:
    with suppress(ValueError):
        return f"[{ipaddress.IPv6Address(name)}]"
    if not name.isascii() or not name.replace(".", "").replace("-", "").replace("_", "").isalnum():
        raise click.UsageError(f"{name} is not a host's name or address: give it with no scheme or port")
    return name.lower()


def _checked(certificate: Path, key: Path | None) -> Path:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key)
    except ssl.SSLError as error:
        raise click.ClickException(f"{certificate} and its key are not a matching pair in PEM form") from error
    return certificate


def _own_certificate(names: list[str]) -> Path:
    from cdss.accounts.certificates import Authority
    from cdss.data_folder import data_folder

    authority = Authority(data_folder(), [*names, "localhost", "127.0.0.1"])
    os.environ["CDSS_AUTHORITY"] = str(authority.certificate_path)
    click.echo(f"Each device must trust {authority.certificate_path}. The pairing page says how.", err=True)
    return authority.issue()


def _address_file() -> Path:
    from cdss.data_folder import data_folder

    return data_folder() / "address.txt"
