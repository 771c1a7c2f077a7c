"""The pace of the lessons: parts that fit a period and start afresh, and a checked stretch task in each."""

import ast
import linecache
import random
import re
from pathlib import Path

import pytest

import kit
from kit.authoring import lesson_files
from kit.tutor import catalog, lessons

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
LESSONS = list(lessons.of_the_course().values())
PARTS = [(lesson, part) for lesson in LESSONS for part in lesson.parts]
RULE_LESSONS = LESSONS[:8]
each_part = pytest.mark.parametrize(("lesson", "part"), PARTS, ids=[part.id for _, part in PARTS])


def cells_of(lesson, folder="solutions"):
    cells = lesson_files.read(NOTEBOOKS / folder / f"{lesson.name}.ipynb")["cells"]
    return {cell["id"]: cell for cell in cells}


def code(lesson, ids=None, folder="solutions"):
    cells = cells_of(lesson, folder)
    return [cells[id]["source"] for id in ids or cells if cells[id]["cell_type"] == "code"]


def stretch_of(lesson):
    cells = cells_of(lesson)
    (start,) = [at for at, cell in enumerate(cells.values()) if "## Stretch" in cell["source"]]
    return code(lesson, list(cells)[start:])


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs cells in a namespace that starts empty, and returns the value of each last line."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(kit, "pack", lambda: None)
    namespace, shown, dice = {"__name__": "lesson", "display": repr}, [], random.getstate()

    def run_cells(sources):
        for source in sources:
            name = f"<{tmp_path.name}-{len(shown)}>"
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            tree = ast.parse(source)
            last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, name, "exec"), namespace)
            shown.append(last and eval(compile(ast.Expression(last), name, "eval"), namespace))
        return shown[-len(sources) :]

    yield run_cells
    random.setstate(dice)
    for value in shown:
        getattr(value, "close", int)()


def test_the_fixed_parts_are_where_they_belong():
    parts = {part.id: part for _, part in PARTS}
    assert parts["1.1"].tasks == ["in_bounds"]
    assert (parts["1.2"].steps, parts["1.2"].exercises) == (["four_around"], ["neighbors"])
    assert (parts["3.3"].title, parts["3.3"].exercises) == ("The search", ["jump_targets"])
    assert parts["3.4"].stretch == ["long_jumps"]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_each_cell_after_the_title_and_each_exercise_is_in_one_part(lesson):
    assert len(lesson.parts) >= 2
    assert [id for part in lesson.parts for id in part.cells] == list(cells_of(lesson, "."))[1:]
    exercises = [name for name, exercise in catalog.everything().items() if exercise.lesson == lesson.name]
    assert sorted(name for part in lesson.parts for name in part.tasks) == sorted(exercises)


@each_part
def test_a_part_has_its_number_its_set_up_its_notes_and_a_stop(lesson, part):
    cells, number = cells_of(lesson), part.id.partition(".")[2]
    opening = cells[part.cells[0]]["source"]
    assert opening.startswith((f"## Part {number} · {part.title}", f"## Warm-up · {part.title}"))
    assert "import kit" in cells[part.setup]["source"]
    assert part.skills and part.notes.startswith("**At the board:**")
    end = "the warm-up" if "Warm-up" in opening else f"part {number}"
    assert any(f"Stop here · End of {end}" in cells[id]["source"] for id in part.cells)


@each_part
def test_a_part_fits_a_period_and_one_on_the_rules_ends_with_a_game(lesson, part):
    assert part.minutes <= (40 if lesson in RULE_LESSONS else 45)
    if lesson in RULE_LESSONS:
        required = [source for source in code(lesson, part.cells) if source not in stretch_of(lesson)]
        last_check = max((at for at, cell in enumerate(required) if cell.startswith("kit.check(")), default=0)
        assert any(".play(" in source for source in required[last_check:])


@pytest.mark.parametrize(
    ("lesson", "part"),
    [
        pytest.param(lesson, part, id=part.id, marks=[] if lesson in RULE_LESSONS else pytest.mark.slow)
        for lesson, part in PARTS
    ],
)
def test_a_part_runs_in_a_fresh_kernel_with_only_the_cells_that_it_builds_on(lesson, part, run):
    """In this order, as in a site that holds only this part."""
    sources = code(lesson, part.builds_on + part.cells)
    for source, value in zip(sources, run(sources), strict=True):
        assert not source.startswith("kit.check(") or value.passed, value
        example = re.search(r"Example: (\w+\(.*\))\s+returns (?!a )(.*)\.\n", source)
        if example and lesson in RULE_LESSONS:
            assert run([f"{example[1]} == {example[2]}"]) == [True]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_lesson_has_a_checked_stretch_task(lesson):
    (name,) = [name for part in lesson.parts for name in part.stretch]
    task, check, *_ = stretch_of(lesson)
    assert catalog.find(name).extra
    assert task.startswith(f"def {name}(") and check == f"kit.check({name})"


@pytest.mark.parametrize("lesson", RULE_LESSONS[1:], ids=lambda lesson: lesson.name)
def test_a_stretch_board_depends_on_the_stretch_task_alone(lesson, run):
    task, check, board, *_ = stretch_of(lesson)
    run([source for source in code(lesson, folder=".") if "kit.check(" not in source])
    assert re.findall(r"Your (\w+) is", run([board])[0].session.notice()) == lesson.parts[-1].stretch
    _, report, solved = run([task, check, board])
    assert report.passed
    assert not solved.session.notice()


def test_a_bots_board_names_the_stretch_task_and_not_the_bot(run):
    lesson = LESSONS[9]
    run([source for source in code(lesson, folder=".") if not re.search(r"kit\.check\(|won|lost", source)])
    (board,) = run([stretch_of(lesson)[2]])
    board.apply(kit.flower.Place((0, 0)))
    assert "Your remember_last is not written yet" in board.message
