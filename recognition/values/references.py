"""Talk about a medication that names none: "that's in", "the fifty's in", "make it five", "number four is up"."""

from recognition.values.doses import Dose, find_doses, unit_of
from recognition.values.drug_talk import MARKERS, ORDINALS, Remark, chance_given
from recognition.values.formulary import PRODUCTS
from recognition.values.framing import REPAIRS, asks, is_negated
from recognition.values.memory import PastMedication, Turn
from recognition.values.retractions import ANY, taken_back


def references(turn: Turn, orders: tuple[PastMedication, ...]) -> list[Remark]:
    if turn.cues.intention in ("Q", "CL"):
        return []
    if counted := next_unit(turn):
        return [counted]
    if not orders:
        return []
    doses = find_doses(turn.speech)
    matching = [order for order in orders if any(dose.amount == order.medication.amount for dose in doses)]
    latest = [order for order in orders if order.at == orders[-1].at]
    if not doses and len(latest) == 1 and is_called_off(turn, latest[0]):
        return [Remark(PRODUCTS[latest[0].medication.name], None, "withheld")]
    meant = matching[-1:] or (latest if len(latest) == 1 or "both" in turn.speech.words else [])
    return [remark for order in meant if (remark := about_order(turn, order, doses, bool(matching)))]


def is_called_off(turn: Turn, order: PastMedication) -> bool:
    """ "Cancel that", with no reading since the order."""
    is_last = all(past.at.turn < order.at.turn for past in turn.state.readings) and turn.now.within(order.at, 2, 15)
    return is_last and taken_back(turn.speech) == {ANY}


def corrected_dose(turn: Turn, named: list[Remark]) -> list[Remark]:
    """ "Sorry, that was fifty", straight after one drug was reported as given."""
    just_given = [past.medication for past in turn.state.given if turn.now.within(past.at, 2, 20)]
    if len(just_given) != 1 or turn.cues.intention in ("Q", "DIR") or "repair" not in REPAIRS.within(turn.speech.words):
        return []
    (given,) = just_given
    product = PRODUCTS[given.name]
    doses = [dose for dose in find_doses(turn.speech) if unit_of(dose, product) == given.unit]
    about_it = all(remark.product == product and "again" not in remark.marks for remark in named)
    if not (about_it and doses and given.category == "drug" and given.origin == "team" and "MEDS" in turn.activities):
        return []
    return [Remark(product, doses[0], "corrected")] if doses[0].amount != given.amount else []


def next_unit(turn: Turn) -> Remark | None:
    """A count one or two above the blood given so far."""
    bloods = [past.medication for past in turn.state.given if past.medication.category == "blood"]
    if not bloods or bloods[-1].unit != "units" or turn.cues.done.get("blood", 0) <= 0.6:
        return None
    counts = {*turn.speech.numbers.values(), *(ORDINALS[word] for word in turn.speech.words if word in ORDINALS)}
    following = [count for count in counts if count - (bloods[-1].amount or 0) in (1, 2)]
    return Remark(PRODUCTS[bloods[-1].name], None, "given", int(max(following)), vague=True) if following else None


def about_order(turn: Turn, order: PastMedication, doses: list[Dose], same_amount: bool) -> Remark | None:
    product = PRODUCTS[order.medication.name]
    dose = next((dose for dose in doses if unit_of(dose, product)), None)
    # A bare number that is not the ordered one is about something else.
    elsewhere = dose and not dose.unit and not same_amount and dose.amount > 4 and order.medication.amount
    if not elsewhere and chance_given(turn, product) >= needed_to_be_given(turn, order, same_amount):
        return Remark(product, dose if dose and dose.unit else None, "given")
    return Remark(product, dose, "ordered") if dose and changes(turn, order, dose) else None


def needed_to_be_given(turn: Turn, order: PastMedication, same_amount: bool) -> float:
    speech = turn.speech
    marks = [
        mark.tag
        for mark in MARKERS.find(speech.words)
        if not is_negated(speech, mark.start) and not asks(speech, mark.start, mark.end)
    ]
    if turn.cues.intention == "DIR" or ("device" in marks and "done" not in marks):
        return 1.1
    tied = same_amount or turn.now.within(order.at, 8, 120)
    if "done" in marks and tied and "MEDS" in turn.activities:
        return 0.05
    return 0.5 if tied or "done" in marks else 0.9


def changes(turn: Turn, order: PastMedication, dose: Dose) -> bool:
    """Whether the dose completes an order just made, works it out for the weight, or puts it right."""
    if not turn.now.within(order.at, 3, 20) or "MEDS" not in turn.activities:
        return False
    if not dose.unit and (turn.chance("weight") > 0.2 or any(topic.name == "weight" for topic in turn.state.topics)):
        return False
    ordered = order.medication
    incomplete = ordered.amount is None or (ordered.per_kg and dose.unit == ordered.unit)
    plainly = dose.unit is not None or len(turn.speech.words) <= 3
    return (incomplete and plainly) or "repair" in REPAIRS.within(turn.speech.words)
