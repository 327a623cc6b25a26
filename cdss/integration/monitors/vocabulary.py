"""The codes and units that monitors use: ISO/IEEE 11073 (MDC), LOINC and UCUM."""

from collections.abc import Callable
from typing import NamedTuple

from cdss.protocol.facts import Measure


class Signal(NamedTuple):
    name: Measure
    continuous: bool
    # An ECG's zero is asystole. From a probe, a cuff or a line that is open to air, zero means no reading.
    zero_is_real: bool = False


# Of two sources of one measure in a message, the one listed first is taken.
_SOURCES = {
    Signal("hr", True, True): "147842 8867-4",
    Signal("hr", True): "149522 149530 149538 149514 8889-8",
    Signal("hr", False): "149546",
    Signal("spo2", True): "150456 150316 59408-5 2708-6",
    Signal("rr", True, True): "151594 151570 151562 151578 151586 151650 151658 9279-1",
    Signal("etco2", True, True): "151708 151728 19891-1 19889-5",
    Signal("sbp", False): "150021 150301 150017 8480-6",
    Signal("dbp", False): "150022 150302 150018 8462-4",
    Signal("sbp", True): "150033 150037 76215-3",
    Signal("dbp", True): "150034 150038 76213-8",
    Signal("temp", True): "150368 150372 150348 150380 150344 8329-5",
    Signal("temp", False): "150364 150392 188424 188420 188428 188452 8310-5 8331-1",
}
SIGNALS = {code: signal for signal, codes in _SOURCES.items() for code in codes.split()}

Convert = Callable[[float], float]


def _named(names: str, convert: Convert = float) -> dict[str, Convert]:
    return dict.fromkeys(names.split(), convert)


# Where a number can be read in only one way, it may come with no unit.
_NO_UNIT: dict[str, Convert] = {"": float}
_RATE = _NO_UNIT | _named("/min 1/min bpm rpm {beat}/min {beats}/min {breath}/min {breaths}/min {pulse}/min")
_RATE |= _named("beats/min breaths/min 264864 264896 264928 264672")
_PRESSURE = _named("mm[hg] mmhg mm(hg) torr 266016") | _named("kpa 265987", lambda kpa: kpa * 7.50062)
_PERCENT = "% percent 262688"
UNITS: dict[Measure, dict[str, Convert]] = {
    "hr": _RATE,
    "rr": _RATE,
    "sbp": _NO_UNIT | _PRESSURE,
    "dbp": _NO_UNIT | _PRESSURE,
    "spo2": _NO_UNIT | _named(_PERCENT),
    # A share of the air at sea level.
    "etco2": _PRESSURE | _named(f"{_PERCENT} vol% %{{vol}} 268384", lambda share: share * 7.6),
    "temp": _NO_UNIT
    | _named("cel c degc °c 268192")
    | _named("[degf] f degf °f 266560", lambda degrees: (degrees - 32) / 1.8)
    | _named("k 266528", lambda kelvin: kelvin - 273.15),
}
