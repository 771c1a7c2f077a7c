"""With the extension loaded, every cell's error gets a cause, and Python's own words stay."""

import subprocess
import sys

import pytest

from kit import language
from kit.lab import errors, extension
from kit.tutor.diagnosis import surroundings

START = "from kit import flower\ncells = [(0, 1), (1, 2)]\ntotal = 0"
RIGHT = "def in_bounds(cell):\n    return all(0 <= n < size for n, size in zip(cell, (4, 5)))"


@pytest.fixture
def lesson(folder, ipython, monkeypatch):
    """Runs cells, and gives the panels that they showed and the lines of their errors."""
    monkeypatch.setattr(extension.resuming, "load", lambda shell: None)
    running, shown, sent = ipython(), [], []
    running.shell._showtraceback = lambda kind, error, lines: sent.append(lines)
    running.shell.display_pub.publish = lambda data, **options: shown.append(data)
    extension.load_ipython_extension(running.shell)

    def run(*cells):
        running.run(*cells)
        return shown, sent

    return run


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("print(totl)", "Did you mean total?"),
        ("print(hello)", 'it needs quotes: "hello"'),
        ("flower.play(easy)", 'it needs quotes: "easy"'),
        ("flower.drwa(cells)", "Did you mean .draw?"),
        ("flower.neighbors(3)", "Line 1 gives flower.neighbors a value that it can't work with."),
        ("flower.bot('hrad')", "error. There is no level 'hrad'."),
        ("from kit.flower import neighbours", "Did you mean neighbors?"),
        ("cells[2]", "cells has only positions 0 to 1"),
        ("'total: ' + total", "str(...)"),
        ("x = cells.sort()\nx[0]", "On line 1, .sort() changes the collection"),
        ("print(y)\ny = 3", "It uses y above the line that makes it."),
        ("def g():\n    print(1)\ng() + 1", "Your g has no return"),
        ("def h():\n    raise NotImplementedError\nh()", "Your h is not written yet"),
        ("def r():\n    return r()\nr()", "Your r keeps calling itself"),
        ("sum = 3\nsum(cells)", "sum is no longer a function"),
        ("H = 4,\nrange(H)", "The comma at the end"),
        ("assert total", "The claim on line 1 is false."),
        ("raise ValueError('<b>')", "on purpose"),
        ("open('diary.txt')", "Python finds no file called diary.txt."),
        ("n = ___ + 1", "still has a gap"),
        ("\nfor n in cells\n    pass", "Line 1 needs a colon"),
        ("return 3", "outside the function"),
        ("x = 1\n%%time", "must be the first line"),
        (
            "open('mine.py', 'w').write('if 1')\nimport mine",
            "can't read the file mine.py. Line 1 needs a colon",
        ),
        ("import math\nmath.sqrt(-1)", "Line 2 gives math.sqrt a value"),
    ],
)
def test_an_error_gets_its_cause(cell, cause, lesson):
    [panel], [[line]] = lesson(START, cell)
    assert cause in panel["text/plain"].partition("\n")[0]
    assert f"Python says: {line}" in panel["text/plain"] and "<b>'" not in panel["text/html"]


def test_the_traceback_is_folded_below_the_cause(lesson):
    [panel], _sent = lesson("def inner():\n    return 1 / 0", "def outer():\n    inner()\nouter()")
    above, folded = panel["text/html"].split("<details>")
    assert "divides by 0" in above and "outer" not in above
    assert "Traceback" in folded and "outer" in folded and "\x1b" not in folded


def test_a_command_is_quoted_as_it_was_typed(lesson):
    [panel], _sent = lesson("x = 1\n%tmie x")
    assert "line 2: %tmie x" in panel["text/plain"]


def test_a_name_that_a_later_cell_makes(lesson, folder, save):
    save(folder / "01_board.ipynb", "import kit", "print(garden)", "garden = {}")
    [panel], _sent = lesson("import kit", "print(garden)")
    assert "The cell that makes it has not been run" in panel["text/plain"]


def test_a_check_of_an_unknown_name_gets_only_its_verdict(lesson):
    [panel], [[line]] = lesson("import kit", "kit.check(in_bounds)")
    assert "Click the cell that has def in_bounds" in panel["text/plain"] and line.startswith("NameError")


def test_the_error_is_shown_even_if_explaining_it_fails(lesson, monkeypatch):
    monkeypatch.setattr(errors, "explain", lambda error: {}["bug"])
    shown, [lines] = lesson("1 / 0")
    assert not shown and "ZeroDivisionError" in lines[-1] and len(lines) > 1


@pytest.mark.slow
def test_in_polish_a_value_is_said_to_be_english(folder):
    cells = [
        "print('mak')",
        "['poppy'].count('mak')",
        "{'red': 1}['czerwona']",
        "import kit\ndef four_flowers(insects, flowers):\n    return flowers[0, 0] == 'mak'",
        "print(kit.check(four_flowers).mistake)",
    ]
    script = (
        "import IPython; from kit.lab import extension; extension.resuming.load = id\n"
        "shell = IPython.InteractiveShell.instance(); extension.load_ipython_extension(shell)\n"
        "shell.display_pub.publish = lambda data, **options: print(data['text/plain'])\n"
        f"for cell in {cells}: shell.run_cell(cell)"
    )
    with language.speaking("pl"):
        shown = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert (shown.count('"poppy"'), shown.count('napisz "red"')) == (2, 1)
    assert surroundings.NOT_ENGLISH in shown and "This cell" not in shown


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (RIGHT.replace("5", "6"), RIGHT),
        (f"W = 6\n{RIGHT.replace('5', 'W')}", f"W = 5\n{RIGHT.replace('5', 'W')}"),
    ],
)
def test_a_file_that_was_mended_after_its_import(before, after, folder, ipython, save):
    cells = ["import kit", "from mine import in_bounds", "kit.check(in_bounds)"]
    save(folder / "01_board.ipynb", *cells)
    (folder / "mine.py").write_text(before)
    running = ipython()
    assert running.run(*cells).status == "failed"
    (folder / "mine.py").write_text(after + "\n")
    report = running.run(*cells)
    assert "mine.py has changed since Python imported it" in report.message
    assert running.run("kit.progress()")["in_bounds"] == report.status
    assert ipython().run(*cells).passed


def test_an_import_that_hides_a_builtin_is_named(folder, ipython):
    pytest.importorskip("numpy")
    report = ipython().run("import kit\nfrom numpy import *", RIGHT, "kit.check(in_bounds)")
    assert report.mistake == "shadowed-name" and "another all" in report.message
    assert "from numpy import *" in report.details
