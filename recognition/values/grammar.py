"""The forms that belong to one measure: a pressure's halves, years, pounds, a temperature's tenths."""

from itertools import takewhile

from recognition.values.labels import CLOSERS, UNITS, Mention, Names, has_other_unit, named, nothing
from recognition.values.measures import KILOGRAMS, YEARS, canonical, plausible
from recognition.values.speech import Speech

HEDGES = frozenset({"about", "like", "maybe", "around", "roughly", "it", "looks", "is", ","})
SPAN_BEFORE = frozenset({"for", "in", "last", "past", "since", "good"})
SPAN_AFTER = frozenset({"of", "on", "in", "with", "ago", "pregnant", "now"})
NOT_A_BODY = frozenset({"of", "heavier", "lighter", "overweight", "weight", "dog", "box", "bag"})


def figure(speech: Speech, at: int) -> tuple[float, int]:
    """The number here and its end, be it digit by digit ("one six eight") or a recogniser's "1.30"."""
    first = speech.numbers.get(at, 0)
    if first not in range(1, 10):
        return round(first * 100) if 1 < first < 3 else first, at + 1
    digits, end = speech.words[at], at + 1
    while len(digits) < 3 and speech.numbers.get(following := end + (speech.word(end) == ","), 10) in range(10):
        digits, end = digits + speech.words[following], following + 1
    return float(digits), end


def with_tenths(speech: Speech, at: int, called: bool) -> tuple[float, int]:
    """A temperature's decimal needs no "point": "thirty-six six", and a recogniser's "36, 6"."""
    whole, paused = speech.numbers[at], speech.word(at + 1) == ","
    tenths, end = speech.numbers.get(at + 1 + paused, 10), at + 2 + paused
    fits = tenths in range(10) and whole in range(26, 110) and canonical("temp", whole)
    # "Ninety-four, six" may as well be a saturation and a breathing rate.
    site = UNITS.at(speech.words, end)
    of_temperature = called or (site is not None and site.tag.measures == ("temp",))
    apart = (
        paused and not (site and of_temperature) and ((whole > 43 and not called) or speech.word(end) not in CLOSERS)
    )
    if not fits or has_other_unit(speech, end) or apart:
        return whole, at + 1
    return whole + tenths / 10, end


def pressure(speech: Speech, names: Names, at: int) -> list[Mention]:
    name, linked = names.before(at)
    called = bool(name and linked and name.tag.measures[0] == "sbp")
    if not (found := halves(speech, at, called)):
        return []
    upper, joint, lower, end = found
    if has_other_unit(speech, end) or speech.word(end) == "percent" or (joint != "over" and not called and lower < 20):
        return []
    if not (plausible("sbp", upper) and plausible("dbp", lower) and upper - lower >= (20 if joint == "to" else 5)):
        # One half of a misheard pressure is no better than the other.
        return nothing(at, end) if joint == "over" and upper > 15 and lower else []
    names.answer_all("sbp", at)
    return named(at, end, "sbp", upper) + named(at, end, "dbp", lower)


def halves(speech: Speech, at: int, called: bool) -> tuple[float, str, float, int] | None:
    """The upper number, the word that joins them, the lower number and their end. Some forms need the name."""
    upper, after = figure(speech, at)
    after += speech.word(after) == "," or speech.words[after : after + 2] == (".", "over")
    joint = speech.word(after)
    if called and upper > 3000 and not upper % 1:
        # A recogniser's "12080".
        cut = 1000 if upper > 99999 else 100
        return upper // cut, "", upper % cut, at + 1
    if joint in ("over", "on", "by") or (joint == "to" and called and "from" not in speech.before(at)):
        hedges = takewhile(HEDGES.__contains__, speech.words[after + 1 : after + 6])
        return upper, joint, *figure(speech, after + 1 + len(list(hedges)))
    if called and at + 1 in speech.numbers and speech.word(at + 2) != "over":
        return upper, "", speech.numbers[at + 1], at + 2
    return None


def age(speech: Speech, at: int) -> list[Mention]:
    unit, end = speech.word(at + 1), at + 2
    if unit == "yo":
        return named(at, end, "age", speech.numbers[at])
    if unit not in YEARS:
        return []
    years = speech.numbers[at] * YEARS[unit]
    rest = end + (speech.word(end) == "and")
    if unit == "year" and rest in speech.numbers and speech.word(rest + 1) == "month":
        years, end = years + speech.numbers[rest] / 12, rest + 2
    years = round(years, 2)
    if speech.word(end) in ("old", "young", "male", "female") or speech.words[end : end + 2] == ("of", "age"):
        return named(at, end + 1, "age", years)
    if speech.word(at - 1) in SPAN_BEFORE or speech.word(end) in SPAN_AFTER or not plausible("age", years):
        return nothing(at, end)
    return [Mention(at, end, {"age": years}, hints=frozenset({"age"} if unit == "year" else ()))]


def weight(speech: Speech, at: int) -> list[Mention]:
    unit, end = speech.word(at + 1), at + 2
    if unit not in ("kg", "pounds", "stone"):
        return []
    total, part = speech.numbers[at] * KILOGRAMS[unit], end + (speech.word(end) in ("and", ","))
    smaller = {"pounds": "ounces", "stone": "pounds"}.get(unit)
    if smaller and speech.numbers.get(part, 16) < 16:
        said = speech.word(part + 1) in (smaller, "ounce", "oz")
        if said or (part == end and not has_other_unit(speech, part + 1)):
            total, end = total + speech.numbers[part] * KILOGRAMS[smaller], part + 1 + said
    if has_other_unit(speech, at + 1) or speech.word(end) in NOT_A_BODY:
        return nothing(at, end)
    return named(at, end, "weight", round(total, 1))
