"""Each number of an utterance, with the measures that its own words allow."""

from dataclasses import dataclass, replace
from typing import cast

from cdss.protocol.facts import Measure
from recognition.values import grammar
from recognition.values.labels import (
    CLOSERS,
    NAMES,
    OTHER,
    Label,
    Mention,
    Names,
    named,
    nothing,
    number_follows,
    unit_after,
)
from recognition.values.measures import LASTING, MMHG_PER_KPA, canonical
from recognition.values.speech import STOPS, Speech
from recognition.values.vocabulary import Span

COUNTED = {*(("in", seconds) for seconds in (6, 10, 15, 20, 30)), ("times", 2), ("times", 4)}
GUESSABLE: tuple[Measure, ...] = ("hr", "sbp", "dbp", "spo2", "rr", "etco2", "temp", "gcs", "age", "weight")


@dataclass(frozen=True)
class Number:
    """A lone number with the labels round it."""

    start: int
    end: int
    spoken: float
    name: Span[Label] | None
    linked: bool
    unit: Span[Label] | None


def find_mentions(speech: Speech, names: Names, age: float | None) -> list[Mention]:
    found: list[Mention] = []
    counted = counting(speech)
    for at in speech.numbers:
        if at not in counted and (not found or at >= found[-1].end):
            special = grammar.pressure(speech, names, at) or grammar.age(speech, at) or grammar.weight(speech, at)
            found += special or single(speech, names, at, age)
    return found


def counting(speech: Speech) -> set[int]:
    """The positions of numbers that count up: compressions, ribs, or a patient asked to count."""
    positions, numbers = list(speech.numbers), list(speech.numbers.values())
    counted: set[int] = set()
    for index, first in enumerate(numbers):
        # "Four, five, six" is a coma score, so the lowest numbers need a longer run.
        size = 4 if first < 5 else 2 if first == 29 else 3
        if first < 40 and numbers[index : index + size] == [first + step for step in range(size)]:
            counted.update(positions[index : index + size])
    return counted


def single(speech: Speech, names: Names, at: int, age: float | None) -> list[Mention]:
    name, linked = names.before(at)
    called = name.tag.measures[0] if name and linked and name.tag.settles else None
    spoken, end = (
        grammar.with_tenths(speech, at, called == "temp") if called in (None, "temp") else (speech.numbers[at], at + 1)
    )
    unit = unit_after(speech, end)
    number = Number(at, end, spoken, name, linked, unit)
    if unit and unit.tag == OTHER:
        return nothing(at, unit.end)
    # A road, such as the M62.
    if speech.word(at - 1) in ("e", "v", "m") and spoken > 6:
        return nothing(at, end)
    # "Twenty-three in fifteen" is a count on the way to a rate.
    if (speech.word(end), speech.numbers.get(end + 1)) in COUNTED:
        return nothing(at, end + 2)
    if is_oxygen_given(speech, number, called):
        return nothing(at, end)
    if name and linked:
        names.answered.add(name.end)
    if name and called and (found := after_name(speech, name, number, age)):
        names.answered.add(found[-1].end)
        return found
    if unit:
        names.answered.add(unit.end)
    if unit and unit.tag.settles and spoken > 1:
        measure = cast(Measure, unit.tag.measures[0])
        return named(at, unit.end, measure, canonical(measure, spoken, age))
    return [unnamed(speech, number, age)]


def is_oxygen_given(speech: Speech, number: Number, called: str | None) -> bool:
    """ "Bagging on a hundred percent"."""
    just_named = called == "spo2" and number.name and number.name.end >= number.start - 2
    supplied = not {"on", "with"}.isdisjoint(speech.before(number.start, reach=2))
    supplied &= number.start - 1 not in speech.numbers
    turned_up = number.spoken == 100 and not {"put", "turn", "turned", "set"}.isdisjoint(
        speech.before(number.start)[:-2]
    )
    # What is given comes in round figures, but "you're at ninety-two percent oxygen".
    mixed = speech.word(number.end + 1) in ("oxygen", "o2") and not 60 < number.spoken < 100 and not just_named
    return speech.word(number.end) == "percent" and (turned_up or mixed or (supplied and not just_named))


