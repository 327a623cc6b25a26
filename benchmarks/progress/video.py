"""What video costs: a live case's share of a core, and the memory and decoding for 1080p files of two lengths.

python -m benchmarks.progress.video WATCHER
"""

import os
import resource
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from fractions import Fraction
from pathlib import Path
from uuid import uuid4

import av
import click
import django
import numpy as np

RATE, CLIP_S, KEY_FRAME_EVERY_S = 30, 4, 2
LIVE_FRAMES = 120


def scenes(width: int, height: int, count: int) -> Iterator[av.VideoFrame]:
    """A textured room that drifts, so that every frame differs."""
    blocks = np.random.default_rng(0).integers(40, 220, (height // 8, width // 8, 3), np.uint8)
    room = av.VideoFrame.from_ndarray(blocks, "rgb24").reformat(width, height).to_ndarray()
    return (av.VideoFrame.from_ndarray(np.roll(room, 2 * number, 1), "rgb24") for number in range(count))


def write_clip(path: Path) -> None:
    options = {"preset": "veryfast", "g": str(RATE * KEY_FRAME_EVERY_S), "sc_threshold": "0", "threads": "1"}
    with av.open(path, "w") as file:
        track = file.add_stream("libx264", RATE, options)
        track.width, track.height = 1920, 1080
        for frame in scenes(1920, 1080, RATE * CLIP_S):
            file.mux(track.encode(frame))
        file.mux(track.encode())


def write_loop(clip: Path, path: Path, seconds: int) -> None:
    with av.open(clip) as template, av.open(path, "w") as file:
        track = file.add_stream_from_template(template.streams.video[0])
        for start in range(0, seconds, CLIP_S):
            with av.open(clip) as source:
                for packet in source.demux():
                    if packet.pts is not None and packet.dts is not None:
                        shift = round(start / packet.time_base)
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, track
                        file.mux(packet)


def _resident_mb() -> int:
    """At this moment, on Linux. The process's peak would be that of encoding the clip."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() >> 20


def file_costs(folder: Path, minutes: int) -> Iterator[str]:
    from cdss.analysis import analyse_file
    from recognition.recogniser import Recogniser
    from recognition.video.decode import Video

    write_clip(clip := folder / "clip.mp4")
    paths = {length: folder / f"{length}.mp4" for length in (1, minutes // 10 or 1, minutes)}
    resident_mb: list[int] = []
    for length, path in paths.items():
        write_loop(clip, path, 60 * length)
        began = time.process_time()
        resident_mb.clear()
        analyse_file(path, Recogniser(), lambda *_: resident_mb.append(_resident_mb()))
        spent = time.process_time() - began
        yield f"{length} min of 1080p: {spent:.0f} s of processor, at most {max(resident_mb)} MB resident"
    video = Video(paths[1])
    yield f"{sum(1 for _ in video.pictures())} pictures took {video.frames_decoded} of {60 * RATE} frames"


def live_cost() -> str:
    """The server's whole work on each frame: check, encrypt and store it, then the worker's job and its events."""
    django.setup()
    from django.core.management import call_command
    from django.db.models import F
    from django.utils import timezone

    from cdss.accounts.models import Bay
    from cdss.camera import intake
    from cdss.camera.models import FilmedBay
    from cdss.cases.actions.cases import start_in_bay
    from cdss.cases.background import jobs
    from cdss.cases.models import Case, Job
    from recognition.recogniser import Recogniser
    from workers import tasks

    call_command("migrate", verbosity=0)
    bay, case_id, sender, spent = Bay.objects.create(name="Filmed"), uuid4(), uuid4(), []
    FilmedBay.objects.create(bay=bay)
    start_in_bay(case_id, timezone.now(), bay.pk)
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 640, 480, "yuvj420p", Fraction(1)
    for packet in [packet for frame in scenes(640, 480, LIVE_FRAMES) for packet in encoder.encode(frame)]:
        Case.objects.update(started_at=F("started_at") - timedelta(seconds=1))
        began = time.process_time()
        intake.take_frame(case_id, sender, bytes(packet))
        intake.state_of(case_id, sender)
        while job := jobs.claim(Job.Queue.LIVE):
            tasks.run(job, Recogniser())
        spent.append(time.process_time() - began)
    outlooks = Case.objects.get().events.filter(kind="watched").count()
    # The first frame loads the models.
    each_ms = 1000 * np.mean(spent[1:])
    return f"live: {each_ms:.0f} ms of processor a frame ({len(spent)} frames, {outlooks} outlooks)"


@click.command()
@click.argument("watcher", type=click.Path(exists=True, dir_okay=False))
@click.option("--minutes", default=60, help="The length of the longest file.")
def main(watcher: str, minutes: int) -> None:
    """WATCHER is any that was trained on colour video."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(CDSS_WATCHER=watcher, CDSS_DATA=f"{folder}/data", CDSS_KEYS=f"{folder}/keys")
        os.environ["DJANGO_SETTINGS_MODULE"] = "cdss.settings"
        click.echo(live_cost())
        for line in file_costs(Path(folder), minutes):
            click.echo(line)


if __name__ == "__main__":
    main()
