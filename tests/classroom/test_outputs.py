import re
from base64 import b64decode

import pytest
from classroom.builders import (
    IN_BOUNDS,
    NEIGHBORS,
    PLACE,
    SWAPPED,
    grade,
    in_bounds_that,
    notebook,
    write,
    zipped,
)

from kit.authoring.lesson_files import shipped_folder
from kit.classroom.markbook.standing import Result
from kit.classroom.reports import tables
from kit.classroom.results import Mark
from kit.classroom.run.checker import vetted_picture
from kit.tutor import catalog, checker

MARKUP = "<img src=x onerror=alert(1)>"
CLASS = {
    "Zofia Żak.ipynb": notebook(IN_BOUNDS, NEIGHBORS),
    "=1+1.ipynb": notebook(SWAPPED),
    "<b>x.ipynb": notebook(SWAPPED),
    "_b_x.ipynb": notebook(in_bounds_that(f"print({MARKUP!r})", f"raise ValueError({MARKUP!r} + '\\ud800')")),
    "CON.ipynb": notebook(PLACE),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("class"), {"class.zip": zipped(CLASS)})
    return grade(root / "class.zip", root / "out")


def test_grades_count_the_whole_course_by_default(graded):
    grades = {row["student"]: row for row in graded.rows("grades.csv")}
    zofia = dict.fromkeys(catalog.exercises(), "0") | {"in_bounds": "1", "neighbors": "1"}
    expected = {"student": "Zofia Żak", "total": "2", "possible": str(len(zofia)), **zofia, "late": "0"}
    assert list(grades["Zofia Żak"].items()) == list(expected.items())
    assert graded.of("Zofia Żak")["jump_path"] == "unsolved"
    assert "--lesson 1.1,1.2,2.1" in graded.said
    assert f"2 of {len(zofia)}" in graded.page("feedback/Zofia Żak.html")
    assert f"0 of {len(zofia)}" in graded.page()


def test_excel_keeps_the_accents_and_finds_no_formula(graded):
    for name in "grades.csv", "results.csv":
        assert (graded.out / name).read_bytes().startswith(b"\xef\xbb\xbfstudent,")
        assert "'=1+1" in [row["student"] for row in graded.rows(name)]


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", " =A1", "\t=A1", "a;=A1"])
def test_no_cell_starts_a_formula_with_either_separator(text):
    sheet = tables.verdicts([Result(text, {"flip": Mark("error", text)})])
    cells = re.split("[,;\t]", sheet.decode().splitlines()[1])
    assert not [cell for cell in cells if cell.strip('" ').startswith(tuple("=+-@"))]


def test_the_commonest_mistake_comes_first_with_its_drawn_case(graded):
    mistake = graded.of("<b>x", "mistake")["in_bounds"]
    first = graded.page().split("<article")[1]
    assert f"<b>2 of 5</b> {checker.summary_of('in_bounds', mistake)}" in first
    picture = b64decode(re.search(r"base64,([^\"]+)", first)[1]).decode()
    assert picture == checker.example_of("in_bounds", mistake).picture.svg


def test_every_student_has_a_page_and_their_words_stay_text(graded):
    pages = {path.name: path.read_text(encoding="utf-8") for path in (graded.out / "feedback").iterdir()}
    assert set(pages) == {"Zofia Żak.html", "_1_1.html", "_b_x.html", "_b_x (2).html", "CON_.html"}
    assert "&lt;b&gt;x" in pages["_b_x.html"]
    assert "data:image/svg+xml" in pages["_b_x.html"]
    assert "&lt;img src=x onerror" in pages["_b_x (2).html"]
    for page in [graded.page(), *pages.values()]:
        assert not re.search(r"<b>x|<img src=x|https?://", page)


def svg(inside, attributes=""):
    return f"<svg xmlns='http://www.w3.org/2000/svg' {attributes}>{inside}</svg>"


@pytest.mark.parametrize(
    "picture",
    [
        svg("<script>alert(1)</script>"),
        svg("", "onload='alert(1)'"),
        svg("<foreignObject><p>hello</p></foreignObject>"),
        svg("<use href='other.svg#a'/>"),
        svg("<rect fill='url(other.svg)'/>"),
        svg("<g id='a'><use href='#a'/><use href='#a'/></g>"),
        "<!DOCTYPE svg [<!ENTITY a 'b'>]>" + svg("&a;"),
        "<b>no picture",
    ],
)
def test_a_picture_with_more_than_shapes_is_dropped(picture):
    assert vetted_picture(picture) == ""


