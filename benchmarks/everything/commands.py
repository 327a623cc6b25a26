"""Finds every command of `cdss`, and times it in a process of its own."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.everything.timing import NOT_WRITTEN, Results, Run, repeated
from benchmarks.server import CDSS
from cdss.cli import main
from cdss.programme.sheets import as_csv
from recognition.training.labelled import read_labelled

# Each is run in a folder that holds case.csv. NEW is a name that no file has, and LAST the one before it.
ARGUMENTS = {
    "--help": "",
    "migrate": "",
    "token": "Program",
    "link": "",
    "keys list": "",
    "keys rotate": "",
    "keys backup": "NEW",
    "keys restore": "LAST",
    "backup": "NEW",
    "restore": "--check LAST",
    "analyze": "case.csv",
}
SERVICE = "it runs for as long as the site does"
LEFT_OUT = {
    **dict.fromkeys(("web", "worker", "beat", "monitors", "stream"), SERVICE),
    "train": "it takes minutes: see docs/training.md",
    "evaluate": "it is `analyze` on many cases: see docs/training.md",
    "models": "it downloads the models, and otherwise only loads them as `serve` does",
    "move": "it is run once, and needs both databases",
    "doctor": "it waits on the services that it checks",
}


def commands(group: click.Group, prefix: str = "") -> Iterator[str]:
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix}{name} ") if isinstance(command, click.Group) else [prefix + name]


def time_commands(transcripts: list[Path], only: str) -> Results:
    """`serve` is timed with the browser."""
    results: Results = {
        f"cdss {name}": LEFT_OUT.get(name, NOT_WRITTEN) for name in commands(main) if name not in (*ARGUMENTS, "serve")
    }
    texts = [row.utterance.text for path in transcripts for row in read_labelled(path)]
    with TemporaryDirectory() as folder:
        lines = ((2 * turn, 2 * turn + 1.5, text) for turn, text in enumerate(texts))
        Path(folder, "case.csv").write_text(as_csv(("start", "end", "text"), lines))
        for name, arguments in ARGUMENTS.items():
            if re.search(only, f"cdss {name}"):
                try:
                    results[f"cdss {name}"] = repeated(partial(_run, f"{name} {arguments}", Path(folder)))
                except subprocess.CalledProcessError as error:
                    results[f"cdss {name}"] = f"NOT TIMED: {error.stderr.strip()[-200:]}"
    return results


def _run(line: str, folder: Path) -> Run:
    files = len(list(folder.iterdir()))
    words = line.replace("NEW", str(files)).replace("LAST", str(files - 1)).split()
    environment = {**os.environ, "CDSS_PASSPHRASE": "a long and unusual phrase"}
    wall, processor = time.perf_counter(), _processor_s()
    done = subprocess.run([*CDSS, *words], cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return Run(time.perf_counter() - wall, _processor_s() - processor, len(done.stdout))


def _processor_s() -> float:
    return os.times().children_user + os.times().children_system
