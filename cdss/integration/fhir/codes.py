"""The codes by which other systems know what a case holds."""

from typing import Any, NamedTuple

Json = dict[str, Any]

LOINC, UCUM, SNOMED = "http://loinc.org", "http://unitsofmeasure.org", "http://snomed.info/sct"
FHIR_JSON = "application/fhir+json"
HL7 = "http://terminology.hl7.org/CodeSystem/"
PROFILES = "http://hl7.org/fhir/StructureDefinition/"
# Names the codes of a protocol's items, which a site can edit.
ITEMS = "urn:uuid:5d0b7c0e-8a55-4f6b-9c1e-3f2a6d4b7e19"


class Measured(NamedTuple):
    title: str
    loinc: tuple[str, ...]
    unit: str
    # Of the vital signs profiles. A score has none.
    profile: str = ""


MEASURES = {
    "hr": Measured("Heart rate", ("8867-4",), "/min", "heartrate"),
    "rr": Measured("Respiratory rate", ("9279-1",), "/min", "resprate"),
    "bp": Measured("Blood pressure", ("85354-9",), "", "bp"),
    "sbp": Measured("Systolic blood pressure", ("8480-6",), "mm[Hg]"),
    "dbp": Measured("Diastolic blood pressure", ("8462-4",), "mm[Hg]"),
    "spo2": Measured("Oxygen saturation", ("2708-6", "59408-5"), "%", "oxygensat"),
    "temp": Measured("Body temperature", ("8310-5",), "Cel", "bodytemp"),
    "weight": Measured("Body weight", ("29463-7",), "kg", "bodyweight"),
    "etco2": Measured("End-tidal carbon dioxide", ("19891-1",), "mm[Hg]", "vitalsigns"),
    "gcs": Measured("Glasgow coma score", ("9269-2",), "{score}"),
    "gcs_e": Measured("Glasgow coma score, eye opening", ("9267-6",), "{score}"),
    "gcs_v": Measured("Glasgow coma score, verbal", ("9270-0",), "{score}"),
    "gcs_m": Measured("Glasgow coma score, motor", ("9268-4",), "{score}"),
}
PROCEDURES = {"intubation": "112798008", "cpr": "89666000", "tourniquet": "20655006", "xray": "168537006"}
# They stand among a protocol's procedures, but are something seen and not something done.
OUTCOMES = ("rosc", "tube_confirmed")
DOSE_UNITS = {"mcg": "ug", "mg": "mg", "g": "g", "ml": "mL", "units": "{unit}", "meq": "meq", "mmol": "mmol"}


def concept(system: str, *codes: str, text: str = "") -> Json:
    return {"coding": [{"system": system, "code": code} for code in codes]} | ({"text": text} if text else {})


def measure(name: str) -> Json:
    return concept(LOINC, *MEASURES[name].loinc, text=MEASURES[name].title)


def quantity(value: float, code: str, unit: str = "") -> Json:
    return {"value": int(value) if value == int(value) else value, "unit": unit or code, "system": UCUM, "code": code}
