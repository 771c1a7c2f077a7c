"""The loader, `kit.my_rules` and `kit.progress`."""

import ast
import inspect
import json
import re
import tracemalloc
from textwrap import indent

import pytest

import kit
from kit import flower
from kit.tutor import catalog, loader
from kit.tutor.saved_work.cells import parse
from kit.tutor.saved_work.files import read_cells, replacing, shipped_lessons
from kit.tutor.saved_work.needs import FILES, needs_of

SOLUTIONS = shipped_lessons() / "solutions"
RIGHT = "def in_bounds(cell):\n    row, col = cell\n    return 0 <= row < 4 and 0 <= col < 5\n"
WRONG = RIGHT.replace("< 5", "< 6")
STUB = 'def in_bounds(cell):\n    """On the board?"""\n    raise NotImplementedError\n'
BY_TABLE = "def in_bounds(cell):\n    return cell in BOARD\n"
FLIP = "from kit.banana import *\ndef flip(card):\n    return TRUE_COLOR[card[1]], TRUE_THING[card[0]]"


@pytest.mark.parametrize(
    "above",
    [
        "name = input()",
        "%pip install nothing",
        "!ls",
        "files = !ls",
        "in_bounds?",
        "%%time",
        "exit()",
        "import os; os._exit(0)",
        "print(in_bounds((0, 0)))",
        "while True: print('x')",
        "import time; time.sleep(999)",
        "from kit import flower; cell = flower.play()",
        "import nothing_of_that_name",
        "return 5",
        "open('written.txt', 'w')",
    ],
)
def test_what_stands_above_a_right_answer_costs_nothing(above, folder, capsys):
    assert loader.load([f"{above}\n{RIGHT}"]).report("in_bounds")
    assert capsys.readouterr() == ("", "") and not list(folder.iterdir())


@pytest.mark.parametrize(
    ("status", "cells"),
    [
        ("passed", [WRONG, RIGHT]),
        ("failed", [RIGHT, WRONG]),
        ("error", [RIGHT, STUB]),
        ("error", [RIGHT, RIGHT.replace("):", ")")]),
        ("error", [RIGHT, "in_bounds = in_bounds((0, 0))"]),
        ("unsolved", [STUB]),
        ("unsolved", ["from kit.flower import in_bounds"]),
        ("failed", [RIGHT, "from kit.flower import in_bounds"]),
        ("error", [f"if True\n{RIGHT}"]),
        ("error", [WRONG, f"1 / 0\n{RIGHT}"]),
        ("passed", [WRONG, f"import time; time.sleep(999)\n{RIGHT}"]),
        ("passed", [WRONG, f"name = input()\n{RIGHT}"]),
        ("failed", ["from kit import flower", "in_bounds = flower.in_bounds"]),
        ("passed", ["in_bounds = lambda c: c[0] in range(4) and c[1] in range(5)"]),
        ("error", [STUB, RIGHT.replace("):", ")")]),
        ("passed", RIGHT.replace("    row", "@    row").split("@")),
        ("passed", [BY_TABLE, "from kit.flower import CELLS", "BOARD = set(CELLS)"]),
        ("error", [BY_TABLE, "BOARD = set(CELLS)", "from kit.flower import CELLS"]),
        ("passed", ["BOARD = []\nfor n in range(20):\n    BOARD.append(divmod(n, 5))", BY_TABLE]),
        (
            "passed",
            ["BOARD = []\ndef fill():\n    BOARD.extend(divmod(n, 5) for n in range(20))\nfill()", BY_TABLE],
        ),
        ("passed", ["BOARD = [divmod(n, 5) for n in range(20)]", "while True: BOARD = BOARD", BY_TABLE]),
        ("error", [BY_TABLE]),
        ("timeout", ["def in_bounds(cell):\n    while True: pass"]),
    ],
)
def test_which_definition_counts(status, cells):
    assert loader.load(cells).report("in_bounds").status == status


def test_a_report_from_a_saved_notebook_shows_the_line():
    assert "line 3, in in_bounds: return cell in BOARD" in str(
        loader.load([f"!ls\n{BY_TABLE}"]).report("in_bounds")
    )


