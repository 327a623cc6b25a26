import json
from base64 import b64decode

import pytest
from fhir.resources.R4B.bundle import Bundle

from cdss.protocol.entries import End, Enter, Mark, SetPhase, Strike
from cdss.protocol.events import Monitored
from cdss.protocol.facts import Medication, Reading
from cdss.review.state import sign_off
from tests.integration.site import hear, new_case, send, tap
from tests.logs import order


def fetch(api, case):
    response = api.get(f"/api/v1/cases/{case.pk}/fhir/", headers={"Accept": "application/fhir+json"})
    assert response["Content-Type"] == "application/fhir+json"
    Bundle.model_validate_json(response.content)
    bundle = response.json()
    named = [entry["fullUrl"] for entry in bundle["entry"]]
    pointed = {part.partition('"')[0] for part in json.dumps(bundle).split('"reference": "')[1:]}
    assert len(set(named)) == len(named) and pointed <= set(named)
    assert "[]" not in json.dumps(bundle) and "null" not in json.dumps(bundle)
    return bundle


def of(bundle, kind, loinc=None):
    found = [entry["resource"] for entry in bundle["entry"] if entry["resource"]["resourceType"] == kind]
    return [each for each in found if loinc is None or loinc in [c["code"] for c in each["code"]["coding"]]]


def agents(bundle, resource):
    (provenance,) = (p for p in of(bundle, "Provenance") if p["target"][0]["reference"].endswith(resource["id"]))
    return [(agent["type"]["coding"][0]["code"], agent["who"]["type"]) for agent in provenance["agent"]]


def reading(name, value, **fields):
    return Reading(name=name, value=value, **fields)


@pytest.fixture
def case(db):
    return new_case()


def test_an_empty_case_has_an_unidentified_patient_its_checklist_and_its_report(api, case):
    bundle = fetch(api, case)
    (patient,), (report,) = of(bundle, "Patient"), of(bundle, "DocumentReference")
    assert "identifier" not in patient and patient["name"][0]["use"] == "anonymous"
    assert b64decode(report["content"][0]["attachment"]["data"]).startswith(b"%PDF")
    assert len(of(bundle, "Encounter")) == len(of(bundle, "QuestionnaireResponse")) == 1
    send(api, "put", f"cases/{case.pk}/identity/", {"record_number": "A 1", "encounter": "V1"})
    linked = fetch(api, case)
    assert [of(linked, kind)[0]["identifier"][0]["value"] for kind in ("Patient", "Encounter")] == ["A 1", "V1"]


def test_readings_follow_the_vital_signs_profiles(api, case):
    hear(case, 10, hr=120, rr=24, spo2=93, temp=35.5, weight=80, etco2=30, sbp=82, dbp=50, gcs=13)
    hear(case, 20, reading("hr", 60, origin="crew"), reading("rr", 9, sure=False), sbp=70)
    hear(case, 30, reading("weight", 90, origin="crew"))
    bundle = fetch(api, case)
    for loinc, profile, value, unit in [
        ("8867-4", "heartrate", 120, "/min"),
        ("9279-1", "resprate", 24, "/min"),
        ("2708-6", "oxygensat", 93, "%"),
        ("8310-5", "bodytemp", 35.5, "Cel"),
        ("29463-7", "bodyweight", 80, "kg"),
        ("19891-1", "vitalsigns", 30, "mm[Hg]"),
    ]:
        (observation,) = of(bundle, "Observation", loinc)
        assert observation["meta"]["profile"] == [f"http://hl7.org/fhir/StructureDefinition/{profile}"]
        assert observation["category"][0]["coding"][0]["code"] == "vital-signs" and observation["effectiveDateTime"]
        ucum = {"value": value, "unit": unit, "system": "http://unitsofmeasure.org", "code": unit}
        assert (observation["valueQuantity"], observation["status"]) == (ucum, "preliminary")
    whole, palpated = of(bundle, "Observation", "85354-9")
    assert [part["valueQuantity"]["value"] for part in whole["component"]] == [82, 50] and "valueQuantity" not in whole
    assert [part["code"]["coding"][0]["code"] for part in palpated["component"]] == ["8480-6", "8462-4"]
    assert "dataAbsentReason" in palpated["component"][1]
    assert "private words" not in json.dumps(bundle)


