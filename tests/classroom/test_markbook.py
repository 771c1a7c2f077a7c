"""A teacher's term: parts, late and absent learners, their own marks, and the reports."""

import json
import os
import re
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, PLACE, SWAPPED, VISIBLE, grade, notebook, write

import kit
from kit.classroom import grade as command
from kit.classroom.grading import Grading
from kit.classroom.markbook.book import Markbook
from kit.classroom.markbook.standing import progress_of

HEADER = "student,assignment,mark,comment\n"


def march(day, hour=10):
    return datetime(2026, 3, day, hour).timestamp()


def hand_in(folder, day, **work):
    for name, content in work.items():
        write(folder, {f"{name}.ipynb": notebook(content) if isinstance(content, str) else content})
        os.utime(folder / f"{name}.ipynb", (march(day), march(day)))
    return folder


def with_history(code, exercise, *versions):
    listed = [
        {"time": one["checked"], "source": f"# {n}", "exercise": exercise, **one}
        for n, one in enumerate(versions)
    ]
    history = {"format": 1, "cells": {"a": {"versions": listed}}}
    return json.dumps(json.loads(notebook(code)) | {"metadata": {"kit_history": history}}).encode()


def table(run):
    return [list(row.values()) for row in run.rows("markbook.csv")]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """Bo is stuck, Cy is late once and then absent, and Di's second notebook is damaged."""
    root = tmp_path_factory.mktemp("term")
    first = hand_in(root / "one", 2, Ana=IN_BOUNDS, Bo=SWAPPED, Di=IN_BOUNDS + "# Di")
    grade(first, root / "out", "--lesson", "1.1", "--due", "2026-03-02")
    helped = with_history(
        NEIGHBORS, "neighbors", {"verdict": "passed", "checked": march(7), "help": ["hint 2"]}
    )
    second = hand_in(root / "two", 9, Ana=helped, Bo="def neighbors(cell):\n    return set()", Di=b"{")
    grade(second, root / "out", "--lesson", "1.2")
    late = grade(hand_in(root / "late", 20, Cy=IN_BOUNDS), root / "out", "--lesson", "01.1")
    return (root / "out/markbook.json").read_bytes(), late


@pytest.fixture
def out(term, tmp_path):
    """The markbook alone, as the desk gives it."""
    return write(tmp_path / "out", {"markbook.json": term[0]})


def again(out, *options):
    return grade("--hide-names", out, *options)


def test_a_late_hand_in_adds_to_the_term(term):
    run = term[1]
    assert list(run.rows("markbook.csv")[0]) == ["student", "1.1", "1.2", "total", "possible"]
    assert table(run) == [
        ["Ana", "1", "1", "2", "2"],
        ["Bo", "0", "0", "0", "2"],
        ["Cy", "1", "", "1", "2"],
        ["Di", "1", "", "1", "2"],
    ]
    assert [(row["possible"], row["late"]) for row in run.rows("grades.csv")] == [
        ("1", late) for late in "0010"
    ]
    assert "Late: Cy\n" in run.said and "New in the markbook: Cy\n" in run.said


def test_only_who_tried_in_vain_is_stuck(term):
    book = Markbook.from_bytes(term[0])
    progress = {one.name: progress_of(book, one) for one in book.learners}
    assert {name: one.stuck_on for name, one in progress.items() if one.stuck_on} == {"Bo": ["neighbors"]}
    assert progress["Ana"].gained == ["neighbors"]


def test_many_failed_checks_show_who_is_stuck_in_the_first_week(tmp_path):
    checks = [{"verdict": "failed", "checked": march(2, hour)} for hour in range(4, 9)]
    work = {
        "Ana": with_history(SWAPPED, "in_bounds", *checks),
        "Bo": with_history(SWAPPED, "in_bounds", checks[0]),
    }
    page = grade(hand_in(tmp_path / "c", 2, **work), tmp_path / "out", "--lesson", "1.1").page()
    stuck = page.partition("Stuck: 1")[2].partition("Moved on: 0")[0]
    assert "Ana" in stuck and "Bo" not in stuck


def test_the_reports_are_made_again_from_the_markbook_alone(out):
    run = again(out, "--lesson", "1.2")
    assert run.totals() == {"Ana": "1", "Bo": "0", "Cy": "", "Di": ""}
    assert "Handed in nothing: Cy\n" in run.said and "no mark: Di\n" in run.said
    opened = run.page().partition("Help that was opened")[2].partition("</table>")[0]
    assert "1 of 3" in opened and '<b>1</b> <small class="named">Ana</small>' in opened
    ana = run.page("term/Ana.html")
    assert "build a set in a loop</span><time>7 Mar 2026" in ana and ">Bo<" not in ana
    assert "build a set" not in run.page("term/Bo.html")
    assert ">late<" in run.page("term/Cy.html") and "not handed in" in run.page("term/Cy.html")


