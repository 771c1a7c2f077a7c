"""Reports, and the mistakes that belong to no one exercise."""

import os
import subprocess
import sys

import pytest
from answers import defined

import kit
from kit import flower

ONE_JUMP = "def jump_targets(start, occupied):\n    return flower.single_jumps(start, occupied)"
LOOP = "for c in flower.neighbors(start):"


def check(source, name=None):
    return kit.check(defined(source, name, flower=flower))


def step_targets(*lines):
    return check("\n    ".join(["def step_targets(start, occupied):", *lines]))


def test_a_report_tells_the_whole_story():
    report = check(ONE_JUMP)
    assert (bool(report), report.passed, report.status, report.mistake) == (
        False,
        False,
        "failed",
        "one-jump",
    )
    start, occupied = report.arguments
    assert len(occupied) == 3
    assert report.expected == flower.jump_targets(start, occupied)
    assert report.actual == flower.single_jumps(start, occupied)
    assert str(report) == repr(report) and "+ missing" in str(report) and report.message in str(report)
    call = next(line for line in str(report).splitlines() if line.strip().startswith("jump_targets(("))
    assert eval(call.strip(), {"jump_targets": defined(ONE_JUMP, flower=flower)}) == report.actual


def test_a_report_is_the_same_on_every_run():
    script = """if True:
        import kit
        def wanted(tasks):
            return {word for task in tasks for word in task}, {"a", "b", "c", "d"}
        def flip(card):
            while card:
                print(object())
        print(kit.check(wanted), kit.check(flip))
    """
    runs = [{**os.environ, "PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (subprocess.check_output([sys.executable, "-c", script], env=env) for env in runs)
    assert first == second and b"never finishes" in first


def test_the_case_is_shrunk_until_every_insect_matters():
    report = step_targets("return set() if len(occupied) > 6 else flower.neighbors(start) - occupied")
    assert len(report.arguments[1]) == 7


@pytest.mark.parametrize(
    ("mistake", "lines"),
    [
        ("print-for-return", ["print(flower.neighbors(start) - occupied)"]),
        ("print-for-return", ["return print(flower.neighbors(start) - occupied)"]),
        ("missing-return", ["found = flower.neighbors(start) - occupied"]),
        (
            "missing-return",
            ["if flower.neighbors(start) - occupied: return flower.neighbors(start) - occupied"],
        ),
        ("wrong-type", ["return str(flower.neighbors(start) - occupied)"]),
        ("wrong-type", ["return [flower.neighbors(start) - occupied]"]),
        ("changes-argument", ["occupied.add((9, 9))", "return flower.neighbors(start) - occupied"]),
        ("return-in-loop", ["s = set()", LOOP, "    if c not in occupied: s.add(c)", "    return s"]),
        ("return-in-loop", [LOOP, "    if c not in occupied: return {c}", "return set()"]),
        ("list-for-tuple", [f"return [c {LOOP[:-1]} if [c[0], c[1]] not in list(occupied)]"]),
        ("overwritten", ["s = []", LOOP, "    if c not in occupied: s = [c]", "return s"]),
        ("restarts-in-loop", [LOOP, "    s = []", "    if c not in occupied: s.append(c)", "return s"]),
        ("result-thrown-away", ["s = flower.neighbors(start)", "s.difference(occupied)", "return s"]),
        ("braces-make-a-dict", ["s = {}", "s.add(start)"]),
        ("not-a-tuple", ["return {[0, 1]}"]),
        ("unknown-name", ["return flower.neighbors(start) - ocupied"]),
        ("asks-for-input", ["return input()"]),
        ("runaway-recursion", ["return step_targets(start, occupied)"]),
        ("endless-loop", ["while True: yield start"]),
        (None, ["return (flower.neighbors(start) - occupied) ^ ({(2, 2)} if start == (0, 4) else {(1, 1)})"]),
    ],
)
def test_a_mistake_is_named(mistake, lines):
    report = step_targets(*lines)
    assert not report and report.mistake == mistake
    assert "kit/" not in str(report).replace("\\", "/") and len(str(report).splitlines()) < 22


def test_of_several_mistakes_the_one_in_the_shown_case_is_named():
    source = "def award_tokens(c, t):\n    return [n + (p == c.index(max(c))) for p, n in enumerate(t)]"
    assert check(source).mistake == "tied-leader-forgotten"
    assert (
        check("def jump_path(start, end, occupied):\n    return start and end and occupied and None").mistake
        == "always-the-same"
    )


def test_parameters():
    assert check("def step_targets(start):\n    return set()").mistake == "wrong-parameters"
    assert (
        check("def step_targets(occupied, start):\n    return flower.neighbors(start)").mistake
        == "parameter-order"
    )
    assert check("def step_targets(a, b, c=0):\n    return flower.neighbors(a) - b")


@pytest.mark.parametrize("body", ["raise NotImplementedError", "pass", "...", '"""To do."""'])
def test_not_attempted_is_not_wrong(body):
    assert (step_targets(body).status, step_targets(body).mistake) == ("unsolved", None)


def test_code_that_always_raises_is_not_taken_for_a_stub():
    assert step_targets("if start: raise NotImplementedError").mistake == "leftover-raise"
    assert step_targets("raise ValueError").status == "error"


@pytest.mark.parametrize(
    "source",
    [
        "def neighbors(cell, found=set()):\n    found |= near(cell)\n    return found",
        "found = []\ndef neighbors(cell):\n    found.extend(near(cell))\n    return found",
        "s = set()\ndef neighbors(cell):\n    global s\n    s = s | near(cell)\n    return s",
    ],
)
def test_kept_state_is_named_and_put_back(source):
    function = defined(source, near=lambda cell: flower.step_targets(cell, set()))
    report = kit.check(function)
    assert report.mistake == "keeps-state" and "passes alone" in report.message and "After" in str(report)
    assert str(kit.check(function)) == str(report)
    assert set(function((3, 4))) == {(2, 4), (3, 3)}
    assert kit.check(function).mistake == "keeps-state"  # Also once the learner has used it.


@pytest.mark.parametrize("helper", ["return [(9, 9)]", "return 1 / 0", "while True: pass", "pass"])
def test_a_wrong_earlier_exercise_is_blamed(helper):
    caller = "def step_targets(s, o):\n    return [c for c in neighbors(s) + [] if c not in o]"
    report = check(f"def neighbors(cell):\n    {helper}\n{caller}")
    assert report.mistake == "earlier-exercise" and "neighbors" in report.message


def test_a_right_earlier_exercise_is_not_blamed():
    source = "def neighbors(c):\n    return flower.step_targets(c, set())\n"
    assert (
        check(source + "def single_jumps(s, o):\n    return neighbors(s) & o").mistake == "insect-not-landing"
    )


def test_prints_are_shown_for_the_failing_case_only(capsys):
    report = step_targets("for _ in range(50): print('at', start)", "return flower.neighbors(start)")
    assert str(report).count(f"at {report.arguments[0]}") == str(report).count("at (") == 8
    assert capsys.readouterr().out == ""


def test_a_learners_text_stays_text():
    assert "<script>" not in step_targets("print('<script>')", "raise ValueError('<script>')").html()


def test_a_misspelled_name_gets_a_suggestion():
    for result in (
        check("def neighbours(cell):\n    return 1"),
        kit.hint("neighbours"),
        kit.solution("Neighbors"),
    ):
        assert "Did you mean neighbors?" in str(result)
    assert "no ()" in kit.check({(0, 1)}).message


def test_require_shows_and_raises(capsys):
    with pytest.raises(AssertionError, match="one jump"):
        check(ONE_JUMP).require()
    step_targets("return flower.neighbors(start) - occupied").require()
    shown = capsys.readouterr().out
    assert "jump_targets: not yet" in shown and "step_targets: passed" in shown


def test_hints_come_one_after_another_and_stay_at_the_last():
    titles = [str(kit.hint("award_tokens")).partition(" for")[0] for _ in range(5)]
    assert titles == [f"Hint {number} of 4" for number in (1, 2, 3, 4, 4)]
    assert str(kit.hint(flower.neighbors, level=2)).startswith("Hint 2")
    assert "numbered 1 to 4" in str(kit.hint("flip", level=9))


@pytest.mark.parametrize("how", ["variable", "file"])
def test_a_teacher_can_turn_solutions_off(how, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "<details>" in kit.solution("flip")._repr_html_()
    if how == "file":
        (tmp_path / "kit.toml").write_text("solutions = false\n", encoding="utf-8-sig")
    else:
        monkeypatch.setenv("KIT_SOLUTIONS", "off")
    assert "def flip" not in str(kit.solution("flip")) + str(kit.hint("flip", level=4))


def test_a_misspelled_setting_does_not_leave_solutions_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kit.toml").write_text("solution = false\n", encoding="utf-8")
    with pytest.raises(ValueError, match="no setting called solution"):
        kit.solution("flip")


def test_a_teachers_broken_picture_is_never_the_learners_fault():
    def add(picture):
        double = defined("def double(n):\n    return 2 * n")
        kit.add_exercise(kit.Exercise(double, cases=[(1,)], hints=["Twice."], picture=picture))

    with pytest.raises(ZeroDivisionError):
        add(lambda *case: 1 / 0)
    add(lambda arguments, expected, actual: {2: None, ...: None}[actual])
    assert "It should be" in str(check("def double(n):\n    return n"))


def test_the_tutor_and_the_engines_import_no_widgets():
    script = """if True:
        import sys, kit
        kit.check(kit.flower.neighbors), repr(kit.flower.Match()), repr(kit.banana.Game.deal())
        print({"ipywidgets", "ipycanvas", "IPython", "matplotlib", "numpy"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_long_call_is_folded_beside_its_picture():
    report = kit.check(lambda insects, flowers: False, "four_flowers")
    summary, rest = report.html().split("<summary")[1].split("</summary>")
    assert "four_flowers(" in summary and "(3, 4): " not in summary and "(3, 4): " in rest


def test_the_values_at_an_error_leave_out_a_module_and_so_its_path():
    def in_bounds(cell):
        import json

        return json.dumps(cell) < cell[0]

    details = kit.check(in_bounds).details
    assert "The values there:\n    cell = (" in details and "<module" not in details
