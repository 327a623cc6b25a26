import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import UnreadableFileError
from recognition.transcripts.times import read_stamp
from tests.transcripts.tools import WRITERS, eaf, workbook

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
TURNS = [(1.0, 4.5, "Ann", "Pulse is 90, and the pressure is 80 over 40. Pupils?"), (4.5, 6.0, "Bo", "Equal.")]
FILES = {name: content for name, write in WRITERS.items() if isinstance(content := write(TURNS), str)}
PIECES = [*'\n\t ,;:.-"<>[]{}09e\0\u0663', "-->", "\n\n", "null", "1e999", "<v ", "&gt;&gt;", "- ", "<00:00:09.000>"]
PIECES += ["&#" + "9" * 5000]


def with_part(part, change):
    content = io.BytesIO()
    with ZipFile(io.BytesIO(workbook([("start", "text"), (1, "hi")]))) as old, ZipFile(content, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if part in name else old.read(name), ZIP_DEFLATED, 1)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"a" * 21 * 2**20, "larger than the limit of 20 MB"),
        ("a.srt", lambda: "1" + "\n" * 300_000, "250,000 lines"),
        ("a.csv", lambda: "start,text\n" + "1,a\n" * 50_001, "50,000 rows"),
        ("a.txt", lambda: "a " * 250_001, "250,000 words"),
        ("a.json", lambda: "[" * 100_000, "recursion limit"),
        ("a.json", lambda: "[" + "{}," * 300_000, "300,000 objects"),
        ("a.eaf", lambda: "<a>" * 100, "50 levels of nesting"),
        ("a.eaf", lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
        ("a.xlsx", lambda: with_part("sheet1", lambda xml: xml + b" " * 21 * 2**20), "once unpacked, is larger"),
        ("a.xlsx", lambda: with_part("styles", lambda _: b"<a>" + b"<b/>" * 300_000), "300,000 XML elements"),
        ("a.xlsx", lambda: with_part("sheet1", lambda xml: xml.replace(b'r="2"', b'r="999999999"')), "50,000 rows"),
    ],
)
def test_past_a_limit_a_file_is_refused(read, name, make, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(make(), name)


def test_elan_tiers_that_refer_to_each_other_in_a_ring_are_refused(read):
    tiers = [({"TIER_ID": a, "PARENT_REF": b}, [(f"{b}:0", "x")]) for a, b in (("done", "b"), ("b", "done"))]
    with pytest.raises(UnreadableFileError, match="depend on one another"):
        read(eaf(tiers), "a.eaf")


@seeded
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 9), st.sampled_from(PIECES)), min_size=1, max_size=4),
)
def test_a_damaged_file_is_read_or_refused(read, name, edits):
    content = FILES[name]
    for share, length, piece in edits:
        place = len(content) * share // 1000
        content = content[:place] + piece + content[place + length :]
    try:
        rows = read(content, name)
    except UnreadableFileError:
        return
    assert rows == sorted(rows, key=lambda row: row[0]) and all(0 <= a <= b and text for a, b, text in rows)


@settings(seeded, max_examples=100)
@given(st.integers(0, 86_399_999), st.sampled_from(".,"))
def test_a_time_reads_the_same_in_any_form(thousandths, mark):
    whole, fraction = thousandths // 1000, f"{mark}{thousandths % 1000:03}0"
    forms = [f"{whole}", f"{whole // 60}:{whole % 60:02}", f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"]
    for cell in [*(form + fraction for form in forms), f"{thousandths} ms", f"{whole:,}.{thousandths % 1000:03}"]:
        assert read_stamp(cell, "start").seconds == pytest.approx(thousandths / 1000)
