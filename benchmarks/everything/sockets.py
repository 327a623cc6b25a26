"""Times the opening of each socket, and each message that a tablet sends."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import numpy as np

from benchmarks.everything.asking import TICK
from benchmarks.everything.routes import routes, short
from benchmarks.everything.things import Things
from benchmarks.everything.timing import NOT_WRITTEN, Results, Run, repeated, timed
from benchmarks.tablet import CHUNK, Message, Tablet
from cdss import routing
from cdss.cases.reading import forget_folds
from cdss.live.commands import Command

# Longer than a socket rests between two views.
REST_S = 0.1
FRAME = np.random.default_rng(0).normal(0, 300, CHUNK).astype(np.int16)


def time_sockets(things: Things, only: str) -> Results:
    results: Results = {}
    for name in (f"open {short(route)}" for route, _ in routes(routing.routes)):
        if re.search(only, name):
            forget_folds()
            results[name] = repeated(partial(_opening, things, name.split()[1]))
    with Tablet(things.web, f"/ws/cases/{things.running.pk}/") as tablet:
        messages = _messages(things, tablet)
        kinds = [get_args(command.model_fields["type"].annotation)[0] for command in get_args(Command)]
        results |= {f"send {kind}": NOT_WRITTEN for kind in kinds if kind not in messages}
        for kind, prepare in messages.items():
            if re.search(only, name := f"send {kind}"):
                results[name] = repeated(partial(_sending, prepare))
    return results | {"send a camera's frame": "it gets no answer, so nobody waits for it"}


def _opening(things: Things, route: str) -> Run:
    """Until the first message that says how the case or its camera stands."""
    ids = things.ids | {"case_id": things.running.pk}
    tablet = Tablet(things.web, route.replace("<", "{").replace(">", "}").format(**ids))

    def connect() -> int:
        return len(str(tablet.__enter__().until(lambda message: message["type"] in ("case", "camera"))))

    run = timed(connect)
    tablet.__exit__()
    return run


def _sending(prepare: Callable[[], Callable[[], Message]]) -> Run:
    send = prepare()
    time.sleep(REST_S)

    def answered() -> int:
        if (answer := send())["type"] == "refused":
            raise RuntimeError(answer["error"])
        return len(str(answer))

    return timed(answered)


def _messages(things: Things, tablet: Tablet) -> dict[str, Callable[[], Callable[[], Message]]]:
    case = str(things.running.pk)

    def shown() -> Message:
        seq = tablet.tap(case, **TICK)["seq"]
        if not (tablet.case and tablet.case["seq"] >= seq):
            tablet.until(lambda _: tablet.case and tablet.case["seq"] >= seq)
        return {"type": "case", "case": tablet.case}

    def command(kind: str, **fields: Any) -> Callable[[], Message]:
        return partial(tablet.command, kind, case, **fields)

    return {
        "start": lambda: partial(tablet.command, "start", things.name(), bay=things.bay()),
        "entry": lambda: command("entry", entry=TICK),
        "entry, until it shows": lambda: shown,
        "move": lambda: command("move", **things.move()),
        "microphone": lambda: command("microphone", device="Tablet"),
        "microphone_off": lambda: command("microphone_off", stream=tablet.microphone(case)),
        "sound": lambda: partial(tablet.send_sound, tablet.microphone(case), FRAME),
    }
