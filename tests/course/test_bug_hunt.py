"""The suspects and the pytest runner of the lesson on testing."""

from itertools import product
from random import Random

import pytest

import kit
from kit import banana, flower
from kit.course.tools.suspects import LINEUPS

DICE = Random(8)
DOMAINS = {
    "in_bounds": list(zip(product(range(-2, 7), repeat=2))),
    "neighbors": list(zip(flower.CELLS)),
    "cards_after": list(product(range(6), repeat=4)),
    "flip": list(zip(banana.FACES)),
    "jump_targets": [((0, 0), {(0, 0), *DICE.sample(flower.CELLS, 8)}) for _ in range(400)],
}


@pytest.mark.parametrize("rule", LINEUPS)
def test_exactly_the_suspect_without_a_clue_is_innocent(rule):
    real = getattr(flower, rule, None) or getattr(banana, rule)
    innocent = [all(f(*case) == real(*case) for case in DOMAINS[rule]) for f in kit.suspects(rule).values()]
    assert innocent == [not suspect.clue for suspect in LINEUPS[rule]]
    assert innocent.count(True) == 1


def test_an_unknown_rule_gets_the_list_of_known_ones():
    with pytest.raises(ValueError, match=r"suspects for 'in_bounds', .* not for 'neighbours'"):
        kit.suspects("neighbours")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def test_sum():\n    assert 2 + 2 == 4", "All tests passed."),
        ("def test_word():\n    assert 'żuk' == 'bug'", "assert 'żuk' == 'bug'"),
        ("def check_sum():\n    assert False", "must start with test_"),
        ("def test_sum(:", "SyntaxError"),
    ],
)
def test_pytest_really_runs_and_leaves_nothing_behind(source, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    kit.run_pytest(source)
    assert words in capsys.readouterr().out
    assert list(tmp_path.iterdir()) == []


def test_pytest_is_stopped_when_a_test_never_ends(monkeypatch, capsys):
    monkeypatch.setattr("kit.course.tools.pytest_runner.SECONDS", 0.2)
    kit.run_pytest("while True: pass")
    assert "never ends" in capsys.readouterr().out
