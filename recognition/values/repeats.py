"""A reading against the ones before it: a read-back, a correction, or news."""

from cdss.protocol.facts import Reading, Withdrawal
from recognition.values.choice import Choice
from recognition.values.framing import REPAIRS, tells_patient
from recognition.values.memory import PastReading, Turn
from recognition.values.speech import STOPS

READ_BACK_S = 45


def is_repeat(turn: Turn, choice: Choice, chance: float) -> bool:
    """A read-back, an echo or a recap of a value that is already known."""
    if not (past := said_before(turn, choice)):
        return False
    intention = turn.cues.intention
    if intention in ("Q", "CL") and not tells_patient(turn.speech):
        return True
    if turn.now.time - past.at.time <= READ_BACK_S:
        echo = turn.now.within(past.at, 2, 10) and past.reading.origin == "team"
        return echo or chance < 0.7 or intention in ("ACK", "CL")
    return chance < (0.05 if "fresh" in REPAIRS.within(turn.speech.words) else 0.3)


def said_before(turn: Turn, choice: Choice) -> PastReading | None:
    """A pressure was said before only if both its halves were."""
    sure = {(past.reading.name, past.reading.value): past for past in turn.state.readings if past.reading.sure}
    numbers, mention = turn.speech.numbers, choice.mention
    pair = [numbers[at] for at in range(mention.start, mention.end) if at in numbers]
    if choice.name in ("sbp", "dbp") and len(pair) == 2:
        return sure.get(("sbp", pair[0])) if ("dbp", pair[1]) in sure else None
    return sure.get((choice.name, choice.value))


def corrected(turn: Turn, choice: Choice, reading: Reading) -> list[Withdrawal]:
    """A correction says that it is one. A number that has merely changed is a new reading."""
    speech, mention, past = turn.speech, choice.mention, turn.state.latest(reading.name)
    if not past or past.reading.origin != reading.origin or not turn.now.within(past.at, 4, 30):
        return []
    around = (*speech.before(mention.start, frozenset(), 9), *speech.after(mention.end, STOPS, 6))
    marks = REPAIRS.within([word for word in around if word != ","])
    rejected = any(value == past.reading.value and speech.word(at - 1) == "not" for at, value in speech.numbers.items())
    # After a while, a plain "no" more likely answers "is it still ninety?".
    denied = turn.now.within(past.at, 2, 15) and "denial" in REPAIRS.within(
        speech.before(mention.start, frozenset(), 4)
    )
    if rejected or (("repair" in marks or denied) and "fresh" not in marks):
        return [Withdrawal(turns_back=turn.now.turn - past.at.turn, name=reading.name)]
    return []