def test_a_cell_turned_to_markdown_counts_but_an_example_in_the_text_does_not(folder, save):
    for source, status in [(RIGHT, "passed"), (f"## {RIGHT}", "passed"), (f"```\n{RIGHT}```", "unsolved")]:
        cells = read_cells(save(folder / "x.ipynb", {"cell_type": "markdown", "source": source}))
        assert loader.load(cells).report("in_bounds").status == status


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_saved_again_by_an_editor_is_read(encoding, folder):
    text = json.dumps({"cells": [{"cell_type": "code", "source": ["# é\r\n", RIGHT]}]}, ensure_ascii=False)
    (folder / "x.ipynb.txt").write_text(text, encoding=encoding)
    assert read_cells(folder / "x.ipynb.txt") == [f"# é\n{RIGHT}"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b'{"cells": [', "cut short"),
        (b"{}", "no list"),
        (b"<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS pointer"),
        (b'{"cells": [\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> main\n]\n}', "merge conflict"),
    ],
)
def test_an_unreadable_file_names_the_cause(content, cause, folder):
    (folder / "x.ipynb").write_bytes(content)
    assert re.search(f"(?m)^x.ipynb .*{cause}", str(kit.progress()))
    run = loader.load(["%run x.ipynb"], ["in_bounds"]).fresh.notebook.cells[0]
    assert re.match(f"x.ipynb .*{cause}", str(run.error))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.py", f"# In[1]:\n\nget_ipython().run_cell_magic('time', '', {RIGHT!r})\n"),
        ("x.py", f"# %%\n{WRONG}\n# %%\n%%time\n{RIGHT}"),
        ("x.py", f"import kit\n\n%%time\n{RIGHT}"),
        ("x.py", f"import kit\n\n\ndef broken(:\n    pass\n\n\n{RIGHT}"),
        (
            "x.py",
            "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n" + indent(RIGHT, "# "),
        ),
        ("x.md", f"---\njupyter: {{}}\n---\n# It's the board\n```python\n{RIGHT}```\n```\n{WRONG}```\n"),
        ("x.md", f"# The board\n\n```{{code-cell}} ipython3\n{RIGHT}```"),
        ("x.ipynb", json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": [RIGHT]}]}]})),
    ],
)
def test_other_forms_of_a_notebook_are_read(name, text, folder):
    (folder / name).write_text(text)
    cells = read_cells(folder / name)
    assert loader.definitions(cells) == {"in_bounds": True} and loader.load(cells).report("in_bounds")


