"""The value reader: one utterance in, its values out, using nothing that is said later."""

from dataclasses import replace

from cdss.protocol.facts import Utterance, Value, Withdrawal
from recognition.cues import Cues
from recognition.values import people
from recognition.values.details import read_details
from recognition.values.findings import DONE, read_findings
from recognition.values.medications import read_medications
from recognition.values.memory import Moment, ReaderState, Turn
from recognition.values.readings import read_readings
from recognition.values.speech import hear

__all__ = ["ReaderState", "read"]


def read(
    state: ReaderState, utterance: Utterance, cues: Cues
) -> tuple[ReaderState, tuple[Value, ...], tuple[Withdrawal, ...]]:
    turn = Turn(hear(utterance), cues, state, Moment(state.turn, utterance.end), utterance.start - state.last_end)
    state, readings, misread = read_readings(turn)
    state, medications, cancelled = read_medications(replace(turn, state=state))
    state, details = read_details(replace(turn, state=state))
    tourniquet = state.tourniquet or cues.done.get("tourniquet", 0) >= DONE
    values: tuple[Value, ...] = (*readings, *read_findings(turn), *medications, *details)
    state = replace(
        state,
        turn=state.turn + 1,
        last_end=utterance.end,
        tourniquet=tourniquet,
        handover=cues.handover,
        open_handover=people.open_handover(turn),
        asked_of_another=people.asked_of_another(turn),
        told_of_another=people.told_of_another(turn),
        names=people.patient_names(turn),
        examined=people.is_examined(turn),
        asked_name=people.asks_name(turn.speech),
    )
    return state, values, (*misread, *cancelled)
