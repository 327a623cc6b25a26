import pytest

from cdss.protocol.facts import Word
from tests.values.dialogue import Line, each_line, last_line

STATED = {
    "pressure": [
        ("blood pressure is 120 over 80", "sbp=120 dbp=80"),
        ("one-oh-four over sixty-two", "sbp=104 dbp=62"),
        ("a hundred and ten on seventy", "sbp=110 dbp=70"),
        ("BP one fourteen sixty-eight", "sbp=114 dbp=68"),
        ("BP nine four over six zero", "sbp=94 dbp=60"),
        ("ninety over palp", "sbp=90"),
        ("I get seventy by palpation", "sbp=70"),
        ("systolic of 80", "sbp=80"),
        ("systolic 90 diastolic 60", "sbp=90 dbp=60"),
        ("ninety systolic, sixty diastolic", "sbp=90 dbp=60"),
        ("top number's 126, bottom's 74", "sbp=126 dbp=74"),
        ("blood pressure 142 over 88 heart rate 76", "sbp=142 dbp=88 hr=76"),
        ("pressure seventy over forty pulse one forty six", "sbp=70 dbp=40 hr=146"),
    ],
    "monitor": [
        ("heart rate 88 sats 94 resps 18", "hr=88 spo2=94 rr=18"),
        ("rate's one oh eight respirations twenty", "hr=108 rr=20"),
        ("sinus tach at a buck twenty", "hr=120"),
        ("heart rate one six eight", "hr=168"),
        ("ninety-one on the sat, twenty for the resps", "spo2=91 rr=20"),
        ("92 on room air", "spo2=92"),
        ("sats ninety-three on a hundred percent oxygen", "spo2=93"),
        ("pulse of a hundred and ninety-eight percent on room air", "hr=100 spo2=98"),
        ("end-tidal's thirty-five", "etco2=35"),
        ("end-tidal's four point eight", "etco2=36"),
        ("CO2 one point two", "etco2=9"),
        ("end-tidal 5 kPa", "etco2=38"),
        ("ninety-four on fifteen liters", "spo2=94"),
        ("110 beats per minute", "hr=110"),
        ("breathing about 24 times a minute", "rr=24"),
        ("he's satting at 89", "spo2=89"),
        ("no pulse ox yet, heart rate 70", "hr=70"),
        ("glucose 110, pulse 64, pain 7", "hr=64"),
    ],
    "temperature": [
        ("temp thirty-six six", "temp=36.6"),
        ("temperature is 98.6", "temp=37"),
        ("temp's one oh one point two", "temp=38.4"),
        ("ninety-six one under the arm", "temp=35.6"),
        ("34 degrees Celsius", "temp=34"),
    ],
    "coma scale": [
        ("Glasgow coma scale of fourteen", "gcs=14"),
        ("GCS one five", "gcs=15"),
        ("GCS 15/15", "gcs=15"),
        ("E3V4M6", "gcs_e=3 gcs_v=4 gcs_m=6"),
        ("eyes two, verbal two, motor four, that's eight", "gcs_e=2 gcs_v=2 gcs_m=4 gcs=8"),
        ("three for eyes, four verbal, six motor", "gcs_e=3 gcs_v=4 gcs_m=6"),
        ("GCS is 14, he loses one for eyes", "gcs=14"),
    ],
    "age and weight": [
        ("a forty-six-year-old man", "age=46"),
        ("72 y/o female", "age=72"),
        ("eighteen months old", "age=1.5"),
        ("a six-week-old", "age=0.11"),
        ("she's eleven days old", "age=0.03"),
        ("two and a half years old", "age=2.5"),
        ("about seventy kilos", "weight=70"),
        ("he weighs one eighty", "weight=81.6"),
        ("44 lbs", "weight=20"),
        ("eight pounds six ounces", "weight=3.8"),
        ("twelve stone four", "weight=78"),
    ],
    "time of injury": [
        ("he fell about twenty minutes ago", "minutes_since_injury=20"),
        ("the crash was an hour and a half ago", "minutes_since_injury=90"),
        ("it happened half an hour ago", "minutes_since_injury=30"),
    ],
    "a recogniser's spellings": [
        ("GCS9", "gcs=9"),
        ("Temp 38, 6.", "temp=38.6"),
        ("Heart rate 1, 3, 2.", "hr=132"),
        ("pulse is [inaudible] <UNSURE>88</UNSURE>", "hr=88"),
        ("1:30 over 20", "sbp=130 dbp=20"),
        ("1.30 over 80", "sbp=130 dbp=80"),
        ("120/80.", "sbp=120 dbp=80"),
        ("BP 120-80", "sbp=120 dbp=80"),
        ("Pulse one 20.", "hr=120"),
        ("BP 12080", "sbp=120 dbp=80"),
        ("BP 9060", "sbp=90 dbp=60"),
        ("set's 94", "spo2=94"),
        ("SPO two ninety-six", "spo2=96"),
        ("SpO2 96%, EtCO2 35", "spo2=96 etco2=35"),
        ("End title is 33.", "etco2=33"),
        ("Temp 98.6°F", "temp=37"),
    ],
    "told to the patient": [
        ("your oxygen is at ninety-four", "spo2=94"),
        ("your heart's going about one ten", "hr=110"),
        ("I just want to let you know your pulse is 88. Any pain?", "hr=88"),
        ("your blood pressure's a little high, it's 168 over 94, okay?", "sbp=168 dbp=94"),
        ("your heart rate's a little bit fast, it's 118", "hr=118"),
        ("your oxygen level looks good at 98 percent", "spo2=98"),
        ("keep breathing for me your sats are 93", "spo2=93"),
        ("I don't know if you know this your blood pressure is 180 over 100", "sbp=180 dbp=100"),
        ("blood pressure is 120 over 80 what do you normally run", "sbp=120 dbp=80"),
        ("your pressure's 130 over 80 this morning", "sbp=130 dbp=80"),
        ("something's not right, pressure's 80 over 40", "sbp=80 dbp=40"),
        ("she's in bed, pulse 88 let's get her in the truck", "hr=88"),
        ("pulse is 92 are you having any chest pain", "hr=92"),
        ("BP is 130 over 80, do you take anything for that?", "sbp=130 dbp=80"),
    ],
    "spontaneous speech": [
        ("the, the pressure's, um, 102 over, uh, over 68", "sbp=102 dbp=68"),
        ("heart rate's a hundred and and six", "hr=106"),
        ("so her pulse is gonna be, like, 96", "hr=96"),
        ("respirations will be 22", "rr=22"),
        ("looks like sats are, I think, about 93", "spo2=93"),
        ("sat's coming up, ninety, ninety-five, ninety-eight", "spo2=98"),
        ("pulse went from 130 to 104", "hr=104"),
        ("pulse one ten, sorry, one twenty", "hr=120"),
        ("120 over 80, no wait, 130 over 80", "sbp=130 dbp=80"),
        ("it was 130 a minute ago, heart rate's 58 now", "hr=58"),
        ("heart rate 84, not 48", "hr=84"),
        ("one thirty-two over, I wanna say eighty", "sbp=132 dbp=80"),
        ("baseline vitals are 130 over 84", "sbp=130 dbp=84"),
        ("sats 95 pain started two hours ago", "spo2=95"),
        ("pulse is twenty-three in fifteen, so ninety-two", "hr=92"),
        ("ninety-nine, that's your oxygen", "spo2=99"),
        ("pressure is 150 over, it looks like, 90", "sbp=150 dbp=90"),
        ("Pressure is 150. Over 90.", "sbp=150 dbp=90"),
        ("you're at 92% oxygen right now", "spo2=92"),
        ("your pulse was 96 when I checked it", "hr=96"),
        ("pulse is one twelve pressure's still going", "hr=112"),
        ("ninety six on the pulse ninety eight on room air", "hr=96 spo2=98"),
        ("one twenty on seventy ninety six percent", "sbp=120 dbp=70 spo2=96"),
        ("one sixty over ninety ninety two percent", "sbp=160 dbp=90 spo2=92"),
        ("temp 98, 4", "temp=36.9"),
        ("she was sixty-six pounds in September", "weight=29.9"),
    ],
    "doubt": [
        ("resps eighteen, maybe twenty", "rr=20?"),
        ("pulse is 90 or 95", "hr=95?"),
        ("Pressure 62 over 13.", "sbp=62 dbp=13?"),
        ("heart rate 120 to 130", "hr=130?"),
    ],
}
NOT_READINGS = {
    "targets and thresholds": [
        "keep the systolic above ninety",
        "I want a pressure of 110 over 70",
        "aim for an end-tidal of thirty-five",
        "if the heart rate is 130 call me",
        "sats should be 94",
        "call us if your pulse is 130",
        "a normal pulse is 60 to 100",
        "GCS less than 8, intubate",
        "we like it to be around one twenty over eighty",
        "a good pressure would be 120 over 80",
        "the alarm limit for the heart rate is 150",
        "it'd be nice to have a temp of 37",
    ],
    "denials": ["his heart rate is nowhere near 150", "I don't think her GCS is fifteen"],
    "the past": [
        "her pressure is usually 130 over 70",
        "sats were 88 earlier",
        "sats were 88 when we moved her",
        "temp was 39 this morning",
        "he was GCS 14 ten minutes ago",
        "I took it this morning it was 150 over 90",
        "she had a fever of 39.5 on Tuesday",
        "she was two pounds when she was born",
        "the transfer letter says GCS 15",
    ],
    "questions": ["is his heart rate still 96", "Sat of 82?", "was that 120 over 80 or 130"],
    "other people": [
        "next door's pressure is 84 over 50",
        "my heart rate's about 200",
        "fetal heart rate 148",
        "I've got a daughter who's 12 years old",
        "that's normal for a six-year-old",
    ],
    "look-alikes": [
        "blood sugar is 104",
        "pain is 8 out of 10",
        "an 18 gauge in the left arm",
        "oxygen at 15 liters",
        "bagging on a hundred percent",
        "give 250 over 10 minutes",
        "pupils 3 and reactive",
        "pulses are 2 plus",
        "tourniquet on at 1:30",
        "MAP is 65",
        "pulse ox battery is at forty percent",
        "fluid warmer temp is 39",
        "suction pressure is 120",
        "he's getting 100 percent oxygen",
        "twenty percent burns",
        "I'm a hundred percent sure",
        "one, two, three, four, five, six, seven, eight",
        "alert and oriented times 4",
        "I'll turn your oxygen up to 100 percent",
        "it's 50/50",
        "a crash on the M4",
        "a man, hit on the M62",
        "tender at C5 and L2",
        "sats <90",
        "date of birth 12/25/1960",
        "she's 32 weeks pregnant",
        "there's ten pounds of dirt on the floor",
        "he fell and he ate two hours ago",
    ],
    "impossible": ["heart rate 900", "sats 140", "GCS 19", "pressure 60 over 120", "temperature 55"],
}


