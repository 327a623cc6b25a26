"""Allergies, anticoagulants, pregnancy, mechanism and activation level, as short texts."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from cdss.protocol.facts import Detail, DetailName
from recognition.values.formulary import NAMES, PRODUCTS
from recognition.values.framing import PEOPLE, SIGNS, frames, is_negated, origin
from recognition.values.labels import LINKS
from recognition.values.memory import ReaderState, Topic, Turn
from recognition.values.speech import REACH, Speech
from recognition.values.vocabulary import Phrases, load, pattern

WORDS = load("details")
QUESTIONS, ALLERGENS, ANTICOAGULANTS = (Phrases[str](WORDS[t]) for t in ("questions", "allergens", "anticoagulants"))
WORDINGS = {name: pattern(alternatives) for name, alternatives in WORDS["wordings"].items()}
MECHANISMS = {name: pattern(alternatives) for name, alternatives in WORDS["mechanisms"].items()}
# Lists grow as more is heard, and a later "none" does not erase them.
LISTS = ("allergies", "anticoagulants")
UNNAMED = "unspecified"
NOTHING = frozenset({"", "nothing", "anything", "any", "what", "which", "no", "medications", "medicines"})
LONGEST_LIST = 8
JOINERS = frozenset({",", "and", "or", "to", "the", "both", "just", "only", "also", "like", "tree", "drugs"})


def stated(turn: Turn, expression: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
    for start, end, match in turn.speech.matches(expression):
        if is_stated(turn, start, end):
            yield start, end, match


def is_stated(turn: Turn, start: int, end: int) -> bool:
    if turn.brief and turn.cues.intention in ("Q", "CL"):
        return False
    lead = turn.speech.before(start, reach=5)
    someone_else = PEOPLE.within(lead) and not {"says", "said", "per"} & set(lead)
    framed = frames(turn.speech, start, end) - {"past", "crew", "disbelief"} or {"any", "chance", "about"} & set(lead)
    return not (framed or someone_else or is_negated(turn.speech, start))


def says(turn: Turn, wording: str) -> bool:
    return any(stated(turn, WORDINGS[wording]))


def was_asked(turn: Turn, name: str, turns: int = 2) -> bool:
    return any(topic.name == name and turn.now.within(topic.at, turns, 20) for topic in turn.state.questions)


def answers(turn: Turn, name: str, word: str) -> bool:
    """A bare yes or no, straight after its question. A yes to several questions at once settles none."""
    several = sum(turn.now.within(topic.at, 1, 20) for topic in turn.state.questions) > 1
    short = (
        len(turn.speech.words) <= 7
        and not ALLERGENS.find(turn.speech.words)
        and not any(turn.speech.matches(WORDINGS["unknown"]))
    )
    return was_asked(turn, name, 1) and short and not (several and word == "yes") and says(turn, word)


def allergies(turn: Turn) -> list[str]:
    speech = turn.speech
    found: list[str] = []
    for _, start, _ in stated(turn, WORDINGS["allergic_to"]):
        end = list_end(speech, start)
        found += substances(speech.words[start:end]) or unlisted(speech, start, end)
    for start, _, _ in stated(turn, WORDINGS["allergy_after"]):
        found += substances(speech.before(start, reach=3))
    if not found and was_asked(turn, "allergies"):
        found = [span.tag for span in ALLERGENS.find(speech.words) if is_answer(turn, span.start, span.end)]
        # A drug named in a longer answer is more likely one that the patient takes.
        if len(speech.words) <= 4 and turn.cues.intention == "RS" and is_answer(turn, 0, 1):
            found = substances(speech.words)
    return found or (["none"] if says(turn, "no_allergies") or answers(turn, "allergies", "no") else [])


def unlisted(speech: Speech, start: int, end: int) -> list[str]:
    """An allergy to something that no list has must still show, in the speaker's word."""
    word = speech.word(end)
    if speech.word(start - 1) != "to" or word in NOTHING or not word.isalpha():
        return []
    return [word if len(word) in range(4, 20) and word not in LINKS else UNNAMED]


