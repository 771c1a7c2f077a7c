"""The help under a failed check."""

import re
from html import unescape

import pytest
from answers import defined

import kit
from kit import flower

WRONG = "def step_targets(start, occupied):\n    calls.append(1)\n    return flower.neighbors(start)"


def failed():
    return kit.check(defined(WRONG, flower=flower, calls=[]))


def buttons(report):
    return re.findall(r"<summary.*?>(.*?)</summary>", report._repr_html_())


def test_every_button_is_there_and_folded():
    hints = ["Hint 1", "Hint 2", "Hint 3"]
    assert buttons(failed()) == ["Step through it", *hints, "Fill the gaps", "Shuffled lines", "Solution"]
    html = unescape(failed()._repr_html_())
    unfolded = re.sub(r"<details class=\"kit-rung\".*?</details>", "", html, flags=re.S)
    assert str(kit.solution("step_targets")) in html and "def step_targets" not in unfolded


def test_a_function_that_is_not_written_has_help_but_no_steps():
    assert buttons(kit.check(defined("def flip(card):\n    pass")))[0] == "Hint 1"


def test_a_passed_check_a_page_and_plain_text_have_no_buttons(monkeypatch):
    monkeypatch.setattr("kit.tutor.help.walk.record", None)  # Nor do they pay for one.
    assert not buttons(
        kit.check(defined("def place_targets(o):\n    return set(CELLS) - o", CELLS=flower.CELLS))
    )
    assert "<script" not in failed().html() and "kit.hint(step_targets)" in failed().html()
    assert "def " not in str(failed()) and "kit.hint(step_targets)" in str(failed())


@pytest.mark.parametrize("setting", ["solutions = false", "solution = false"])
def test_with_solutions_off_the_page_holds_none(setting, tmp_path, monkeypatch):
    last_line = str(kit.solution("step_targets")).splitlines()[-1].strip()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kit.toml").write_text(setting, encoding="utf-8")
    html = unescape(failed()._repr_html_())
    assert last_line not in html and "Hint 3" in html and "Shuffled lines" not in html
    assert ("no setting called solution." in html) == setting.startswith("solution ")


def test_showing_a_report_leaves_no_trace_and_is_the_same_each_time():
    report = kit.check(function := defined(WRONG, flower=flower, calls=[]))
    assert report._repr_html_() == failed()._repr_html_()
    assert function.__globals__["calls"] == []


def test_a_learners_text_cannot_end_the_script():
    source = (
        "def neighbors(cell):\n    tag = '</script><i id=mine>'\n    print(tag)\n    raise ValueError(tag)"
    )
    assert "<i id=mine>" not in kit.check(defined(source))._repr_html_()
