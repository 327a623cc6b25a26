import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import UnreadableFileError
from recognition.training.labelled import find_recordings, find_transcripts, read_labelled, read_phases
from tests.transcripts.tools import eaf, save, workbook

HEADER = "start,end,text,activity,stage,intention,phase,done,values\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("labelled") / "case.csv"

    def read(content):
        path.write_text(content, encoding="utf-8")
        return read_labelled(path)

    return read


def test_a_spreadsheets_export_reads_like_a_clean_file(read):
    clean = read(HEADER + "61.5,63,pulse 90,BP+CC,after+during,RP,primary,heart_rate;pulses,hr=90;drug=txa:1g\n")
    exported = read(
        "\ufeffBay 2, Monday\n\nDone;Start time (s);End;Text;Activity;Stage;Intention;Phase;Values\n"
        '"heart_rate; pulses";1:01,5;63;pulse 90;BP + CC;after + during;RP;primary;"hr = 90; drug=txa:1g"\n'
    )
    assert exported == clean
    assert (clean[0].numbers, clean[0].statements) == ([("hr", 90)], [("drug", "txa:1g")])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("soon,4,hi,BP,after,RP,primary,,", "the start is not a time"),
        ("3,4,hi,BP+CC,after,RP,primary,,", "each activity needs one stage"),
        ("3,4,hi,BP,after,ASK,primary,,", "the intention 'ASK' is not one of DIR"),
        ("3,4,hi,BP,after,RP,tertiary,,", "the phase 'tertiary' is not one of pre_arrival"),
        ("3,4,hi,BP,after,RP,primary,,hr", "the value 'hr' is not of the form name=value"),
        ("3,4,hi,BP,after,RP,primary,,hr=fast", "the hr 'fast' is not a number"),
        ("3,4,hi,BP,after,RP,primary,,hr=nan", "the hr 'nan' is not a number"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(read, row, cause):
    with pytest.raises(UnreadableFileError, match=rf"case\.csv: line 4: {cause}"):
        read(f"A title\n{HEADER}8,9,hello,,,,,,\n{row}\n")


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(["", "BP", "after", "RP", "hr", "9", *"+;= "]), max_size=3), max_size=6))
def test_any_labels_are_read_or_refused_by_line(read, cells):
    try:
        [row] = read(HEADER + "1,2,hi," + ",".join(map("".join, cells)) + "\n")
        assert all(row.done) and all(each.activity for each in row.activities)
    except UnreadableFileError as error:
        assert "line 2" in str(error)


def test_an_empty_folder_and_two_cases_of_one_name_are_refused(tmp_path):
    (tmp_path / "README.txt").touch()
    with pytest.raises(UnreadableFileError, match=r"holds no \.csv"):
        find_transcripts([tmp_path])
    (tmp_path / "a.CSV").touch()
    (tmp_path / "a.tsv").touch()
    with pytest.raises(UnreadableFileError, match="have one name"):
        find_transcripts([tmp_path])


def test_elan_tiers_and_a_workbook_teach_what_the_csv_does(read, tmp_path):
    rows = [
        (1, 2, "ann", "pulse?", "BP", "before", "Q", "arrival", "", ""),
        (3, 5, "bo", "ninety, and strong", "BP+CC", "after+after", "RS", "primary", "heart_rate;pulses", "hr=90"),
    ]
    header = ("start", "end", "speaker", *HEADER.strip().split(",")[2:])
    expected = read(",".join(header) + "\n" + "".join(",".join(f'"{x}"' for x in row) + "\n" for row in rows))
    capitalised = [(*row[:4], *(cell.capitalize() for cell in row[4:])) for row in rows]
    tiers = [
        ({"TIER_ID": "A", "PARTICIPANT": "ann"}, [(1, 2, "pulse?")]),
        ({"TIER_ID": "B", "PARTICIPANT": "bo"}, [(3, 5, "ninety, and strong")]),
        ({"TIER_ID": "intention@A", "PARENT_REF": "A"}, [("A:0", "Q")]),
        ({"TIER_ID": "B (Intention)", "PARENT_REF": "B"}, [("B:0", "RS")]),
        ({"TIER_ID": "Activity"}, [(0.8, 5.2, "BP")]),
        ({"TIER_ID": "Activity 2"}, [(4, 4.5, "CC")]),
        ({"TIER_ID": "Stage"}, [(1, 2, "before"), (3, 5, "after")]),
        ({"TIER_ID": "Phases"}, [(0.5, 2.5, "arrival"), (2.5, 60, "primary")]),
        ({"TIER_ID": "done"}, [(1, 5, "heart_rate;pulses")]),
        ({"TIER_ID": "values"}, [(3, 4, "hr=90")]),
        ({"TIER_ID": "Notes"}, [(1, 2, "airway is clear")]),
    ]
    assert read_labelled(save(tmp_path / "a.xlsx", workbook([header, *capitalised]))) == expected
    assert read_labelled(save(tmp_path / "b.eaf", eaf(tiers))) == expected
    assert read_phases(save(tmp_path / "c.eaf", eaf(tiers[7:8]))) == ([(0.5, "arrival"), (2.5, "primary")], False)
    for beside in ("b.pfsx", "b.vtt", "~$a.xlsx"):
        (tmp_path / beside).touch()
    assert [path.name for path in find_transcripts([tmp_path])] == ["a.xlsx", "b.eaf", "c.eaf"]
    assert not find_recordings([tmp_path])


def test_a_column_that_is_left_out_teaches_nothing(read):
    [row] = read("start,text,activity,stage\n1,airway is clear,AA,after\n")
    assert (row.unsure, row.intention, row.phase) == (["?", "values"], None, None)
    with pytest.raises(UnreadableFileError, match="is not a labelled transcript"):
        read("start,text\n1,hello\n")
    with pytest.raises(UnreadableFileError, match="the rows have no times"):
        read("text,done\nairway is clear,airway\n")