def list_end(speech: Speech, start: int) -> int:
    """Where a list of substances ends: "penicillin and morphine | takes aspirin"."""
    end = start
    while end < start + REACH:
        name = ALLERGENS.at(speech.words, end) or NAMES.at(speech.words, end)
        if not name and speech.word(end) not in JOINERS:
            break
        end = name.end if name else end + 1
    return end


def is_answer(turn: Turn, start: int, end: int) -> bool:
    around = {*turn.speech.before(start), *turn.speech.after(end)}
    return is_stated(turn, start, end) and around.isdisjoint(
        {"fine", "ate", "had", "takes", "take", "on", "no", "butter"}
    )


def substances(words: tuple[str, ...]) -> list[str]:
    drugs = [span.tag.replace("_", " ") for span in NAMES.find(words) if span.tag in PRODUCTS]
    return [span.tag for span in ALLERGENS.find(words)] + drugs


def anticoagulants(turn: Turn) -> list[str]:
    speech = turn.speech
    named = [
        span.tag
        for span in ANTICOAGULANTS.find(speech.words)
        if is_stated(turn, span.start, span.end)
        and {"stopped", "off", "like", "allergic", "used", "or"}.isdisjoint(speech.before(span.start, reach=4))
    ]
    if named:
        return named
    if says(turn, "no_anticoagulants") or answers(turn, "anticoagulants", "no"):
        return ["none"]
    return [UNNAMED] if says(turn, "anticoagulated") or answers(turn, "anticoagulants", "yes") else []


def pregnancy(turn: Turn) -> list[str]:
    # Before an X-ray the question is put to everyone in the room.
    if "ADJ" in turn.activities and not {"test", "hcg", "pregnancy"} & set(turn.speech.words):
        return []
    for _, _, match in stated(turn, WORDINGS["pregnant"]):
        return [f"{match['count']} {match['unit']}s" if match["count"] else "pregnant"]
    return (
        ["none"]
        if says(turn, "not_pregnant") or (answers(turn, "pregnancy", "no") and "SUM" in turn.activities)
        else []
    )


def mechanism(turn: Turn) -> list[str]:
    """The first account stands: later talk of falls and stabs is mostly about something else."""
    known = any(detail.name == "mechanism" for detail in turn.state.details)
    if known or turn.activities.isdisjoint({"PR", "SUM"}):
        return []
    return next(([name] for name, expression in MECHANISMS.items() if any(stated(turn, expression))), [])


def activation(turn: Turn) -> list[str]:
    infuser = not {"primed", "prime", "through", "infuser", "tubing"}.isdisjoint(turn.speech.words)
    return (
        [] if infuser else [match["name"] or match["code"] for _, _, match in stated(turn, WORDINGS["activation"])][-1:]
    )


READERS: dict[DetailName, Callable[[Turn], list[str]]] = {
    "allergies": allergies,
    "anticoagulants": anticoagulants,
    "pregnancy": pregnancy,
    "mechanism": mechanism,
    "activation": activation,
}


def merged(name: DetailName, known: str | None, heard: list[str]) -> str:
    if name not in LISTS:
        return known if known and heard == ["pregnant"] and known != "none" else heard[0]
    items = dict.fromkeys([*(known.split(", ") if known else ()), *heard])
    specific = [item for item in items if item not in ("none", UNNAMED)][:LONGEST_LIST]
    return ", ".join(specific) or (UNNAMED if UNNAMED in items else "none")


def read_details(turn: Turn) -> tuple[ReaderState, list[Detail]]:
    known = {detail.name: detail for detail in turn.state.details}
    news: list[Detail] = []
    answered: set[str] = set()
    for name, reader in READERS.items():
        if heard := reader(turn):
            answered.add(name)
            before = known[name].text if name in known else None
            if (text := merged(name, before, heard)) != before:
                known[name] = Detail(name=name, text=text, origin=origin(turn, SIGNS.within(turn.speech.words), 0))
                news.append(known[name])
    questions = {topic.name: topic for topic in turn.state.questions}
    questions |= {span.tag: Topic(span.tag, turn.now) for span in QUESTIONS.find(turn.speech.words)}
    waiting = tuple(topic for name, topic in questions.items() if name not in answered)
    return replace(turn.state, details=tuple(known.values()), questions=waiting), news
