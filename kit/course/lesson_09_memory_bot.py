"""Lesson 09: A bot with a memory."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from kit import flower
from kit.course.shared.patterns import fours_of_a_kind
from kit.course.shared.tiles import COLUMN_LINES, ROW_LINES, differences
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.contest import ACTION_BUDGET, on_a_copy
from kit.flower.contracts import TILES
from kit.flower.game import Round, View
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, Cell, Flowers
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.forms import TRUTH, Form, WrongShape, literal, members
from kit.learner_code.functions import Program
from kit.learner_code.monitor import this_thread
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture

# --- What several exercises use ---

_GARDEN = sample_flowers()


def _snapshot_cases() -> Iterator[Arguments]:
    """Lists of snapshots. A snapshot is the tiles that were face up at one moment."""
    dice = Random(9)
    small: list[list[list[Cell]]] = [
        [[(0, 1)]],
        [[(0, 1)], [(0, 2)]],
        [[(0, 1), (2, 2)]],
        [[(0, 1)], [(1, 3)]],
        [[]],
        [],
    ]
    small += [[[], [(0, 1)]], [[(0, 1)], [], [(0, 2)]], [[(0, 1)], [(0, 1)], [(0, 2)]]]
    larger = [[dice.sample(CELLS, dice.randint(0, 1 + n // 3)) for _turn in range(2 + n)] for n in range(28)]
    late = [[(0, 0)], *[[(1, 1)]] * 60, [(3, 4)]]
    for cells in [*small, *larger, late]:
        yield ([{cell: _GARDEN[cell] for cell in snapshot} for snapshot in cells],)
    # Another deal.
    yield ([{(0, 1): "daisy"}, {(0, 2): "bluebell"}],)


def _draw_memory(case: Arguments, expected: Flowers, actual: Any) -> Picture:
    marks = {} if actual is ... else differences(expected, actual)
    return flower.draw(flowers=expected, marks=marks, caption=_("The tiles that have been seen."))


@cache
def _positions() -> list[Round]:
    """Rounds in which a win is near, the simplest first. Random boards almost never have one."""
    found = [*_one_tile_short(), *_rare_positions(0), *_rare_positions(1)]
    return sorted(found, key=lambda one: (one.actions_left + one.may_pass, len(one.occupied)))


def _one_tile_short() -> Iterator[Round]:
    """One side or both a tile short of each kind of pattern, with up to two more insects each."""
    dice = Random(9)
    kinds = [list(map(sorted, COLUMN_LINES)), fours_of_a_kind(_GARDEN), list(map(sorted, ROW_LINES))]
    for patterns, extras, near, player in product(kinds, range(3), ([0], [1], [0, 1]), (0, 1)):
        sides: list[set[Cell]] = [set(), set()]
        for side in near:
            pattern = dice.choice(patterns)
            sides[side] = set(dice.sample(pattern, len(pattern) - 1)) - sides[1 - side]
        for side in [0, 1] * extras:
            cell = dice.choice(sorted(set(CELLS) - sides[0] - sides[1]))
            if len(sides[side]) < 5 and not flower.round_points(sides[side] | {cell}, _GARDEN):
                sides[side].add(cell)
        yield Round(_GARDEN, sides, player)


def _rare_positions(player: int) -> Iterator[Round]:
    def position(mine: set[Cell], theirs: set[Cell], **turn: Any) -> Round:
        return Round(_GARDEN, [theirs, mine] if player else [mine, theirs], player, **turn)

    three = {(0, 1), (1, 1), (3, 1)}
    # Only a step wins, or only a jump.
    yield position({*three, (2, 0), (0, 4)}, set())
    yield position({*three, (2, 3), (0, 4)}, {(2, 2)})
    # The opponent can step into the gap, is out of reach of it, or needs an insect to jump over.
    yield position(set(), {*three, (2, 0), (0, 4)})
    yield position(set(), {*three, (0, 0), (1, 2)})
    yield position(set(), {*three, (2, 3), (0, 4)})
    # The opponent has three in another column.
    yield position(set(), {(0, 1), (1, 3), (2, 0), (0, 3), (3, 3)})
    # The two halves of a double turn.
    yield position(three, {(0, 3), (1, 3), (3, 3)}, actions_left=2)
    yield position({*three, (2, 1)}, set(), may_pass=True)


@cache
def _by_outcome(position: Round) -> list[list[Action]]:
    """The position's winning, other safe and unsafe actions. The lesson's bots don't weigh withdrawals."""
    wins = winning_actions(position)
    others: list[Action] = [a for a in position.actions() if a not in wins and not isinstance(a, Withdraw)]
    safe = [action for action in others if is_safe(position, action)]
    return [wins, safe, [action for action in others if action not in safe]]


