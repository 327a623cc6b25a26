"""Each shipped rule fires when it should, and not on a near miss."""

import pytest

from cdss.protocol.facts import ItemClaim, Medication, Reading
from cdss.protocol.shipped import shipped_protocols
from tests.logs import Log, claim, finding, order

CORE = ["airway", "cspine", "breath_sounds", "pulses", "access", "gcs", "pupils"]
SURVEY = [
    item.code
    for group in shipped_protocols().adult.groups
    if group.code in ("primary", "vitals", "secondary")
    for item in group.items
]


def aged(age):
    return Log() if age is None else Log().hear(1, age=age)


@pytest.mark.parametrize(
    ("rule", "age", "name", "fires", "near_miss"),
    [
        ("hypotension", None, "sbp", 89, 90),
        ("hypotension", 0.05, "sbp", 59, 60),
        ("hypotension", 0.5, "sbp", 69, 70),
        ("hypotension", 1.5, "sbp", 71, 72),
        ("hypotension", 9.9, "sbp", 87, 88),
        ("hypotension", 10, "sbp", 89, 90),
        ("hypotension", 80, "sbp", 89, 90),
        ("hypoxia", None, "spo2", 89, 90),
        ("hypothermia", None, "temp", 35.9, 36),
        ("critical_finding", None, "gcs", 8, 9),
        ("critical_finding", 0.5, "hr", 79, 80),
        ("critical_finding", 3, "hr", 59, 60),
        ("critical_finding", 8, "hr", 49, 50),
        ("critical_finding", 40, "hr", 39, 40),
        ("critical_finding", 0.5, "rr", 19, 20),
        ("critical_finding", 3, "rr", 13, 14),
        ("critical_finding", 8, "rr", 9, 10),
        ("critical_finding", 40, "rr", 7, 8),
        ("occult_shock", 65, "sbp", 109, 110),
    ],
)
def test_a_threshold(rule, age, name, fires, near_miss):
    assert aged(age).hear(10, **{name: fires}).fired(rule) == [10]
    assert aged(age).hear(10, **{name: near_miss}).fired(rule) == []


@pytest.mark.parametrize(
    ("age", "fires"), [(4, 123), (6, 123), (7, 101), (12, 101), (13, 91), (16, 91), (17, 101), (40, 101)]
)
def test_the_shock_index_by_age(age, fires):
    assert aged(age).hear(10, sbp=100).hear(20, hr=fires).fired("occult_shock") == [20]
    assert aged(age).hear(10, sbp=100).hear(20, hr=fires - 1).fired("occult_shock") == []


def test_no_hidden_shock_in_a_toddler_from_stale_figures_or_beside_open_shock():
    assert aged(3).hear(10, sbp=90, hr=150).fired("occult_shock") == []
    assert aged(64).hear(10, sbp=105).fired("occult_shock") == []
    assert aged(40).hear(10, sbp=100).hear(200, hr=120).fired("occult_shock") == []
    assert aged(40).hear(10, sbp=80, hr=120).fired("occult_shock") == []


@pytest.mark.parametrize("name", ["airway_compromised", "pupils_abnormal", "pulse_absent", "etco2_lost"])
def test_a_critical_finding(name):
    assert Log().hear(10, finding(name)).fired("critical_finding") == [10]
    assert Log().hear(10, finding(name, present=False)).fired("critical_finding") == []
    assert Log().hear(10, finding(name)).hear(20, finding(name, present=False)).showing("critical_finding", 21) is None


def test_gcs_drop():
    assert Log().hear(10, gcs=15).hear(20, gcs=14).hear(30, gcs=13).fired("gcs_drop") == [30]
    assert Log().hear(10, gcs=15).hear(20, gcs=14).fired("gcs_drop") == []
    assert Log().hear(10, gcs=15).hear(15, "intubation").hear(20, gcs=3).fired("gcs_drop") == []
    assert Log().hear(10, gcs=15).hear(30, gcs=12).showing("gcs_drop", 31)["summary"] == "GCS 15, GCS 12."