def after_name(speech: Speech, name: Span[Label], number: Number, age: float | None) -> list[Mention]:
    at, end, spoken, unit = number.start, number.end, number.spoken, number.unit
    measure, paused = cast(Measure, name.tag.measures[0]), "," in speech.words[name.end : at]
    if name.tag == OTHER:
        # "Pain's better, ninety-four percent" still holds a reading.
        return [] if unit and paused else nothing(at, end)
    if speech.word(end) == "percent" and measure != "spo2":
        return []
    if unit and measure in unit.tag.measures:
        end = unit.end
    elif unit and unit.tag.settles and not number_follows(speech, unit.end):
        return []
    figure, figure_end = grammar.figure(speech, at)
    if measure == "etco2" and speech.word(end) in ("kpa", "kilopascals"):
        spoken = round(spoken * MMHG_PER_KPA)
    elif (
        measure not in LASTING
        and spoken < 10
        and figure != spoken
        and canonical(measure, figure)
        and not (measure == "etco2" and spoken % 1)
    ):
        spoken, end = figure, max(end, figure_end)
    found = named(at, end, measure, canonical(measure, spoken, age))
    # What follows a pause may be about something else, and oxygen is given as well as measured.
    runs_on = paused and not (speech.word(end) in CLOSERS or end in speech.numbers or NAMES.at(speech.words, end))
    given = speech.word(name.end - 1) in ("oxygen", "o2") and speech.word(name.start - 1) in ("on", "some", "of")
    return [replace(m, named=False, hints=frozenset({measure})) for m in found] if runs_on or given else found


def unnamed(speech: Speech, number: Number, age: float | None) -> Mention:
    spoken, unit = number.spoken, number.unit
    values = {measure: canonical(measure, spoken, age) for measure in possible_measures(speech, number)}
    # A round percentage is as often a figure of speech.
    telling_unit = unit and not (speech.word(number.end) == "percent" and not spoken % 10)
    return Mention(
        start=number.start,
        end=unit.end if unit else number.end,
        values={measure: value for measure, value in values.items() if value is not None},
        hints=hints(speech, number),
        distant=not (number.linked or spoken % 1 or telling_unit or is_worked_out(speech, number)),
    )


def possible_measures(speech: Speech, number: Number) -> tuple[Measure, ...]:
    spoken, following = number.spoken, speech.word(number.end)
    if spoken % 1:
        return ("temp",) if spoken != speech.numbers[number.start] else ("temp", "weight", "age", "etco2")
    # "One lady" is not a year old, and "six breaths" are counted to confirm a tube.
    if spoken < 3 or (spoken < 10 and (following == "breaths" or speech.numbers.get(number.end, 10) < 10)):
        return ()
    if speech.word(number.start - 1) == "all" and spoken <= 4:
        return ()
    if following == "percent":
        return ("spo2",)
    return tuple(measure for measure in GUESSABLE if measure != "temp" or spoken < 200)


def is_worked_out(speech: Speech, number: Number) -> bool:
    """The rate that a count comes to: "twenty-three in fifteen, so ninety-two", "twenty-six times four"."""
    for at in range(max(0, number.start - 9), number.start - 2):
        count, by, word = speech.numbers.get(at), speech.numbers.get(at + 2), speech.word(at + 1)
        if count and by and word in ("in", "times") and number.spoken == count * (60 / by if word == "in" else by):
            return True
    return False


def hints(speech: Speech, number: Number) -> frozenset[str]:
    name, by_unit = number.name, frozenset(number.unit.tag.measures if number.unit else ())
    near = name and (number.linked or (name.tag.settles and STOPS.isdisjoint(speech.words[name.end : number.start])))
    by_name = frozenset(name.tag.measures if name and near else ())
    if speech.word(number.end) == "on" and speech.word(number.end + 2) == "liters":
        by_unit = frozenset({"spo2"})
    if is_worked_out(speech, number):
        return frozenset({"hr" if number.spoken > 44 else "rr"})
    feverish = number.spoken % 1 and number.spoken > 30 and canonical("temp", number.spoken)
    return by_unit & by_name or by_unit or by_name or frozenset({"temp"} if feverish else ())
