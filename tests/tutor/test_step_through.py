"""Watching a function run: the steps, their words and their pictures."""

import sys

import pytest
from answers import defined

import kit
from kit import banana, flower
from kit.tutor import catalog
from kit.tutor.help import recorder, viewer
from kit.view.scene import Group, Text

FORGETFUL = """\
def jump_targets(start, occupied):
    visited = set()
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in flower.single_jumps(here, occupied - {start}):
            if landing not in visited:
                to_visit.append(landing)
    return visited
"""


def watch(source, *arguments, **variables):
    return kit.step_through(defined(source, flower=flower, banana=banana, **variables), *arguments)


def sentences(watched):
    return list(map(viewer.Story(watched._walk.recording).sentences, watched.steps))


def tags(watched, number):
    """Each name on the board, with its cell. For pictures with nothing off the board."""
    groups = [shape for shape in viewer.scenes(watched._walk)[number].shapes[1:] if isinstance(shape, Group)]
    named = [group for group in groups if isinstance(group.shapes[-1], Text)]
    return {(tag.shapes[-1].text, ((tag.y - 34) // 96, (tag.x - 34) // 96)) for tag in named}


def test_each_step_has_its_line_and_the_values_of_its_moment():
    watched = watch("\n\ndef grow(n):\n    rows = [[]]\n    rows[0].append(n)\n    return rows", 7)
    assert [(step.line, step.variables) for step in watched.steps] == [
        (4, {"n": 7}),
        (5, {"n": 7, "rows": [[]]}),
        (6, {"n": 7, "rows": [[7]]}),
        (6, {"n": 7, "rows": [[7]]}),
    ]
    assert sentences(watched)[2:] == ["Line 5 changed: rows. Line 6 is next.", "grow returns [[7]]."]


def test_it_takes_the_case_that_the_check_shows_and_ends_with_both_answers():
    function = defined(
        "def step_targets(start, occupied):\n    return flower.neighbors(start)", flower=flower
    )
    report, watched = kit.check(function), kit.step_through(function)
    assert tuple(watched.steps[0].variables.values()) == report.arguments
    assert str(watched).index("It returned") < str(watched).index("It should be")
    assert {cell for name, cell in tags(watched, -1) if name == "returned"} == report.actual
    assert {cell for name, cell in tags(watched, -1) if name == "wanted"} == report.expected


def test_a_check_that_has_just_failed_is_not_run_again(monkeypatch):
    report = kit.check(function := defined("def in_bounds(cell):\n    return True"))
    monkeypatch.setattr(sys.modules[kit.step_through.__module__], "check", None)
    assert kit.step_through(function).steps[0].variables == {"cell": report.arguments[0]}


def test_a_case_that_has_been_mended_since_the_check_is_not_called_failed():
    function = defined("def step_targets(start, occupied):\n    return near(start, occupied)", near=max)
    assert not kit.check(function)
    function.__globals__["near"] = lambda start, occupied: flower.neighbors(start) - occupied
    assert "The check passes." in str(kit.step_through(function))


def test_own_arguments_are_judged_and_left_as_they_were():
    insects = {(0, 0)}
    source = "def move_insect(insects, a, b):\n    insects.remove(a)\n    insects.add(b)\n    return insects"
    assert "changed what it was given" in str(watch(source, insects, (0, 0), (0, 1)))
    assert insects == {(0, 0)}


def test_it_follows_helpers_and_recursion():
    source = "def one():\n    return 1\ndef count(n):\n    return count(n - 1) + 1 if n else one()"
    deepest = max(watch(source, 2).steps, key=lambda step: len(step.callers))
    assert deepest.function == "one" and [step.variables["n"] for step in deepest.callers] == [2, 1, 0]


def test_a_function_with_a_cache_still_runs():
    source = "from functools import cache\n@cache\ndef in_bounds(cell):\n    return cell[0] < 9"
    assert [step.line for step in watch(source).steps] == [4, 4]


def test_a_comprehension_is_part_of_its_function():
    steps = watch("def f(ns):\n    return sum(n for n in ns) + len([m for m in ns])", [4, 5]).steps
    assert {step.function for step in steps} == {"f"} and {"ns": [4, 5], "n": 4} in [
        s.variables for s in steps
    ]
    assert [step.event for step in steps].count("return") == 1


def test_it_says_how_a_test_came_out():
    said = sentences(
        watch("def f(n):\n    while n:\n        n -= 1\n    if n:\n        n = 5\n    return n", 1)
    )
    assert [text.partition(" Line")[0] for text in said if "test" in text] == [
        "The test on line 2 was True.",
        "The test on line 2 was False.",
        "The test on line 4 was False.",
    ]


@pytest.mark.parametrize("rounds", [1, 1000])
def test_it_ends_at_the_line_that_raised(rounds):
    source = "def pick(xs):\n    return xs[9]\ndef f(n):\n    for i in range(n):\n        pass\n    pick([i])"
    last = watch(source, rounds).steps[-1]
    assert (last.line, last.variables, last.event) == (2, {"xs": [rounds - 1]}, "raise")


def test_a_long_run_still_shows_its_end():
    watched = watch("def f(n):\n    for i in range(n):\n        pass\n    return i", 2000)
    assert len(watched.steps) == recorder.MAX_STEPS + 1 and watched.steps[-1].variables["i"] == 1999
    assert "is left out" in watched._repr_html_() and "circles" not in str(watched)


def test_an_endless_search_shows_where_it_circles():
    watched = watch(FORGETFUL)
    assert 300 < len(watched.steps) <= recorder.MAX_STEPS
    assert watched.steps[-1].line == 4 and watched.steps[-1].variables["visited"] == set()
    assert "It circles in the loop on lines 4 to 8." in str(watched)


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("while True: pass", "stopped"),
        ("while True:\n        try:\n            n += 1\n        except:\n            pass", "circles"),
        ("while True:\n        try:\n            input()\n        except:\n            pass", "input()"),
        ("while True:\n        print('x' * 1000)", "circles"),
        ("n = [n]\n    while True:\n        n = n + n", "stopped"),
        ("n = 'x'\n    while True:\n        n += n", "stopped"),
        ("return f(n + 1)", "calls itself"),
        ("raise SystemExit", "exit"),
        ("big = list(range(300_000))\n    return big", "300000 items"),
        ("n = [n]\n    n.append(n)\n    n.append(n)\n    return n", "It returned"),
        ("n = 10 ** 9000\n    return n", "It returned"),
        ("class Loud:\n        def __repr__(self): 1 / 0\n    n = {Loud()}\n    return n", "<Loud object>"),
        ("yield n\n    yield 2", "[1, 2]"),
    ],
)
def test_nothing_that_a_learner_writes_breaks_it(body, ending, capsys):
    tracer, watched = sys.gettrace(), watch(f"def f(n):\n    {body}", 1)
    assert ending in str(watched) and watched.steps and len(watched._repr_html_()) < 400_000
    assert capsys.readouterr().out == "" and sys.gettrace() is tracer


def test_a_variable_outside_the_function_is_shown_after_the_call_that_spoils_it():
    source = "seen = set()\ndef place_targets(o):\n    seen.update(o)\n    return set(flower.CELLS) - seen"
    watched = watch(source)
    assert watched.steps[0].outside["seen"] and "not the answer that was wanted" in str(watched)


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (["neighbors"], "no quotes"),
        ([flower.neighbors, 0, 0], "one value for each parameter of neighbors(cell)"),
        ([defined("def flip(card):\n    pass")], "not written yet"),
        ([defined("def helper(x):\n    return x")], "Give it something to work on"),
    ],
)
def test_a_wrong_call_gets_advice(given, advice):
    watched = kit.step_through(*given)
    assert advice in str(watched) and advice in watched._repr_html_() and not watched.steps