@pytest.mark.parametrize(("text", "expected"), [row for rows in STATED.values() for row in rows])
def test_words_alone_give_the_reading(text, expected):
    assert last_line(text) == expected


@pytest.mark.parametrize("text", [text for texts in NOT_READINGS.values() for text in texts])
def test_what_is_no_reading_gives_none(text):
    assert last_line(text) == ""


@pytest.mark.parametrize(
    ("text", "expects", "expected"),
    [
        ("86, 174 over 88, 93, 18", "hr sbp dbp spo2 rr", "hr=86 sbp=174 dbp=88 spo2=93 rr=18"),
        ("one twelve, ninety-eight sixty", "hr sbp dbp", "hr=112 sbp=98 dbp=60"),
        ("ninety, ninety-five, ninety-eight", "spo2", "spo2=98"),
        ("thirty-six eight", "temp", "temp=36.8"),
        ("I'm sixty, sixty-seven", "age", "age=67"),
        ("he weighs eighty, eighty-two", "weight", "weight=82"),
        ("four, five, six, full fifteen", "gcs gcs_e gcs_v gcs_m", "gcs_e=4 gcs_v=5 gcs_m=6 gcs=15"),
        ("this is Walt, 58, fell down 12 steps", "age", "age=58"),
        ("ninety-six", "", ""),
        ("we were called for a 65-year-old man", "age", "age=65"),
        ("one eighty-four, ninety-two", "sbp dbp", "sbp=184 dbp=92"),
        ("tender on ribs five, six, seven", "rr", ""),
        ("twenty-nine, thirty", "rr", ""),
        ("I'm getting one thirty-six over seventy-eight?", "sbp dbp", "sbp=136 dbp=78"),
        ("how old are you dear eighty six", "age", "age=86"),
        ("we should get going pressure is 86 over 50", "sbp dbp", "sbp=86 dbp=50"),
        ("we should keep the pressure at 90", "sbp", ""),
    ],
)
def test_the_model_decides_bare_numbers(text, expects, expected):
    assert last_line(Line(text, expects)) == expected


