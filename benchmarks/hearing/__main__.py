from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.hearing import listeners, material
from benchmarks.hearing.listeners import Listener
from benchmarks.hearing.material import Sample
from benchmarks.hearing.measures import Trial, duration_s, peak_bytes, trial
from recognition.recogniser import Recogniser
from recognition.simulator.sound import read_folder

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Verdict = tuple[bool, str]


@click.command(context_settings={"show_default": True})
@click.option("--real", type=FOLDER, help="Real recordings with their transcripts, laid out as EgoEMS's.")
@click.option("--noises", type=FOLDER, help="Recorded noises, to join the simulated ones in the speechless file.")
@click.option("--rows", type=click.IntRange(1), default=25, help="Rows spoken from each held-out case.")
@click.option("--noise-minutes", type=click.FloatRange(1), default=60)
@click.option("--long-hours", type=click.FloatRange(0.01, 12), default=4)
@click.option("--seed", type=click.IntRange(0), default=0)
def main(real: Path | None, noises: Path | None, rows: int, noise_minutes: float, long_hours: float, seed: int) -> None:
    """Measures our hearing against faster-whisper's in one run, and fails if a target is missed."""
    real_samples = material.real_recordings(real) if real else []
    if real and not real_samples:
        raise click.UsageError(f"{real} holds no MP3 file.")
    recogniser, rng = Recogniser(), np.random.default_rng(seed)
    recogniser.load()
    click.echo(f"Model: {recogniser.transcriber.version}")
    ours = listeners.whole_analysis(recogniser)
    with TemporaryDirectory() as name:
        folder = Path(name)
        loud = material.loud_room(folder, rows, rng)
        verdicts = list(_in_the_loud_room(recogniser, loud))
        if real_samples:
            verdicts.append(_on_real_recordings(recogniser, real_samples))
        invented = ours(material.noise_file(folder, noise_minutes, read_folder(noises) if noises else (), rng)).split()
        verdicts.append((not invented, f"{len(invented)} words from {noise_minutes:g} minutes of noise (target: none)"))
        peak = peak_bytes(material.long_file(folder, long_hours, loud)) / 1e9
        verdicts.append((peak < 2, f"{peak:.2f} GB of memory for {long_hours:g} hours (target: under 2)"))
    click.echo()
    for met, text in verdicts:
        click.echo(f"{'met' if met else 'MISSED':8}{text}")
    if not real:
        click.echo("not run word error on real recordings: give --real")
    raise SystemExit(not all(met for met, _ in verdicts))


def _in_the_loud_room(recogniser: Recogniser, samples: list[Sample]) -> Iterator[Verdict]:
    ours, base = _ours_and_base("The loud room", recogniser, samples)
    ratio = ours.word_error / base.word_error
    yield ratio <= 0.8, f"{ratio:.2f} times base.en's word error in the loud room (target: at most 0.8)"

    rivals = {"base.en": base}
    for size, batched in [("base.en", True), ("small", False), ("small", True)]:
        name = f"{size}, batched" if batched else size
        rivals[name] = _run(f"faster-whisper {name}", listeners.faster_whisper(size, batched=batched), samples)
    as_accurate = [name for name, rival in rivals.items() if rival.word_error <= ours.word_error]
    if as_accurate:
        name, why = max(as_accurate, key=lambda name: rivals[name].speed), "the fastest that is as accurate"
    else:
        name, why = min(rivals, key=lambda name: rivals[name].word_error), "the most accurate"
    ratio = ours.speed / rivals[name].speed
    yield ratio >= 2, f"{ratio:.1f} times as fast as {name}, {why} (target: at least 2)"


def _on_real_recordings(recogniser: Recogniser, samples: list[Sample]) -> Verdict:
    ours, base = _ours_and_base("Real recordings", recogniser, samples, rival_runs=5)
    _run("faster-whisper base.en, batched", listeners.faster_whisper("base.en", batched=True), samples)
    ratio = ours.word_error / base.word_error
    return ratio <= 1, f"{ratio:.2f} times base.en's word error on real recordings (target: at most 1)"


def _ours_and_base(
    title: str, recogniser: Recogniser, samples: list[Sample], rival_runs: int = 1
) -> tuple[Trial, Trial]:
    words = sum(len(row.split()) for sample in samples for row in sample.said)
    click.echo(f"\n{title}: {duration_s(samples) / 60:.1f} minutes, {words} words")
    ours = _run("ours, whole analysis", listeners.whole_analysis(recogniser), samples)
    _run("ours, live transcription", listeners.live(recogniser), samples)
    # Where it stumbles it decodes again at random, so its errors differ from run to run.
    rival = listeners.faster_whisper("base.en", batched=False)
    runs = [_run("faster-whisper base.en", rival, samples) for _ in range(rival_runs)]
    return ours, sorted(runs, key=lambda run: run.word_error)[rival_runs // 2]


def _run(name: str, listener: Listener, samples: list[Sample]) -> Trial:
    result = trial(listener, samples)
    click.echo(f"  {name:34}{result.word_error:6.1%} word error{result.speed:7.1f} times real time")
    return result


if __name__ == "__main__":
    main()