def test_only_what_a_person_confirmed_is_final_or_stated_as_done(api, case):
    first = hear(case, 10, "intubation", Medication(name="txa", amount=1, unit="g"), order("ketamine"), hr=120, rr=8)
    hear(case, 11, gcs_e=1, gcs_v=2)
    before = fetch(api, case)
    assert not of(before, "Procedure") and not of(before, "MedicationAdministration")
    assert "intubation" not in json.dumps(of(before, "QuestionnaireResponse"))
    assert agents(before, heard := of(before, "Observation", "8867-4")[0]) == [("author", "Device")]

    tap(case, 12, Enter(values=[reading("hr", 120)], replaces=[f"{first}/hr"]))
    tap(case, 13, Enter(values=[reading("gcs_m", 4), Medication(name="fentanyl", amount=1, unit="mcg", per_kg=True)]))
    tap(case, 14, Mark(item="tourniquet", state="done"))
    tap(case, 15, Mark(item="blood", state="done"))
    tap(case, 16, Strike(targets=[f"{first}/rr"]))
    after = fetch(api, case)
    (confirmed,) = of(after, "Observation", "8867-4")
    assert (confirmed["id"], confirmed["status"]) == (heard["id"], "final")
    assert agents(after, confirmed) == [("enterer", "Practitioner")] and not of(after, "Observation", "9279-1")
    assert of(after, "Observation", "9269-2")[0]["status"] == "preliminary", "two of its parts were only heard"
    assert [procedure["code"]["text"] for procedure in of(after, "Procedure")] == ["Tourniquet"]
    fentanyl, blood = of(after, "MedicationAdministration")
    assert fentanyl["dosage"]["dose"]["code"] == "ug/kg" and blood["medicationCodeableConcept"] == {"text": "Blood"}

    sign_off(case.pk, "Pat")
    signed = fetch(api, case)
    for kind in ("Observation", "Procedure", "MedicationAdministration"):
        assert of(signed, kind) == of(after, kind), "a sign-off confirms no entry"
    assert "intubation" not in json.dumps(of(signed, "QuestionnaireResponse"))
    (report,) = of(signed, "DocumentReference")
    assert agents(signed, report) == [("assembler", "Device"), ("verifier", "Practitioner")]


def test_a_monitors_signal_gives_a_reading_a_minute_and_its_cuff_every_one(api, case):
    for second, value in zip(range(5, 120, 10), [97, 96, 40, 97, 97, 98, 90, 91, 90, 99, 89, 90], strict=True):
        tap(case, second, Monitored(readings=[reading("spo2", value), reading("sbp", 100)], continuous=["spo2"]))
    bundle = fetch(api, case)
    saturations = of(bundle, "Observation", "59408-5")
    assert [each["valueQuantity"]["value"] for each in saturations] == [97, 90]
    assert len(of(bundle, "Observation", "85354-9")) == 12
    assert (saturations[0]["status"], agents(bundle, saturations[0])) == ("preliminary", [("author", "Device")])


def test_what_a_monitor_sent_before_arrival_or_after_departure_is_not_this_patients(api, case):
    for second, value in [(5, 150), (30, 110), (90, 70)]:
        tap(case, second, Monitored(readings=[reading("sbp", value), reading("hr", value)], continuous=["hr"]))
    tap(case, 20, SetPhase(phase="arrival"))
    tap(case, 80, SetPhase(phase="departure"))
    observations = of(fetch(api, case), "Observation")
    assert [each.get("component", [each])[0]["valueQuantity"]["value"] for each in observations] == [110, 110]


def test_a_minute_that_is_not_over_has_no_middle_sample_yet(api):
    case = new_case(61, "Bay 1")
    for second, value in [(50, 80), (60.5, 90)]:
        tap(case, second, Monitored(readings=[reading("hr", value)], continuous=["hr"]))
    assert len(of(fetch(api, case), "Observation")) == 1
    tap(case, 61, End())
    assert len(of(fetch(api, case), "Observation")) == 2
