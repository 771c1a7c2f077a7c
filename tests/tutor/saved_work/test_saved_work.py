"""The loader, `kit.my_rules` and `kit.progress`."""

import json
import os

import pytest
from IPython.core.interactiveshell import InteractiveShell

import kit
from kit import flower
from kit.tutor.saved_work import loader
from kit.tutor.saved_work.notebook_file import UnreadableNotebook, read_cells

RIGHT = "def in_bounds(cell):\n    row, col = cell\n    return 0 <= row < 4 and 0 <= col < 5\n"
WRONG = RIGHT.replace("< 5", "< 6")
STUB = 'def in_bounds(cell):\n    """On the board?"""\n    raise NotImplementedError\n'
BY_TABLE = "def in_bounds(cell):\n    return cell in BOARD\n"
FLIP = "from kit.banana import *\ndef flip(card):\n    return TRUE_COLOR[card[1]], TRUE_THING[card[0]]"


def save(path, *cells, modified=None):
    written = [cell if isinstance(cell, dict) else {"cell_type": "code", "source": cell} for cell in cells]
    path.write_text(json.dumps({"cells": written}, indent=1), encoding="utf-8")
    if modified:
        os.utime(path, (modified, modified))
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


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
        "this is not Python",
        "def other(:\n    pass",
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
        ("unsolved", [RIGHT, STUB]),
        ("unsolved", ["from kit.flower import in_bounds"]),
        ("passed", [RIGHT, "from kit.flower import in_bounds"]),
        ("passed", [RIGHT, "in_bounds = in_bounds((0, 0))"]),
        ("failed", ["from kit import flower", "in_bounds = flower.in_bounds"]),
        ("passed", ["in_bounds = lambda c: c[0] in range(4) and c[1] in range(5)"]),
        ("error", [STUB, RIGHT.replace("):", ")")]),
        ("passed", [RIGHT, RIGHT.replace("):", ")")]),
        ("passed", RIGHT.replace("    return", "@    return").split("@")),
        ("passed", [BY_TABLE, "BOARD = set(CELLS)", "from kit.flower import CELLS"]),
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
    assert "line 1: def in_bounds(cell)" in str(loader.load([RIGHT.replace("):", ")")]).report("in_bounds"))


def test_a_cell_turned_to_markdown_counts_but_an_example_in_the_text_does_not(folder):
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
    ],
)
def test_an_unreadable_file_names_the_cause(content, cause, folder):
    (folder / "x.ipynb").write_bytes(content)
    with pytest.raises(UnreadableNotebook, match=cause):
        read_cells(folder / "x.ipynb")


def test_my_rules_gathers_what_is_written_right_or_wrong(folder):
    save(folder / "01_board.ipynb", WRONG, "def neighbors(cell):\n    raise NotImplementedError")
    save(folder / "06_matching.ipynb", FLIP, "import kit\nrules = kit.my_rules()")
    rules = kit.my_rules()
    assert list(rules) == ["in_bounds", "flip"] and rules["in_bounds"]((0, 5))
    assert "1 of 15" in str(rules) and "1 of 7" in rules._repr_html_()
    assert flower.Match(using=rules).rules.theirs == ("in_bounds",)


def test_each_notebook_has_a_namespace_of_its_own(folder):
    save(folder / "01_board.ipynb", "BOARD = [divmod(n, 5) for n in range(20)]", BY_TABLE)
    save(folder / "02_movement.ipynb", "BOARD = []", "def place_targets(occupied):\n    return BOARD")
    rules = kit.my_rules()
    assert rules["in_bounds"]((0, 0)) and rules["place_targets"](set()) == []


def test_work_in_a_renamed_lesson_beats_the_blank_one_that_came_back(folder):
    save(folder / "mine.ipynb", RIGHT, modified=1000)
    save(folder / "01_board.ipynb", STUB, modified=2000)
    assert kit.progress()["in_bounds"] == "passed"


def test_of_two_versions_the_newer_counts(folder):
    save(folder / "01_board (1).ipynb", WRONG, modified=1000)
    save(folder / "01_board.ipynb", RIGHT, modified=2000)
    assert kit.progress()["in_bounds"] == "passed"


def test_the_kernels_own_functions_take_precedence(folder):
    save(folder / "01_board.ipynb", WRONG)
    shell = InteractiveShell.instance(user_ns={})
    try:
        shell.run_cell(f"from kit.flower import neighbors\n{RIGHT}")
        assert kit.my_rules() == {"in_bounds": shell.user_ns["in_bounds"]}
        assert (kit.progress()["in_bounds"], kit.progress()["neighbors"]) == ("passed", "unsolved")
    finally:
        InteractiveShell.clear_instance()


def test_a_damaged_or_looping_notebook_costs_only_its_own_row(folder):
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