def test_the_teachers_word_outlasts_new_work_and_shows_as_theirs(out, tmp_path):
    rows = "bo;1.1;0,5;<b>Good talk\nAna;1.2;0;\nCy;;;A fine term\n"
    write(out, {"overrides.csv": (HEADER.replace(",", ";") + rows).encode()})
    run = grade(hand_in(tmp_path / "c", 21, Bo=IN_BOUNDS), out, "--lesson", "1.1")
    assert table(run)[:2] == [["Ana", "1", "0", "1", "2"], ["Bo", "0.5", "0", "0.5", "2"]]
    for name in "term/Bo.html", "feedback/Bo.html":
        assert "&lt;b&gt;Good talk" in run.page(name) and "teacher&#39;s mark" in run.page(name)
    assert "A fine term" in run.page("term/Cy.html") and "build a set" not in run.page("term/Ana.html")
    (out / "overrides.csv").unlink()
    assert again(out).totals()["Bo"] == "0.5"
    write(out, {"overrides.csv": HEADER.encode()})
    assert again(out).totals()["Bo"] == "1"


def test_a_mark_set_at_the_desk_outlasts_an_unchanged_row(out):
    again(write(out, {"overrides.csv": f"{HEADER}Bo,1.1,0.5,".encode()}))
    book = Markbook.from_bytes((out / "markbook.json").read_bytes())
    book.set_mark(book.register.named("Bo").key, "1.1", 1)
    assert again(write(out, {"markbook.json": Grading(book).saved()})).totals()["Bo"] == "1"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("Bob,1.1,1,", "row 2: The markbook has no one student called 'Bob'"),
        ("Bo,2,1,", "'2' has not been set. The assignments are: 1.1; 1.2"),
        ("Bo,,1,", "has not been set"),
        ("Bo,1.1,8,", "from 0 to 1"),
        ("Bo,1.1,nan,", "not a number"),
        ("Bo,1.1,1,\nBo,01.1,0,", "row 3: An earlier row"),
    ],
)
def test_a_mistaken_row_is_named_and_changes_nothing(out, term, rows, words):
    run = again(write(out, {"overrides.csv": (HEADER + rows).encode()}))
    assert run.code == 1 and words in run.said
    assert (out / "markbook.json").read_bytes() == term[0]


def test_unchanged_work_is_not_run_and_a_copy_of_old_work_lowers_no_mark(out, tmp_path, monkeypatch):
    grade(hand_in(tmp_path / "mended", 5, Bo=IN_BOUNDS), out, "--lesson", "1.1")
    monkeypatch.setattr(command, "open_grader", None)
    assert grade(hand_in(tmp_path / "one", 25, Bo=SWAPPED), out, "--lesson", "1.1").totals()["Bo"] == "1"


def test_a_damaged_file_takes_no_mark_away(out, tmp_path):
    grade(hand_in(tmp_path / "c", 21, Ana=PLACE, Bo=PLACE.replace(" - occupied", "")), out, "--lesson", "2.1")
    run = grade(hand_in(tmp_path / "c", 22, Ana=b"{", Bo=b"{"), out, "--lesson", "2.1")
    assert (run.totals()["Ana"], run.totals()["Bo"]) == ("1", "0") and "Bo: Bo.ipynb" in run.said


def test_an_exercise_in_two_assignments_counts_once(out, tmp_path):
    run = grade(hand_in(tmp_path / "c", 21, Ana=VISIBLE), out, "--lesson", "1")
    assert table(run)[0] == ["Ana", "1", "1", "3", "3", "3"]


def test_work_that_was_named_by_mistake_is_not_set_or_can_be_removed(out, tmp_path, term):
    assert table(grade(hand_in(tmp_path / "c", 21, Bo=PLACE), out, "--lesson", "3")) == table(term[1])
    assert again(out, "--lesson", "3").totals()["Bo"] == ""
    grade(hand_in(tmp_path / "c", 21, Ed=PLACE), out, "--lesson", "2")
    assert table(again(out, "--remove", "2", "--remove", "Ed")) == table(term[1])


def test_progress_tells_the_learner_the_marks_of_the_markbook(tmp_path, monkeypatch):
    calls_it = """def neighbors(cell):
        r, c = cell
        return {one for one in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if in_bounds(one)}"""
    home = write(tmp_path / "Ana", {"01_board.ipynb": notebook(SWAPPED, calls_it)})
    for part in "1.1", "1.2":
        run = grade(home, tmp_path / "out", "--lesson", part)
    assert table(run) == [["Ana", "0", "1", "1", "2"]]
    monkeypatch.chdir(home)
    assert "1.1: 0/1 · 1.2: 1/1\n" in repr(kit.progress())


