"""The beginners' commands, and what a check says to a beginner."""

import textwrap

import pytest
from answers import defined
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import kit
from kit.course.tools import commands
from kit.tutor import catalog, lessons


def checked(name, body):
    head = f"def {name}({', '.join(catalog.find(name).parameters)}):\n"
    names = {command: getattr(commands, command) for command in commands.NAMES}
    return kit.check(defined(head + textwrap.indent(body, "    "), name, **names))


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
        ("stairs_up", "while True:\n    up()\n    down()", "bad-command", "loop"),
    ],
)
def test_a_beginners_slip_is_named(name, body, mistake, words):
    report = checked(name, body)
    assert report.mistake == mistake and words in report.message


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