def test_three_gcs_parts_add_up_only_within_a_minute():
    assert Log().hear(5, gcs=15).hear(10, gcs_e=3).hear(20, gcs_v=4).hear(70, gcs_m=5).fired("gcs_drop") == [70]
    assert Log().hear(5, gcs=15).hear(10, gcs_e=3).hear(20, gcs_v=4).hear(71, gcs_m=5).fired("gcs_drop") == []


def test_airway_at_risk():
    assert Log().hear(10, gcs=8).hear(200, gcs=7).fired("airway_at_risk") == [310]
    assert Log().hear(10, gcs=8).fired("airway_at_risk", now=309) == []
    assert Log().hear(10, gcs=8).hear(309, gcs=9).fired("airway_at_risk") == []
    assert Log().hear(10, gcs=8).hear(309, "intubation").fired("airway_at_risk") == []
    assert Log().hear(5, "tube_confirmed").hear(10, gcs=3).fired("airway_at_risk") == []


def test_tube_unconfirmed():
    assert Log().hear(10, "intubation").hear(50, "intubation").fired("tube_unconfirmed") == [100]
    assert Log().hear(10, "intubation").hear(99, "tube_confirmed").fired("tube_unconfirmed") == []
    assert Log().hear(10, "tube_confirmed").hear(20, "intubation").fired("tube_unconfirmed") == []


def test_a_new_tube_needs_confirming_and_more_talk_of_the_old_one_does_not():
    def intubated():
        return Log().hear(10, "intubation", "tube_confirmed")

    assert intubated().hear(900, "intubation").fired("tube_unconfirmed") == []
    assert intubated().hear(200, finding("etco2_lost")).hear(300, "intubation").fired("tube_unconfirmed") == [390]
    assert intubated().hear(200, claim("intubation", "requested")).hear(300, "intubation").fired(
        "tube_unconfirmed"
    ) == [390]


def test_carbon_dioxide_through_the_tube_confirms_it_when_typed_and_is_offered_when_heard():
    assert Log().hear(10, "intubation").enter(20, etco2=38).fired("tube_unconfirmed") == []
    assert Log().enter(5, etco2=38).hear(10, "intubation").enter(20, etco2=0).fired("tube_unconfirmed") == [100]
    assert "for certain" in Log().hear(10, "intubation").hear(20, etco2=38).showing("tube_unconfirmed", 100)["summary"]


def test_shock_untreated():
    assert Log().hear(200, sbp=80).hear(300, sbp=70).fired("shock_untreated") == [500]
    assert Log().hear(79, "fluids").hear(200, sbp=80).fired("shock_untreated") == [500]
    assert Log().hear(80, "fluids").hear(200, sbp=80).fired("shock_untreated") == []
    assert Log().hear(200, sbp=80).hear(499, "blood").fired("shock_untreated") == []
    assert Log().hear(200, sbp=80).hear(499, sbp=95).fired("shock_untreated") == []
    assert aged(3).hear(200, sbp=80).fired("shock_untreated") == []


def test_vitals_missing():
    log = Log().hear(100, phase="arrival").hear(120, hr=90, sbp=120)
    assert log.fired("vitals_missing") == [400]
    assert log.showing("vitals_missing", 400)["summary"] == "Not heard: Saturation."
    assert log.hear(399, spo2=98).fired("vitals_missing") == []
    assert Log().hear(100).fired("vitals_missing") == []


def test_primary_incomplete():
    log = Log().hear(50, *CORE[:-1]).hear(100, phase="secondary")
    assert log.fired("primary_incomplete") == [160]
    assert log.hear(159, "pupils").fired("primary_incomplete") == []
    assert Log().hear(100, phase="primary").fired("primary_incomplete") == []


def test_a_likely_offer_holds_a_survey_prompt_back_until_it_is_rejected_and_never_ticks():
    def offered(chance):
        pupils = ItemClaim(item="pupils", state="heard", confidence=chance)
        return Log().hear(50, *CORE[:-1], pupils).hear(100, phase="secondary")

    assert offered(0.6).fired("primary_incomplete") == [] and offered(0.6).item("pupils")["state"] == "heard"
    assert offered(0.4).fired("primary_incomplete") == [160]
    assert offered(0.6).mark(120, "pupils", "open").fired("primary_incomplete") == [160]


