"""Several weeks of Moodle, whose downloads and worksheets meet in other orders than the usual one."""

import zipfile

import pytest
from classroom.builders import grade, notebook, write, zipped
from classroom.test_random_terms import reading_grader

from kit.classroom import grade as command
from kit.classroom.desk.classes import Class
from kit.classroom.markbook.book import Markbook
from kit.errors import CommandError

NAMES = ["Ana Li", "Bo Wu", "Cy Oh", "Di Ek"]
HEADER = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
FIRST, SECOND = ("--lesson", "1.1,1.2"), ("--lesson", "2.1")


def answers(right="", wrong=""):
    verdicts = dict.fromkeys(right.split(), "right") | dict.fromkeys(wrong.split(), "wrong")
    return notebook(*(f"def {name}():\n    return '{verdict}'\n" for name, verdict in verdicts.items()))


BOARD, MOVEMENT = answers("in_bounds neighbors"), answers("place_targets step_targets")


def week(folder, first_number, day, work, names=NAMES):
    """`work` is each student's files, by their place. It came in on `day`, and was downloaded the next."""
    files, rows = {}, [HEADER]
    for place, name in enumerate(names):
        number, when = first_number + place, f"2026-03-{day:02} 10:00" if place in work else "-"
        rows.append(f"Participant {number},{name},,,10,{when},-")
        for file, content in work.get(place, {}).items():
            path = f"{name}_{number}_assignsubmission_file/{file}.ipynb"
            files[zipfile.ZipInfo(path, (2026, 3, day + 1, 8, 0, 0))] = content
    write(folder, {"submissions.zip": zipped(files), "Grades.csv": "\n".join(rows).encode()})
    return folder / "submissions.zip", ("--roster", folder / "Grades.csv")


def again(out, *options):
    return grade("--hide-names", out, *options)


def column(run, name):
    return [row[name] for row in run.rows("markbook.csv")]


def uploaded(run, folder="upload"):
    return [row["Grade"] for row in run.rows(f"{folder}/Grades.csv")]


@pytest.fixture
def out(tmp_path, monkeypatch):
    """In the first week Bo has one wrong, Cy's file is damaged, and Di is absent."""
    monkeypatch.setattr(command, "open_grader", reading_grader)
    work = [BOARD, answers("neighbors", "in_bounds"), b"{"]
    download, sheet = week(tmp_path / "w1", 101, 2, {n: {"01_board": one} for n, one in enumerate(work)})
    assert grade(download, tmp_path / "out", *FIRST, *sheet, "--due", "2026-03-02").code == 0
    return tmp_path / "out"


def second_week(out, boards=()):
    work = {place: {"02_movement": MOVEMENT} for place in range(4)}
    for place, board in enumerate(boards):
        work[place]["01_board"] = board
    download, sheet = week(out.with_name("w2"), 201, 9, work)
    return grade(download, out, *SECOND, *sheet)


def test_a_worksheet_gets_the_marks_of_its_own_assignment(out):
    second_week(out)
    run = again(out, "--roster", out.with_name("w1") / "Grades.csv")
    assert "Grades.csv is the sheet of 1.1,1.2." in run.said
    assert (uploaded(run), uploaded(run, "uploads/2.1")) == (["10", "5", "", ""], ["10"] * 4)


@pytest.mark.parametrize("download", ["--hide-names", "w1/submissions.zip", "w2/submissions.zip"])
def test_a_worksheet_is_refused_for_other_work(out, download, monkeypatch):
    second_week(out)
    monkeypatch.chdir(out.parent)
    run = grade(download, out, *SECOND, "--roster", "w1/Grades.csv")
    assert run.code == 1 and "is the sheet of 1.1,1.2, so it can't take the marks of 2.1" in run.said
    assert uploaded(run, "uploads/2.1") == ["10"] * 4


def test_a_download_is_not_graded_for_whatever_its_worksheet_says(out):
    second_week(out)
    run = grade(out.with_name("w2") / "submissions.zip", out, "--roster", out.with_name("w1") / "Grades.csv")
    assert run.code == 1 and "is the sheet of 1.1,1.2, so" in run.said


def test_next_weeks_worksheet_does_not_get_this_weeks_marks(out, tmp_path):
    run = again(out, *week(tmp_path / "w2", 201, 9, {})[1])
    assert run.code == 1 and "is not the sheet that 1.1,1.2 was graded with" in run.said


def test_one_moodle_assignment_may_serve_all_term(out, tmp_path):
    download, sheet = week(tmp_path / "w2", 101, 9, {0: {"02_movement": MOVEMENT}})
    assert uploaded(grade(download, out, *SECOND, *sheet)) == ["10", "", "", ""]
    assert uploaded(again(out, *FIRST, *sheet)) == ["10", "5", "", ""]


def test_a_canvas_column_gets_the_marks_of_its_own_assignment(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "open_grader", reading_grader)
    book = b"Student,ID,SIS Login ID,Section,One (7),Two (8)\nPoints Possible,,,,10,10\nAna Li,1,,7b,,"
    sheet, out = ("--roster", write(tmp_path, {"g.csv": book}) / "g.csv", "--assignment"), tmp_path / "out"
    for title, lesson, work in ("One", FIRST, answers("in_bounds")), ("Two", SECOND, MOVEMENT):
        write(tmp_path, {"d.zip": zipped({"liana_1_901_x.ipynb": work})})
        grade(tmp_path / "d.zip", out, *lesson, *sheet, title)
    assert again(out, *sheet, "One").rows("upload/g.csv")[1]["One (7)"] == "50%"
    assert "is the sheet of 1.1,1.2, so" in again(out, *SECOND, *sheet, "One").said


