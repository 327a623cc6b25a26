"""What each measure can be, and the units that it is spoken in."""

from dataclasses import dataclass

from cdss.protocol.facts import Measure


@dataclass(frozen=True)
class Range:
    lowest: float
    highest: float
    # Where most readings lie. A number with no name needs more evidence outside it.
    usual: tuple[float, float]
    # How far a reading commonly lies from the one before.
    drift: float | None = None
    whole: bool = True
    # Roughly where a protocol raises an alarm. It only sets how clearly a number must have been heard.
    alarming_below: float = 0


RANGES: dict[Measure, Range] = {
    "hr": Range(15, 280, (32, 200), drift=20, alarming_below=50),
    "rr": Range(2, 90, (6, 48), drift=8, alarming_below=10),
    "sbp": Range(30, 300, (50, 215), drift=25, alarming_below=90),
    "dbp": Range(10, 190, (28, 115), drift=15),
    "spo2": Range(40, 100, (80, 100), drift=8, alarming_below=90),
    "etco2": Range(2, 120, (8, 55), drift=8),
    "temp": Range(20, 43.5, (32, 40.5), drift=1.5, whole=False, alarming_below=35),
    "gcs": Range(3, 15, (3, 15), alarming_below=9),
    "gcs_e": Range(1, 4, (1, 4)),
    "gcs_v": Range(1, 5, (1, 5)),
    "gcs_m": Range(1, 6, (1, 6)),
    "age": Range(0, 115, (0, 100), whole=False),
    "weight": Range(0.4, 350, (3, 140), whole=False),
    "minutes_since_injury": Range(1, 7 * 24 * 60, (5, 360), whole=False),
}
# These describe the patient and not the moment, so they count from anyone and are reported once.
LASTING: frozenset[Measure] = frozenset({"age", "weight", "minutes_since_injury"})
MONITORED: frozenset[Measure] = frozenset({"hr", "sbp", "dbp", "spo2", "rr", "etco2"})
MMHG_PER_KPA = 7.50062
YEARS = {"year": 1.0, "month": 1 / 12, "week": 7 / 365.25, "day": 1 / 365.25}
KILOGRAMS = {"kg": 1.0, "pounds": 0.45359237, "ounces": 0.45359237 / 16, "stone": 6.35029318}


def plausible(name: Measure, value: float) -> bool:
    limits = RANGES[name]
    return limits.lowest <= value <= limits.highest and not (limits.whole and value % 1)


def canonical(name: Measure, spoken: float, age: float | None = None) -> float | None:
    """The value that a number with no unit stands for, if the measure can have it."""
    if name == "temp":
        spoken = spoken / 10 if spoken > 200 else spoken
        spoken = round((spoken - 32) / 1.8, 1) if spoken > 60 else spoken
    elif name == "etco2" and spoken % 1 and spoken < 15:
        # Only kilopascals have decimals.
        spoken = round(spoken * MMHG_PER_KPA)
    elif name == "weight" and in_pounds(spoken, age):
        spoken = round(spoken * KILOGRAMS["pounds"], 1)
    return spoken if plausible(name, spoken) else None


def in_pounds(spoken: float, age: float | None) -> bool:
    """Whether pounds bring the number nearer than kilograms to a usual weight for the age."""
    usual_kg = 78 if age is None or age >= 16 else 3.5 + 7 * age if age < 1 else 3 * age + 7
    return spoken > 1.5 * usual_kg
