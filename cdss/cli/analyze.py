import atexit
import gc
import json
import sys
from pathlib import Path
from typing import Any

import click

from cdss.cli.models import recognition
from recognition.errors import UnreadableFileError
from recognition.recogniser import Recogniser


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write OUT/<stem>.json for each file.")
def analyze(files: tuple[Path, ...], out: Path | None) -> None:
    """Analyse recordings, videos or transcripts, with no server.

    A transcript may be CSV, TSV, xlsx, WebVTT, SRT, Whisper's JSON, ELAN, Audacity labels or plain text.
    Without --out it prints a summary of each. The exit status is 1 if any file had a problem.
    """
    from cdss.cli.summary import summary

    unique = list({path.resolve(): path for path in files}.values())
    targets = _targets(unique, out) if out else {}
    troubled = False
    with recognition() as recogniser:
        for path in unique:
            try:
                result = _analyse(path, recogniser)
            except UnreadableFileError as error:
                problems = [str(error)]
            else:
                problems = result["problems"]
                if out:
                    problems = [*problems, *_write(targets[path], result)]
                    _tell(path, result["notices"])
                else:
                    click.echo(summary(click.format_filename(path), result))
            _tell(path, problems)
            troubled |= bool(problems)
    # Or Python would spend half a second on its way out, looking for garbage among torch's objects.
    # Triton, if converting a model has imported it, would then report its own as leaks.
    if "triton" not in sys.modules:
        atexit.register(gc.freeze)
    sys.exit(troubled)


def _tell(path: Path, sentences: list[str]) -> None:
    for sentence in sentences:
        click.echo(f"{click.format_filename(path)}: {sentence}", err=True)


def _targets(files: list[Path], out: Path) -> dict[Path, Path]:
    """Checked before any work. Names that differ only in case are one file on many disks."""
    targets = {path: out / f"{path.stem}.json" for path in files}
    inputs = {_identity(path) for path in files if path.exists()}
    claimed: dict[str, Path] = {}
    for path, target in targets.items():
        if (other := claimed.setdefault(target.name.casefold(), path)) != path:
            raise click.ClickException(f"{other} and {path} would both be written to {target}: rename one")
        if target.exists() and _identity(target) in inputs:
            raise click.ClickException(f"the result of {path} would overwrite the input {target}: choose another --out")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"the folder {out} cannot be made: {error.strerror}") from error
    return targets


def _identity(path: Path) -> tuple[int, int]:
    return path.stat().st_dev, path.stat().st_ino


def _analyse(path: Path, recogniser: Recogniser) -> dict[str, Any]:
    from tqdm import tqdm

    from cdss.analysis import analyse_file

    layout = "{desc}: {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(desc=path.name, total=1, delay=1, leave=False, disable=None, bar_format=layout) as bar:

        def show(done: float, total: float | None) -> None:
            bar.total = total and max(total, done)
            bar.bar_format = layout if total else "{desc}: {n:.0f} s heard"
            bar.update(done - bar.n)

        return analyse_file(path, recogniser, show)


def _write(target: Path, result: dict[str, Any]) -> list[str]:
    """Returns what went wrong."""
    try:
        target.write_text(json.dumps(result, ensure_ascii=False) + "\n", encoding="utf-8")
    except OSError as error:
        return [f"{target} cannot be written: {error.strerror}"]
    return []