def test_big_data_is_parsed_only_if_an_answer_uses_it():
    tracemalloc.start()
    work = loader.load([f"DATA = {[7] * 630_000}\n{RIGHT}"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert work.report("in_bounds") and peak < 30 * 2**20
    assert loader.load([f"BOARD = {[divmod(n, 5) for n in range(20)] * 400}", BY_TABLE]).report("in_bounds")


def test_extras_are_shown_but_not_counted(folder, save):
    save(folder / "00_play.ipynb", inspect.getsource(catalog.find("insects_in_hand").solution))
    progress = kit.progress()
    assert list(progress) == list(catalog.exercises()) and set(progress.values()) == {"unsolved"}
    assert "insects_in_hand passed" in str(progress) and "✓ insects_in_hand" in progress._repr_html_()


@pytest.mark.parametrize("name", ["12_house_rules.ipynb", "my game.ipynb"])
def test_a_house_rule_is_no_answer(name, folder, save, ipython):
    cells = ["import kit", "def starter_share(winners):\n    return 0", WRONG]
    save(folder / name, *cells)
    assert list(loader.definitions(cells, name)) == ["starter_share"]
    assert kit.progress()["in_bounds"] == "unsolved" and not kit.my_rules()
    save(folder / "01_board.ipynb", RIGHT, modified=1000)
    assert ipython().run(cells[0], WRONG, "kit.progress()")["in_bounds"] == "passed"


def test_lessons_merged_into_one_notebook_all_count(folder, save):
    lessons = [SOLUTIONS / "01_board.ipynb", SOLUTIONS / "12_house_rules.ipynb"]
    cells = [cell for lesson in lessons for cell in read_cells(lesson)]
    assert {"in_bounds", "starter_share"} <= loader.definitions(cells, "everything.ipynb").keys()


@pytest.mark.parametrize("lesson", sorted(SOLUTIONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_reading_a_lesson_runs_only_its_definitions(lesson):
    cells = read_cells(lesson)
    needs = needs_of(loader.definitions(cells), [parse(cell) for cell in cells])
    kinds = {type(statement.node) for cell in needs.statements for statement in cell}
    assert kinds <= {ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Assign} and FILES not in needs.names


def test_my_rules_gathers_what_is_written_right_or_wrong(folder, save):
    save(folder / "01_board.ipynb", WRONG, "def neighbors(cell):\n    raise NotImplementedError")
    save(folder / "06_matching.ipynb", FLIP, "import kit\nrules = kit.my_rules()")
    rules = kit.my_rules()
    assert list(rules) == ["in_bounds", "flip"] and rules["in_bounds"]((0, 5))
    assert "1 of 15" in str(rules) and "1 of 7" in rules._repr_html_()
    assert flower.Match(using=rules).rules.theirs == ("in_bounds",)


def test_my_rules_says_when_it_takes_an_older_version(folder, save):
    save(folder / "01_board.ipynb", RIGHT, RIGHT.replace("):", ")"))
    assert "Your newest in_bounds in 01_board.ipynb has a syntax error." in str(kit.my_rules())


def test_each_notebook_has_a_namespace_of_its_own(folder, save):
    save(folder / "01_board.ipynb", "BOARD = [divmod(n, 5) for n in range(20)]", BY_TABLE)
    save(folder / "02_movement.ipynb", "BOARD = []", "def place_targets(occupied):\n    return BOARD")
    rules = kit.my_rules()
    assert rules["in_bounds"]((0, 0)) and rules["place_targets"](set()) == []


def test_work_in_a_renamed_lesson_beats_the_blank_one_that_came_back(folder, save):
    save(folder / "mine.ipynb", RIGHT, modified=1000)
    save(folder / "01_board.ipynb", STUB, modified=2000)
    assert kit.progress()["in_bounds"] == "passed"


def test_of_two_versions_the_newer_counts(folder, save):
    save(folder / "01_board (1).ipynb", WRONG, modified=1000)
    save(folder / "01_board.ipynb", RIGHT, modified=2000)
    assert kit.progress()["in_bounds"] == "passed"


@pytest.mark.parametrize(
    ("name", "is_whole", "modified", "verdict"),
    [
        ("mended.ipynb", True, 3000, "passed"),
        ("mended.ipynb", True, 2000, "failed"),
        ("mended.ipynb", True, 1000, "failed"),
        ("scratch.ipynb", False, 3000, "failed"),
        ("02_movement.ipynb", True, 3000, "failed"),
        ("01_board v2.ipynb", True, 2000, "passed"),
    ],
)
def test_a_renamed_lesson_counts_as_a_version_of_it(folder, save, name, is_whole, modified, verdict):
    rest = [STUB.replace("in_bounds", other) for other in ("neighbors", "visible_flowers")]
    save(folder / "01_board.ipynb", WRONG, *rest, modified=2000)
    save(folder / name, RIGHT, *rest * is_whole, modified=modified)
    assert kit.progress()["in_bounds"] == verdict


def test_of_two_copies_with_one_date_the_one_that_got_further_counts(folder, save):
    rest = [STUB.replace("in_bounds", other) for other in ("neighbors", "visible_flowers")]
    save(folder / "01_board.ipynb", WRONG, *rest, modified=2000)
    save(folder / "mended.ipynb", RIGHT, "def neighbors(cell):\n    return set()", rest[1], modified=2000)
    assert kit.progress()["in_bounds"] == "passed"


def test_progress_leads_only_to_lessons_that_were_handed_out(folder, save):
    save(folder / "03_jump_chains.ipynb", "import kit")
    progress = kit.progress()
    assert "Next: single_jumps, in 03_jump_chains.ipynb" in str(progress)
    assert set(re.findall('href="(.*?)"', progress._repr_html_())) == {"03_jump_chains.ipynb"}


def test_a_damaged_or_looping_notebook_costs_only_its_own_row(folder, save):
    save(folder / "01_board.ipynb", RIGHT)
    (folder / "02_movement.ipynb").write_text('{"cells": [', encoding="utf-8")
    save(folder / "04_scoring.ipynb", "while True: pass", "def full_row(insects):\n    while True: pass")
    save(folder / "06_matching.ipynb", FLIP)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    progress = kit.progress()
    assert {name: status for name, status in progress.items() if status != "unsolved"} == {
        "in_bounds": "passed",
        **dict.fromkeys(["place_targets", "step_targets", "move_insect"], "error"),
        "full_row": "timeout",
        "flip": "passed",
    }
    assert "02_movement.ipynb is cut short" in str(progress) and "Next: neighbors" in str(progress)
    assert 'href="01_board.ipynb"' in progress._repr_html_()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    "filling",
    [
        "for row in grid:\n    row.extend([0] * 5)",
        "for number, row in enumerate(grid):\n    row.extend([0] * 5)",
        "same = grid\nsame[:] = [[0] * 5] * 4",
        "rows = grid[:]\nfor row in rows:\n    row.extend([0] * 5)",
    ],
)
def test_a_table_that_is_filled_through_another_name(filling):
    answer = "def in_bounds(cell):\n    return 0 <= cell[0] < len(grid) and 0 <= cell[1] < len(grid[0])"
    assert loader.load(["grid = [[], [], [], []]", filling, answer]).report("in_bounds")


def test_a_def_in_a_comment_defines_nothing():
    broken = "# def in_bounds(cell):\nif True"
    assert loader.definitions([broken, "# def in_bound(cell):"]) == {}
    assert not loader.load([RIGHT, broken]).is_unreadable("in_bounds")
    assert loader.load([RIGHT, broken.removeprefix("# ")]).is_unreadable("in_bounds")


def test_a_failed_write_leaves_the_old_file_and_no_draft(folder):
    (folder / "work.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(folder / "work.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in folder.iterdir()] == ["old"]


def test_a_passed_warm_up_is_not_reported_as_nothing(folder, save):
    save(folder / "00_play.ipynb", str(kit.solution("insects_in_hand")))
    assert str(kit.progress()).splitlines()[0] == "Warm-ups, small steps and extras passed: 1."
