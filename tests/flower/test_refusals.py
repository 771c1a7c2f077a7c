"""A refusal gives a program the rule's number, and a player a sentence that is true of the rules in play."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import kit
from kit import banana, flower
from kit.flower import Move, Pass, Place


def refused(action, using=()):
    position = flower.Round(flower.sample_flowers(), ({(1, 1)}, {(1, 2), (3, 3)}), using=using)
    with pytest.raises(kit.IllegalAction) as caught:
        position.apply(action)
    return caught.value


def bishop(start, occupied):
    return {(start[0] + 1, start[1] + 1)} - occupied


def onto_a_neighbor(occupied):
    return {(1, 2)}


def test_the_number_is_for_programs_alone():
    error = pickle.loads(pickle.dumps(refused(Move((1, 1), (0, 0)))))
    assert (error.plain, error.rule) == ("Insects never move diagonally.", "F7")
    assert str(error) == "Insects never move diagonally (F7)."
    assert kit.IllegalAction("Not now.").plain == "Not now."


@pytest.mark.parametrize(
    ("action", "using", "sentence"),
    [
        (
            Move((1, 1), (0, 0)),
            {"step_targets": bishop},
            "With your bishop, the insect on (1, 1) can't go to",
        ),
        (Move((1, 1), (0, 1)), {"step_targets": bishop}, "The usual rules allow this, but your bishop does"),
        (Move((1, 1), (0, 0)), {"place_targets": onto_a_neighbor}, "Insects never move diagonally."),
        (Place((3, 3)), {"place_targets": onto_a_neighbor}, "With your onto_a_neighbor, an insect can't"),
        (Pass(), {"next_turn": lambda player, left, withdrew: (1 - player, 3)}, "You can pass only when"),
    ],
)
def test_no_usual_reason_is_given_for_a_rule_that_was_replaced(action, using, sentence):
    assert refused(action, using).plain.startswith(sentence)


@pytest.mark.parametrize("game", [flower, banana])
def test_no_sentence_has_a_rules_number_written_into_it(game):
    source = "".join(path.read_text(encoding="utf-8") for path in Path(game.__file__).parent.glob("*.py"))
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    sentences = [call.args[0].value for call in calls if ast.unparse(call.func) in ("_", "ngettext")]
    assert len(sentences) > 10
    assert not re.search(r"\b[FB]\d", " ".join(sentences))
