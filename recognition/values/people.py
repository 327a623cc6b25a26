"""Whom a number is about, and whether a crew's handover is still going on."""

from recognition.values.labels import NAMES
from recognition.values.memory import Moment, Turn, bounded
from recognition.values.speech import MARKS, STOPS, Speech
from recognition.values.vocabulary import Phrases, load, pattern

WORDS = load("people")
OTHERS, RELATIVES, OURS, OWNED, RADIO = (
    Phrases[str]({name: WORDS[name]}) for name in ("others", "relatives", "ours", "owned", "radio")
)
NOT_NAMES = frozenset(WORDS["not_names"].split())
NAMING = pattern(WORDS["naming"])
ASKS_NAME = pattern(WORDS["asks_name"])
ADULT = 16
PRONOUNS = frozenset({"he", "she", "his", "her"})
TEAMS_WORDS = frozenset({"you", "your", "our", "ours"})
PREPARATIONS, SURELY_DONE = frozenset({"roles", "equipment", "weight"}), 0.9
# A handover has surely begun at this chance. It may run on for so long, and a pause ends it.
BEGUN, RUNS_ON_S, PAUSE_S = 0.7, 20, 4


def is_of_another(turn: Turn, at: int) -> bool:
    """Whether the last person brought up in the sentence is somebody other than the patient."""
    lead = turn.speech.before(at, STOPS, 30)
    others = [span.end for span in OTHERS.find(lead)] + owners(turn, lead)
    if others:
        return max(others) > max((span.end for span in OURS.find(lead)), default=0)
    asked, told = turn.state.asked_of_another, turn.state.told_of_another
    goes_on = told and turn.now.within(told, 1, 15) and turn.pause_s < PAUSE_S and not PRONOUNS.isdisjoint(lead)
    return bool(goes_on or (asked and turn.now.within(asked, 1, 15))) and not OURS.find(lead)


def told_of_another(turn: Turn) -> Moment | None:
    """The utterance's last figure was somebody else's, so a "her" in the next may be theirs too."""
    words, last = turn.speech.words, max(turn.speech.numbers, default=0)
    is_theirs = OTHERS.find(words[:last]) and OWNED.find(words[:last]) and is_of_another(turn, last)
    return turn.now if is_theirs and not OURS.find(words[last:]) else None


def is_of_relative(speech: Speech, at: int) -> bool:
    """ "Her brother is nine and weighs thirty kilos". "My son" may well be the patient."""
    return bool(RELATIVES.find(speech.before(at, MARKS)))


def owners(turn: Turn, words: tuple[str, ...]) -> list[int]:
    """Where a name that is not the patient's owns a measure: "Otto's oxygen"."""
    age = turn.state.charted("age")
    # The mother of a child is not the patient. A pregnant patient is often called that.
    known = {*turn.state.names, *(() if age and age.reading.value < ADULT else ("mom", "mum", "mother"))}
    return [
        owned.start
        for owned in OWNED.find(words)
        if owned.start >= 2
        and words[owned.start - 1] == "is"
        and (owner := words[owned.start - 2]).isalpha()
        and owner not in NOT_NAMES
        and owner not in known
        and not NAMES.at(words, owned.start - 2)
    ]


def asked_of_another(turn: Turn) -> Moment | None:
    asks = turn.cues.intention == "Q" and turn.brief
    return turn.now if asks and OTHERS.find(turn.speech.words) and not OURS.find(turn.speech.words) else None


def patient_names(turn: Turn) -> tuple[str, ...]:
    """Words that may be the patient's name: from an introduction with an age, or the answer to "your name?"."""
    speech, state = turn.speech, turn.state
    found: list[str] = []
    if state.asked_name:
        found = [word for word in speech.words[:5] if word.isalpha()]
    elif not state.charted("age") and max(turn.cues.handover, turn.chance("age")) > 0.5:
        found = [speech.word(0), *(match["name"] for _, _, match in speech.matches(NAMING))]
    return bounded(*dict.fromkeys((*state.names, *found))) if found else state.names


def asks_name(speech: Speech) -> bool:
    return any(speech.matches(ASKS_NAME))


def is_examined(turn: Turn) -> bool:
    done = (chance for item, chance in turn.cues.done.items() if item not in PREPARATIONS)
    return turn.state.examined or max(done, default=0) >= SURELY_DONE


def is_own_report(turn: Turn) -> bool:
    """A crew that has examined the patient tells the hospital. A known age or reading shows it to be this patient."""
    if not (turn.state.examined and RADIO.find(turn.speech.words)):
        return False
    known = {past.reading.value for past in turn.state.readings if past.reading.sure and past.reading.origin == "team"}
    age = turn.state.charted("age")
    repeated = known.intersection(turn.speech.numbers.values())
    return age.reading.value in repeated if age else len(repeated) >= 2


def open_handover(turn: Turn) -> Moment | None:
    """When a handover that is still going on was last surely heard. The model often hears only its opening."""
    if any(past.is_measured and past.reading.origin == "team" and past.reading.sure for past in turn.state.readings):
        return None
    heard = turn.state.open_handover
    # Once the examination is under way, what sounds like a handover is a bystander's story.
    if turn.cues.handover >= BEGUN and (heard or not turn.state.examined):
        return turn.now
    asks = "?" in turn.speech.words and "PR" not in turn.activities
    interrupted = asks or turn.cues.intention == "DIR" or not TEAMS_WORDS.isdisjoint(turn.speech.words)
    goes_on = heard and turn.now.time - heard.time <= RUNS_ON_S and turn.pause_s < PAUSE_S and not interrupted
    return heard if goes_on else None