def _tidy_action(answer: Any) -> Action:
    if not isinstance(answer, Action):
        raise WrongShape
    return answer


def _paste_position(name: str, case: Arguments) -> str:
    """The lines that build the case's position, and call the function `name` on it."""
    position, *rest = case
    turn = f"player={position.player}"
    if position.actions_left == 2:
        turn += ", actions_left=2"
    if position.may_pass:
        turn += ", may_pass=True"
    given = re.sub(r"(Place|Move|Pass)\(", r"flower.\1(", "".join(f", {value}" for value in rest))
    return (
        f"insects = {literal(position.insects)}\n"
        f"position = flower.Round(flower.sample_flowers(), insects, {turn})\n"
        f"{name}(position{given})"
    )


def _whose_turn(player: int) -> str:
    return _("Firebugs to play.") if player else _("Butterflies to play.")


def _landing(action: Action) -> Cell | None:
    return action.end if isinstance(action, Move) else action.cell if isinstance(action, Place) else None


def _draw_position(position: Round, marked: dict[Action, str], caption: str = "") -> Picture:
    """The position, with a mark where each action lands and an arrow for the first move."""
    marks = {cell: marked[one] for one in marked if (cell := _landing(one)) and cell in _GARDEN}
    moves = [action for action in marked if isinstance(action, Move) and action in position.actions()]
    route = position.route(moves[0].start, moves[0].end) if moves else None
    sentences = [_whose_turn(position.player)]
    if position.actions_left == 2:
        sentences.append(_("They have two actions."))
    if position.may_pass:
        sentences.append(_("They may pass."))
    return flower.draw(
        position.insects,
        flowers={cell: _GARDEN[cell] for cell in {*position.occupied, *marks}},
        marks=marks,
        path=route or (),
        caption=" ".join([*sentences, caption]).strip(),
    )


# --- remember ---


def remember(snapshots: list[Flowers]) -> Flowers:
    """Every tile that is in any of the snapshots."""
    known = {}
    for snapshot in snapshots:
        for cell in snapshot:
            known[cell] = snapshot[cell]
    return known


REMEMBER = Exercise(
    remember,
    cases=_snapshot_cases,
    form=TILES,
    picture=_draw_memory,
    hints=[
        _("Start with an empty dict, {}, before any loop. Return it after all the loops."),
        _(
            "As in the animal example, use two loops: "
            "one over the snapshots, and one over a snapshot's tiles."
        ),
        _("snapshot[cell] is the flower on that tile. Store it in your own dict, under the same tile."),
    ],
    gaps=["{}", "snapshot[cell]"],
    mistakes=[
        Mistake(
            "last-snapshot",
            _("Keeping only the last snapshot"),
            _("Your function knows only the last snapshot. Tiles that were turned back over are forgotten."),
            lambda snapshots: dict(snapshots[-1]) if snapshots else {},
        ),
        Mistake(
            "first-snapshot",
            _("Keeping only the first snapshot"),
            _("Your function knows only the first snapshot. It should go through all of them."),
            lambda snapshots: dict(snapshots[0]) if snapshots else {},
        ),
        Mistake(
            "skips-a-snapshot",
            _("Leaving out the first or the last snapshot"),
            _("Your function skips a snapshot at one end of the list. Where does your loop start and stop?"),
            [lambda snapshots: remember(snapshots[:-1]), lambda snapshots: remember(snapshots[1:])],
        ),
    ],
)

# --- winning_actions ---


def winning_actions(position: Round) -> list[Action]:
    """The actions with which the player to act wins at once."""
    found = []
    for action in position.actions():
        after = position.apply(action)
        if after.winner == position.player:
            found.append(action)
    return found


def _draw_wins(case: Arguments, expected: list[Action], actual: Any) -> Picture:
    if actual is ...:
        return _draw_position(case[0], dict.fromkeys(expected, "target"))
    extra = {action: "extra" for action in actual if action not in expected}
    missing = {action: "missing" for action in expected if action not in actual}
    return _draw_position(case[0], extra | missing, _("Each mark is about one action that lands there."))


