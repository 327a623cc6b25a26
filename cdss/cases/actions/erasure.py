"""Erases the words of a stretch of a case. Ticks, numbers and times stay."""

from django.db.models import F, QuerySet

from cdss.cases.actions.log import revise
from cdss.cases.models import Case, Utterance
from cdss.cases.signals import words_erased
from cdss.protocol.events import LONGEST_CASE_S

ERASED = "[erased]"


def erase_words(case: Case, start: float = 0, end: float = LONGEST_CASE_S) -> None:
    """Every utterance that touches the stretch goes whole. `case` comes from `locked`."""
    rows = _touched(case, start, end)
    numbers = set(rows.values_list("number", flat=True))
    heard = list(case.events.filter(utterance__in=rows))
    for event in heard:
        # A detail, such as an allergy, is a quotation.
        event.body["values"] = [value for value in event.body["values"] if value["kind"] != "detail"]
    rewordings = [event for event in case.events.filter(kind="reword") if event.body["number"] in numbers]
    typed = [*rewordings, *case.events.filter(kind="note", time__range=(start, end))]
    for event in typed:
        event.body["text"] = ERASED
    case.events.bulk_update([*heard, *typed], ["body"], batch_size=200)
    rows.update(text=ERASED, first_text="", words=[], erased=True)
    # A recogniser that stopped in mid-sentence holds sound and words.
    case.recordings.filter(offset_s__lte=end, recognised_s__gte=start - F("offset_s")).update(state=b"")
    revise(case)
    words_erased.send(None, case=case, start=start, end=end)


def erase_confirmed_details(case: Case, start: float, end: float) -> None:
    """A detail that a person confirmed quotes its line, however much later they did so."""
    lines = dict(_touched(case, start, end).values_list("number", "end"))
    last, quoted, entered = max([end, *lines.values()]), {f"u{number}" for number in lines}, []
    for event in case.events.filter(kind="enter").order_by("seq"):
        if start <= event.time <= last or any(each.rpartition("/")[0] in quoted for each in event.body["replaces"]):
            quoted.add(event.command_id)
            entered.append(event)
    for value in (value for event in entered for value in event.body["values"] if value["kind"] == "detail"):
        value["text"] = ERASED
    case.events.bulk_update(entered, ["body"], batch_size=200)


def _touched(case: Case, start: float, end: float) -> QuerySet[Utterance]:
    rows = case.utterances.filter(start__lte=end, end__gte=start)
    # Its neighbour may begin at the very moment at which a chosen utterance ends.
    return rows.exclude(start__lt=start, end=start).exclude(start=end, end__gt=end)
