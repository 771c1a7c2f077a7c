"""A cell in a kernel that has not run the cells above it."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from IPython.utils.capture import capture_output

import kit
from kit.authoring import lesson_files
from kit.tutor import lessons

SOLUTIONS = lesson_files.shipped_folder() / "solutions"
SETUP = "import kit\nfrom kit import flower\nfrom kit.flower import CELLS"
RIGHT = "def place_targets(occupied):\n    return set(CELLS) - occupied"
CHECK = "kit.check(place_targets)"
BOARD = "flower.play(using=[place_targets])"


class Page:
    """Sends each cell as the lesson's page does."""

    def __init__(self, kernel, texts, setups=(0,)):
        self.kernel, self.texts, self.setups = kernel, list(texts), setups
        kernel.shell.kernel = SimpleNamespace(get_parent=lambda: {"metadata": self._request})
        kernel.shell.extension_manager.load_extension("kit.lab.extension")

    def run(self, at=-1):
        cells = [
            {"id": str(n), "text": text, "is_setup": n in self.setups} for n, text in enumerate(self.texts)
        ]
        self._request = {"cellId": cells[at]["id"], "is_setup": cells[at]["is_setup"], "above": cells[:at]}
        with capture_output(display=False) as output:
            self.result = self.kernel.shell.run_cell(self.texts[at], store_history=True)
        self.said = output.stdout
        return self.result.result


@pytest.fixture
def page(ipython, folder):
    return lambda *texts, **options: Page(ipython(), texts, **options)


def test_a_check_fetches_what_it_needs_once_and_says_so(page):
    lesson = page(f"{SETUP}\nprint('hello')\nflower.play()", "other = 1", RIGHT, CHECK)
    assert lesson.run().passed
    assert "from the cells above: kit, CELLS, place_targets." in lesson.said and "hello" not in lesson.said
    assert "other" not in lesson.kernel.variables
    assert lesson.run().passed and "cells above" not in lesson.said


def test_a_right_answer_is_not_blamed_for_a_helper_that_was_not_run(page):
    lesson = page(
        SETUP, "def everything():\n    return set(CELLS)", RIGHT.replace("set(CELLS)", "everything()"), CHECK
    )
    lesson.run(2)
    assert lesson.run().passed


def test_a_report_on_a_fetched_answer_quotes_its_line(page):
    report = page(SETUP, "def place_targets(occupied):\n    return 1 / 0", CHECK).run()
    assert "return 1 / 0" in report.details


def test_what_is_checked_is_what_the_cell_says_now(page):
    lesson = page(SETUP, "def place_targets(occupied):\n    return set()", CHECK)
    lesson.run(1)
    assert not lesson.run()
    lesson.texts[1] = RIGHT
    assert lesson.run().passed


def test_a_version_that_the_learner_chose_to_run_stands(page):
    lesson = page(SETUP, RIGHT, "def place_targets(occupied):\n    raise NotImplementedError", CHECK)
    lesson.run(1)
    assert lesson.run().passed


def test_a_later_part_gets_its_own_set_up(page):
    lesson = page("size = 1", "size = 2", "size", setups=(0, 1))
    lesson.run(0)
    assert lesson.run() == 2


@pytest.mark.parametrize(
    ("above", "value"),
    [
        (["x = {}\nfor n in range(3):\n    x[n] = n\n    print(n)"], {0: 0, 1: 1, 2: 2}),
        (["x = [1]", "x.append(2)", "x = x + [3]", "x += [4]"], [1, 2, 3, 4]),
        (["a = 1\nx = a\na = 2"], 1),
        (["def f():\n    return later", "later = 5", "x = f()"], 5),
        (["from math import *", "x = floor(2.5)"], 2),
        (["x = 1\nwhile True:\n    pass"], 1),
        (["x = 1", "x = 2 +"], 1),
        (["import kit\nx = []\nif kit.check(len):\n    x = [1]"], []),
    ],
)
def test_a_value_is_what_a_run_from_the_top_gives(page, above, value):
    assert page(*above, "x").run() == value


@pytest.mark.parametrize(
    "above",
    [
        "from kit import flower\nx = flower.play()",
        "x = open('made.txt', 'w')",
        "from pathlib import Path\ndef write():\n    return Path('made.txt').write_text('!')\nx = write()",
        "x = input()",
        "x = 0\nwhile x < 3:\n    x += 1",
        "def spin():\n    while True:\n        pass\nx = spin()",
        "x = [1]\nx.append(1 / 0)",
    ],
)
def test_what_cannot_be_made_whole_and_harmlessly_stays_unknown(page, above):
    lesson = page(above, "x")
    lesson.run()
    assert lesson.result.error_in_exec.name == "x"
    assert not Path("made.txt").exists()


def test_a_name_that_only_a_later_cell_makes_stays_an_error(page):
    lesson = page("x", "x = 1")
    lesson.run(0)
    assert lesson.result.error_in_exec.name == "x"


@pytest.mark.parametrize("earlier_runs", [[], [RIGHT], [RIGHT, RIGHT.replace("):", ")")]])
def test_after_a_syntax_error_a_board_names_it_and_plays_no_older_version(page, earlier_runs):
    lesson = page(SETUP, "", BOARD)
    for lesson.texts[1] in earlier_runs:
        lesson.run(1)
    lesson.texts[1] = RIGHT.replace("):", ")")
    assert lesson.run() is None
    assert "needs a colon" in lesson.said
    lesson.texts[1] = RIGHT
    assert not lesson.run().session.notice()


@pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(name, marks=[] if name == "03_jump_chains" else pytest.mark.slow)
        for name in lessons.of_the_course()
    ],
)
def test_every_check_and_board_runs_first_in_a_fresh_kernel(page, lesson):
    cells = [
        cell
        for cell in lesson_files.read(SOLUTIONS / f"{lesson}.ipynb")["cells"]
        if cell["cell_type"] == "code"
    ]
    texts = [cell["source"] for cell in cells]
    shown = [
        at
        for at, text in enumerate(texts)
        if re.search(r"^kit\.check\(|\.(play|replay|watch_search)\(|^hunt\(", text, re.M)
    ]
    assert shown
    for at in shown:
        fresh = page(*texts)
        value = fresh.run(at)
        assert fresh.result.success, texts[at]
        assert not isinstance(value, kit.Report) or value.passed, value
        if hasattr(value, "session"):
            assert not value.session.notice(), texts[at]
            value.close()
