import socket
import time
from contextlib import suppress
from datetime import timedelta

import hl7.util
import pytest
from django.db.models import F
from hl7apy.parser import parse_message
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.processes import free_port
from cdss.accounts.models import Bay
from cdss.cases.analysis import analysis_of
from cdss.cases.models import Case
from cdss.integration.models import Monitor, MonitorPort
from cdss.integration.monitors.listener import answer, listening_for_monitors
from cdss.integration.monitors.messages import Message, RejectedError
from cdss.integration.monitors.readings import beds_of
from cdss.protocol.entries import POSSIBLE, End
from tests.integration.peers import Hl7Client, obx, oru
from tests.integration.site import fresh, new_case, send, tap

HR, PULSE, SPO2, CUFF, CUFF_LOW, LINE, TEMP, CO2 = 147842, 149530, 150456, 150021, 150022, 150033, 188424, 151708


@pytest.fixture
def case(db):
    case = new_case(100, "Bay 1")
    Monitor.objects.create(name="Monitor 1", address="127.0.0.1", application="Monitor", bed="ED^RESUS^1", bay=case.bay)
    MonitorPort.get()
    return case


def code(frame):
    acknowledgement = answer(frame, "127.0.0.1")
    return acknowledgement and parse_message(acknowledgement.decode()).msa.msa_1.value


def values(case):
    return [(value["name"], value["value"]) for value in analysis_of(fresh(case))["values"]]


def alerts(case):
    return [alert["rule"] for alert in analysis_of(fresh(case))["alerts"]]


def wait(seconds):
    Case.objects.update(started_at=F("started_at") - timedelta(seconds=seconds))
    Monitor.objects.update(heard_at=F("heard_at") - timedelta(seconds=seconds), behind_s=F("behind_s") - seconds)


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ([obx(TEMP, 98.6, "266560^MDC_DIM_FAHR^MDC")], [("temp", 37)]),
        ([obx("8310-5", 95, "[degF]^^UCUM")], [("temp", 35)]),
        ([obx(TEMP, 310.15, "266528^MDC_DIM_KELVIN^MDC")], [("temp", 37)]),
        ([obx(CUFF, 16, "kPa"), obx(CO2, 5, "%")], [("etco2", 38), ("sbp", 120)]),
        ([obx(PULSE, 71, "/min"), obx(HR, 70, "bpm")], [("hr", 70)]),
        ([obx(HR, -999), obx(PULSE, 71)], [("hr", 71)]),
        ([obx(HR, 0), obx(SPO2, 0), obx(CUFF, 0), obx(LINE, 0)], [("hr", 0)]),
        ([obx(SPO2, sentinel) for sentinel in (-999, -1, 32767, 8388607, "NaN", "inf", "---", "", '""')], []),
        ([obx(SPO2, 70, status="X"), obx(HR, 30, flags="L~INV"), obx(CUFF, 60, flags="DEMO")], []),
        ([obx(150045, 25, "mm[Hg]"), obx(150388, 30, "Cel"), "OBX|1|NA|150452^^MDC||1^2^3"], []),
        (["OBX|1|SN|local^^L^150456^^MDC||^94|%", "OBX|2|SN|147842||<^30"], [("spo2", 94)]),
    ],
)
def test_units_are_converted_and_no_reading_is_no_reading(case, segments, expected):
    assert code(oru(*segments)) == "AA" and sorted(values(case)) == expected


def test_a_unit_that_is_not_known_is_not_guessed(case):
    assert code(oru(obx(CO2, 5), obx(TEMP, 37, "furlongs"), obx(HR, 80))) == "AE" and values(case) == [("hr", 80)]
    assert Monitor.objects.get().outcome == "Unknown unit: etco2 in no unit, temp in furlongs"


def test_a_unit_with_a_name_and_no_code_is_still_a_unit(case):
    assert code(oru(obx(CUFF, 160, "^mbar"), obx(TEMP, 95, "^degF"))) == "AE" and values(case) == [("temp", 35)]


@pytest.mark.parametrize(("declared", "codec"), [("8859/1", "latin-1"), ("UNICODE UTF-8", "utf-8"), ("", "utf-8")])
def test_text_is_read_and_answered_in_the_character_set_of_the_message(case, declared, codec):
    Monitor.objects.update(application="Gerät", bed="Süd & Ost^1")
    header = f"ORU^R01|a\\F\\b|P|2.6||||||{declared}"
    frame = oru(obx(TEMP, 37, "°C"), bed="Süd \\T\\ Ost^1", application="Gerät", header=header).decode().encode(codec)
    header, verdict, _ = (line.split("|") for line in answer(frame, "127.0.0.1").decode(codec).split("\r"))
    assert (header[4], "".join(header[17:]), verdict[1:3]) == ("Gerät", declared, ["AA", "a\\F\\b"])
    assert values(case) == [("temp", 37)]