def test_plain_grammar_stands_when_the_model_expects_nothing():
    assert last_line(Line("blood pressure is 120 over 80", expects="")) == "sbp=120 dbp=80"


def test_words_that_no_list_has_need_the_models_support():
    assert last_line(Line("at the pharmacy it was 140 over 80", expects="")) == ""
    assert last_line(Line("on the thigh it is 140 over 80", expects="sbp dbp")) == "sbp=140 dbp=80"


@pytest.mark.parametrize(
    ("question", "expected"),
    [("how many years was that for?", ""), ("how long did you smoke?", ""), ("how old is he?", "age=25")],
)
def test_a_span_of_years_is_no_age(question, expected):
    assert last_line(Line(question, intention="Q"), Line("oof, twenty five years", "age")) == expected


def test_a_bare_number_answers_its_question_several_turns_later():
    question = Line("can you get me a pulse ox", intention="Q")
    assert last_line(question, "sure", "where does it hurt", "in my hip", "ninety-four") == "spo2=94"
    assert last_line(question, Line("ninety-four", after_s=600)) == ""


def test_a_bare_number_after_a_question_about_sugar_is_no_vital_sign():
    assert last_line(Line("get a pulse", intention="DIR"), Line("what's his sugar", intention="Q"), "104") == ""


def test_a_sugar_waits_for_its_number_too():
    question = Line("get a pulse and then check a sugar", intention="DIR")
    assert last_line(question, "okay", "any nausea", "no", "104") == ""


