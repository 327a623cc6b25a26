import csv
import io
from datetime import datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from recognition.errors import UnreadableFileError
from tests.transcripts.tools import workbook

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
CLEAN = [(1.5, 3.0, "airway's clear"), (62.0, 64.25, "pulse 90, sats 98")]


@pytest.mark.parametrize(
    "content",
    [
        'start,end,speaker,text,done\n1.5,3,a,airway\'s clear,x\n62,64.25,b,"pulse 90, sats 98",\n',
        "\ufeffStart;End;Text\r\n1,5;3,0;airway's clear\r\n62;64,25;pulse 90, sats 98\r\n",
        "Case 12, bay 1\n\nTEXT\tStart time (s)\tEnd\n\nairway's  clear \t1.5\t3\n\t\t\npulse 90, sats 98\t62\t64.25",
        'start, end, text\r1:02, 00:01:04.250, "pulse 90, sats 98"\r0:01.5, 0:03, airway\'s clear\r',
        'start,end,text,\n1.5 s,3 s,"airway\'s\nclear",\n5,6,,\nstart,end,text,\n62,64.25,"pulse 90, sats 98",\n',
        "Start\tEnd\tText\r\n1,5\t3\tairway's clear\r\n62\t64,25\tpulse 90, sats 98\r\n".encode("utf-16"),
        "start;end;text\n1,500;3,000;airway's clear\n62,000;64,25;pulse 90, sats 98\n",
        "sep=;\nTranscript\nOnset (ms);Offset (ms);Said\n1500;3000;airway's clear\n62000;64250;pulse 90, sats 98\n",
        "start\tend\ttext\n1500\t3000\tairway's clear\n62000\t64250\tpulse 90, sats 98\n",
        "Début;Fin;Texte\n1,5;3;airway's clear\n62;64,25;pulse 90, sats 98\n",
        "Start;Ende;Text\n1,5;3;airway's clear\n62;64,25;pulse 90, sats 98\n",
        "Time|Duration|Speech\n1m 2s|2.25|Ann Lee: pulse 90, sats 98\n1.5|1.5|Bo: airway's clear\n",
        workbook([("Bay 2",), ("start", "end", "text"), *CLEAN], Codes=[("code", "text"), ("BP", "vital signs")]),
        workbook([("From", "To", "Text"), (time(0, 0, 1, 500_000), time(0, 0, 3), CLEAN[0][2]), (), CLEAN[1]]),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == CLEAN


@pytest.mark.parametrize(
    ("times", "zero"),
    [
        (["23:59:55", "23:59:58", "0:00:57", "0:01:01"], 0),
        (["11:59:55 PM", "11:59:58 pm", "12:00:57 AM", "12:01:01 a.m."], 0),
        (["01/02/2026 14:00:05", "01/02/2026 14:00:08", "2026-02-01T14:01:07", "2026-02-01 14:01:11"], 0),
        (["2026-03-29T01:59:55+01:00", "2026-03-29T00:59:58Z", "2026-03-29T03:00:57+02:00", "01:01:01Z"], 0),
        ([time(14, 0, 5), time(14, 0, 8), time(14, 1, 7), time(14, 1, 11)], 0),
        # Typed into Excel as minutes and seconds.
        (["23:30", "23:33", "24:32:00", "24:36:00"], 1410),
        (["12:05:00 AM", "12:08:00 AM", "01:07:00 AM", "01:11:00 AM"], 5),
        ([time(0, 5), time(0, 8), time(1, 7), time(1, 11)], 5),
        ([time(23, 30), time(23, 33), timedelta(hours=24, minutes=32), timedelta(hours=24, minutes=36)], 1410),
    ],
)
def test_clock_times_become_seconds(read, times, zero):
    rows = [("start", "end", "text"), (*times[2:], "pulse is ninety"), (*times[:2], "airway is clear")]
    assert read(workbook(rows)) == [(zero, zero + 3, "airway is clear"), (zero + 62, zero + 66, "pulse is ninety")]


def test_a_cell_reads_as_excel_shows_it(read):
    book, content = load_workbook(io.BytesIO(workbook([("start", "text"), (1, 0.94), (4, 120)]))), io.BytesIO()
    book.active["B2"].number_format = "0%"
    book.save(content)
    assert [text for _, _, text in read(content.getvalue())] == ["94%", "120"]


def test_newest_first_keeps_an_answer_after_its_question(read):
    assert [row[2] for row in read("start,text\n9,equal\n9,pupils?\n2,hello\n")] == ["hello", "pupils?", "equal"]


def test_a_missing_end_comes_from_the_words_alone(read):
    assert read("start,text\n10,one two three four five six seven\n11,next\n")[0][1] == 12.5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        ("start,end,text\n", "no rows of speech"),
        ("when,what\n1,hello\n", "no header row names the columns start and text"),
        ("start,end,text\n1,2,hello\nsoon,4,bye\n", "line 3: the start is not a time"),
        ("start,end,text\n5,2,hello\n", "line 2: the end, 2 s, is before the start, 5 s"),
        ("start,end,text\n1700000000,1700000002,hello\n", "line 2: times are seconds from the start"),
        ("start,end,text\n1,2,pulse 90, sats 98\n", "line 2: the row has more cells than the header"),
        ('start,end,text\n1,2,hello\n3,4,"pulse nine', "line 3: a quotation mark is out of place, or the file is cut"),
        ("start,end,text\n1,2,hello\n3,4", "line 3: the row stops before its text"),
        ("start,text,phase\n1,hello,primary\n3,Heart rate is 12", "line 3: the file is cut short"),
        ("start\tend\ttext\n0\t2400.5\tairway is clear\n", "line 2: the times look like milliseconds"),
        (
            "start,text\n" + "".join(f"0.{n},the airway is clear\n" for n in range(10)),
            "line 11: the times are too close",
        ),
        ("start;text\n1,5;hello\n1.300;bye\n", "line 3: the start 1.300 may have a thousands separator"),
        ("Tiempo,text\n0:05,hello\n0:09,bye\n", "row 1: column 1 seems to hold times"),
        ("start,text,text\n1,hello,bye\n", "row 1: two columns are named as the text"),
        ("start,text\n1,hello\n,bye\n", "line 3: the start is empty"),
        ("start,text\n2:05:00 PM,hello\n12,bye\n", "line 3: this time is not a time of day"),
        ("start,text\n12:59:50,hello\n1:00:05,bye\n", "the time jumps by over six hours"),
        ("start,text\n" + "".join(f"14:3{n},{'so ' * 9}\n" for n in range(4)), "line 2: the start 14:30 may be hours"),
        (
            "start,text\n" + "".join(f"0:{n}0:00,hello\n" for n in range(6)),
            "line 7: the start 0:50:00 may be what Excel",
        ),
        ("time,text\n14:30,clear\n14:32,equal\n14:55,to CT\n", "line 2: the start 14:30 may be hours"),
        ("Observation id,a\n\nTime,Subject,Behavior,Comment,Status\n1,a,b,,START\n", "as BORIS writes, and not a"),
        (workbook([("start", "text"), (1, datetime.fromisoformat("2026-12-08"))]), "row 2: Excel made a date"),
        (workbook([("start", "text"), (1, "a")], Two=[("start", "text")]), "the sheets 'Sheet' and 'Two' both hold"),
        (workbook([("start", "text"), (1, "a")])[:-30], "is damaged"),
        ('start,end,text\n1,2,"ow\n3,4,he is 6 foot 2"\n', "line 2: a quotation mark is left open"),
        ("start;end;text\n1,200;1,300;hello\n", "line 2: the start 1,200 may have a thousands separator"),
        ("start,end,text\n1,2,36°\n".encode("cp1252"), "line 2: the file is not UTF-8"),
    ],
    ids=lambda given: given if isinstance(given, str) and "\n" not in given else "",
)
def test_a_bad_file_names_its_cause(read, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content)


words = st.lists(
    st.text(st.characters(categories=["L", "N", "P"], exclude_characters=":"), min_size=1, max_size=6),
    min_size=1,
    max_size=5,
)


@seeded
@given(st.lists(st.tuples(st.integers(0, 80_000), words), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_reads_back(read, rows, delimiter):
    expected = sorted(((start / 4, start / 4 + 1, " ".join(text)) for start, text in rows), key=lambda row: row[0])
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("start", "end", "text"), *expected])
    assert read(content.getvalue()) == expected


@seeded
@given(st.text(',;"\n\r\t:.-e 019a\0', max_size=60))
def test_any_rows_are_read_or_refused_with_a_cause(read, rows):
    try:
        assert all(0 <= start <= end and text for start, end, text in read("start,end,text\n" + rows))
    except UnreadableFileError as error:
        assert "line" in str(error) or "no rows" in str(error)
