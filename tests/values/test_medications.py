import pytest

from tests.values.dialogue import Line, each_line


def order(text, **cues):
    return Line(text, "", intention="DIR", activity="MEDS", stage="before", **cues)


def read_back(text):
    return Line(text, "", intention="ACK", activity="MEDS", stage="before")


def report(text, **cues):
    return Line(text, activity="MEDS", **cues)


def medications(*lines):
    return each_line(*lines, kind="medication")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("give fifty of fentanyl and four of Zofran", "ordered:fentanyl:50mcg ordered:ondansetron:4mg"),
        ("ketamine twenty-five, roc fifty", "ordered:ketamine:25mg ordered:rocuronium:50mg"),
        ("two of Ancef", "ordered:cefazolin:2g"),
        ("Ancef six fifty", "ordered:cefazolin:650mg"),
        ("a gram of T X A", "ordered:txa:1g"),
        ("half a milligram of Dilaudid", "ordered:hydromorphone:0.5mg"),
        ("point oh four of Narcan", "ordered:naloxone:0.04mg"),
        ("atropine six hundred", "ordered:atropine:600mcg"),
        ("fentanyl, one per kilo", "ordered:fentanyl:1mcg/kg"),
        ("ketamine 2 mg/kg", "ordered:ketamine:2mg/kg"),
        ("fifty of fentanyl, sorry, twenty-five", "ordered:fentanyl:25mcg"),
        ("two fifty of three percent", "ordered:hypertonic_saline:250ml"),
        ("start norepi at five mics a minute", "ordered:norepinephrine"),
        ("can I get two units of O neg?", "ordered:red_cells:2units"),
        ("hang a litre of Hartmann's", "ordered:lactated_ringers:1000ml"),
        ("twenty per kilo of saline", "ordered:saline:20ml/kg"),
        ("hold the morphine", ""),
        ("let's get a blood test", ""),
        ("if she drops again give a gram of calcium", ""),
        ("draw up twenty of etomidate", ""),
    ],
)
def test_orders(text, expected):
    assert medications(order(text)) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hundred mikes of fentanyl given", "given:fentanyl:100mcg"),
        ("ketamine seventy, roc ninety, both in", "given:ketamine:70mg given:rocuronium:90mg"),
        ("I gave the TXA and the Ancef", "given:txa given:cefazolin"),
        ("Keppra's running, the full two grams", "given:levetiracetam:2g"),
        ("epi's in, calcium's next", "given:epinephrine"),
        ("did he get the TXA", ""),
        ("the TXA's not in yet", ""),
        ("roc is in the fridge", ""),
        ("she takes morphine at home", ""),
        ("he's allergic to fentanyl", ""),
        ("the blood pressure is up", ""),
        ("there's blood in the mouth", ""),
    ],
)
def test_reports(text, expected):
    assert medications(report(text)) == [expected]


def test_one_dose_is_reported_once_from_order_to_recap():
    assert medications(
        order("a gram of TXA"),
        read_back("one gram TXA"),
        report("TXA's running"),
        read_back("TXA is in, thanks"),
        report("TXA's still running", expects="drug", after_s=200),
        Line("he's had a gram of TXA", "", activity="SUM", after_s=300),
    ) == ["ordered:txa:1g", "", "given:txa:1g", "", "", ""]


def test_a_second_dose_counts():
    lines = [report("a milligram of epi is in"), report("second epi's in", after_s=180)]
    assert medications(*lines) == ["given:epinephrine:1mg", "given:epinephrine:1mg"]


@pytest.mark.parametrize("words", ["that's in", "given", "the fifty's gone in", "painkiller's in"])
def test_an_unnamed_report_belongs_to_its_order(words):
    assert medications(order("fifty of fentanyl"), report(words))[-1] == "given:fentanyl:50mcg"


def test_a_line_that_is_in_is_not_the_ordered_drug():
    assert medications(order("fifty of fentanyl"), Line("that's in", "", activity="IVPLAC"))[-1] == ""


def test_a_drawn_up_dose_is_known_when_it_is_given():
    assert medications(order("draw up twenty of etomidate"), report("etomidate's in"))[-1] == "given:etomidate:20mg"


def test_a_changed_or_cancelled_order_is_withdrawn():
    assert medications(order("ten of morphine"), order("make that five"), order("no, hold the morphine")) == [
        "ordered:morphine:10mg",
        "withdraw:morphine@1 ordered:morphine:5mg",
        "withdraw:morphine@1",
    ]


def test_a_corrected_dose_replaces_the_one_reported():
    lines = [report("twenty-five of fentanyl given"), report("correction, it was fifty mics")]
    assert medications(*lines)[-1] == "withdraw:fentanyl@1 given:fentanyl:50mcg"


def test_a_weight_given_after_an_order_is_not_its_dose():
    answer = Line("one seventy-five", "weight", intention="RS", activity="MEDS")
    assert medications(order("give him TXA"), answer)[-1] == ""


def test_units_of_blood_are_counted_once_each():
    texts = [
        "first unit's going",
        "blood's still running",
        "second unit's up",
        "two units are in",
        "number three is up",
    ]
    lines = [report(text, done="blood", after_s=120) for text in texts]
    one = "given:whole_blood:1units"
    assert medications(order("two units of whole blood"), *lines)[1:] == [one, "", one, "", one]


def test_a_bag_of_fluid_is_not_counted_again_when_it_ends():
    lines = [report(text, done="fluids", after_s=200) for text in ("bolus is running", "the saline's finished")]
    assert medications(order("five hundred of saline"), *lines)[1:] == ["given:saline:500ml", ""]


def test_the_crews_drugs_are_kept_apart_from_the_teams():
    handover = Line("we gave a hundred of fentanyl", "", activity="PR", handover=0.9)
    assert medications(handover, report("fifty of fentanyl given", expects="drug")) == [
        "given:fentanyl:100mcg(crew)",
        "given:fentanyl:50mcg",
    ]
