import asyncio
import gc
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.hospital import Hospital
from benchmarks.load.bays import SoundLoad
from benchmarks.load.text import TextLoad
from benchmarks.load.usage import Usage
from benchmarks.server import Server

LOADS: dict[str, type[SoundLoad | TextLoad]] = {"bays": SoundLoad, "text": TextLoad}
CORES = 2


@click.command(context_settings={"show_default": True})
@click.argument("kind", type=click.Choice(list(LOADS)))
@click.option("--embedded", is_flag=True, help="`cdss serve` alone, in place of the hospital set-up.")
@click.option("--step", "steps", type=click.IntRange(1), multiple=True, help="A number of bays or cases to try.")
@click.option("--seconds", type=click.FloatRange(10, 85), help="Of each step.")
@click.option("--web-processes", type=click.IntRange(1), help="In the hospital set-up. By default, as it is shipped.")
@click.option("--minutes", type=float, default=4, help="No step is begun that would end later than this.")
def main(
    kind: str, embedded: bool, steps: Sequence[int], seconds: float | None, web_processes: int | None, minutes: float
) -> None:
    """Raises the load until the delay from speech to tick passes its limit, with everything on two cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    deadline = time.monotonic() + minutes * 60
    set_up = Server if embedded else Hospital
    environment = {"CDSS_WEB_PROCESSES": str(web_processes)} if web_processes else {}
    with TemporaryDirectory() as name, set_up(Path(name, "data"), environment=environment) as server:
        # Signing in runs commands, which would hold up the sockets' loop.
        pids, _ = server.pids, (server.api, server.admin)
        load = LOADS[kind](server)
        try:
            click.echo(asyncio.run(_climb(load, sorted(steps or load.steps), seconds or load.step_s, pids, deadline)))
        finally:
            errors = [line for line in server.log.read_text().splitlines() if "ERROR" in line]
            click.echo("".join(f"{line}\n" for line in errors[:5]), err=True, nl=False)


async def _climb(
    load: SoundLoad | TextLoad, steps: Sequence[int], seconds: float, pids: Mapping[str, int], deadline: float
) -> str:
    for count in steps:
        began = time.monotonic()
        await load.grow_to(count)
        for room in load.rooms:
            room.take_lapses()
        # A collection here would count as the server's delay.
        gc.freeze()
        usage = Usage(pids)
        delays = await load.run(seconds)
        lapses = sum(room.take_lapses() for room in load.rooms)
        median, slow, worst = np.percentile(delays, [50, 95, 100], method="higher")
        click.echo(
            f"{count} {load.unit}: p50 {median:.3f} s, p95 {slow:.3f} s, worst {worst:.3f} s of {len(delays)}; "
            f"{lapses} lapses of the beat; {load.remark(delays, seconds)}\n{usage.table()}"
        )
        if slow >= load.limit_s or lapses:
            return f"It breaks at {count} {load.unit} (limit: p95 under {load.limit_s} s, and no lapse)."
        if time.monotonic() + (time.monotonic() - began) * 1.2 > deadline:
            break
    return f"It had not broken at {count} {load.unit}. Go on with --step."


if __name__ == "__main__":
    main()