def test_it_is_the_measure_that_was_last_given():
    assert last_line("heart rate's 150", "bear down", "it's dropped to 86") == "hr=86"
    assert last_line("pulse 110", "O2 was 92, now it's 95") == "spo2=95"


def test_a_name_may_be_cut_from_its_number():
    assert last_line("end-tidal's,", Line("fifty-six,", after_s=2)) == "etco2=56"
    assert last_line("what if the pulse was,", Line("fifty,", after_s=2)) == ""


def test_half_a_pressure_that_was_taken_for_another_measure_is_put_right():
    lines = Line("ninety-eight,", "spo2"), Line("over sixty.", "dbp", after_s=2)
    assert each_line(*lines) == ["spo2=98", "withdraw:spo2@1 sbp=98 dbp=60"]


def test_a_dose_and_its_minutes_are_no_pressure():
    assert last_line(Line("forty-five over twenty", "", activity="MEDS")) == ""


def test_a_bare_weight_is_in_the_unit_that_suits_the_age():
    question, answer = Line("what does she weigh", intention="Q"), Line("forty-four", "weight")
    assert last_line("she's five years old", question, answer) == "weight=20"
    assert last_line("she's eighty years old", question, answer) == "weight=44"


def test_a_pressure_may_be_split_over_two_utterances():
    assert each_line("pressure is one ten", "over seventy") == ["sbp=110", "dbp=70"]


def test_a_read_back_is_left_out_and_a_later_reading_of_the_same_value_is_not():
    read_back, later = Line("pulse 96, got it", intention="ACK"), Line("pulse 96", "hr", after_s=200)
    assert each_line("pulse 96", read_back, later) == ["hr=96", "", "hr=96"]


