"""Counts the interrupting alerts, of every rule, that a case's labels do not bear out.

\b
    cdss analyze corpus/dev/*.csv --out results
    python -m benchmarks.false_alerts corpus/dev results

The labels hold no orders, so each alert about a dose counts as false.
"""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import click

from cdss.evaluation.judge import ALERT_S
from cdss.evaluation.truth import LabelledCase, load_cases
from cdss.protocol.alerts import Alert, alerts_of
from cdss.protocol.chart import Chart
from cdss.protocol.facts import Finding
from cdss.protocol.result import Json
from cdss.protocol.shipped import shipped_protocols

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
# A case follows the protocol if its labels raise none of these.
OMISSIONS = {"vitals_missing", "primary_incomplete", "tube_unconfirmed", "shock_untreated", "airway_at_risk"}


def due_alerts(case: LabelledCase) -> list[Alert]:
    """What perfect recognition would raise, findings included."""
    events = []
    for row, (event, heard) in zip(case.rows, case.chart().record.heard, strict=True):
        findings = [Finding.model_validate({"name": name}) for kind, name in row.statements if kind == "finding"]
        understanding = heard.understanding.model_copy(update={"values": (*heard.understanding.values, *findings)})
        events.append(replace(event, body=heard.model_copy(update={"understanding": understanding})))
    end = case.rows[-1].utterance.end
    return [alert for alert in alerts_of(Chart(events, shipped_protocols())) if alert.start <= end + ALERT_S]


def is_false(raised: Json, due: list[Alert]) -> bool:
    return raised["severity"] != "quiet" and not any(
        alert.rule.code == raised["rule"] and alert.start - ALERT_S <= raised["time"] <= alert.end + ALERT_S
        for alert in due
    )


@click.command(help=__doc__)
@click.argument("cases", type=FOLDER)
@click.argument("results", type=FOLDER)
def main(cases: Path, results: Path) -> None:
    counts: dict[str, list[int]] = {"that follow the protocol": [], "in all": []}
    rules: Counter[str] = Counter()
    for case in load_cases([cases]):
        result = results / f"{case.transcript.stem}.json"
        if not (case.has_phases and result.is_file()):
            continue
        due = due_alerts(case)
        false = [alert for alert in json.loads(result.read_text(encoding="utf-8"))["alerts"] if is_false(alert, due)]
        for alert in false:
            print(f"{case.transcript.stem}: {alert['rule']} at {alert['time']:.0f} s")
        rules.update(alert["rule"] for alert in false)
        counts["in all"].append(len(false))
        if not any(a.rule.code in OMISSIONS and a.start <= case.rows[-1].utterance.end for a in due):
            counts["that follow the protocol"].append(len(false))
    print(*(f"{rule}: {count}" for rule, count in rules.most_common()), sep=", ")
    for name, each in counts.items():
        if each:
            print(f"{fmean(each):.2f} false interrupting alerts a case, in the {len(each)} cases {name}")


if __name__ == "__main__":
    main()
