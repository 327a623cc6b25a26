"""Takes a monitor's message to the open case of its bed."""

import hashlib
from collections import defaultdict
from datetime import datetime, timedelta
from operator import attrgetter

from django.utils import timezone

from cdss.cases.access import current_case
from cdss.cases.actions.entries import append_once, time_of
from cdss.cases.actions.log import locked
from cdss.cases.models import Case, Event
from cdss.integration.models import Monitor, MonitorPort
from cdss.integration.monitors import clock
from cdss.integration.monitors.messages import UNKNOWN_KEY, UNKNOWN_VALUE, Message, RejectedError
from cdss.integration.monitors.readings import Bed, Sample, beds_of
from cdss.protocol.events import LONGEST_CASE_S, Monitored
from cdss.protocol.facts import Reading

# A steady signal is stored this often, and more seldom as a forgotten case grows old.
EVERY_S, SLOWEST_S, MOST_STEADY_SAMPLES = 5, 30, 360
# A change of this much is stored at once.
NOTABLE = {"hr": 8, "rr": 5, "sbp": 8, "dbp": 8, "spo2": 2, "etco2": 5, "temp": 0.3}
# Monitors repeat the last cuff pressure in every message. With no time of its own, a new one cannot be told from it.
REPEAT_WITHIN_S = 300
LOOK_BACK_EVENTS = 200
RETRANSMITTED_WITHIN = timedelta(minutes=2)
# A stamp that counts whole seconds can put a fresh reading just before a case's start.
BEFORE_START_S = 2


def senders_at(address: str) -> list[Monitor]:
    listed = [monitor for monitor in Monitor.objects.all() if monitor.sends_from(address)]
    if not listed:
        _note_refusal(f"{address} is not listed")
    return listed


def take(message: Message, address: str) -> str:
    """Returns a note for the acknowledgement, or raises RejectedError. One unlisted bed does not stop the others."""
    message.check()
    application = message.application.casefold()
    senders = [monitor for monitor in senders_at(address) if monitor.application.casefold() in ("", application)]
    notes, errors = [], []
    for bed in beds_of(message):
        if monitor := next((each for each in senders if each.bed.casefold() == bed.name.casefold()), None):
            notes.append(_take_bed(message, monitor, bed))
            errors += [RejectedError("E", UNKNOWN_VALUE, notes[-1])] if bed.unknown_units else []
        else:
            _note_refusal(f'{address}, application "{message.application[:100]}", bed "{bed.name[:100]}" is not listed')
            cause = "This bed is not listed" if senders else "This sender is not listed"
            errors.append(RejectedError("E" if senders else "R", UNKNOWN_KEY, cause))
    if errors:
        raise errors[0]
    return notes[0]


def _take_bed(message: Message, monitor: Monitor, bed: Bed) -> str:
    made_at = clock.sent_at(monitor, message.sent_at, timezone.now())
    case = current_case(monitor.bay_id).first()
    if case is None or case.ended or case.seconds_at(made_at) > LONGEST_CASE_S:
        outcome = "No open case, so nothing was kept"
    else:
        outcome = _store(case, monitor, message, bed.samples, made_at)
    if bed.unknown_units:
        outcome = f"Unknown unit: {', '.join(dict.fromkeys(bed.unknown_units))}"[:200]
    state = {name: getattr(monitor, name) for name in ("heard_at", "stamped_at", "behind_s")}
    Monitor.objects.filter(pk=monitor.pk).update(outcome=outcome, **state)
    return outcome


def _store(case: Case, monitor: Monitor, message: Message, samples: list[Sample], made_at: datetime) -> str:
    # A cuff's pressure and a line's have the same names, so each kind of each moment is an event of its own.
    sets: dict[tuple[float, bool], dict[str, Sample]] = defaultdict(dict)
    for sample in sorted(samples, key=attrgetter("rank")):
        age_s = clock.age_s(sample.time, message.sent_at)
        if case.seconds_at(made_at) - age_s >= -BEFORE_START_S:
            sets[age_s, sample.signal.continuous].setdefault(sample.signal.name, sample)
    if not sets:
        return "Its readings were from before this case" if samples else "It held no readings"
    seen = []
    with locked(case.pk) as case:
        for (age_s, continuous), named in sorted(sets.items(), reverse=True):
            taken, time = list(named.values()), time_of(case, made_at - timedelta(seconds=age_s))
            name = _name(monitor, message, taken)
            seen.append(_seen(case, name))
            if not seen[-1] and _is_news(case, monitor, taken, time):
                readings = tuple(Reading(name=sample.signal.name, value=sample.value) for sample in taken)
                body = Monitored(readings=readings, continuous=tuple(r.name for r in readings if continuous))
                append_once(case, name, time, body, monitor.name)
    return "Already taken" if all(seen) else "Taken"


def _name(monitor: Monitor, message: Message, taken: list[Sample]) -> str:
    # A single measurement is known by its own time, in whichever message it comes.
    dated = all(sample.own_time and not sample.signal.continuous for sample in taken)
    source = "" if dated else message.digest
    return f"monitor-{hashlib.sha256(repr((source, monitor.pk, taken)).encode()).hexdigest()[:48]}"


def _seen(case: Case, name: str) -> bool:
    if case.events.filter(command_id=name).exists():
        return True
    # A retransmission of what was sent for the bay's last patient must not reach this one.
    earlier = list(Case.objects.filter(bay=case.bay_id).order_by("-started_at").values_list("pk", flat=True)[1:2])
    since = timezone.now() - RETRANSMITTED_WITHIN
    return Event.objects.filter(case__in=earlier, command_id=name, created_at__gt=since).exists()


def _is_news(case: Case, monitor: Monitor, taken: list[Sample], time: float) -> bool:
    continuous = taken[0].signal.continuous
    recent = case.events.filter(kind="monitor", author=monitor.name, time__range=(time - REPEAT_WITHIN_S, time))
    history: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for at, body in recent.order_by("-time", "-seq").values_list("time", "body")[:LOOK_BACK_EVENTS]:
        for reading in body["readings"] if bool(body["continuous"]) == continuous else ():
            history[reading["name"]].append((at, reading["value"]))
    is_news = _moves_signal if continuous else _is_new_measurement
    return any(is_news(sample, history[sample.signal.name], time) for sample in taken)


def _is_new_measurement(sample: Sample, earlier: list[tuple[float, float]], time: float) -> bool:
    return bool(sample.own_time) or not earlier or earlier[0][1] != sample.value


def _moves_signal(sample: Sample, earlier: list[tuple[float, float]], time: float) -> bool:
    """Rules take the middle of three samples, so a change is stored twice before the signal counts as steady."""
    if len(earlier) < 2 or time - earlier[0][0] >= min(max(EVERY_S, time / MOST_STEADY_SAMPLES), SLOWEST_S):
        return True
    return any(abs(sample.value - value) >= NOTABLE[sample.signal.name] for _, value in earlier[:2])


def _note_refusal(text: str) -> None:
    MonitorPort.objects.update(refusal=text, refused_at=timezone.now())
