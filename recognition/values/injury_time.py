"""How long ago the injury happened, from relative statements only: the reader has no clock."""

from cdss.protocol.facts import Reading
from recognition.values.framing import asks
from recognition.values.labels import LINKS
from recognition.values.measures import plausible
from recognition.values.memory import Turn
from recognition.values.speech import MARKS, STOPS
from recognition.values.vocabulary import Phrases, load, pattern

EVENTS: Phrases[str] = Phrases(load("details")["events"])
SPAN = (
    r"(?P<count>#|an?|a couple(?: of)?) (?P<unit>minute|hour|day)"
    r"(?P<half> and a half)?(?: (?:and )?(?P<more>#)(?: minute)?)?"
)
ELAPSED = pattern([SPAN + r"(?: or so)? (?P<since>ago|since|post|from (?:the )?injury)"])
ANSWER = pattern([SPAN])
MINUTES = {"minute": 1, "hour": 60, "day": 24 * 60}


def minutes_since_injury(turn: Turn) -> list[Reading]:
    speech = turn.speech
    if MINUTES.keys().isdisjoint(speech.words):
        return []
    asked = any(topic.name == "injury_time" and turn.now.within(topic.at, 2, 20) for topic in turn.state.questions)
    for start, end, match in speech.matches(ANSWER if asked else ELAPSED):
        # The event named nearest before it, or else just after: "he ate an hour ago" times no injury.
        clause = speech.before(start, MARKS, 14)
        lead = speech.before(start, STOPS, 20) if LINKS.issuperset(clause) else clause
        events = EVENTS.find(lead)[-1:] or EVENTS.find(speech.after(end, STOPS, 6))[:1]
        about_injury = events[0].tag == "injury" if events else asked
        count = float(match["count"]) if match["count"][0].isdecimal() else 2 if "couple" in match["count"] else 1
        minutes = (count + 0.5 * bool(match["half"])) * MINUTES[match["unit"]] + float(match["more"] or 0)
        known = turn.state.charted("minutes_since_injury")
        if about_injury and plausible("minutes_since_injury", minutes) and not asks(speech, start, end):
            # A second account is offered, since a wrong time decides whether tranexamic acid is advised.
            if known and abs(known.reading.value + (turn.now.time - known.at.time) / 60 - minutes) <= 15:
                return []
            sure = not known and not speech.is_faint(start)
            return [Reading(name="minutes_since_injury", value=minutes, sure=sure)]
    return []