def test_the_kits_own_rule_can_be_shown_unless_solutions_are_off(monkeypatch):
    assert kit.step_through(flower.neighbors, (0, 0)).steps[0].variables == {"cell": (0, 0)}
    monkeypatch.setenv("KIT_SOLUTIONS", "off")
    assert not kit.step_through(flower.neighbors, (0, 0)).steps


@pytest.mark.parametrize("name", catalog.everything())
def test_every_exercise_can_be_watched(name):
    watched = kit.step_through(catalog.find(name).solution)
    assert len(watched.steps) > 1 and "That is right for this call." in watched._repr_html_()
    lesson = catalog.find(name).lesson[:2]
    if not catalog.find(name).extra and lesson in ("01", "02", "03", "04", "05", "06", "09", "10", "11"):
        assert bool(viewer.scenes(watched._walk)) == (lesson not in ("05", "10", "11"))


def test_cells_are_drawn_as_they_change_but_directions_are_not():
    source = """\
        def f(cell):
            seen = {cell}
            direction = (1, 0)
            seen.add((2, 3))
            row, col = 3, 4
            return 0"""
    watched = watch(source, (0, 1))
    assert tags(watched, 2) == {("cell", (0, 1)), ("seen", (0, 1))}
    assert tags(watched, 4) - tags(watched, 2) == {("seen", (2, 3)), ("row, col", (3, 4))}


def test_a_path_gets_arrows_and_a_queue_does_not():
    def shapes(name):
        watched = watch(f"def f(cell):\n    {name} = [cell, (0, 2), (2, 2)]\n    return 0", (0, 0))
        return len(viewer.scenes(watched._walk)[1].shapes)

    assert shapes("path") == shapes("way") == shapes("to_visit") + 2


def test_cards_are_drawn_under_their_names():
    source = "def f(card):\n    tops = [banana.flip(card), None]\n    return 0"
    pictures = viewer.scenes(watch(source, ("yellow", "frog"))._walk)
    assert [scene.text for scene in pictures[:2]] == [
        "card: yellow frog",
        "card: yellow frog; tops: green banana, empty",
    ]


def test_a_teachers_own_exercise_is_drawn_too():
    right = defined("def mirror(pole):\n    return {(pole[0], 4 - pole[1])}")
    kit.add_exercise(kit.Exercise(right, cases=[((1, 1),)], hints=["Count from the right."]))
    watched = watch("def mirror(pole):\n    return {pole}")
    assert tags(watched, -1) == {("pole", (1, 1)), ("returned", (1, 1)), ("wanted", (1, 3))}
