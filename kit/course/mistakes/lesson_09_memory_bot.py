"""The mistakes that learners make in lesson 09."""

from typing import Any

from kit.course.solutions import is_safe, remember, winning_actions
from kit.flower.actions import Action, Pass, Place
from kit.flower.game import Round
from kit.language import _
from kit.tutor.exercise import Mistake


def actions_where(test: Any) -> Any:
    """A `winning_actions` with another test(before, action, after)."""
    return lambda position: [a for a in position.actions() if test(position, a, position.apply(a))]


def first_of(*lists: list[Action]) -> Action:
    return next(actions[0] for actions in lists if actions)


def safe_ones(position: Round, wishes: list[Action]) -> list[Action]:
    return [action for action in wishes if is_safe(position, action)]


REMEMBER = [
    Mistake("last-snapshot", _("Keeping only the last snapshot"),
        _("Your function knows only the last snapshot. Tiles that were turned back over are forgotten."),
        lambda snapshots: dict(snapshots[-1]) if snapshots else {}),
    Mistake("first-snapshot", _("Keeping only the first snapshot"),
        _("Your function knows only the first snapshot. It should go through all of them."),
        lambda snapshots: dict(snapshots[0]) if snapshots else {}),
    Mistake("skips-a-snapshot", _("Leaving out the first or the last snapshot"),
        _("Your function skips a snapshot at one end of the list. Where does your loop start and stop?"),
        [lambda snapshots: remember(snapshots[:-1]), lambda snapshots: remember(snapshots[1:])]),
]  # fmt: skip


WINNING_ACTIONS = [
    Mistake("firebugs-only", _("Finding wins for the firebugs only"),
        _("Your function finds only the firebugs' wins. The butterflies are player 0, and in an if, 0 "
          "counts as False. Compare the winner with the player who is to act."),
        actions_where(lambda before, action, after: after.winner)),
    Mistake("butterflies-only", _("Finding wins for the butterflies only"),
        _("Your function finds only the butterflies' wins. Either side may be the one to act."),
        actions_where(lambda before, action, after: after.winner == 0)),
    Mistake("finds-no-win", _("Never finding a win"),
        _("Your function never finds a win. "
          "The winner shows in the position after the action, but by then it is the other player's turn."),
        actions_where(lambda before, action, after: after.winner == after.player)),
    Mistake("placing-only", _("Trying only placing"),
        _("Your function finds only wins by placing. A step or a jump can win too."),
        actions_where(lambda before, action, after: after.points and isinstance(action, Place))),
    Mistake("first-win-only", _("Stopping at the first win"),
        _("Your function stops at the first winning action. There may be more."),
        lambda position: winning_actions(position)[:1]),
    Mistake("forgets-passing", _("Leaving out passing"),
        _("After the first of two actions, passing can win too. position.actions() has every action."),
        actions_where(lambda before, action, after: after.points and action != Pass())),
]  # fmt: skip


IS_SAFE = [
    Mistake("fears-own-win", _("Taking one's own second action for the opponent's"),
        _("After the first of two actions it is still your turn, so the wins that you see are your own."),
        lambda position, action: not winning_actions(position.apply(action))),
    Mistake("safe-reversed", _("Answering True for the unsafe actions"),
        _("Your answers are the wrong way around. An action is safe when the opponent has no win."),
        [
            lambda position, action: not is_safe(position, action),
            lambda position, action: bool(winning_actions(position.apply(action))),
            lambda position, action: position.actions_left == 2 or not is_safe(position, action),
        ]),
    Mistake("old-position", _("Looking for wins before the action instead of after it"),
        _("Your function looks for wins in the old position. apply doesn't change a position: "
          "it returns a new one."),
        [
            lambda position, action: not winning_actions(position),
            lambda position, action: position.actions_left == 2 or not winning_actions(position),
        ]),
    Mistake("always-safe", _("Never seeing the opponent's win"),
        _("Your function calls every action safe. Right after your action the opponent has not won yet: "
          "ask what they could do next."),
        lambda position, action: position.apply(action).winner != 1 - position.player),
]  # fmt: skip


CHOOSE_ACTION = [
    Mistake("safety-first", _("Playing safe instead of winning"),
        _("Your function takes a safe action although it could win. Look for a win before anything else."),
        lambda position, wishes: first_of(safe_ones(position, wishes), wishes)),
    Mistake("never-blocks", _("Never blocking"),
        _("When it can't win, your function takes the first wish even if it is unsafe and another is safe."),
        lambda position, wishes: first_of(winning_actions(position), wishes)),
    Mistake("last-safe-wish", _("Taking the last safe wish"),
        _("Your function takes the last safe wish. The best wishes come first, so stop when you find one."),
        lambda position, wishes: first_of(
            winning_actions(position), safe_ones(position, wishes)[::-1], wishes
        )),
    Mistake("last-resort", _("Taking the last wish when none is safe"),
        _("When no wish is safe, your function takes the last one. It should take the first."),
        lambda position, wishes: first_of(
            winning_actions(position), safe_ones(position, wishes), wishes[::-1]
        )),
    Mistake("ignores-wishes", _("Going through all actions instead of the wishes"),
        _("Your function goes through the position's actions in their own order. Follow the wishes."),
        lambda position, wishes: first_of(
            winning_actions(position), safe_ones(position, position.actions()), wishes
        )),
]  # fmt: skip
