"""A game is its own folder and one line in kit/games.py. This adds one to a copy of the kit, and uses it."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom.builders import notebook, write

import kit

RIGHT = "def may_take(sticks):\n    return set(range(1, min(sticks, 3) + 1))\n"
GREEDY = "def may_take(sticks):\n    return {1, 2, 3}\n"
HOUSE_RULE = "def may_take(sticks):\n    return {1, 2, 3, 4}\n"


@pytest.fixture(scope="module")
def with_nim(tmp_path_factory):
    copy = tmp_path_factory.mktemp("with_nim") / "kit"
    shutil.copytree(Path(kit.__file__).parent, copy)
    shutil.copytree(Path(__file__).with_name("nim"), copy / "nim")
    listed = (copy / "games.py").read_text(encoding="utf-8")
    line = '    GameSpec("Nim", "kit.nim", course="kit.nim.course"),\n'
    (copy / "games.py").write_text(listed.replace("\n]\n", f"\n{line}]\n"), encoding="utf-8")
    return copy.parent


@pytest.fixture
def python(with_nim, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(with_nim)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    return run


def test_it_has_checks_and_hints(python):
    script = (
        f"import kit\n{RIGHT}print(kit.check(may_take).status)\n{GREEDY}print(kit.check(may_take).mistake)\n"
    )
    said = python("-c", script + "print(kit.hint(may_take))")
    assert said.split()[:2] == ["passed", "too-many"] and "more sticks than there are" in said


def test_a_learners_function_runs_it_and_the_other_games_accept_the_same_mapping(python, tmp_path):
    write(tmp_path, {"20_nim.ipynb": notebook(HOUSE_RULE)})
    script = """if True:
        import kit
        from kit.nim.game import is_won_next_turn
        mine = kit.my_rules()
        kit.flower.Round.deal(using=mine)
        print(is_won_next_turn(4), is_won_next_turn(4, using=mine), kit.progress()["may_take"])
    """
    assert python("-c", script).split() == ["False", "True", "failed"]


def test_it_is_graded(python, tmp_path):
    write(tmp_path / "class", {"Ana/20_nim.ipynb": notebook(RIGHT), "Bo/20_nim.ipynb": notebook(GREEDY)})
    python("-m", "kit", "grade", "class", "--out", "marks", "--lesson", "20_nim")
    with (tmp_path / "marks" / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["student"], row["status"], row["mistake"]) for row in csv.DictReader(file)]
    assert rows == [("Ana", "passed", ""), ("Bo", "failed", "too-many")]