def test_the_desk_refuses_and_forgets_another_assignments_worksheet(out):
    second_week(out)
    its = Class("7b", Markbook.from_bytes((out / "markbook.json").read_bytes()))
    its.choose("2.1")
    its.take([], ("Grades.csv", (out.with_name("w1") / "Grades.csv").read_bytes()))
    with pytest.raises(CommandError, match=r"is the sheet of 1\.1,1\.2"):
        its.collect()
    assert its.collect() == [] and "upload/Grades.csv" not in its.grading.files()


@pytest.mark.parametrize("lesson", ["1.1,1.2", "1.1"])
@pytest.mark.parametrize("boards", [[], [BOARD]], ids=["none", "one"])
def test_another_weeks_hand_in_makes_no_zero(out, lesson, boards):
    second_week(out, boards)
    for _ in range(2):
        run = grade(out.with_name("w2") / "submissions.zip", out, "--lesson", lesson)
        assert column(run, "1.1,1.2") == ["2", "1", "", ""]
    assert "Di Ek: The hand-in holds nothing of this work" in run.said


def test_mended_work_in_a_later_hand_in_raises_marks_and_lowers_none(out, monkeypatch):
    wrong = answers(wrong="in_bounds neighbors")
    boards = [wrong, BOARD, answers("in_bounds", "neighbors"), wrong]
    run = second_week(out, boards)
    assert column(run, "1.1,1.2") == ["2", "2", "1", ""]
    assert "raised marks in 1.1,1.2: Bo Wu now has 2, late; Cy Oh now has 1, late." in run.said
    assert "Late:" not in run.said and "Late: Bo Wu; Cy Oh\n" in again(out, *FIRST).said
    monkeypatch.setattr(command, "open_grader", None)
    run = second_week(out, boards)
    assert run.code == 0 and "raised" not in run.said


def test_a_worksheet_that_comes_afterward_shows_who_was_late(out, tmp_path):
    download, sheet = week(tmp_path / "late", 101, 5, {3: {"01_board": BOARD}})
    run = grade(download, out, *FIRST)
    assert "Graded 1 student." in run.said and "Cy Oh:" not in run.said and "Late:" not in run.said
    assert "01_board.ipynb is cut short" in run.page()
    assert "Late: Di Ek\n" in again(out, *sheet).said


def test_the_date_of_work_that_was_not_graded_makes_nobody_late(out, tmp_path):
    run = again(out, *week(tmp_path / "late", 101, 5, {0: {}})[1])
    assert "Late:" not in run.said and "Ana Li: The worksheet has a later date" in run.said


@pytest.mark.parametrize(
    "row", ["Bo Wu,1.1,1.2,1.5,Good, and quick", 'Bo Wu,"1.1,1.2",1.5,"Good, and quick"']
)
def test_an_assignments_name_needs_no_quotation_marks(out, row):
    run = again(write(out, {"overrides.csv": f"student,assignment,mark,comment\n{row}".encode()}))
    assert run.totals()["Bo Wu"] == "1.5" and ">Good, and quick<" in run.page("term/Bo Wu.html")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1.1,1.2,Good", "The mark 'Good' is not a number"),
        ("1.1,1.2,7,", "from 0 to 2"),
        ("1.1,1.2,1,5,Good", "Write it as 1.5"),
        ("1,2,1,Good", "may be 1 or 1,2"),
    ],
)
def test_a_row_that_is_split_at_its_commas_gets_its_true_cause(out, row, cause):
    for lesson in "1", "1,2":
        again(out, "--lesson", lesson, "--due", "2026-04-01")
    run = again(write(out, {"overrides.csv": f"student,assignment,mark,comment\nBo Wu,{row}".encode()}))
    assert run.code == 1 and cause in run.said


def test_who_left_a_part_out_has_still_handed_in(out, tmp_path):
    grade(week(tmp_path / "late", 101, 5, {3: {"01_board": answers("in_bounds")}})[0], out, *FIRST)
    run = again(out, "--lesson", "1.2")
    assert run.totals()["Di Ek"] == "0" and "Handed in nothing" not in run.said


def test_a_parents_total_leaves_out_what_could_not_be_read(out):
    run = second_week(out)
    assert "<b>2 of 2</b> marks in the work that could be marked" in run.page("term/Cy Oh.html")
    assert "<b>2 of 4</b> marks in the work that was set" in run.page("term/Di Ek.html")


def test_namesakes_have_their_plain_name_for_parents_and_share_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "open_grader", reading_grader)
    work = {place: {"01_board": answers(wrong="in_bounds")} for place in range(2)}
    download, sheet = week(tmp_path, 101, 2, work, ["Ana Li"] * 2)
    run = grade(download, tmp_path / "out", *FIRST, *sheet)
    assert "<bdi>Ana Li</bdi>" in (page := run.page("term/Ana Li (101).html")) and "(101)" not in page
    assert "check these there: Ana Li (101); Ana Li (102)\n" in run.said
