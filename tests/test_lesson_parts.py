"""The pace of the lessons: parts that fit a period and start afresh, and something for the quick in each."""

import ast
import linecache
import random
import re
from itertools import dropwhile
from pathlib import Path

import pytest

import kit
from kit.authoring import lesson_files, outline
from kit.tutor import catalog, lessons

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
LESSONS = list(lessons.of_the_course().values())
PARTS = [(lesson, part) for lesson in LESSONS for part in lesson.parts]
UNIT = lessons.of_the_course()["00a_first_steps"]
RULE_LESSONS = [lesson for lesson in LESSONS if "01" < lesson.name < "08"]
EARLY_LESSONS = [lesson for lesson in LESSONS if lesson.name < "08"]
RULE_PARTS = [(lesson, part) for lesson, part in PARTS if lesson in RULE_LESSONS]
each_rule_part = pytest.mark.parametrize(
    ("lesson", "part"), RULE_PARTS, ids=[part.id for _, part in RULE_PARTS]
)
each_part = pytest.mark.parametrize(("lesson", "part"), PARTS, ids=[part.id for _, part in PARTS])


def cells_of(lesson, folder="solutions"):
    cells = lesson_files.read(NOTEBOOKS / folder / f"{lesson.name}.ipynb")["cells"]
    return {cell["id"]: cell for cell in cells}


def code(lesson, ids=None, folder="solutions"):
    cells = cells_of(lesson, folder)
    return [cells[id]["source"] for id in ids or cells if cells[id]["cell_type"] == "code"]


def stretch_in(lesson, part):
    """The part's code from its heading "Stretch" on."""
    cells = cells_of(lesson)
    ids = list(dropwhile(lambda id: "## Stretch" not in cells[id]["source"], part.cells))
    return code(lesson, ids) if ids else []


def stretch_of(lesson):
    (part,) = [part for part in lesson.parts if part.stretch]
    return stretch_in(lesson, part)


def words_in(lesson, ids):
    cells = cells_of(lesson, ".")
    texts = [cells[id]["source"] for id in ids or cells if cells[id]["cell_type"] == "markdown"]
    return len(re.findall(r"\w[\w']*", re.sub(r"<.*?>|\]\(.*?\)", "", " ".join(texts))))


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs cells in a namespace that starts empty, and returns the value of each last line."""
    monkeypatch.chdir(tmp_path)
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
    assert (parts["1.2"].steps, parts["1.2"].exercises) == (["four_around", "keep_on_board"], ["neighbors"])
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
    assert opening.startswith(f"## Part {number} · {part.title}")
    assert "import kit" in cells[part.setup]["source"] and ".play(" not in cells[part.setup]["source"]
    assert part.skills and part.notes.startswith("**At the board:**")
    assert any(f"Stop here · End of part {number}" in cells[id]["source"] for id in part.cells)


@each_part
def test_a_part_fits_a_period_and_one_on_the_rules_ends_with_a_game(lesson, part):
    assert part.minutes <= (40 if lesson in EARLY_LESSONS else 45)
    if lesson in RULE_LESSONS:
        required = [source for source in code(lesson, part.cells) if source not in stretch_in(lesson, part)]
        last_check = max((at for at, cell in enumerate(required) if cell.startswith("kit.check(")), default=0)
        assert any(".play(" in source for source in required[last_check:])


@pytest.mark.parametrize(
    ("lesson", "part"),
    [
        pytest.param(lesson, part, id=part.id, marks=[] if lesson in EARLY_LESSONS else pytest.mark.slow)
        for lesson, part in PARTS
    ],
)
def test_a_part_runs_in_a_fresh_kernel_with_only_the_cells_that_it_builds_on(lesson, part, run):
    """In this order, as in a site that holds only this part."""
    sources = code(lesson, part.builds_on + part.cells)
    for source, value in zip(sources, run(sources), strict=True):
        assert not source.startswith("kit.check(") or value.passed, value
        example = re.search(r"Example: (\w+\(.*\))\s+returns (?!a )(.*)\.\n", source)
        if example and lesson in EARLY_LESSONS:
            assert run([f"{example[1]} == {example[2]}"]) == [True]


def test_the_beginners_unit_is_brief_and_has_three_marks_a_part():
    assert [(part.id, len(part.exercises)) for part in UNIT.parts] == [(f"0a.{n}", 3) for n in range(1, 7)]
    assert max(words_in(UNIT, part.cells) for part in UNIT.parts) <= 400
    assert not {name for part in UNIT.parts for name in part.tasks} & catalog.exercises().keys()


def test_lesson_00_is_brief_and_begins_with_code():
    assert words_in(LESSONS[0], None) <= 600
    cells = list(cells_of(LESSONS[0]).values())
    first_answer = next(at for at, cell in enumerate(cells) if outline.task_in(cell))
    assert outline.minutes(cells[:first_answer]) - outline.MINUTES["settling"] <= 2


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_says_nothing_of_what_the_page_does_by_itself(lesson):
    text = " ".join(cell["source"] for cell in cells_of(lesson, ".").values())
    assert re.findall(r"(?i)kernel|scroll up|binder|ctrl\+s|kit\.pack", text) == []


@each_rule_part
def test_a_part_on_the_rules_ends_with_a_variant_that_can_be_played(lesson, part, run):
    assert ".play(" in stretch_in(lesson, part)[-1]
    run([source for source in code(lesson, part.builds_on + part.cells)[:-1] if "kit.check(" not in source])
    (board,) = run(stretch_in(lesson, part)[-1:])
    assert not board.session.notice()
    if lesson.name < "06":
        position, dice = board.state.round, random.Random(0)
        for _action in range(40):  # A rule that gave no usable answer would raise here.
            if actions := position.actions():
                position = position.apply(dice.choice(actions))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_lesson_has_a_checked_stretch_task(lesson):
    (name,) = [name for part in lesson.parts for name in part.stretch]
    task, check, *_ = stretch_of(lesson)
    assert catalog.find(name).extra
    assert task.startswith(f"def {name}(") and check == f"kit.check({name})"


@pytest.mark.parametrize("lesson", RULE_LESSONS, ids=lambda lesson: lesson.name)
def test_a_stretch_board_depends_on_the_stretch_task_alone(lesson, run):
    task, check, board, *_ = stretch_of(lesson)
    run([source for source in code(lesson, folder=".") if "kit.check(" not in source])
    assert re.findall(r"Your (\w+) is", run([board])[0].session.notice()) == lesson.parts[-1].stretch
    _, report, solved = run([task, check, board])
    assert report.passed
    assert not solved.session.notice()


def test_a_bots_board_names_the_stretch_task_and_not_the_bot(run):
    lesson = lessons.of_the_course()["09_memory_bot"]
    run([source for source in code(lesson, folder=".") if not re.search(r"kit\.check\(|won|lost", source)])
    (board,) = run([stretch_of(lesson)[2]])
    board.apply(kit.flower.Place((0, 0)))
    assert "Your remember_last is not written yet" in board.message
