"""A game names the function that is at fault, as the learner named it."""

import linecache

import pytest

import kit
from kit import banana
from kit.learner_code.functions import Program, helpers_of

WANTED = """
from kit import banana
def backs(tasks):
    return [flip(task) for task in tasks]
def my_wanted(tasks):
    return {back.color for back in backs(tasks)}, {back.thing for back in backs(tasks)}
def flip(card):
    """


def wanted_from(source):
    notebook = {"__name__": "__main__"}
    cell = f"<cell {hash(source)}>"
    linecache.cache[cell] = (len(source), None, source.splitlines(keepends=True), cell)
    exec(compile(source, cell, "exec"), notebook)
    return notebook["my_wanted"]


def rules_from(source):
    return banana.Game.deal(using={"wanted": wanted_from(source)}).rules


def fault_of(rules):
    with pytest.raises(kit.RuleFault) as caught:
        rules.matches(("red", "frog"), [("blue", "hat"), ("red", "hat")])
    assert caught.value.function == "wanted"
    return str(caught.value)


@pytest.mark.parametrize(
    "body", ["return 1 / 0", "return None", "return tuple(banana.flip(card))", "return banana.Card('a', 'b')"]
)
def test_a_faulty_helper_is_blamed(body):
    assert fault_of(rules_from(WANTED + body)).startswith("Your flip is the cause: my_wanted calls it")


def test_an_unwritten_helper_is_blamed():
    rules = rules_from(WANTED + "raise NotImplementedError")
    assert rules.unwritten()["wanted"].startswith("Your flip ")
    assert fault_of(rules).startswith("Your flip ")


def test_a_right_helper_is_not_blamed_for_what_it_is_given():
    rules = rules_from(WANTED.replace("flip(task)", "flip(tasks[0][0])") + "return banana.flip(card)")
    assert fault_of(rules).startswith("Your my_wanted ")


def test_a_stub_is_not_blamed_when_the_kits_function_is_the_one_called():
    source = WANTED.replace("flip(task)", "banana.flip(task)") + "raise NotImplementedError"
    assert rules_from(source).unwritten() == {}


def test_a_stub_goes_by_its_own_name():
    rules = rules_from("def my_wanted(tasks):\n    raise NotImplementedError")
    assert rules.unwritten()["wanted"].startswith("Your my_wanted ")
    assert fault_of(rules).startswith("Your my_wanted ")


@pytest.mark.parametrize(
    ("call", "used"),
    [
        ("flip(task)", ["backs", "flip"]),
        ("banana.flip(task)", ["backs"]),
        ("'flip(task)'", ["backs"]),
        ("task  # flip(task)\n", ["backs"]),
    ],
)
def test_a_game_and_a_check_find_the_same_helpers(call, used):
    function = wanted_from(WANTED.replace("flip(task)", call) + "pass")
    assert list(helpers_of(function)) == used
    assert [helper.__name__ for helper in Program(function).functions[1:]] == used
