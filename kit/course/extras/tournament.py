"""Lesson 09: the bot that a learner enters in the class's tournament. Any legal action is right."""

import re
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from kit import flower
from kit.course.exercises.lesson_09_memory_bot import GARDEN, tidy_action
from kit.flower.actions import Action, Place, Withdraw
from kit.flower.bots.contest import ACTION_BUDGET, on_a_copy
from kit.flower.game import Round, View
from kit.flower.rules import Flowers
from kit.language import _
from kit.learner_code.forms import Form, literal
from kit.tutor.exercise import Arguments, Exercise, Mistake


def my_bot(view: View) -> Action:
    """One of view.actions()."""
    known: Flowers = {}
    for earlier in view.history:
        known.update(earlier.visible)
    position = view.imagine(known)
    for action in view.actions():
        if position.apply(action).winner == view.player:
            return action
    return view.actions()[0]


@cache
def _views() -> dict[View, tuple[Action, ...]]:
    """Every moment of a few rounds, in order, with the actions that led there. One has double turns."""
    found: dict[View, tuple[Action, ...]] = {}
    for seed, withdrawals in (1, ()), (2, (5, 16)):
        dice, position = Random(seed), Round(GARDEN)
        actions: list[Action] = []
        while position.winner is None and len(actions) < 22:
            found[position.view()] = tuple(actions)
            wanted = len(actions) in withdrawals
            actions.append(dice.choice([a for a in position.actions() if isinstance(a, Withdraw) == wanted]))
            position = position.apply(actions[-1])
    return found


def cases() -> Iterator[Arguments]:
    yield from ((view,) for view in _views())


def paste(arguments: Arguments) -> str:
    actions = re.sub(r"\b(?=[A-Z]\w+\()", "flower.", ", ".join(map(repr, _views()[arguments[0]])))
    steps = f"for action in [{actions}]:\n    position = position.apply(action)\n" * bool(actions)  # not text
    return f"position = flower.Round(flower.sample_flowers())\n{steps}my_bot(position.view())"


def tell(arguments: Arguments, expected: Action, actual: Action) -> str:
    return _("It chose {action}, which is not one of view.actions().", action=literal(actual))


def draw_view(arguments: Arguments, expected: Action, actual: Any) -> Any:
    view = arguments[0]
    side = _("Firebugs to play.") if view.player else _("Butterflies to play.")
    return flower.draw(view.insects, flowers=view.visible, caption=side)


def _always_places(view: View) -> Action:
    return Place(min(flower.place_targets({*view.insects[0], *view.insects[1]})))


EXERCISES = [
    Exercise(my_bot, lesson="09_memory_bot", extra=True,
        cases=cases,
        form=Form(_("one action"), tidy_action),
        accept=lambda arguments, expected, actual: actual in arguments[0].actions(),
        trial=on_a_copy,
        budget=ACTION_BUDGET,
        paste=paste,
        tell=tell,
        picture=draw_view,
        hints=[
            _("Begin with a bot that works: copy the lines of starter_bot, or those of memory_bot."),
            _("Whatever happens, the last line must return one of view.actions()."),
            _("Change one thing at a time, and run flower.try_bot(my_bot) after each change."),
        ],
        gaps=["earlier.visible", "position.apply(action).winner == [[view.player]]"],
        mistakes=[
            Mistake("taken-tile", _("Placing an insect on a tile that is taken"),
                _("Your bot places an insect on a tile that is not free. Choose from view.actions()."),
                lambda view: Place((0, 0)),
                sign=lambda arguments, expected, actual: (
                    isinstance(actual, Place) and actual.cell in arguments[0].visible)),
            Mistake("empty-hand", _("Placing an insect when the hand is empty"),
                _("Your bot places an insect when all five are on the board. Choose from view.actions()."),
                _always_places,
                sign=lambda arguments, expected, actual: (
                    isinstance(actual, Place) and len(arguments[0].insects[arguments[0].player]) == 5)),
        ]),
]  # fmt: skip