def test_survey_incomplete():
    assert Log().hear(50, *SURVEY[1:]).hear(100, phase="post_secondary").fired("survey_incomplete") == [220]
    assert Log().hear(100, phase="post_secondary").hear(150, phase="departure").fired("survey_incomplete") == [150]
    assert Log().hear(50, *SURVEY).hear(100, phase="departure").fired("survey_incomplete") == []
    assert Log().hear(100, phase="departure").showing("survey_incomplete", 100)["severity"] == "quiet"


@pytest.mark.parametrize("rule", ["vitals_missing", "primary_incomplete", "survey_incomplete"])
def test_survey_prompts_rest_in_an_arrest_and_after_a_death(rule):
    assert Log().hear(10, phase="post_secondary").hear(20, "cpr").hear(900, "rosc").fired(rule) == []
    assert Log().hear(10, phase="post_secondary").hear(20, finding("death")).fired(rule) == []
    assert Log().hear(10, phase="post_secondary").hear(20, "cpr").hear(30, "rosc").fired(rule) != []
    assert Log().hear(10, phase="post_secondary").hear(500, "cpr").showing(rule, 501) is None


def test_bleeding_uncontrolled():
    bleeding = finding("bleeding_major")
    assert Log().hear(10, bleeding).fired("bleeding_uncontrolled") == [70]
    assert Log().hear(10, bleeding).hear(69, "tourniquet").fired("bleeding_uncontrolled") == []
    assert Log().hear(10, bleeding).hear(69, finding("bleeding_major", False)).fired("bleeding_uncontrolled") == []
    assert Log().hear(10, bleeding).hear(20, "tourniquet").hear(300, bleeding).fired("bleeding_uncontrolled") == [360]


def test_pelvis_unbound():
    assert Log().hear(10, finding("pelvis_unstable")).fired("pelvis_unbound") == [130]
    assert Log().hear(10, finding("pelvis_unstable")).hear(129, "binder").fired("pelvis_unbound") == []
    assert Log().hear(5, "binder").hear(10, finding("pelvis_unstable")).fired("pelvis_unbound") == []


def test_tension_suspected():
    def quiet_chest():
        return Log().hear(10, finding("breath_sounds_reduced"))

    assert quiet_chest().hear(30, spo2=85).fired("tension_suspected") == [90]
    assert quiet_chest().hear(30, sbp=80).fired("tension_suspected") == [90]
    assert quiet_chest().hear(30, spo2=95, sbp=120).fired("tension_suspected") == []
    assert quiet_chest().hear(30, spo2=85).hear(89, "chest_decompression").fired("tension_suspected") == []
    assert quiet_chest().hear(700, spo2=85).fired("tension_suspected") == []
    assert "depth" not in quiet_chest().hear(30, spo2=85).showing("tension_suspected", 90)["action"]
    assert "depth" in quiet_chest().hear(20, "intubation").hear(30, spo2=85).showing("tension_suspected", 90)["action"]


@pytest.mark.parametrize(
    ("weight", "dose", "fires"),
    [
        (20, order("fentanyl", 100, "mcg"), True),
        (20, order("fentanyl", 25, "mcg"), False),
        (80, order("fentanyl", 100, "mcg"), False),
        (80, order("fentanyl", 100, "mg"), True),
        (None, order("fentanyl", 100, "mcg"), False),
        (None, order("txa", 10, "g"), True),
        (None, order("txa", 2, "g"), False),
        (80, order("rocuronium", 10, "mg"), True),
        (None, order("ketamine", 20, "mg", per_kg=True), True),
        (20, order("ketamine", 2, "mg", per_kg=True), False),
        (20, order("fentanyl", 100, "ml"), False),
        (20, order("fentanyl", 100, "mcg", origin="crew"), False),
    ],
)
def test_dose_implausible(weight, dose, fires):
    log = Log().hear(1, weight=weight) if weight else Log()
    assert log.hear(10, dose).fired("dose_implausible") == ([10] if fires else [])


