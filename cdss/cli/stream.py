import signal
import ssl
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click

from cdss.cli.serve import DEFAULT_PORT, FILE

LOOPBACK = ("127.0.0.1", "::1", "localhost")


def _list_devices(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted:
        from cdss.integration.microphone.sources import devices

        click.echo("\n".join(devices()) or "This machine has no sound device that records.")
        context.exit()


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--bay", type=click.IntRange(1), required=True, help="The bay's id, as in the address of its tablet.")
@click.option("--server", default=f"http://127.0.0.1:{DEFAULT_PORT}", show_default=True, envvar="CDSS_SERVER")
@click.option("--token", envvar="CDSS_TOKEN", required=True, help="With the scope bedside. Best given as CDSS_TOKEN.")
@click.option("--device", help="Part of a sound device's name. By default, the system's default device.")
@click.option("--name", default="Room microphone", show_default=True, help="What the screens call it.")
@click.option("--start", is_flag=True, help="Start a case if none is open. Otherwise it waits for one.")
@click.option("--end", is_flag=True, help="End the case when the file ends.")
@click.option("--ca", type=FILE, help="The authority that signed the server's certificate, such as its authority.crt.")
@click.option(
    "--list-devices",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_devices,
    help="List them and stop.",
)
def stream(
    file: Path | None,
    bay: int,
    server: str,
    token: str,
    device: str | None,
    name: str,
    start: bool,
    end: bool,
    ca: Path | None,
) -> None:
    """Send a sound device, or FILE at its true speed, to the open case of a bay."""
    import asyncio

    from cdss.integration.microphone import sources
    from cdss.integration.microphone.link import Link, StreamingError
    from cdss.integration.microphone.streaming import Streamer
    from recognition.audio.decode import Sound
    from recognition.errors import UnreadableFileError

    if (file and device) or (end and not file):
        raise click.UsageError("--device is for a microphone, and --end for a file")
    say, (origin, trust) = partial(click.echo, err=True), _origin(server, ca)
    # Stopping a service sends what is still kept, as Ctrl-C does.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        sound = Sound(file) if file else None
        source = sources.played(sound) if sound else sources.captured(device or "default")
        link = Link(f"{origin}/ws/bays/{bay}/", token.strip(), trust, say)
        with suppress(KeyboardInterrupt):
            asyncio.run(Streamer(link, source, name[:150], say, bool(file), bay if start else None, end).run())
    except (StreamingError, UnreadableFileError) as error:
        raise click.ClickException(str(error)) from error
    if sound and sound.cut_short:
        raise click.ClickException(sound.cut_short)


def _origin(server: str, ca: Path | None) -> tuple[str, ssl.SSLContext | None]:
    try:
        url = urlsplit(server)
        if url.scheme == "https" and url.hostname and url.port != 0:
            return f"wss://{url.netloc}", ssl.create_default_context(cafile=ca)
        if url.scheme == "http" and url.hostname in LOOPBACK and url.port != 0:
            return f"ws://{url.netloc}", None
    except ssl.SSLError as error:
        raise click.UsageError(f"{ca} is not a certificate in PEM form") from error
    except ValueError as error:
        raise click.UsageError(f"--server is not an address: {error}") from error
    raise click.UsageError("--server must start with https://, unless it is this machine: the sound is patient speech")
