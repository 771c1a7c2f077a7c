"""What a passed check shows."""

import shutil
from pathlib import Path

import pytest
from answers import defined

import kit
from kit.tutor import catalog, reward

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
IN_BOUNDS = "def in_bounds(cell):\n    return cell in [(r, c) for r in range(4) for c in range(5)]"


def test_a_rule_joins_those_that_are_written_in_the_saved_lessons(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = kit.check(defined(IN_BOUNDS, "in_bounds"))
    assert "Rules that are yours: 1 of 22" in report._repr_html_()
    assert "Tactic Flower has 15 of the 22:" in report._repr_html_()
    shutil.copy(NOTEBOOKS / "solutions" / "06_matching.ipynb", tmp_path)
    shutil.copy(NOTEBOOKS / "03_jump_chains.ipynb", tmp_path)
    (tmp_path / "broken.ipynb").write_text("{", encoding="utf-8")
    html = report._repr_html_()
    assert "Rules that are yours: 5 of 22" in html
    assert "● in_bounds" in html and "single_jumps" in html and "● single_jumps" not in html


def test_a_failure_and_a_small_step_count_no_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "<section" not in kit.check(lambda cell: True, "in_bounds")._repr_html_()
    html = kit.check(lambda on_board: 5 - on_board, "insects_in_hand")._repr_html_()
    assert "<img" in html and "are yours" not in html


@pytest.mark.parametrize("name", [name for name, one in catalog.everything().items() if one.showcase])
def test_each_chosen_showcase_can_be_drawn(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "<img" in reward.html(catalog.find(name), catalog.find(name).solution)
