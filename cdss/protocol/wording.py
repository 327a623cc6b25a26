"""Facts in the product's own words. These never hold speech, so a wall display may show them."""

from cdss.protocol.definition import Protocol
from cdss.protocol.doses import quantity
from cdss.protocol.entries import Mark
from cdss.protocol.facts import Finding, FindingName, ItemClaim, Medication, Reading

UNTIMED = "The text has no times, so only the order of events is known. Alerts that depend on a delay were not checked."
FINDINGS: dict[FindingName, str] = {
    "airway_compromised": "Airway compromised",
    "breath_sounds_reduced": "Breath sounds reduced",
    "pulse_absent": "Pulse absent",
    "pupils_abnormal": "Pupils abnormal",
    "bleeding_major": "Major bleeding",
    "pelvis_unstable": "Pelvis unstable",
    "fast_positive": "FAST positive",
    "etco2_lost": "End-tidal CO₂ lost",
    "death": "Death",
}
READINGS = {
    "hr": "Heart rate {:g}",
    "rr": "Breathing rate {:g}",
    "sbp": "Systolic {:g}",
    "dbp": "Diastolic {:g}",
    "spo2": "Saturation {:g} %",
    "etco2": "End-tidal CO₂ {:g}",
    "temp": "Temperature {:g} °C",
    "gcs": "GCS {:g}",
    "gcs_e": "GCS eyes {:g}",
    "gcs_v": "GCS verbal {:g}",
    "gcs_m": "GCS motor {:g}",
    "age": "Age {:g}",
    "weight": "Weight {:g} kg",
}


def describe(fact: object, protocol: Protocol) -> str:
    """Empty for a fact that needs no mention, such as a change of phase."""
    match fact:
        case Reading(name=name, value=value):
            return READINGS.get(name, "").format(value)
        case Finding(name=name):
            return FINDINGS[name]
        case Medication(name=name, amount=amount, unit=unit, per_kg=per_kg):
            dose = f" {quantity(amount, unit + '/kg' * per_kg)}" if amount and unit else ""
            return protocol.medication_label(name) + dose
        case ItemClaim(item=code) | Mark(item=code):
            return protocol.items[code].label
    return ""
