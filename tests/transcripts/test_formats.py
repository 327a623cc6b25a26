import json

import pytest

from recognition.errors import UnreadableFileError
from recognition.transcripts import is_transcript
from tests.transcripts.tools import WRITERS, eaf, save, srt, vtt

CASE = [
    (2.0, 7.0, "Ann Lee", "He is a forty year old man who fell from a ladder, and he has not walked since."),
    (8.0, 9.0, "Pulse Okafor, RN", "Breath sounds?"),
    (9.2, 10.4, "Dr. Airway", "Equal on both sides."),
    (13.0, 14.6, "Ann Lee", "BP: 80 over 40."),
    (17.0, 17.5, "Bo", "Clear."),
    (19.0, 19.5, "Bo", "Clear."),
    (22.0, 26.5, "Bo", "His saturation on the mask, now that it is back on, is 94 & rising."),
]


def texts(rows):
    return [text for _, _, text in rows]


@pytest.mark.parametrize("name", WRITERS)
def test_every_tool_gives_the_same_turns_whatever_the_files_name(read, tmp_path, name):
    content = WRITERS[name](CASE)
    rows = read(content, name)
    assert texts(rows) == [turn[3] for turn in CASE]
    assert [end for _, end, _ in rows] == pytest.approx([turn[1] for turn in CASE], abs=0.3)
    assert read(content, "blob") == rows and is_transcript(save(tmp_path / "blob", content), "blob")


def test_a_recording_is_not_taken_for_a_transcript(tmp_path):
    assert not is_transcript(save(tmp_path / "blob", b"RIFF\xff\0\0\0WAVE"), "misnamed.csv")
    assert not is_transcript(save(tmp_path / "blob", b"\xff\xfb\x90\n1\xe0\t2\t\xa0\xff"), "blob")


@pytest.mark.parametrize(
    ("cues", "turns"),
    [
        (
            [(0, 1, "The pressure is"), (1.4, 3, "80 over 40. Pupils?"), (3, 4, "Equal.")],
            "The pressure is 80 over 40. Pupils?|Equal.",
        ),
        ([(0, 1, "THE PRESSURE IS"), (1, 3, "80 OVER 40.")], "THE PRESSURE IS 80 OVER 40."),
        ([(0, 2, "- Pulse?\n- Ninety."), (4, 6, "&gt;&gt; okay &gt;&gt; thanks")], "Pulse?|Ninety.|okay|thanks"),
        (
            [(0, 2, "<v A>Sats are</v>"), (1, 1.5, "<v B>Scissors.</v>"), (2, 3, "<v A>88.</v>")],
            "Sats are 88.|Scissors.",
        ),
        ([(0, 1, "Airway is clear"), (1, 2, "Pulse is ninety")], "Airway is clear|Pulse is ninety"),
        ([(0, 9, "airway is clear"), (9, 11, "pulse is ninety")], "airway is clear|pulse is ninety"),
        ([(0, 1, "Clear."), (1, 2, "Clear."), (2, 3, "Clear.")], "Clear.|Clear.|Clear."),
        ([(0, 1, "One."), (1, 2, "One.\nTwo."), (2, 3, "Two.\nTwo."), (3, 4, "Two.\nSix.")], "One.|Two.|Two.|Six."),
        ([(0, 3, "{\\an8}<i>Pressure <90 and rate >120</i>")], "Pressure <90 and rate >120"),
        (
            [(0, 1, "Ann: BP: 80/40"), (3, 4, "HR: 120"), (6, 7, "Airway: ready"), (9, 10, "Bo: 98")],
            "BP: 80/40|HR: 120|ready|98",
        ),
        (
            [(0, 1, "Airway: clear"), (3, 4, "Fentanyl: 50 mics"), (6, 7, "SpO2: 91")],
            "Airway: clear|Fentanyl: 50 mics|SpO2: 91",
        ),
        ([(0, 1, "<u>Sats</u> 88."), (1, 2, "Sats 88."), (2, 3, "Sats<u> 88.</u>")], "Sats 88."),
        ([(0, 1, ""), (1, 2, "[BLANK_AUDIO]"), (3, 4, "15550100123: 88")], "88"),
        ([(0, 1, "[SPEAKER_00]: at 10:15"), (3, 4, "(speaker 1) yes")], "at 10:15|yes"),
    ],
)
@pytest.mark.parametrize("write", [vtt, srt])
def test_cues_become_turns(read, write, cues, turns):
    assert "|".join(texts(read(write(cues), "case.txt"))) == turns


