"""Each slip of tests/data/slips.txt is pointed at, in words that are true of it."""

import re
from pathlib import Path

import pytest
from answers import defined

import kit
from kit.tutor import loader
from kit.tutor.diagnosis import analyzers

TEXT = (Path(__file__).parents[2] / "data" / "slips.txt").read_text(encoding="utf-8")
SLIPS = re.findall(r"(?ms)^# %% line (\d+): ([^\n|]*?)(?: \| not ([^\n]*))?\n(.*?)(?=^# %%|\Z)", TEXT)
SET_UP = """from kit import flower
from kit.banana.rules import *
from kit.course.tools.commands import down, right
from kit.flower.rules import *"""
TEACHERS_OWN = {
    "def smallest_n(numbers, n):\n    return sorted(numbers)[:n]": [
        ([7, 5, 8], 3),
        ([7, 5, 8], 2),
        ([7, 5, 8, 6], 0),
        ([9, 9, 4, 6, 4], 3),
    ],
    "def appears_once(word, words):\n    return words.count(word) == 1": [
        ("a", ["b"]),
        ("a", ["a"]),
        ("a", ["a", "b", "a"]),
    ],
}


@pytest.fixture(autouse=True)
def exercises(monkeypatch):
    monkeypatch.setenv(analyzers.DEBUG, "1")
    for solution, cases in TEACHERS_OWN.items():
        kit.add_exercise(kit.Exercise(defined(solution), cases=cases, hints=["."], may_change_arguments=True))


@pytest.mark.parametrize(("line", "words", "untrue", "source"), SLIPS, ids=[slip[1] for slip in SLIPS])
def test_a_slip_is_pointed_at(line, words, untrue, source):
    name = re.findall(r"(?m)^def (\w+)", source)[-1]
    report = loader.load([SET_UP, source], [name]).report(name)
    sent_to = re.findall(r"(?:Look at|Where it stopped):\n +line (\d+)", report.details) or ["0"]
    assert (sent_to[0], words in report.message) == (line, True), report
    assert not untrue or untrue not in report.message


def test_the_answer_is_shown_as_the_function_gave_it():
    report = kit.check(defined("def neighbors(cell):\n    return [[9, 9], [9, 9]]"))
    assert "It returned:\n    [[9, 9], [9, 9]]" in report.details


def test_a_tile_with_a_wrong_value_is_not_called_missing():
    source = "def visible_flowers(occupied, flowers):\n    return dict.fromkeys(occupied, 'tulip')"
    text = str(kit.check(defined(source)))
    assert "! you have another value: (0, " in text and "missing" not in text


def test_a_return_in_a_loop_is_shown_on_a_case_with_a_second_lap():
    source = "def match_scores(results):\n    for points, winner in results:\n        return [winner, 7]"
    report = kit.check(defined(source + "\n    return [0, 0]"))
    assert report.mistake == "return-in-loop" and len(report.arguments[0]) > 1


def test_a_guilty_suspect_is_not_caught_by_the_form_of_a_question():
    board = [(0, 0), (0, 1)]
    assert all(
        suspect([0, 0], board) == {(0, 2)} for suspect in list(kit.suspects("jump_targets").values())[:2]
    )


def test_words_about_code_need_that_code():
    wrong = defined("def has(item, items):\n    return False")
    mistake = kit.Mistake("equals", "Using ==", "Use in, not ==.", wrong, code="==")
    solution = defined("def has(item, items):\n    return item in items")
    kit.add_exercise(kit.Exercise(solution, cases=[(1, [1]), (1, [2])], hints=["."], mistakes=[mistake]))
    assert (
        kit.check(defined("def has(item, items):\n    x = str(item)\n    return x == len(items)")).mistake
        == "equals"
    )
    assert (
        "Use in"
        not in kit.check(
            defined("def has(item, items):\n    x = str(item)\n    return x in items[5:]")
        ).message
    )
