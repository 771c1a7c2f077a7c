"""The running kernel beside its saved notebook."""

import subprocess
import sys
import time

import pytest

from kit.tutor import missing_function
from kit.tutor.saved_work import kernel

RIGHT = "def in_bounds(cell):\n    return 0 <= cell[0] < 4 and 0 <= cell[1] < 5"
WRONG = RIGHT.replace("5", "6")
STUB = "def in_bounds(cell):\n    raise NotImplementedError"
BY_NAME = RIGHT.replace("4", "HEIGHT")


@pytest.fixture
def lesson(folder, save):
    """Saves the lesson, a moment from now or long ago."""

    def saving(*cells, when=5):
        return save(folder / "01_board.ipynb", "import kit", *cells, modified=time.time() + when)

    return saving


def not_run():
    return [cell.source.strip() for cell in kernel.running_notebook().cells if not cell.ran]


def test_the_kernels_own_functions_take_precedence(lesson, ipython):
    lesson(WRONG, when=-60)
    running = ipython()
    progress = running.run("import kit", f"from kit.flower import neighbors\n{RIGHT}", "kit.progress()")
    assert running.run("kit.my_rules()") == {"in_bounds": running.variables["in_bounds"]}
    assert (progress["in_bounds"], progress["neighbors"]) == ("passed", "unsolved")
    assert "in_bounds is not saved yet" in str(progress)


@pytest.mark.parametrize(
    ("ran", "edit"), [(RIGHT, WRONG), (WRONG, RIGHT), (STUB, RIGHT), (RIGHT, RIGHT + " (")]
)
def test_an_edit_that_was_saved_but_not_run_is_not_judged_by_the_older_version(ran, edit, lesson, ipython):
    running = ipython()
    running.run("import kit", ran)
    lesson(edit)
    assert not_run() == [edit]
    report = running.run("kit.check(in_bounds)")
    assert report.status == running.run("kit.progress()")["in_bounds"] == "error"


@pytest.mark.parametrize(
    ("ran", "saved", "when"),
    [([RIGHT], [STUB], -60), ([RIGHT], [RIGHT + "  # Done!"], 5), ([WRONG, RIGHT], [RIGHT, WRONG], 5)],
    ids=["not saved yet", "only a comment", "the upper of two was run last"],
)
def test_what_is_no_edit(ran, saved, when, lesson, ipython):
    ipython().run("import kit", *ran)
    lesson(*saved, when=when)
    assert not_run() == []


@pytest.mark.parametrize(
    "saved",
    [[BY_NAME], ["HEIGHT = 3", BY_NAME], ["HEIGHT = 4"], ["HEIGHT = FOUR", "FOUR = 4", BY_NAME]],
    ids=["deleted", "changed", "answer deleted", "out of order"],
)
def test_a_pass_that_only_the_kernel_holds_gets_a_warning(saved, lesson, ipython):
    running = ipython()
    running.run("import kit", "HEIGHT = 4", BY_NAME)
    lesson(*saved)
    for cell in "kit.check(in_bounds)", "kit.progress()", "kit.pack()":
        assert "not when 01_board.ipynb is run from the top" in repr(running.run(cell))


def test_a_pass_that_is_saved_gets_none(lesson, ipython):
    running = ipython()
    running.run("import kit", "HEIGHT = 3", BY_NAME, "HEIGHT = 4")
    lesson("HEIGHT = 2 + 2", BY_NAME)
    assert kernel.warning("in_bounds") == "" and kernel.warnings() == []


@pytest.mark.parametrize("first", ["pass", "from kit.tutor.saved_work import history; history.follow()"])
def test_errors_are_known_from_before_the_kit_was_imported_and_after(first, folder, ipython):
    ipython().run(first, "x = 1\nimport board_tools", "if x", "y = 2")
    failed, broken, fine = kernel.running_notebook().cells[1:]
    assert (type(failed.error), failed.error.name, failed.line) == (ModuleNotFoundError, "board_tools", 2)
    assert (type(broken.error), fine.error) == (SyntaxError, None)


def test_a_helper_that_is_only_unsaved_raises_no_alarm(lesson, ipython):
    lesson("HEIGHT = 3", BY_NAME, when=-60)
    running = ipython()
    report = running.run("import kit", "HEIGHT = 4", BY_NAME, "kit.check(in_bounds)")
    assert report.passed and "Ctrl+S" not in report.message
    assert kernel.warnings() == ["Your newest HEIGHT is not saved yet. Save the notebook with Ctrl+S."]


def test_a_cell_that_a_helper_needs_is_asked_for(lesson, ipython):
    caller = (
        "def neighbors(cell):\n    r, c = cell\n"
        "    return {n for n in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)] if in_bounds(n)}"
    )
    helper = RIGHT.replace("4", "height()")
    lesson("def height():\n    return 4", helper, caller)
    report = ipython().run("import kit", helper, caller, "kit.check(neighbors)")
    assert report.mistake == "not-run" and "The cell that makes height has not been run" in report.message


@pytest.mark.parametrize(
    ("above", "name", "mistake"),
    [
        ("HEIGHT = 4", "HEIGHT", "not-run"),
        ("height = 4", "height", "not-run"),
        ("row = 4", "row", "unknown-name"),
        ("for lap in range(4):\n    pass", "lap", "unknown-name"),
    ],
)
def test_an_examples_variable_is_no_reason_to_run_its_cell(above, name, mistake, lesson, ipython):
    lesson(above, answer := RIGHT.replace("4", name))
    assert ipython().run("import kit", answer, "kit.check(in_bounds)").mistake == mistake


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["kit.check(in_bounds)"], "Click the cell that has def in_bounds"),
        (["kit.hint(in_bounds)"], "Click the cell that has def in_bounds"),
        ([RIGHT.replace("):", ")"), "kit.check(in_bounds)"], "can't read the cell with your in_bounds"),
        (["print(in_bounds)", "kit.check(no_exercise)"], None),
    ],
)
def test_a_check_of_an_unknown_name_gets_a_verdict(cells, words, lesson, ipython, capsys):
    lesson(STUB, when=-60)
    running = ipython()
    missing_function.listen()
    running.run("import kit", *cells)
    shown = capsys.readouterr().out
    assert words in shown if words else "not yet" not in shown
    assert "Error in callback" not in shown


def test_importing_the_kit_starts_the_listening_and_loads_no_checker(folder):
    script = (
        "import sys, IPython; shell = IPython.InteractiveShell.instance()\n"
        "shell.run_cell('import kit'); assert 'kit.tutor.checker' not in sys.modules\n"
        "shell.run_cell('kit.check(insects_in_hand)')"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert shown.index("NameError") < shown.index("Click the cell that has def insects_in_hand")


@pytest.mark.parametrize(("ran", "when"), [([RIGHT], 1), ([WRONG, RIGHT], 10)])
def test_a_slow_autosave_of_older_text_is_no_edit(ran, when, lesson, ipython):
    running = ipython()
    running.run("import kit", *ran)
    lesson(WRONG, when=when)
    assert running.run("kit.check(in_bounds)").passed


def test_a_cell_is_cited_by_the_number_on_the_screen(lesson, ipython):
    broken = RIGHT.replace("):", ")")
    lesson("1", "2", "3", "4", STUB, broken, when=-60)
    report = ipython().run("import kit", STUB, broken, broken, "kit.check(in_bounds)")
    assert "line 1 of code cell [4]" in report.details