def test_a_senders_text_stays_text_in_the_answer_and_reaches_no_log(case, caplog):
    units = [obx(TEMP, 37, f"{number}" + "\\F\\\\X0D\\\\X1C\\\\.sp99999999999\\" * 2) for number in range(9)]
    acknowledgement = answer(oru(*units).replace(b"|42^", b"|42\\Z1\\^"), "127.0.0.1").decode()
    _, verdict, _, _ = acknowledgement.split("\r")
    assert verdict.startswith("MSA|AE|") and verdict.count("|") == 3 and verdict.count("\\") % 2 == 0
    assert verdict.isprintable() and not caplog.text


def test_two_messages_in_one_frame_are_refused(case):
    second = oru(obx(HR, 30)).split(b"\r")
    assert code(b"\r".join([oru(obx(HR, 80)), second[0], second[-1]])) == "AR" and not values(case)


@pytest.mark.parametrize(("sent", "taken"), [("-0500", ""), ("+0900", ""), ("", "+0900"), ("", "-0500")])
def test_a_time_with_no_zone_is_in_the_zone_of_the_messages_other_times(case, sent, taken):
    fresh, old = obx(HR, 80, at=f"20010101115959{taken}"), obx(CUFF, 70, at=f"20010101113000{taken}")
    assert code(oru(fresh, old, at=f"20010101120000{sent}")) == "AA" and values(case) == [("hr", 80)]


@pytest.mark.parametrize("channel", ["1.0.1", "1.0.1.0"])
def test_a_pressure_has_the_time_of_the_row_that_heads_it(case, channel):
    def report(at, pressure):
        head = f"OBX|1||150020^^MDC|{channel}|||||||X|||20010101{at}"
        return oru(head, f"OBX|2|NM|{CUFF}^^MDC|1.0.1.1|{pressure}", f"OBX|3|NM|{HR}^^MDC|1.0.2.1|80")

    code(report("113000", 70))
    assert values(case) == [("hr", 80)], "the last patient's pressure"
    code(report("115950", 120)), code(report("115950", 120))
    assert values(case).count(("sbp", 120)) == 1


def test_one_stray_sample_raises_no_alert_but_a_lasting_fall_or_one_cuff_does(case):
    for saturation, pressure in [(97, 120), (97, 121), (60, 50), (97, 120), (96, 119)]:
        code(oru(obx(SPO2, saturation), obx(LINE, pressure)))
    assert alerts(case) == [] and {value["source"] for value in analysis_of(fresh(case))["values"]} == {"monitor"}
    code(oru(obx(SPO2, 84))), code(oru(obx(SPO2, 84))), code(oru(obx(CUFF, 80), obx(CUFF_LOW, 40)))
    assert alerts(case) == ["hypoxia", "hypotension"]


def test_a_steady_signal_is_stored_every_few_seconds(case):
    for second in range(20):
        code(oru(obx(HR, 80 + second % 3)))
        wait(1)
    assert 4 <= len(values(case)) <= 8


def test_a_retransmission_and_a_repeated_cuff_add_nothing_here_or_to_the_next_patient(case):
    message, cuff = oru(obx(HR, 80)), obx(CUFF, 80, at="20010101115930")
    assert code(message) == code(message.replace(b"120000||ORU", b"120003||ORU")) == "AA"
    code(oru(cuff)), code(oru(cuff, at="20010101120005"))
    assert values(case) == [("sbp", 80), ("hr", 80)], "the cuff was 30 s old by the monitor's own clock"
    following = new_case(5, "Bay 1")
    code(message), code(oru(cuff, at="20010101120010"))
    assert values(following) == []


def test_a_backlog_is_dated_back_and_a_clock_that_was_set_is_not(case):
    code(oru(obx(HR, 80)))
    wait(600)
    following = new_case(60, "Bay 1")
    for at, rate in [("120100", 50), ("120500", 60), ("120930", 70), ("121000", 90)]:
        code(oru(obx(HR, rate), at=f"20010101{at}"))
    assert values(following) == [("hr", 70), ("hr", 90)]
    code(oru(obx(HR, 130), at="20010101110000"))
    assert values(following)[-1] == ("hr", 130)