@pytest.mark.parametrize("name", [name for name, exercise in catalog.exercises().items() if exercise.picture])
def test_the_kits_own_pictures_are_let_through(name):
    drawn = checker.example_of(name, catalog.find(name).mistakes[0].id).picture.svg
    assert "<svg" in drawn and vetted_picture(drawn) == drawn


def test_grading_again_into_the_hand_ins_folder(tmp_path):
    write(tmp_path, {"Ana.ipynb": notebook(IN_BOUNDS), "Bo.ipynb": b"", "out/feedback/mine.html": b"keep"})
    grade(tmp_path, tmp_path / "out")
    (tmp_path / "Bo.ipynb").unlink()
    again = grade(tmp_path, tmp_path / "out", "--lesson", "01_board,2")
    assert [(row["student"], row["total"], row["possible"]) for row in again.rows("grades.csv")] == [
        ("Ana", "1", "6"),
        ("Bo", "", "6"),
    ]
    assert sorted(path.name for path in (again.out / "feedback").iterdir()) == [
        "Ana.html",
        "Bo.html",
        "mine.html",
    ]


def test_a_teachers_own_exercise_is_graded_from_folders_that_hold_its_file(tmp_path):
    ours = b"""if True:
        import kit
        TWO = 2
        def double(n):
            return n * TWO
        kit.add_exercise(kit.Exercise(double, cases=[(1,), (3,)], hints=["Twice."], lesson="sums"))
    """
    answers = {"Ana": "from ours import TWO\ndef double(n): return TWO * n", "Sumsy": "def double(n): pass"}
    answers["Cy"] = "import ours\ndef double(n): return ours.double(n)"
    for student, answer in answers.items():
        write(tmp_path / "class" / student, {"ours.py": ours, "sums.ipynb": notebook(answer)})
    write(tmp_path, {"ours.py": ours})
    options = "--exercises", tmp_path / "ours.py", "--lesson", "sums"
    graded = grade(tmp_path / "class", tmp_path / "out", *options)
    assert [(row["student"], row["status"]) for row in graded.rows()] == [
        ("Ana", "passed"),
        ("Cy", "failed"),
        ("Sumsy", "unsolved"),
    ]


def test_the_last_attempt_counts_whatever_its_file_is_called(tmp_path):
    attempts = {"02-10-15-00_01_board": SWAPPED, "09-10-15-00_mine": IN_BOUNDS}
    files = {f"B_zzak_attempt_2026-03-{end}.ipynb": notebook(code) for end, code in attempts.items()}
    assert grade(write(tmp_path / "class", files), tmp_path / "out").of("zzak")["in_bounds"] == "passed"


@pytest.mark.parametrize(
    ("path", "out", "options", "words"),
    [
        ("class", "out", ["--lesson", "99"], "The lessons are: 00_play, "),
        ("class", "class", [], "a folder of its own"),
        ("papers", "out", [], "no hand-ins"),
        ("class", "locked", [], "Is it open in a program?"),
    ],
)
def test_a_mistaken_command_gets_one_clear_line(tmp_path, path, out, options, words):
    write(
        tmp_path,
        {"class/Ana.ipynb": notebook(IN_BOUNDS), "papers/list.csv": b"Ana", "locked/grades.csv/x": b""},
    )
    refused = grade(tmp_path / path, tmp_path / out, *options)
    assert refused.code == 1
    assert words in refused.said


def test_the_solved_course_gets_full_marks_and_the_untouched_one_none(tmp_path):
    for student, folder in {"solved": shipped_folder() / "solutions", "untouched": shipped_folder()}.items():
        write(tmp_path / "class" / student, {path.name: path.read_bytes() for path in folder.glob("*.ipynb")})
    graded = grade(tmp_path / "class", tmp_path / "out")
    assert graded.of("solved").items() >= dict.fromkeys(catalog.exercises(), "passed").items()
    assert set(graded.of("solved").values()) == {"passed"}
    assert graded.of("untouched") == dict.fromkeys(catalog.exercises(), "unsolved")
    assert "About the hand-ins" not in graded.page()
