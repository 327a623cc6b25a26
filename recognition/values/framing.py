"""Tells a statement about this patient from a question, a wish, the past, the crew's account or someone else."""

from cdss.protocol.facts import Origin
from recognition.values.labels import NAMES
from recognition.values.memory import Turn
from recognition.values.speech import CLAUSE_ENDS, MARKS, STOPS, Speech
from recognition.values.vocabulary import Phrases, load

WORDS = load("frames")
LIMITS, LEADS, TAILS, SIGNS, ASKING, REPAIRS, PEOPLE = (
    Phrases[str](WORDS[table]) for table in ("limits", "leads", "tails", "signs", "asking", "repairs", "people")
)
REPORTING = Phrases[str](WORDS["reporting"])
# "Now" ends what was said of the past.
LEAD_ENDS = CLAUSE_ENDS | {"now", "currently"}
TAIL_ENDS = LEAD_ENDS | {"your", "i", "we", "lets", "what", "how", "do", "did", "does"}
# In "pulse is 110 he had pain earlier", it is not the pulse that was earlier.
NEW_CLAUSE = frozenset({"he", "she", "they", "pain", "started", "began", "happened"})
RUNS_ON = 0.6
NEGATIONS = frozenset({"no", "not", "never", "without", "nil", "denies", "denied", "neither", "nor", "negative"})
SUBJECTS = frozenset({"i", "we", "he", "she", "it", "they", "you", "there", "that"})


def frames(speech: Speech, start: int, end: int) -> set[str]:
    """What the clause round these words makes of them: a "question", or a kind of lead or tail in frames.toml."""
    lead = speech.before(start, LEAD_ENDS, 9)
    if (subject := own_subject(speech, start)) is not None:
        # Only the words next to the subject can frame it: "if your pulse is", but not "keep still your pulse is".
        found = LEADS.within(lead[max(0, len(lead) - (start - subject) - 2) :])
        found -= {"wish"} - LEADS.within(speech.words[subject:start])
    else:
        found = LEADS.within(lead)
    tail = speech.after(end, TAIL_ENDS, 5)
    found |= {span.tag for span in TAILS.find(tail) if NEW_CLAUSE.isdisjoint(tail[: span.start])}
    just_taken = not {"checked", "took", "counted"}.isdisjoint(speech.after(end, reach=4))
    if "dated" in found and not {"was", "were"}.isdisjoint(lead) and not just_taken:
        found.add("past")
    return (found | ({"question"} if asks(speech, start, end) else set())) - {"none", "dated"}


def is_clear_of_leads(speech: Speech, start: int) -> bool:
    """No frame stands next to the number or its name, so that one further off may belong to another clause."""
    lead = speech.before(start, LEAD_ENDS, 9)
    names = NAMES.find(lead)
    opening = names[-1].start if names and names[-1].end >= len(lead) - 3 else len(lead) - 2
    return all(span.tag == "none" or span.end < opening - 1 for span in LEADS.find(lead))


def own_subject(speech: Speech, start: int) -> int | None:
    """Where "your pulse is" begins, if that leads up to here. It opens a statement even in text with no punctuation."""
    opening = start - len(speech.before(start, LEAD_ENDS, 9))
    for at in range(start - 3, opening - 1, -1):
        name = NAMES.at(speech.words, at + 1) if speech.words[at] in ("your", "his", "her") else None
        if name and speech.word(name.end) in ("is", "are"):
            return at
    return None


def wider_frames(speech: Speech, start: int) -> set[str]:
    """Frames that an earlier clause of the sentence opened, and that may still hold."""
    found = LEADS.within(speech.before(start, STOPS | {"now", "but"}, 24)) - {"none", "dated"}
    return found if own_subject(speech, start) is None else found & {"crew", "other"}


def asks(speech: Speech, start: int, end: int) -> bool:
    rest = speech.after(end, CLAUSE_ENDS, 6)
    # In "your pulse is 88 any pain?" the question mark belongs to a question of its own.
    if speech.word(end + len(rest)) == "?" and not ASKING.find(rest):
        return True
    tag = end + len(rest) + 1
    if ASKING.at(speech.words, tag) and speech.word(tag + 2) == "?" and speech.word(tag) in ("is", "was", "are"):
        return True
    opening = start - len(speech.before(start))
    # "What I've got is ninety" and "which is ninety" ask nothing.
    relative = speech.word(opening - 1) == "which" or speech.words[opening : opening + 2] in (
        ("what", "i"),
        ("what", "we"),
    )
    starts_clause = opening == 0 or speech.word(opening - 1) in CLAUSE_ENDS
    asking = starts_clause and not relative and ASKING.at(speech.words, opening)
    return bool(asking) and own_subject(speech, start) is None


def is_limit(speech: Speech, at: int) -> bool:
    """Whether the number is a bound or a difference: "under ninety", "from fourteen", "loses one"."""
    return any(span.end == len(lead) for lead in [speech.before(at, MARKS, 2)] for span in LIMITS.find(lead))


def tells_patient(speech: Speech) -> bool:
    """ "Your oxygen is ninety-four", "you're one ten over seventy"."""
    words = speech.words
    return any(
        (word == "your" and NAMES.at(words, at + 1))
        or (word == "you" and speech.word(at + 1) == "are" and not speech.numbers.keys().isdisjoint((at + 2, at + 3)))
        for at, word in enumerate(words)
    )


def origin(turn: Turn, signs: set[str], chance: float) -> Origin:
    """Whose account this is, given the model's chance that it newly states the value in this room.

    Paramedics at work sound like a handover to a model that knows the trauma bay, so talk to the patient is the team's.
    """
    handover = max(turn.cues.handover, RUNS_ON * turn.state.handover)
    if "handover" in signs:
        return "crew" if handover > max(0.2, chance) else "team"
    return "crew" if handover > max(0.5, chance) and not tells_patient(turn.speech) else "team"


def is_negated(speech: Speech, start: int) -> bool:
    """A "no" or "not" earlier in the clause, with no new subject since."""
    lead = speech.before(start, CLAUSE_ENDS | SUBJECTS, 5)
    return not NEGATIONS.isdisjoint(lead) or lead[-2:] == ("nothing", "is")