@pytest.mark.parametrize(
    "content",
    [
        "Bay 2\n[00:05] Ann: Airway is clear.\n[01:02] Bo: Pulse is\nninety.\n",
        "[00:05.000 --> 00:06.000]  Airway is clear.\n[01:02.000 --> 01:03.000]  Pulse is ninety.\n",
        "Ann Lee  0:05\nAirway is clear.\n\nBo  1:02\nPulse is ninety.\n",
        "Ann (00:00:05): Airway is clear.\nBo (00:01:02): Pulse is ninety.\n",
        "Audio file\n00:00:05 Speaker 1\nAirway is clear.\n00:01:02 Bo Diaz\nPulse is ninety.\n",
        "Ann Lee\n00:00:05\nAirway is clear.\n\nBo\n00:01:02\nPulse is ninety.\n",
        "0:0:5.0 --> 0:0:6.0\nAnn Lee\nAirway is clear.\n0:1:2.0 --> 0:1:3.0\nBo\nPulse is ninety.\n",
        "00:00:05:12 - 00:00:06:00\nAnn\nAirway is clear.\n\n00:01:02:03 - 00:01:03:00\nBo\nPulse is ninety.\n",
        "May 4, 2026, 10:15AM\nAnn  0:05\nAirway is clear.\nBo  1:02\nPulse is ninety.\nAnn stopped transcription\n",
        "Ann  0:05\nAirway is clear.\n\nBo  1:02\nPulse is ninety.\n\nTranscribed by https://otter.ai\n",
        "0:05\n5 seconds\nAirway is clear.\n1:02\n1 minute, 2 seconds\nPulse is ninety.\n",
        "Ann: [00:00:05] Airway is clear.\nBo: [00:01:02] Pulse is [00:01:03] ninety.\n",
        "00:00:05\tAnn Lee\tAirway is clear.\n00:01:02\tBo:\tPulse is ninety.\n",
        "[5.00s -> 6.00s]  Airway is clear.\n[9.00s -> 9.50s] [BLANK_AUDIO]\n[62.00s -> 63.00s]  Pulse is ninety.\n",
        "B\tBo\t00:01:02.000\t62.0\t00:01:03.000\t63.0\tPulse is ninety.\n"
        "A\tAnn\t00:00:05.000\t5.0\t00:00:06.000\t6.0\tAirway is clear.\n"
        "notes\t\t00:00:07.000\t7.0\t00:00:08.000\t8.0\tpupils checked\n",
        "default\t5000\t6000\t1000\tAirway is clear.\ndefault\t62000\t63000\t1000\tPulse is ninety.\n",
        "Labels\n\n5,000000\t5,000000\tAirway is clear.\n62\t62\tPulse is ninety.\n",
    ],
)
def test_times_in_plain_text_are_times_and_not_speech(read, content):
    assert [row[::2] for row in read(content, "case.txt")] == [(5, "Airway is clear."), (62, "Pulse is ninety.")]


@pytest.mark.parametrize(
    "content",
    [
        "The crash was at 10:15\nIt was given at 10:45\nThanks.\n",
        "Ann: The crash was at 10:15 #00:00:05-3#\nBo: It was given at 10:45 [00:00:09]\nAnn: Thanks.\n",
        "00:00:00\nAnn: The crash was at 10:15\nBo: It was given at 10:45\nAnn: Thanks.\n00:05:00\nBo:\nAnn:\n",
    ],
)
def test_a_time_that_is_said_stays_and_one_that_begins_no_turn_goes(read, content):
    assert " ".join(texts(read(content, "case.txt"))) == "The crash was at 10:15 It was given at 10:45 Thanks."


