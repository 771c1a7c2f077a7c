"""Untidy notebooks get one verdict from `kit.check` in a real IPython, `kit.progress()` and `kit grade`.

KIT_ODD_NOTEBOOKS may name another file in the format of tests/data/odd_notebooks.txt.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from classroom.builders import grade

import kit
from kit.tutor import catalog, checker
from kit.tutor.saved_work.kernel import running_notebook

DATA = Path(__file__).parents[2] / "data"
FILES = (
    [Path(given)] if (given := os.environ.get("KIT_ODD_NOTEBOOKS")) else sorted(DATA.glob("*odd_notebooks*"))
)
BYSTANDERS = {"diary.txt": "Dear diary", "essay.draft.txt": "Once upon a time"}


def notebooks_in(path):
    for block in re.split(r"(?m)^# %% ", path.read_text(encoding="utf-8"))[1:]:
        header, _, body = block.partition("\n")
        facts = dict(word.split("=", 1) for word in header.split())
        yield facts | {"cells": [cell.strip("\n") for cell in re.split(r"(?m)^# --\n", body)]}


CASES = {case["case"]: case for path in FILES for case in notebooks_in(path)}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def hand_ins(tmp_path_factory, save):
    """A folder for each notebook, under a plain name that no school system could have made."""
    root, folders = tmp_path_factory.mktemp("class"), {}
    for number, (name, case) in enumerate(CASES.items()):
        folders[name] = root / f"Pupil {chr(97 + number // 26)}{chr(97 + number % 26)}"
        save(folders[name] / f"{catalog.find(case['exercise']).lesson}.ipynb", "import kit", *case["cells"])
        for file, text in BYSTANDERS.items():
            (folders[name] / file).write_text(text)
    return root, folders, contents(root)


@pytest.fixture(scope="module")
def graded(hand_ins, tmp_path_factory):
    return grade(hand_ins[0], tmp_path_factory.mktemp("out"))


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_one_true_verdict(name, hand_ins, graded, ipython, tmp_path, monkeypatch):
    case, (root, folders, untouched) = CASES[name], hand_ins
    exercise, student = case["exercise"], folders[name].name
    monkeypatch.chdir(folders[name])
    saved = kit.progress()
    assert contents(root) == untouched

    monkeypatch.chdir(shutil.copytree(folders[name], tmp_path / "kernel"))
    kernel = ipython()
    kernel.run("import kit", *case["cells"])
    if exercise in kernel.variables:
        report = kernel.run(f"kit.check({exercise})")
    else:  # Python itself would refuse the line that calls the check.
        report = checker.verdict(exercise, running_notebook())
    live = kernel.run("import kit; kit.progress()")

    statuses = {report.status, (saved | saved.extras)[exercise], (live | live.extras)[exercise]}
    assert statuses == {graded.of(student)[exercise]}, report
    if case["expect"] == "passed":
        assert report.passed and "Ctrl+S" not in report.message and not live.problems
    else:
        assert report.status not in ("passed", "unsolved") and report.mistake, report
        assert (
            graded.of(student, "mistake")[exercise] == report.mistake == case.get("mistake", report.mistake)
        )
        for message in report.message, graded.of(student, "message")[exercise]:
            assert case.get("says", "") in message


@pytest.mark.slow
def test_an_answer_from_another_notebook_and_one_that_needs_pylab(tmp_path, save):
    pytest.importorskip("numpy")
    right = "def in_bounds(cell):\n    return cell[0] in arange(4) and cell[1] in arange(5)"
    save(tmp_path / "class/Ada/01_board.ipynb", "import kit", "%run mine.ipynb", "kit.check(in_bounds)")
    save(tmp_path / "class/Ada/mine.ipynb", "arange = range", right)
    save(tmp_path / "class/Bea/01_board.ipynb", "%pylab inline", right)
    graded = grade(tmp_path / "class", tmp_path / "out")
    assert graded.of("Ada")["in_bounds"] == "passed"
    assert graded.of("Bea")["in_bounds"] == "passed"