def test_each_bed_goes_to_its_own_open_case_and_no_other(case):
    other = new_case(10, "Bay 2")
    Monitor.objects.create(name="Monitor 2", address="127.0.0.0/30", bed="ed^resus^2", bay=other.bay)
    assert code(oru(obx(HR, 80), "PID|||43", "PV1||E|ED^RESUS^2^Hospital", obx(HR, 140))) == "AA"
    assert code(oru(obx(HR, 30), bed="ICU^1")) == code(oru(obx(HR, 30), bed="")) == "AE"
    assert code(oru(obx(HR, 30), application="Stranger")) == "AE" and "Stranger" in MonitorPort.get().refusal
    tap(case, 100, End())
    assert code(oru(obx(HR, 30))) == "AA" and "No open case" in Monitor.objects.first().outcome
    assert (values(case), values(other)) == ([("hr", 80)], [("hr", 140)])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("ORU^R01|1|P|2.3", "AA"),
        ("ORU^R01|1|P|2.6|||NE|AL", "AA"),
        ("ORU^R01|1|P|2.6|||AL|NE", "CA"),
        ("ORU^R01|1|P|2.6|||NE|NE", None),
        ("ORU^R01|1|P|2.6|||ER|ER", None),
        ("ADT^A01|1|P|2.6|||ER|NE", "CR"),
        ("ADT^A01|1|P|2.6", "AR"),
        ("ORU^R01|1|T|2.6", "AR"),
    ],
)
def test_it_acknowledges_as_the_sender_asks(case, header, expected):
    assert code(oru(obx(HR, 80), header=header)) == expected
    assert bool(values(case)) == (expected not in ("AR", "CR"))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(st.integers(0, 260), st.integers(0, 4), st.text("|^~\\&\r\nX.0-9eHé\0", max_size=6)), max_size=4)
)
def test_a_damaged_message_is_rejected_or_gives_possible_readings(edits):
    frame = oru(obx(SPO2, 97, "%", at="20010101120000+0100"), obx(TEMP, 99, "[degF]"), header="ORU^R01|1|P|2.6")
    for place, length, text in edits:
        frame = frame[:place] + text.encode() + frame[place + length :]
    with suppress(RejectedError):
        message = Message(frame)
        assert message.digest and message.acknowledgement(RejectedError("E", 100, "a|b")).count(b"\r") == 3
        for sample in (sample for bed in beds_of(message) for sample in bed.samples):
            assert POSSIBLE[sample.signal.name][0] <= sample.value <= POSSIBLE[sample.signal.name][1]


def test_a_bed_stands_for_one_bay(admin, case):
    fields = {"name": "Twin", "address": "127.0.0.0/29", "bed": "ed^resus^1", "bay": Bay.objects.create(name="B").pk}
    assert "another bay" in send(admin, "post", "monitors/", fields).json()["fields"]["bed"]
    assert "address" in send(admin, "post", "monitors/", fields | {"address": "monitor"}).json()["fields"]


def until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


@pytest.mark.django_db(transaction=True)
def test_the_listener_is_off_until_configured_and_takes_only_listed_senders_and_whole_frames(case):
    MonitorPort.objects.update(port=(port := free_port()))
    with listening_for_monitors():
        with pytest.raises(ConnectionRefusedError):
            Hl7Client(port)
        with socket.create_server(("127.0.0.1", port)):
            MonitorPort.objects.update(enabled=True)
            until(lambda: "cannot listen" in MonitorPort.get().problem)
        until(lambda: MonitorPort.get().listening)

        client = Hl7Client(port)
        assert client.report("ED^RESUS^1", **{str(HR): (80, "/min")}) == "AA"
        frames = b"\n\x0bbroken off\x0b%s\x1c\r\x0bnonsense\x1c\r" % oru(obx(SPO2, 95)).replace(b"\r", b"\r\n")
        for part in (frames[:40], frames[40:]):
            client.socket.sendall(part)
        assert [client.answer().msa.msa_1.value for _ in range(2)] == ["AA", "AR"]
        client.socket.sendall(b"\x0b" + b"x" * (256 * 1024 + 2))
        assert "limit of 256 KB" in client.answer().msa.msa_3.value and client.answer() is None
        assert values(case) == [("hr", 80), ("spo2", 95)]

        connected = Hl7Client(port)
        assert connected.report("ED^RESUS^1") == "AA"
        Monitor.objects.all().delete()
        assert connected.report("ED^RESUS^1") == "AR"
        assert Hl7Client(port).answer() is None and MonitorPort.get().refusal == "127.0.0.1 is not listed"
        MonitorPort.objects.update(enabled=False)
        assert connected.answer() is None


def test_a_field_with_a_broken_escape_is_not_quoted_in_the_log(case, caplog):
    # As each set-up of Django leaves it.
    hl7.util.logger.disabled = False
    answer(oru(obx(HR, "Maria \\\\ Smith \\Q\\", "bpm")), "127.0.0.1")
    assert "Maria" not in caplog.text
