"""A result as text for a terminal."""

import textwrap
from typing import Any

from cdss.protocol.shipped import shipped_protocols


def summary(name: str, result: dict[str, Any]) -> str:
    protocol = shipped_protocols().adult
    titles = {rule.code: rule.title for rule in protocol.rules}
    words = {utterance["end"]: utterance["text"] for utterance in result["utterances"]}
    done = {tick["item"] for tick in result["done"]}
    ticks = [
        (tick["time"], f"{protocol.items[tick['item']].label:24}{_quoted(words.get(tick['time'], ''))}")
        for tick in result["done"]
    ]
    unheard = [
        item.label for group in protocol.groups if group.required for item in group.items if item.code not in done
    ]
    sections = {
        "Alerts": [(alert["time"], titles[alert["rule"]]) for alert in result["alerts"]],
        "Done": ticks,
        "Values": _values_by_time(result["values"]),
    }
    lines = [f"{name}: {_extent(result)}", *(textwrap.fill(notice, 100) for notice in result["notices"])]
    for title, rows in sections.items():
        texts = [f"  {_clock(time):>7}  {text}" if result["timed"] else f"  {text}" for time, text in rows]
        lines += ["", title, *(texts or ["  none"])]
    lines += [
        "",
        "Not heard",
        textwrap.fill("; ".join(unheard) or "nothing", 100, initial_indent="  ", subsequent_indent="  "),
    ]
    return "\n".join([*lines, ""])


def _values_by_time(values: list[dict[str, Any]]) -> list[tuple[float, str]]:
    by_time: dict[float, list[str]] = {}
    for value in values:
        by_time.setdefault(value["time"], []).append(f"{value['name']} {value['value']}")
    return [(time, ", ".join(texts)) for time, texts in by_time.items()]


def _extent(result: dict[str, Any]) -> str:
    last: dict[str, Any] = result["progress"][-1] if result["progress"] else {"time": 0, "phase": "pre_arrival"}
    count = f"{len(result['utterances'])} utterances"
    return f"{count} in {_clock(last['time'])}, last phase {last['phase']}" if result["timed"] else count


def _quoted(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    shortened = textwrap.shorten("".join(filter(str.isprintable, text)), 70, placeholder=" ...")
    return f'"{shortened}"'


def _clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
