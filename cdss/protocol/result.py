"""The analysis of a case, as `cdss analyze` and the API give it."""

from typing import Any

from cdss.protocol.alerts import alerts_of
from cdss.protocol.chart import Chart
from cdss.protocol.events import Noted
from cdss.protocol.facts import Detail, Finding, Medication, Reading, Value
from cdss.protocol.wording import UNTIMED

Json = dict[str, Any]


def result_of(chart: Chart, now: float) -> Json:
    facts = chart.record.facts.values()
    values = [noted for noted in facts if isinstance(noted.fact, Reading | Finding | Medication | Detail)]
    sections: dict[str, list[Json]] = {"values": [], "offered": [], "crew": [], "orders": [], "details": []}
    for noted in sorted(values, key=lambda noted: noted.time):
        if section := "offered" if noted.id in chart.patient.doubted else section_of(noted.fact):
            sections[section].append(value_of(noted.fact) | _origin(noted))
    ticks = [(history.ticks[0], code) for code, history in chart.items.items() if history.ticks]
    alerts = [alert for alert in alerts_of(chart) if alert.start <= now]
    return {
        "utterances": [
            heard.utterance.model_dump(include={"start", "end", "text"})
            | heard.understanding.model_dump(mode="json", include={"activities", "intention"})
            for _, heard in chart.record.heard
        ],
        "done": [{"item": code} | _origin(tick) for tick, code in sorted(ticks, key=lambda pair: pair[0].time)],
        "alerts": [
            {"rule": alert.rule.code, "time": round(alert.start, 3), "severity": alert.rule.severity}
            for alert in sorted(alerts, key=lambda alert: alert.start)
        ],
        "progress": list(chart.progress.until(now)) if chart.timed else [],
        **sections,
        "timed": chart.timed,
        "notices": [] if chart.timed else [UNTIMED],
    }


def section_of(value: Value) -> str | None:
    match value:
        case Reading(sure=False):
            return "offered"
        case Detail() | Reading(name="minutes_since_injury"):
            return "details"
        case Reading(name="age" | "weight"):
            return "values"
        case Finding(present=False):
            return None
        case Reading(origin="crew") | Finding(origin="crew") | Medication(origin="crew"):
            return "crew"
        case Medication(status="ordered"):
            return "orders"
        case Medication(category="blood" | "fluid"):
            return "details"
    return "values"


def value_of(value: Value) -> Json:
    match value:
        case Reading():
            return {"name": value.name, "value": int(value.value) if value.value.is_integer() else value.value}
        case Finding():
            return {"name": "finding", "value": value.name}
        case Medication():
            dose = f":{value.amount:g}{value.unit}{'/kg' * value.per_kg}" if value.amount and value.unit else ""
            return {"name": value.category, "value": value.name + dose}
        case Detail():
            return {"name": value.name, "value": value.text}


def _origin(noted: Noted[Any]) -> Json:
    return {"time": noted.time, "source": noted.source}