@pytest.mark.parametrize("label", ["BP", "Pupils", "Tourniquet", "Log roll", "En route", "ON SCENE", "If needed"])
def test_a_label_stays_however_often_it_is_said_and_among_names(read, label):
    rows = "".join(f"{n}0,Tom Head (Airway): go\n{n}5,{label}: as before\n" for n in range(1, 8))
    assert texts(read("start,text\n" + rows)) == ["go", f"{label}: as before"] * 7


def test_later_rows_do_not_change_which_names_are_dropped(read):
    rows = ["start,text", *(f"{n},yes" for n in range(4)), *(f"{n},Zed: go" for n in range(4, 20))]
    assert read("\n".join(rows[:7])) == read("\n".join(rows))[:6]


def test_a_rolling_line_is_read_once_though_one_of_its_copies_was_corrected(read):
    content = WRITERS["youtube.vtt"](CASE)
    assert read(content.replace("forty year", "fourteen year", 1), "a.vtt") == read(content, "a.vtt")


def test_whisper_cpp_may_give_a_piece_of_a_word_at_a_time(read):
    pieces = [" Give", " ket", "amine", ".", " [BLANK_AUDIO]"]
    segments = [{"offsets": {"from": n * 300, "to": n * 300 + 300}, "text": text} for n, text in enumerate(pieces)]
    assert read(json.dumps({"transcription": segments}), "case.json") == [(0, 1.2, "Give ketamine.")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", "00:01.000 --> 00:02.000\nhi\n", "line 1: a WebVTT file begins with"),
        ("a.vtt", vtt([(1, 2, "hi")]) + "2\n00:00:03.000 -> 00:00:04.000\nbye\n", "line 7: this is not a cue"),
        ("a.vtt", vtt([(1, 2, "hi"), (3, 4, "bye")]).replace("hi\n", "hi"), "line 7: an empty line is missing"),
        ("a.srt", srt([(1, 2, "hi")]) + "2\n00:00:0", "line 5: this is not a cue"),
        ("a.srt", srt([(1, 2, "hi"), (9, 4, "bye")]), "line 6: the end, 4 s, is before the start"),
        ("a.json", '{"segments": [{"start": 1, "te', "not valid JSON, or is cut short"),
        ("a.json", '{"segments": [{"start": "soon", "text": "hi"}]}', "segment 1: start: input should be"),
        ("a.json", '{"segments": [{"start": NaN, "text": "hi"}]}', "segment 1: times are seconds"),
        ("a.json", '{"name": "cdss"}', "not Whisper's"),
        ("a.eaf", eaf([({"TIER_ID": "Ann"}, [(1, 2, "hi")])])[:-30], "cut short"),
        ("a.eaf", eaf([({"TIER_ID": x}, [(1, 2, "hi")]) for x in ("speech", "care")]), "'care' may be speech or notes"),
        ("a.txt", "1\t2\tAnn\thello\n", "line 1: a label has a start, an end and a text"),
        ("a.txt", "1.5,2,hello\n3,4,bye\n", "the lines seem to hold times"),
        ("a.txt", "Ann;1.5;2.0;hello\nBo;3.0;4.5;bye\n", "the lines seem to hold times"),
        ("a.txt", "<00:00:01> hello\n<00:00:03> bye\n", "the lines seem to hold times"),
        ("a.txt", "Begin\tEnd\tAnn\n1.5\t2\thi\n3\t4\tbye\n", "the lines seem to hold times"),
        ("a.txt", "Airway is clear.\n[0:05] Yes.\n[0:09] No.\n", "line 1: these words stand above the first time"),
        ("a.txt", "A\tAnn\t1.0\t2.0\thi\nA-words\tAnn\t1.0\t2.0\thi\n", "'Ann' has several tiers"),
        ("a.docx", "PK", "save it as plain text"),
    ],
    ids=lambda given: given[:20],
)
def test_a_bad_file_names_its_place_and_cause(read, name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content, name)