def _actions_where(test: Function) -> Function:
    """A `winning_actions` with another test(before, action, after)."""
    return lambda position: [a for a in position.actions() if test(position, a, position.apply(a))]


WINNING_ACTIONS = Exercise(
    winning_actions,
    cases=lambda: [(position,) for position in _positions()],
    form=Form(
        _("a list of actions"), lambda answer: sorted(set(map(_tidy_action, members(answer))), key=repr)
    ),
    paste=partial(_paste_position, "winning_actions"),
    picture=_draw_wins,
    hints=[
        _("daisy_actions has the right shape. Only its question has to change."),
        _("after.winner is 0, 1 or None. Which of these means that the action has won?"),
        _("Compare after.winner with the player who was to act before the action."),
    ],
    gaps=["position.apply([[action]])", "after.winner == position.player"],
    mistakes=[
        Mistake(
            "firebugs-only",
            _("Finding wins for the firebugs only"),
            _(
                "Your function finds only the firebugs' wins. The butterflies are player 0, and in an if, 0 "
                "counts as False. Compare the winner with the player who is to act."
            ),
            _actions_where(lambda before, action, after: after.winner),
        ),
        Mistake(
            "butterflies-only",
            _("Finding wins for the butterflies only"),
            _("Your function finds only the butterflies' wins. Either side may be the one to act."),
            _actions_where(lambda before, action, after: after.winner == 0),
        ),
        Mistake(
            "finds-no-win",
            _("Never finding a win"),
            _(
                "Your function never finds a win. The winner shows in the position after the action, "
                "but by then it is the other player's turn."
            ),
            _actions_where(lambda before, action, after: after.winner == after.player),
        ),
        Mistake(
            "placing-only",
            _("Trying only placing"),
            _("Your function finds only wins by placing. A step or a jump can win too."),
            _actions_where(lambda before, action, after: after.points and isinstance(action, Place)),
        ),
        Mistake(
            "first-win-only",
            _("Stopping at the first win"),
            _("Your function stops at the first winning action. There may be more."),
            lambda position: winning_actions(position)[:1],
        ),
        Mistake(
            "forgets-passing",
            _("Leaving out passing"),
            _("After the first of two actions, passing can win too. position.actions() has every action."),
            _actions_where(lambda before, action, after: after.points and action != Pass()),
        ),
    ],
)

# --- is_safe ---


def is_safe(position: Round, action: Action) -> bool:
    """False if the opponent can win straight after this action."""
    after = position.apply(action)
    if after.player == position.player:
        return True
    return len(winning_actions(after)) == 0


def _safety_cases() -> Iterator[Arguments]:
    for position in _positions():
        for group in _by_outcome(position):
            yield from ((position, action) for action in dict.fromkeys(group[:1] + group[-1:]))


def _draw_safety(case: Arguments, expected: bool, actual: Any) -> Picture:
    position, action = case
    after = position.apply(action)
    if expected:
        return _draw_position(position, {action: "target"}, _("The marked action is safe."))
    return _draw_position(
        after, {winning_actions(after)[0]: "target"}, _("Your action lets them win on the marked tile.")
    )


IS_SAFE = Exercise(
    is_safe,
    cases=_safety_cases,
    form=TRUTH,
    paste=partial(_paste_position, "is_safe"),
    picture=_draw_safety,
    hints=[
        _("First make the position after the action, with apply. All your questions are about that one."),
        _("Whose turn is it there? If it is still yours, the action is safe."),
        _("If it is theirs, give the new position to winning_actions. Safe means that the list is empty."),
    ],
    gaps=["after.player == position.player", "winning_actions([[after]])"],
    mistakes=[
        Mistake(
            "fears-own-win",
            _("Taking one's own second action for the opponent's"),
            _("After the first of two actions it is still your turn, so the wins that you see are your own."),
            lambda position, action: not winning_actions(position.apply(action)),
        ),
        Mistake(
            "safe-reversed",
            _("Answering True for the unsafe actions"),
            _("Your answers are the wrong way around. An action is safe when the opponent has no win."),
            [
                lambda position, action: not is_safe(position, action),
                lambda position, action: bool(winning_actions(position.apply(action))),
                lambda position, action: position.actions_left == 2 or not is_safe(position, action),
            ],
        ),
        Mistake(
            "old-position",
            _("Looking for wins before the action instead of after it"),
            _(
                "Your function looks for wins in the old position. apply doesn't change a position: "
                "it returns a new one."
            ),
            [
                lambda position, action: not winning_actions(position),
                lambda position, action: position.actions_left == 2 or not winning_actions(position),
            ],
        ),
        Mistake(
            "always-safe",
            _("Never seeing the opponent's win"),
            _(
                "Your function calls every action safe. "
                "Right after your action the opponent has not won yet: ask what they could do next."
            ),
            lambda position, action: position.apply(action).winner != 1 - position.player,
        ),
    ],
)

