"""A mark depends on the learner's code alone, and one mistake costs one mark. Both boxes are held to it."""

from types import SimpleNamespace

import pytest
from classroom.builders import BOXES, IN_BOUNDS, SWAPPED, in_bounds_that

from kit.classroom.run.grader import open_grader
from kit.classroom.run.jobs import Job
from kit.tutor import catalog, loader

USES_IN_BOUNDS = """\
def neighbors(cell):
    r, c = cell
    return {near for near in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if in_bounds(near)}
"""
STUB = "def in_bounds(cell):\n    raise NotImplementedError\n"


@pytest.fixture(scope="module", params=BOXES)
def grader(request):
    options = SimpleNamespace(sandbox=request.param, time_limit=25, jobs=2, exercise_files=[])
    with open_grader(options, ["in_bounds", "neighbors"], print) as opened:
        yield opened


def marks(grader, *cells, exercises=("in_bounds",), files=None):
    return grader.submit(Job(cells, exercises, files or {})).result().marks


@pytest.mark.parametrize(("earlier", "status"), [(SWAPPED, "failed"), (STUB, "unsolved")])
def test_a_wrong_earlier_exercise_costs_only_its_own_mark(grader, earlier, status):
    found = marks(grader, earlier, USES_IN_BOUNDS, exercises=["in_bounds", "neighbors"])
    assert (found["in_bounds"].status, found["neighbors"].status) == (status, "passed")
    assert found["neighbors"].stand_ins == ["in_bounds"]
    assert found["neighbors"].message == loader.load([earlier, USES_IN_BOUNDS]).report("neighbors").message


def test_a_mistake_of_its_own_is_not_forgiven_with_the_earlier_one():
    wrong_too = USES_IN_BOUNDS.replace("(r, c + 1)", "(r, c + 2)")
    assert loader.load([SWAPPED, wrong_too]).report("neighbors").status == "failed"


def test_a_later_exercise_never_stands_in():
    lazy = "def in_bounds(cell):\n    return any(cell in neighbors(divmod(n, 5)) for n in range(20))"
    assert (
        loader.load([lazy, "def neighbors(cell):\n    return set()"]).report("in_bounds").status == "failed"
    )


@pytest.mark.parametrize("name", [name for name, found in catalog.everything().items() if found.trial])
@pytest.mark.parametrize("alias", ["{}", "functools.partial({})"])
def test_the_kits_solution_under_the_exercises_name_earns_nothing(name, alias):
    solution = alias.format(f"catalog.find({name!r}).solution")
    cells = ["import functools\nfrom kit.tutor import catalog", f"{name} = {solution}"]
    assert loader.load(cells, [name]).report(name).mistake == "uses-the-kit"


@pytest.mark.parametrize(
    "chance", ["random.random()", "random.Random().random()", "random.SystemRandom().random()"]
)
def test_code_that_is_wrong_by_chance_gets_the_same_mark_each_time(grader, chance):
    cells = [f"import random\nluck = {chance}", in_bounds_that(f"if {chance} < 0.02: return luck")]
    assert len({ascii(marks(grader, *cells)) for _copy in range(3)}) == 1


@pytest.mark.parametrize(
    "line", ["import seaborn", "import seaborn.objects as so", "from seaborn import lineplot"]
)
def test_a_missing_library_that_is_not_used_changes_no_mark(grader, line):
    assert marks(grader, f"{line}\nROWS = 4", IN_BOUNDS.replace("4", "ROWS"))["in_bounds"].status == "passed"
    assert marks(grader, f"{line}\n{SWAPPED}")["in_bounds"].status == "failed"


@pytest.mark.parametrize(
    "cells",
    [
        ["import seaborn", "def in_bounds(cell):\n    return seaborn.inside(cell)"],
        ["from seaborn import *", "def in_bounds(cell):\n    return inside(cell)"],
        ["from seaborn import ROWS", IN_BOUNDS.replace("4", "ROWS")],
        ["import seaborn\nROWS = int(seaborn.rows())", IN_BOUNDS.replace("4", "ROWS")],
        ["def in_bounds(cell):\n    import seaborn\n    return seaborn.inside(cell)"],
        ["from mine import inside", "def in_bounds(cell):\n    return inside(cell)"],
    ],
)
def test_an_answer_that_needs_a_missing_library_is_no_zero(grader, cells):
    files = {"mine.py": b"import seaborn\ndef inside(cell):\n    return seaborn.inside(cell)"}
    checked = grader.submit(Job(cells, ["in_bounds"], files)).result()
    assert (checked.marks["in_bounds"].status, checked.is_lasting) == ("unmarked", False)
    assert "uses seaborn" in checked.marks["in_bounds"].message


def test_a_misspelled_module_is_the_learners_own_mistake(grader):
    assert marks(grader, in_bounds_that("import maths", "maths.floor(1)"))["in_bounds"].status == "error"


def test_a_fallback_for_a_missing_library_is_taken(grader):
    fallback = "try:\n    from seaborn import ROWS\nexcept ImportError:\n    ROWS = 4"
    assert marks(grader, fallback, IN_BOUNDS.replace("4", "ROWS"))["in_bounds"].status == "passed"


def test_the_code_shown_is_the_cell_that_defined_the_function(grader):
    below = ["# def in_bounds(cell):", "def demo():\n    def in_bounds(cell): ...\n    in_bounds = 1"]
    assert marks(grader, SWAPPED, *below)["in_bounds"].code == SWAPPED


def test_a_jobs_key_changes_with_all_that_decides_the_mark():
    jobs = [
        Job([IN_BOUNDS], ["in_bounds"]),
        Job([SWAPPED], ["in_bounds"]),
        Job([IN_BOUNDS], ["neighbors"]),
        Job([IN_BOUNDS], ["in_bounds"], {"a.py": b""}),
        Job([IN_BOUNDS], ["in_bounds"], {"a.py": b"1"}),
    ]
    assert len({job.key for job in jobs}) == len(jobs)
    assert Job((IN_BOUNDS,), ("in_bounds",)).key == jobs[0].key