@pytest.mark.parametrize("at_a_terminal", [False, True])
def test_a_question_is_asked_until_it_is_answered(out, tmp_path, monkeypatch, at_a_terminal):
    folder = hand_in(tmp_path / "c", 21, Bo=IN_BOUNDS, Untitled=SWAPPED + "# whose?")
    write(tmp_path, {"list.csv": b"Ana\nBo\nCy\nDi\n"})
    options = ["--lesson", "1.1", "--roster", tmp_path / "list.csv", "--layout", "folders"]
    run = grade(folder, out, *options)
    assert (run.code, run.totals()["Bo"]) == (1, "1") and "until you answer" in again(out).page()
    doubt = re.search(r'--answer "(\w+)=', run.said)[1]
    if at_a_terminal:
        monkeypatch.setattr(command, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
        monkeypatch.setattr(command.click, "prompt", lambda *_, **__: "Di")
    run = grade(folder, out, *options, *([] if at_a_terminal else ["--answer", f"{doubt}=Di"]))
    assert (run.code, run.totals()["Di"]) == (0, "0") and "until you answer" not in run.page()
    assert grade(folder, out, *options).code == 0


def test_a_missing_library_is_nobodys_zero(out, tmp_path):
    needy = "import seaborn_x\ndef in_bounds(cell):\n    return seaborn_x.inside(cell)"
    run = grade(hand_in(tmp_path / "c", 21, Ana=needy, Ed=needy), out, "--lesson", "1.1")
    assert (run.totals()["Ana"], run.totals()["Ed"]) == ("1", "")
    assert "no fault of theirs: Ed." in run.said and "seaborn_x" in run.said


def test_the_beginners_unit_has_marks_only_when_it_is_named():
    grading = Grading(Markbook())
    assert len(grading.work.exercises) == 37
    grading.choose(["0a.2"])
    assert grading.work.exercises == kit.tutor.lessons.parts_of("00a_first_steps")[1].exercises != []


@pytest.mark.parametrize("due", ["1.3.2027", "2027-02-30", "tomorrow", "2027-03-01 25:00"])
def test_a_due_date_that_is_unclear_is_refused(out, due):
    assert "is not a date" in again(out, "--lesson", "1.1", "--due", due).said


def test_a_new_due_date_changes_who_is_late(out):
    assert "Late" not in again(out, "--lesson", "1.1", "--due", "2026-03-20 10:00").said
    assert "Late: Cy" in again(out, "--lesson", "1.1", "--due", "2026-03-20 09:59").said


@pytest.mark.parametrize(
    ("content", "words"), [(b"{", "damaged"), (b"[]", "damaged"), (b'{"format": 3}', "newer")]
)
def test_a_markbook_that_cannot_be_opened_is_kept(tmp_path, content, words):
    out = write(tmp_path / "out", {"markbook.json": content})
    assert words in grade(hand_in(tmp_path / "c", 2, Ana=IN_BOUNDS), out).said
    assert (out / "markbook.json").read_bytes() == content


def test_grade_record_1_opens_as_a_markbook(tmp_path, data):
    old = dict.fromkeys(["grades.csv", "feedback/Ana.html", "report.html"], b"old")
    out = write(tmp_path / "out", old | {".kit-grade.json": (data / "grade_record_v1.json").read_bytes()})
    run = grade(hand_in(tmp_path / "c", 9, Ana=PLACE), out, "--lesson", "2.1")
    assert run.rows("markbook.csv") == [
        {"student": "Ana", "1.1,1.2": "1", "2.1": "1", "total": "2", "possible": "4"}
    ]


def test_the_sample_markbook_opens(tmp_path, data, term):
    out = write(tmp_path / "out", {"markbook.json": (data / "markbook_v2.json").read_bytes()})
    assert table(again(out)) == table(term[1])


def test_the_desks_code_imports_nothing_that_a_browser_lacks():
    code = "import sys, kit.classroom.grading; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {
        "psutil",
        "watchfiles",
        "tqdm",
        "sqlite3",
        "multiprocessing",
        "kit.classroom.run.grader",
    } & set(loaded)


@pytest.mark.parametrize(("code", "day"), [("pl", "7 marca 2026"), ("cs", "7. 3. 2026")])
def test_a_term_report_is_all_in_the_folders_language(out, code, day):
    page = again(out, "--language", code).page("term/Ana.html")
    assert day in page and page.count('class="skill"') == 2
    assert not [words for words in ("unpack a tuple", "build a set", "Skills shown") if words in page]
