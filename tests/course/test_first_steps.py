"""The beginners' commands, and what a check says to a beginner."""

import textwrap

import pytest
from answers import defined
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import kit
from kit import flower
from kit.course.tools import commands
from kit.tutor import catalog, checker, lessons
from kit.tutor.saved_work.cells import CodeCell, Notebook


def checked(name, body, below=""):
    head = f"def {name}({', '.join(catalog.find(name).parameters)}):\n"
    names = {command: getattr(commands, command) for command in commands.NAMES}
    return kit.check(defined(head + textwrap.indent(body, "    ") + f"\n{below}", name, **names))


@pytest.mark.parametrize(
    ("name", "body", "mistake", "words"),
    [
        ("to_the_poppy", "right()\nright()\ndown", "command-not-called", "down()"),
        ("to_the_poppy", "right()\nright()\n___down()", "gap-left", "___"),
        ("to_the_poppy", "right()\nup()", "off-board", "edge"),
        ("past_the_firebug", "right()\nright()\ndown()", "firebug", "firebug"),
        ("past_the_firebug", "down()\nraise NotImplementedError", "leftover-raise", "Delete line 3"),
        ("fly_right", "right(3)", "always-the-same", "variables"),
        ("fly_right", "right('steps')", "bad-command", 'the text "steps"'),
        ("to_the_edge", "right(col - 4)", "bad-command", "-3"),
        ("left_or_right", "if side == 'left':\n    left(2)\nright(2)", "no-else", "else"),
        ("left_or_right", "if side == left:\n    left(2)", "text-without-quotes", '"left"'),
        ("red_frogs", "pick(thing, color)", "bad-command", "a color first"),
        ("red_frogs", "pick(thing)", "bad-command", "a color and then a thing"),
        ("red_frogs", "pick('red' 'frog')", "bad-command", 'own quotes: pick("red", "frog")'),
        ("red_frogs", "pick('red, frog')", "bad-command", "Put a comma"),
        ("a_hat_each", "pick(colors, 'hat')", "bad-command", "one color, but it got a whole list"),
        ("a_hat_each", "pick('red', colors)", "bad-command", "one thing, but it got a whole list"),
        (
            "hats_then_banana",
            "for lap in range(hats):\n    pick('red', 'hat')\n    pick('blue', 'banana')",
            "banana-every-lap",
            "four spaces",
        ),
        ("stairs_up", "while True:\n    up()\n    down()", "bad-command", "loop"),
    ],
)
def test_a_beginners_slip_is_named(name, body, mistake, words):
    report = checked(name, body)
    assert report.mistake == mistake and words in report.message


HATS = "for lap in range(hats):\n    pick('red', 'hat')"


@pytest.mark.parametrize(
    ("name", "body", "below", "line"),
    [
        ("hats_then_banana", HATS, "pick('blue', 'banana')", 4),
        ("past_the_firebug", "down()", "right()\nright()\nup()", 3),
        ("past_the_firebug", "raise NotImplementedError", "\ndown()", 4),
        ("to_the_poppy", "right()\nright()\n___", "down()", 5),
        ("flower_tour", "left()", "for lap in range(2):\n    up()", 3),
    ],
)
def test_commands_at_the_left_edge_are_outside_the_function(name, body, below, line):
    report = checked(name, body, below)
    assert report.mistake == "code-outside"
    assert f"Line {line} is outside the function" in report.message and "four spaces" in report.message


def test_lines_that_only_try_things_out_are_not_blamed():
    assert checked("to_the_poppy", "right(2)\ndown()", "right()").passed
    assert checked("to_the_poppy", "right(2)", "to_the_poppy()\ndown()").mistake == "misses"


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("def to_the_poppy():\nright()", "each with four spaces in front. Look at line 2"),
        ("def to_the_poppy():\n    right()\n     down()", "Line 3 has too many spaces in front"),
        ("def to_the_poppy():\n    right()\n  down()", "The spaces in front of line 3"),
    ],
)
def test_wrong_spaces_are_explained_without_the_word_indented(cell, words):
    with pytest.raises(SyntaxError) as raised:
        compile(cell, "<cell>", "exec")
    ran = CodeCell(cell, raised.value, raised.value.lineno)
    message = checker.verdict("to_the_poppy", Notebook([ran])).message
    assert words in message and "indent" not in message


def kept_if(test):
    source = f"def keep_on_board(cells):\n    found = set()\n    for near in cells:\n        if {test}:\n"
    source += "            found.add(near)\n    return found"
    names = {
        "in_bounds": lambda cell: flower.in_bounds(cell),
        "fits": lambda row, col: True,
        "flower": flower,
    }
    return kit.check(defined(source, **names))


@pytest.mark.parametrize(
    "test",
    ["in_bounds", "in_bounds == True", "in_bounds is True", "near == in_bounds", "flower.in_bounds == True"],
)
def test_a_test_that_never_calls_its_function_is_told_what_is_missing(test):
    report = kept_if(test)
    assert report.mistake == "never-called"
    assert "in_bounds but doesn't call it. It needs parentheses, with a tile" in report.message


def test_only_a_function_of_a_tile_is_said_to_need_one():
    assert "parentheses, with its values" in kept_if("not fits").message


@pytest.mark.parametrize("name", ["four_around", "keep_on_board", "neighbors", "visible_flowers"])
def test_a_board_that_is_not_the_learners_answer_says_so(name):
    assert "The board shows the right answer." in repr(checked(name, "return 1 / 0").picture)
    wrong = checked(name, "return {}" if name == "visible_flowers" else "return set()")
    assert "right answer" not in repr(wrong.picture)


def test_any_safe_way_passes_and_is_the_one_that_is_drawn():
    report = checked("to_the_poppy", "down(2)\nright(2)\nup()")
    assert report.passed
    assert "(2, 1) -&gt; (2, 2) -&gt; (1, 2)" in report._repr_html_()


def test_a_step_with_gaps_is_unwritten_until_it_is_changed():
    assert checked("stairs_down", "for lap in range(___):\n    right()\n    ___").status == "unsolved"
    assert checked("stairs_down", "for lap in range(stairs):\n    right()\n    ___").mistake == "gap-left"


def test_each_cell_draws_its_own_trip_from_the_start():
    shell = InteractiveShell.instance()
    try:
        shell.run_cell("from kit.course.tools.commands import *")
        drawn = []
        for cell in ["right()\n1 / 0", "for lap in range(9):\n    down()", "pick('red', 'hat')", "x = 1"]:
            with capture_output() as shown:
                shell.run_cell(cell)
            drawn.append([output.data["text/plain"].splitlines()[-1] for output in shown.outputs])
    finally:
        InteractiveShell.clear_instance()
    assert drawn == [["(0, 0) -> (0, 1)"], ["Bump! That is the edge."], ["red hat"], []]


def test_the_unit_and_its_parts_can_be_named():
    names = list(lessons.of_the_course())
    assert lessons.choose(["0a"], names) == {"00a_first_steps": ()}
    assert lessons.choose(["0a.2,0"], names) == {"00_play": (), "00a_first_steps": ["0a.2"]}
