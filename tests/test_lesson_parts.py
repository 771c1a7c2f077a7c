"""The pace of the lessons: parts that fit a period and start afresh, and a checked stretch task in each."""

import ast
import json
import linecache
import random
import re
import runpy
from pathlib import Path

import pytest

import kit
from kit.authoring import build
from kit.tutor import catalog

ROOT = Path(__file__).parent.parent
pacing = runpy.run_path(str(ROOT / "benchmarks" / "pacing.py"))
LESSONS = sorted(pacing["SOLUTIONS"].glob("[0-9]*.ipynb"))
PARTS = {(path, name): cells for path in LESSONS[:8] for name, cells in pacing["parts"](path).items()}
each_part = pytest.mark.parametrize("part", PARTS, ids=lambda part: f"{part[0].stem}-{part[1]}")


def cells_of(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    return [{**cell, "source": "".join(cell["source"])} for cell in cells]


def code(cells):
    return [cell["source"] for cell in cells if cell["cell_type"] == "code"]


def stretch_of(path):
    cells = cells_of(path)
    (start,) = [at for at, cell in enumerate(cells) if "## Stretch" in cell["source"]]
    return code(cells[start:])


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


@each_part
def test_a_part_fits_a_period_and_ends_with_a_game_and_a_stop(part):
    assert pacing["minutes"](PARTS[part]) <= pacing["PERIOD"] - 5
    last_check = max(
        (at for at, cell in enumerate(PARTS[part]) if cell["source"].startswith("kit.check(")), default=0
    )
    assert any(".play(" in source for source in code(PARTS[part][last_check:]))
    end = "the warm-up" if part[1] == "Warm-up" else part[1].lower()
    assert any(f"Stop here · End of {end}" in cell["source"] for cell in cells_of(part[0]))


@each_part
def test_a_part_runs_in_a_fresh_kernel_with_only_the_functions_that_it_names(part, run):
    path, cells = part[0], PARTS[part]
    named = re.findall(r"`(\w+)`", "".join(re.findall(r"builds on your own work: .*", cells[0]["source"])))
    earlier = [
        source for source in code(cells_of(path)) for name in named if source.startswith(f"def {name}(")
    ]
    first, *rest = code(cells)
    sources = [first, *earlier, *rest, *(stretch_of(path) if "## Recap" in str(cells) else [])]
    for source, value in zip(sources, run(sources), strict=True):
        assert not source.startswith("kit.check(") or value.passed, value
        if example := re.search(r"Example: (\w+\(.*\))\s+returns (?!a )(.*)\.\n", source):
            assert run([f"{example[1]} == {example[2]}"]) == [True]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_lesson_has_a_checked_stretch_task(path):
    task, check, *_ = stretch_of(path)
    name = re.match(r"def (\w+)", task)[1]
    assert (catalog.find(name).extra, catalog.find(name).lesson) == (True, path.stem)
    assert check == f"kit.check({name})"


@pytest.mark.parametrize("path", LESSONS[1:8], ids=lambda path: path.stem)
def test_a_stretch_board_depends_on_the_stretch_task_alone(path, run):
    task, check, board, *_ = stretch_of(path)
    name = re.match(r"def (\w+)", task)[1]
    run([source for source in code(cells_of(build.copy_of(path))) if "kit.check(" not in source])
    assert re.findall(r"Your (\w+) is", run([board])[0].session.notice()) == [name]
    _, report, solved = run([task, check, board])
    assert report.passed
    assert not solved.session.notice()


def test_a_bots_board_names_the_stretch_task_and_not_the_bot(run):
    path = build.copy_of(LESSONS[9])
    run([source for source in code(cells_of(path)) if not re.search(r"kit\.check\(|won|lost", source)])
    (board,) = run([stretch_of(path)[2]])
    board.apply(kit.flower.Place((0, 0)))
    assert "Your remember_last is not written yet" in board.message


def test_the_teachers_guide_gives_the_minutes_that_are_counted():
    guide = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    for (path, name), cells in PARTS.items():
        section = guide.partition(f"### {path.name[:2]} ")[2].partition("\n### ")[0]
        assert f"| {name} | {pacing['minutes'](cells)} |" in section