# --- choose_action ---


def choose_action(position: Round, wishes: list[Action]) -> Action:
    """A winning action, or else the first safe wish, or else the first wish."""
    wins = winning_actions(position)
    if wins:
        return wins[0]
    for action in wishes:
        if is_safe(position, action):
            return action
    return wishes[0]


def _choice_cases() -> Iterator[Arguments]:
    dice = Random(9)
    for position in _positions():
        wins, safe, unsafe = (dice.sample(group, min(len(group), 2)) for group in _by_outcome(position))
        yield position, unsafe + safe + wins[:1]
        if unsafe and not wins:
            yield position, unsafe
            yield position, safe + unsafe


def _any_win(case: Arguments, expected: Action, actual: Action) -> bool:
    return actual == expected or actual in winning_actions(case[0])


def _draw_choice(case: Arguments, expected: Action, actual: Any) -> Picture:
    if actual is ... or _landing(actual) not in _GARDEN.keys() - {_landing(expected)}:
        return _draw_position(case[0], {expected: "target"}, _("The dot marks the right choice."))
    caption = _("The dot marks the right choice, and the cross yours.")
    return _draw_position(case[0], {actual: "extra", expected: "target"}, caption)


def _first_of(*lists: list[Action]) -> Action:
    """The first action of the first list that has one."""
    return next(actions[0] for actions in lists if actions)


def _safe_ones(position: Round, wishes: list[Action]) -> list[Action]:
    return [action for action in wishes if is_safe(position, action)]


CHOOSE_ACTION = Exercise(
    choose_action,
    cases=_choice_cases,
    form=Form(_("one action"), _tidy_action),
    accept=_any_win,
    paste=partial(_paste_position, "choose_action"),
    picture=_draw_choice,
    hints=[
        _(
            "You have both tools already: winning_actions and is_safe. "
            "Write the three rules one below another."
        ),
        _(
            "winning_actions gives a list, and you return one action. "
            "If the list is not empty, take its first."
        ),
        _("Then loop over wishes, and return as soon as one is safe. The last rule goes after the loop."),
    ],
    gaps=["wins[0]", "is_safe(position, action)", "wishes[0]"],
    mistakes=[
        Mistake(
            "safety-first",
            _("Playing safe instead of winning"),
            _(
                "Your function takes a safe action although it could win. "
                "Look for a win before anything else."
            ),
            lambda position, wishes: _first_of(_safe_ones(position, wishes), wishes),
        ),
        Mistake(
            "never-blocks",
            _("Never blocking"),
            _(
                "When it can't win, "
                "your function takes the first wish even if it is unsafe and another is safe."
            ),
            lambda position, wishes: _first_of(winning_actions(position), wishes),
        ),
        Mistake(
            "last-safe-wish",
            _("Taking the last safe wish"),
            _(
                "Your function takes the last safe wish. "
                "The best wishes come first, so stop when you find one."
            ),
            lambda position, wishes: _first_of(
                winning_actions(position), _safe_ones(position, wishes)[::-1], wishes
            ),
        ),
        Mistake(
            "last-resort",
            _("Taking the last wish when none is safe"),
            _("When no wish is safe, your function takes the last one. It should take the first."),
            lambda position, wishes: _first_of(
                winning_actions(position), _safe_ones(position, wishes), wishes[::-1]
            ),
        ),
        Mistake(
            "ignores-wishes",
            _("Going through all actions instead of the wishes"),
            _("Your function goes through the position's actions in their own order. Follow the wishes."),
            lambda position, wishes: _first_of(
                winning_actions(position), _safe_ones(position, position.actions()), wishes
            ),
        ),
    ],
)

# --- remember_last ---


def remember_last(snapshots: list[Flowers], count: int) -> Flowers:
    """Every tile that is in any of the last count snapshots."""
    if count == 0:
        return {}
    return remember(snapshots[-count:])