def test_a_corrected_order_clears_the_dose_alert():
    log = Log().hear(1, weight=20).hear(10, order("fentanyl", 100, "mcg")).hear(20, order("fentanyl", 20, "mcg"))
    assert log.showing("dose_implausible", 21) is None


def test_txa_window():
    def injured(minutes):
        return Log().hear(0, minutes_since_injury=minutes).hear(100, "blood")

    assert injured(60).fired("txa_window") == [700]
    assert injured(170).fired("txa_window") == []
    assert injured(160).showing("txa_window", 1199) and not injured(160).showing("txa_window", 1200)
    assert injured(60).hear(699, "txa").fired("txa_window") == []
    assert injured(60).hear(5, Medication(name="txa", origin="crew")).fired("txa_window") == []
    assert injured(60).view(700)["patient"]["asks"] == []
    assert Log().hear(100, "blood").view(700)["patient"]["asks"] == ["injury_time"]


def test_reassess_overdue():
    assert Log().hear(10, spo2=85).fired("reassess_overdue") == [310]
    assert Log().hear(10, spo2=85).hear(309, spo2=86).fired("reassess_overdue") == [609]
    assert Log().hear(10, spo2=85).hear(309, spo2=95).fired("reassess_overdue") == []
    assert aged(40).hear(10, hr=130).fired("reassess_overdue") == [310]
    assert aged(2).hear(10, hr=130).fired("reassess_overdue") == []


@pytest.mark.parametrize(
    ("asked", "done"),
    [
        (order("fentanyl", 50, "mcg"), Medication(name="fentanyl")),
        (order("red_cells", category="blood"), "blood"),
        (claim("binder", "requested"), "binder"),
    ],
)
def test_order_unanswered(asked, done):
    def ordered():
        return Log().hear(10, asked, intention="DIR", activity="MEDS")

    assert ordered().fired("order_unanswered") == [130]
    assert ordered().hear(13, intention="ACK", activity="GCS").fired("order_unanswered") == [130]
    assert ordered().hear(13, intention="ACK", activity="MEDS").fired("order_unanswered") == []
    assert ordered().hear(129, done).fired("order_unanswered") == []


def test_neither_the_crews_figures_nor_a_doubtful_number_raise_an_alert():
    log = Log().hear(10, Reading(name="sbp", value=70, origin="crew"), Reading(name="spo2", value=70, sure=False))
    assert log.result()["alerts"] == log.result()["values"] == log.result()["done"] == []
    assert log.view(11)["crew"]["readings"][0]["value"] == 70
    assert log.view(11)["vitals"]["spo2"]["offered"]["value"] == 70


def test_a_second_tension_is_not_answered_by_the_first_needle():
    log = Log().hear(1, spo2=85).hear(10, finding("breath_sounds_reduced")).hear(30, "chest_decompression")
    assert log.hear(400, finding("breath_sounds_reduced")).hear(405, spo2=72).fired("tension_suspected") == [460]


def test_a_dose_is_judged_again_when_the_weight_comes():
    assert Log().hear(10, order("fentanyl", 100, "mcg")).hear(15, weight=12).fired("dose_implausible") == [15]


def test_a_shock_index_ends_when_either_figure_is_superseded():
    assert aged(40).hear(10, sbp=100, hr=120).hear(200, hr=70).showing("occult_shock", 201) is None


def test_products_ordered_together_stay_apart_and_a_repeat_keeps_the_first_time():
    cells, plasma = order("red_cells", category="blood"), order("plasma", category="blood")
    log = Log().hear(10, cells, plasma).hear(100, plasma)
    assert (len(log.view(101)["orders"]), log.fired("order_unanswered")) == (2, [130])
    log.hear(140, "blood", Medication(name="red_cells", category="blood"))
    assert [each["label"] for each in log.view(141)["orders"]] == ["Plasma"]
