import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import UnreadableFileError
from recognition.transcripts import is_transcript, read_transcript

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
CLEAN = [(1.5, 3.0, "airway's clear"), (62.0, 64.25, "pulse 90, sats 98")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("transcripts") / "case.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(utterance.start, utterance.end, utterance.text) for utterance in read_transcript(path)]

    return read


@pytest.mark.parametrize(
    "content",
    [
        'start,end,speaker,text,done\n1.5,3,a,airway\'s clear,x\n62,64.25,b,"pulse 90, sats 98",\n',
        "\ufeffStart;End;Text\r\n1,5;3,0;airway's clear\r\n62;64,25;pulse 90, sats 98\r\n",
        "Case 12, bay 1\n\nTEXT\tStart time (s)\tEnd\n\nairway's  clear \t1.5\t3\n\t\t\npulse 90, sats 98\t62\t64.25",
        'start, end, text\r1:02, 00:01:04.250, "pulse 90, sats 98"\r0:01.5, 0:03, airway\'s clear\r',
        'start,end,text,\n1.5 s,3 s,"airway\'s\nclear",\n5,6,,\nstart,end,text,\n62,64.25,"pulse 90, sats 98",\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, content):
    assert read(content) == CLEAN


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
        ("start\tend\ttext\n0\t2400\tairway is clear\n", "look like milliseconds"),
        ('start,end,text\n1,2,"ow\n3,4,he is 6 foot 2"\n', "line 2: a quotation mark is left open"),
        ("start;end;text\n1,200;1,300;hello\n", "line 2: the end 1,300 may have a thousands separator"),
        ("start,end,text\n1,2,36°\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_file_names_its_cause(read, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content)


def test_a_transcript_is_known_by_its_header_whatever_its_name(tmp_path):
    (tmp_path / "a").write_text("start,text\n1,hello\n")
    (tmp_path / "b").write_bytes(b"RIFF\xff\0\0\0WAVE")
    assert is_transcript(tmp_path / "a", "a") and not is_transcript(tmp_path / "b", "b")


words = st.lists(st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=6), min_size=1, max_size=5)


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
