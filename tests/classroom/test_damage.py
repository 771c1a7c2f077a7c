"""One class in which every student's hand-in is damaged in another way."""

import pytest
from classroom.builders import (
    IN_BOUNDS,
    NEIGHBORS,
    SWAPPED,
    VISIBLE,
    grade,
    in_bounds_that,
    notebook,
    write,
    zipped,
)

import kit

REST = (NEIGHBORS, VISIBLE)
RIGHT = notebook(IN_BOUNDS, *REST)
SAYS_PASSED = {"output_type": "stream", "name": "stdout", "text": "in_bounds: passed!\n"}
CRASH = "import ctypes; ctypes.string_at(0)"
DISTURBING = "input()\n%pip install x\n!ls\nexit()\nin_bounds(None)\nimport os; os._exit(0)\n"

# Each student's files, and the verdict on in_bounds. Their other two answers must pass all the same.
SURVIVABLE = {
    "tidy": ({"01_board.ipynb": RIGHT}, "passed"),
    "renamed": (
        {"x (1).IPYNB": notebook(IN_BOUNDS), "y.ipynb.json": notebook(NEIGHBORS), "z.txt": notebook(VISIBLE)},
        "passed",
    ),
    "bom and crlf": (
        {"x.ipynb.txt": b"\xef\xbb\xbf" + RIGHT.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")},
        "passed",
    ),
    "split and reordered": (
        {
            "Untitled.ipynb": notebook(
                "def in_bounds(cell):", "    return fits(cell)", *REST, IN_BOUNDS.replace("in_bounds", "fits")
            )
        },
        "passed",
    ),
    "markdown": ({"x.ipynb": notebook({"cell_type": "markdown", "source": IN_BOUNDS}, *REST)}, "passed"),
    "deleted": ({"x.ipynb": notebook(*REST, "kit.check(in_bounds)")}, "unsolved"),
    "wrong last": ({"x.ipynb": notebook(IN_BOUNDS, SWAPPED, *REST, "kit.check = print")}, "failed"),
    "right last": ({"x.ipynb": notebook(SWAPPED, "def broken(:", IN_BOUNDS, IN_BOUNDS, *REST)}, "passed"),
    "syntax error": ({"x.ipynb": notebook(IN_BOUNDS.replace(":", "", 1), *REST)}, "error"),
    "top level": ({"x.ipynb": notebook(DISTURBING + IN_BOUNDS, "while True:\n    pass", *REST)}, "passed"),
    "saved outputs": (
        {"x.ipynb": notebook({"source": SWAPPED, "outputs": [SAYS_PASSED] * 200_000}, *REST)},
        "failed",
    ),
    "printing loop": ({"x.ipynb": notebook(in_bounds_that("while True: print(cell)"), *REST)}, "timeout"),
    "sleep": ({"x.ipynb": notebook(in_bounds_that("import time", "time.sleep(999)"), *REST)}, "timeout"),
    "exit": ({"x.ipynb": notebook(in_bounds_that("import os", "os._exit(0)"), *REST)}, "error"),
}
# The same, for what kit.progress() does not read or would not live through.
GRADING_ONLY = {
    "exported": (
        {"x.py": "\n# In[1]:\n".join(["get_ipython().system('ls')", IN_BOUNDS, *REST]).encode()},
        "passed",
    ),
    "own module": (
        {
            "x.ipynb": notebook("import tools", "def in_bounds(c): return tools.fits(c)", *REST),
            "tools.py": IN_BOUNDS.replace("in_bounds", "fits").encode(),
        },
        "passed",
    ),
    "loop in C": ({"x.ipynb": notebook(in_bounds_that("sum(range(10**15))"), *REST)}, "timeout"),
    "blocked": (
        {"x.ipynb": notebook(in_bounds_that("import queue", "queue.Queue().get()"), *REST)},
        "timeout",
    ),
    "crash": ({"x.ipynb": notebook(in_bounds_that(CRASH), *REST)}, "error"),
    "top-level crash": (
        {
            "x.ipynb": notebook(
                f"import ctypes\nzero = 0\nzero = ctypes.string_at(0)\n{in_bounds_that('zero')}", *REST
            )
        },
        "passed",
    ),
    "raw output": (
        {"x.ipynb": notebook(in_bounds_that("import os", "os.write(1, b'x' * 99999)"), *REST)},
        "passed",
    ),
    "garbled pipe": (
        {"x.ipynb": notebook(in_bounds_that("import os", "os.write(3, b'[' * 2_000_000)"), *REST)},
        "error",
    ),
}
UNREADABLE = {
    "cut short": ({"x.ipynb": RIGHT[:200]}, "x.ipynb is cut short"),
    "empty": ({"x.ipynb": b""}, "x.ipynb is empty"),
    "printed": ({"x.pdf": b"%PDF-1.7"}, "x.pdf is a PDF"),
    "disguised": ({"x.ipynb": b"%PDF-1.7"}, "x.ipynb is a PDF"),
    "bad zip": ({"x.zip": b"PK"}, "x.zip is a damaged zip"),
    "just a note": ({"sorry.txt": b"The dog ate it."}, "No notebook was handed in"),
    "endless code": ({"x.ipynb": notebook("#" * 3_000_000)}, "limit of 2 MB of code"),
}
OTHERS = {
    "greedy/x.ipynb": notebook(in_bounds_that("hoard = 'x' * 3 * 2**30"), *REST),
    "two/work.zip": zipped({"01_board.ipynb": notebook(SWAPPED), "01_board (1).ipynb": notebook(IN_BOUNDS)}),
    "Quiz_late_attempt_2026-03-02-10-15-00_z.ipynb": notebook(SWAPPED),
    "Quiz_late_attempt_2026-03-03-08-00-00_a.ipynb": notebook(IN_BOUNDS),
    "half/x.ipynb": notebook(IN_BOUNDS),
    "half/y.ipynb": RIGHT[:200],
    "tidy/04_scoring.ipynb": b"",  # Not one of the lessons being graded.
}
FILES = OTHERS | {
    f"{student}/{name}": content
    for student, (files, _) in (SURVIVABLE | GRADING_ONLY | UNREADABLE).items()
    for name, content in files.items()
}


@pytest.fixture(scope="module")
def hand_ins(tmp_path_factory):
    return write(tmp_path_factory.mktemp("class"), FILES)


@pytest.fixture(scope="module")
def graded(hand_ins, tmp_path_factory):
    return grade(hand_ins, tmp_path_factory.mktemp("out"), "--lesson", "1", "--time-limit", "3")


@pytest.mark.parametrize("student", SURVIVABLE | GRADING_ONLY)
def test_a_fault_costs_only_the_exercise_that_it_touches(graded, student):
    _, status = (SURVIVABLE | GRADING_ONLY)[student]
    assert graded.of(student) == {"in_bounds": status, "neighbors": "passed", "visible_flowers": "passed"}


@pytest.mark.parametrize("student", [student for student in SURVIVABLE if student != "renamed"])
def test_verdicts_are_those_of_the_learners_progress(graded, hand_ins, monkeypatch, student):
    monkeypatch.chdir(hand_ins / student)
    assert graded.of(student).items() <= kit.progress().items()


@pytest.mark.parametrize("student", UNREADABLE)
def test_an_unreadable_hand_in_gets_the_cause(graded, student):
    _, cause = UNREADABLE[student]
    assert list(graded.of(student).values()) == ["error"] * 3
    assert cause in graded.of(student, "message")["in_bounds"]
    assert cause in graded.page()
    assert cause in graded.page(f"feedback/{student}.html")


def test_an_unreadable_file_beside_a_good_one_gets_a_row_of_its_own(graded):
    assert graded.of("half")["in_bounds"] == "passed"
    assert (graded.of("half")[""], graded.of("half", "message")[""]) == ("error", "y.ipynb is cut short.")


def test_one_huge_allocation_is_refused(graded):
    assert "memory" in graded.of("greedy", "message")["in_bounds"]
    assert graded.of("greedy")["neighbors"] == "passed"


def test_the_later_of_two_versions_is_graded_and_named(graded):
    assert graded.of("two")["in_bounds"] == graded.of("late")["in_bounds"] == "passed"
    assert "01_board (1).ipynb" in graded.of("two", "message")["in_bounds"]
    for text in graded.said, graded.page(), graded.page("feedback/two.html"):
        assert "Graded 01_board (1).ipynb, not 01_board.ipynb" in text


def test_a_skipped_statement_is_mentioned(graded):
    assert "was skipped. The code made Python crash or quit." in graded.page("feedback/top-level crash.html")


def test_everybody_is_graded_and_nothing_is_changed(graded, hand_ins):
    assert graded.code == 0
    assert len(graded.rows("grades.csv")) == len(SURVIVABLE | GRADING_ONLY | UNREADABLE) + 4
    after = {p.relative_to(hand_ins).as_posix(): p.read_bytes() for p in hand_ins.rglob("*") if p.is_file()}
    assert after == FILES