REMEMBER_LAST = Exercise(
    remember_last,
    extra=True,
    cases=lambda: [(snapshots, count) for (snapshots,) in _snapshot_cases() for count in (1, 2, 6, 0)],
    form=TILES,
    picture=_draw_memory,
    hints=[
        _("Cut the list down first. Then remember can do the rest."),
        _("snapshots[-count:] is the last count snapshots. What does it give when count is 0?"),
        _("-0 is just 0, so that would be the whole list. Deal with a count of 0 first."),
    ],
    gaps=["count == 0", "snapshots[-count:]"],
    mistakes=[
        Mistake(
            "zero-is-everything",
            _("Remembering everything when the count is 0"),
            _("With a count of 0, your function remembers everything. It should remember nothing."),
            lambda snapshots, count: remember(snapshots[-count:]),
        ),
        Mistake(
            "oldest-kept",
            _("Keeping the oldest snapshots"),
            _("Your function keeps the oldest snapshots. The newest are at the end of the list."),
            lambda snapshots, count: remember(snapshots[:count]),
        ),
    ],
)

# --- my_bot ---
# A learner enters this bot in the class's tournament, so any legal action is right.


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
        dice = Random(seed)
        position = Round(_GARDEN)
        actions: list[Action] = []
        while position.winner is None and len(actions) < 22:
            found[position.view()] = tuple(actions)
            withdraws = len(actions) in withdrawals
            choices = [action for action in position.actions() if isinstance(action, Withdraw) == withdraws]
            actions.append(dice.choice(choices))
            position = position.apply(actions[-1])
    return found


def _ask_often(bot: Function, view: View) -> Any:
    """A bot that uses chance may be illegal only now and then, so a quick one is asked many times."""
    monitor = this_thread.monitor
    is_chancy = any(map(Program(bot).uses, ("random", "Random", "choice", "shuffle", "randint", "sample")))
    with guard.seeded(len(view.history) + 100 * len(view.visible)):
        for _time in range(30 if is_chancy else 1):
            answer = on_a_copy(bot, view)
            if answer not in view.actions() or (monitor and monitor.steps > ACTION_BUDGET.steps // 50):
                break
    return answer


def _paste_view(case: Arguments) -> str:
    actions = re.sub(r"\b(?=[A-Z]\w+\()", "flower.", ", ".join(map(repr, _views()[case[0]])))
    lines = ["position = flower.Round(flower.sample_flowers())"]
    if actions:
        lines.append(f"for action in [{actions}]:\n    position = position.apply(action)")  # not text
    return "\n".join([*lines, "my_bot(position.view())"])


def _tell_illegal(case: Arguments, expected: Action, actual: Action) -> str:
    told = _("It chose {action}, which is not one of view.actions().", action=literal(actual))
    return told + " " + _("A bot that uses chance may do so only now and then.")


def _draw_view(case: Arguments, expected: Action, actual: Any) -> Picture:
    view = case[0]

    return flower.draw(view.insects, flowers=view.visible, caption=_whose_turn(view.player))


def _always_places(view: View) -> Action:
    return Place(min(flower.place_targets({*view.insects[0], *view.insects[1]})))


MY_BOT = Exercise(
    my_bot,
    extra=True,
    cases=lambda: [(view,) for view in _views()],
    form=Form(_("one action"), _tidy_action),
    accept=lambda case, expected, actual: actual in case[0].actions(),
    trial=_ask_often,
    budget=ACTION_BUDGET,
    tell=_tell_illegal,
    paste=_paste_view,
    picture=_draw_view,
    hints=[
        _("Begin with a bot that works: copy the lines of starter_bot, or those of memory_bot."),
        _("Whatever happens, the last line must return one of view.actions()."),
        _("Change one thing at a time, and run flower.try_bot(my_bot) after each change."),
    ],
    gaps=["earlier.visible", "position.apply(action).winner == [[view.player]]"],
    mistakes=[
        Mistake(
            "taken-tile",
            _("Placing an insect on a tile that is taken"),
            _("Your bot places an insect on a tile that is not free. Choose from view.actions()."),
            lambda view: Place((0, 0)),
            sign=lambda case, expected, actual: isinstance(actual, Place) and actual.cell in case[0].visible,
        ),
        Mistake(
            "empty-hand",
            _("Placing an insect when the hand is empty"),
            _("Your bot places an insect when all five are on the board. Choose from view.actions()."),
            _always_places,
            sign=lambda case, expected, actual: (
                isinstance(actual, Place) and len(case[0].insects[case[0].player]) == 5
            ),
        ),
    ],
)