def test_what_sounds_like_a_read_back_is_a_reading_if_nothing_was_said_to_read_back():
    line = Line("one eighty-four over a hundred", "", intention="ACK")
    assert last_line(line) == "sbp=184 dbp=100"
    assert last_line("one twenty over seventy", line) == ""


def test_a_reading_of_another_bay_is_never_charted():
    assert last_line(Line("bay two is tubed, sats ninety-seven", "spo2")) == "spo2=97?"


def test_a_weight_at_odds_with_the_known_one_is_offered():
    lines = [Line(text, "weight") for text in ("about 20 kilos", "the bed says 22 kilos", "she's 44 kilos")]
    assert each_line(*lines) == ["weight=20", "weight=22", "weight=44?"]


def test_a_new_pressure_keeps_a_half_that_did_not_change():
    assert last_line("120 over 80", "now 100 over 80") == "sbp=100 dbp=80"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        (["no sorry, ninety-eight, I read it backwards"], "withdraw:spo2@1 spo2=98"),
        (["okay", "correction, sats 98"], "withdraw:spo2@2 spo2=98"),
        (["sats 98, not 89"], "withdraw:spo2@1 spo2=98"),
        (["scratch that"], "withdraw:spo2@1"),
        (["no hang on that's the wrong number it's 98"], "withdraw:spo2@1 spo2=98"),
        (["oh wait, no, I was reading the pulse, sats are 98"], "withdraw:spo2@1 spo2=98"),
        (["sorry, that was from the last patient"], "withdraw:spo2@1"),
        (["that's not picking up, the probe's off"], "withdraw:spo2@1"),
        (["pulse 110", "okay", "ignore that sat"], "withdraw:spo2@3"),
        (["pressure 120 over 80", "ignore that pressure"], "withdraw:sbp@1 withdraw:dbp@1"),
        (["ignore that pressure"], ""),
        (["that cuff is too small"], ""),
        (["don't ignore that"], ""),
        (["tell me if the probe is off"], ""),
        (["take that off"], ""),
        (["cancel that scan"], ""),
        (["okay", "thanks", "the probe's off"], ""),
        (["sats 98 now"], "spo2=98"),
        (["sorry, sats are up to 98 now"], "spo2=98"),
        ([Line("sorry, sats 98", after_s=120)], "spo2=98"),
    ],
)
def test_only_a_correction_withdraws(later, expected):
    assert last_line("sats are 89", *later) == expected


def test_cancelling_an_order_leaves_the_reading_before_it():
    order, cancel = (Line(text, intention="DIR", activity="MEDS") for text in ("give 50 of fentanyl", "cancel that"))
    assert last_line("pulse 96", order, cancel) == "withdraw:fentanyl@1"


def test_a_handover_is_the_crews_but_its_age_and_weight_count():
    handover = Line("40-year-old, 80 kilos, pressure 90 over 60, pulse 120", "age weight", activity="PR", handover=0.9)
    assert last_line(handover) == "age=40 weight=80 sbp=90(crew) dbp=60(crew) hr=120(crew)"
    assert last_line("pulse was 120 on scene") == "hr=120(crew)"


def test_a_paramedic_who_tells_the_patient_is_the_team():
    assert last_line(Line("your pressure is 90 over 60", activity="PR", handover=0.9)) == "sbp=90 dbp=60"


@pytest.mark.parametrize(("confidences", "expected"), [((0.9, 0.2), "hr=64?"), ((0.2, 0.9), "hr=64")])
def test_a_number_that_the_recogniser_doubts_is_offered(confidences, expected):
    words = tuple(
        Word(text=t, start=0, end=1, confidence=c) for t, c in zip((" Pulse", " 64."), confidences, strict=True)
    )
    assert last_line(Line("Pulse 64.", words=words)) == expected


def test_an_offered_number_is_charted_when_it_is_said_again_clearly():
    doubtful = Line("pulse 64", words=(Word(text="64", start=0, end=1, confidence=0.1),))
    assert each_line(doubtful, "pulse 64") == ["hr=64?", "hr=64"]
