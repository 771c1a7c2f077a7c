"""Lesson 09: A bot with a memory."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from kit import flower
from kit.course.shared.tiles import COLUMN_LINES, ROW_LINES
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.contest import ACTION_BUDGET, on_a_copy
from kit.flower.contracts import TILES
from kit.flower.game import Round, View
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, FLOWERS, Cell, Flowers
from kit.language import _
from kit.learner_code.forms import TRUTH, Form, WrongShape, literal, members
from kit.tutor.exercise import Arguments, Exercise, Mistake

# --- What several exercises use ---

GARDEN = sample_flowers()


def snapshot_cases() -> Iterator[Arguments]:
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
    larger = [[dice.sample(CELLS, dice.randint(0, 1 + n // 3)) for _ in range(2 + n)] for n in range(28)]
    late = [[(0, 0)], *[[(1, 1)]] * 60, [(3, 4)]]
    for cells in [*small, *larger, late]:
        yield ([{cell: GARDEN[cell] for cell in snapshot} for snapshot in cells],)
    yield ([{(0, 1): "daisy"}, {(0, 2): "bluebell"}],)  # Another deal.


def draw_memory(arguments: Arguments, expected: Flowers, actual: Any) -> Any:
    given = expected if actual is ... else actual
    marks = {cell: "missing" for cell in expected if given.get(cell) != expected[cell]}
    marks |= {cell: "extra" for cell in given if cell not in expected and cell in GARDEN}
    return flower.draw(flowers=expected, marks=marks, caption=_("The tiles that have been seen."))


@cache
def positions() -> list[Round]:
    """One side or both a tile short of each kind of pattern. Random boards almost never are."""
    dice = Random(9)
    patterns = [
        list(map(sorted, COLUMN_LINES)),
        [[cell for cell in CELLS if GARDEN[cell] == name] for name in FLOWERS],
        list(map(sorted, ROW_LINES)),
    ]
    found = []
    for kinds, extras, near, player in product(patterns, range(3), ([0], [1], [0, 1]), (0, 1)):
        sides: list[set[Cell]] = [set(), set()]
        for side in near:
            pattern = dice.choice(kinds)
            sides[side] = set(dice.sample(pattern, len(pattern) - 1)) - sides[1 - side]
        for side in [0, 1] * extras:
            cell = dice.choice(sorted(set(CELLS) - sides[0] - sides[1]))
            if len(sides[side]) < 5 and not flower.round_points(sides[side] | {cell}, GARDEN):
                sides[side].add(cell)
        found.append(Round(GARDEN, sides, player))
    gap, other = {(0, 1), (1, 1), (3, 1)}, {(0, 3), (1, 3), (3, 3)}
    for player in (0, 1):
        order = -1 if player else 1
        found += [
            Round(GARDEN, [{*gap, (2, 0), (0, 4)}, set()][::order], player),  # Only a step wins,
            Round(GARDEN, [{*gap, (2, 3), (0, 4)}, {(2, 2)}][::order], player),  # or only a jump.
            Round(GARDEN, [set(), {*gap, (2, 0), (0, 4)}][::order], player),
            Round(GARDEN, [set(), {*gap, (0, 0), (1, 2)}][::order], player),  # Near, but out of reach.
            Round(GARDEN, [set(), {(0, 1), (1, 1), (3, 1), (2, 3), (0, 4)}][::order], player),  # A bridge.
            Round(GARDEN, [set(), {(0, 1), (1, 3), (2, 0), (0, 3), (3, 3)}][::order], player),
            Round(GARDEN, [gap, other][::order], player, actions_left=2),
            Round(GARDEN, [{*gap, (2, 1)}, set()][::order], player, may_pass=True),
        ]
    return sorted(
        found, key=lambda position: (position.actions_left + position.may_pass, len(position.occupied))
    )


def by_outcome(position: Round) -> list[list[Action]]:
    """The position's winning, other safe and unsafe actions. The lesson's bots don't weigh withdrawals."""
    wins = winning_actions(position)
    others: list[Action] = [
        action for action in position.actions() if action not in wins and not isinstance(action, Withdraw)
    ]
    safe = [action for action in others if is_safe(position, action)]
    return [wins, safe, [action for action in others if action not in safe]]


@cache
def outcomes() -> list[tuple[Round, list[list[Action]]]]:
    return [(position, by_outcome(position)) for position in positions()]


def tidy_action(answer: Any) -> Action:
    if not isinstance(answer, Action):
        raise WrongShape
    return answer


def paste(name: str, arguments: Arguments) -> str:
    position, *rest = arguments
    turn = f"player={position.player}" + ", actions_left=2" * (position.actions_left == 2)
    turn += ", may_pass=True" * position.may_pass
    given = re.sub(r"(Place|Move|Pass)\(", r"flower.\1(", "".join(f", {value}" for value in rest))
    return (
        f"insects = {literal(position.insects)}\n"
        f"position = flower.Round(flower.sample_flowers(), insects, {turn})\n"
        f"{name}(position{given})"
    )


def board(position: Round, marked: dict[Action, str], caption: str = "") -> Any:
    """The position, with a mark where each action lands and an arrow for the first move."""
    marks = {
        a.end if isinstance(a, Move) else a.cell: marked[a] for a in marked if isinstance(a, Move | Place)
    }
    marks = {cell: kind for cell, kind in marks.items() if cell in GARDEN}
    moves = [action for action in marked if isinstance(action, Move) and action in position.actions()]
    side = _("Firebugs to play.") if position.player else _("Butterflies to play.")
    turn = [_("They have two actions.")] * (position.actions_left == 2) + [
        _("They may pass.")
    ] * position.may_pass
    return flower.draw(
        position.insects,
        flowers={cell: GARDEN[cell] for cell in {*position.occupied, *marks}},
        marks=marks,
        path=(position.route(moves[0].start, moves[0].end) or ()) if moves else (),
        caption=" ".join([side, *turn, caption]).strip(),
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
    cases=snapshot_cases,
    form=TILES,
    picture=draw_memory,
    hints=[
        _("Start with an empty dict, {}, before any loop. Return it after all the loops."),
        _(
            "As in the animal example, use two loops: "
            "one over the snapshots, and one over a snapshot's cells."
        ),
        _("snapshot[cell] is the flower on that cell. Store it in your own dict, under the same cell."),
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


def draw_wins(arguments: Arguments, expected: list[Action], actual: Any) -> Any:
    if actual is ...:
        return board(arguments[0], dict.fromkeys(expected, "target"))
    extra = {action: "extra" for action in actual if action not in expected}
    return board(arguments[0], extra | {action: "missing" for action in expected if action not in actual})


def actions_where(test: Any) -> Any:
    """A `winning_actions` with another test(before, action, after)."""
    return lambda position: [a for a in position.actions() if test(position, a, position.apply(a))]


WINNING_ACTIONS = Exercise(
    winning_actions,
    cases=lambda: [(position,) for position in positions()],
    form=Form(
        _("a list of actions"), lambda answer: sorted(set(map(tidy_action, members(answer))), key=repr)
    ),
    paste=partial(paste, "winning_actions"),
    picture=draw_wins,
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
            actions_where(lambda before, action, after: after.winner),
        ),
        Mistake(
            "butterflies-only",
            _("Finding wins for the butterflies only"),
            _("Your function finds only the butterflies' wins. Either side may be the one to act."),
            actions_where(lambda before, action, after: after.winner == 0),
        ),
        Mistake(
            "finds-no-win",
            _("Never finding a win"),
            _(
                "Your function never finds a win. The winner shows in the position after the action, "
                "but by then it is the other player's turn."
            ),
            actions_where(lambda before, action, after: after.winner == after.player),
        ),
        Mistake(
            "placing-only",
            _("Trying only placing"),
            _("Your function finds only wins by placing. A step or a jump can win too."),
            actions_where(lambda before, action, after: after.points and isinstance(action, Place)),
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
            actions_where(lambda before, action, after: after.points and action != Pass()),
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


def safety_cases() -> Iterator[Arguments]:
    for position, groups in outcomes():
        for group in groups:
            yield from ((position, action) for action in dict.fromkeys(group[:1] + group[-1:]))


def draw_safety(arguments: Arguments, expected: bool, actual: Any) -> Any:
    position, action = arguments
    after = position.apply(action)
    if expected:
        return board(position, {action: "target"}, _("The marked action is safe."))
    return board(
        after, {winning_actions(after)[0]: "target"}, _("Your action lets them win on the marked tile.")
    )


IS_SAFE = Exercise(
    is_safe,
    cases=safety_cases,
    form=TRUTH,
    paste=partial(paste, "is_safe"),
    picture=draw_safety,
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


def choice_cases() -> Iterator[Arguments]:
    dice = Random(9)
    for position, groups in outcomes():
        wins, safe, unsafe = (dice.sample(group, min(len(group), 2)) for group in groups)
        yield position, unsafe + safe + wins[:1]
        if unsafe and not wins:
            yield position, unsafe
            yield position, safe + unsafe


def any_win(arguments: Arguments, expected: Action, actual: Action) -> bool:
    return actual == expected or actual in winning_actions(arguments[0])


def draw_choice(arguments: Arguments, expected: Action, actual: Any) -> Any:
    yours = {} if actual is ... else {actual: "extra"}
    caption = (
        _("The dot marks the right choice, and the cross yours.")
        if yours
        else _("The dot marks the right choice.")
    )
    return board(arguments[0], yours | {expected: "target"}, caption)


def first_of(*lists: list[Action]) -> Action:
    return next(actions[0] for actions in lists if actions)


def safe_ones(position: Round, wishes: list[Action]) -> list[Action]:
    return [action for action in wishes if is_safe(position, action)]


CHOOSE_ACTION = Exercise(
    choose_action,
    cases=choice_cases,
    form=Form(_("one action"), tidy_action),
    accept=any_win,
    paste=partial(paste, "choose_action"),
    picture=draw_choice,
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
            lambda position, wishes: first_of(safe_ones(position, wishes), wishes),
        ),
        Mistake(
            "never-blocks",
            _("Never blocking"),
            _(
                "When it can't win, "
                "your function takes the first wish even if it is unsafe and another is safe."
            ),
            lambda position, wishes: first_of(winning_actions(position), wishes),
        ),
        Mistake(
            "last-safe-wish",
            _("Taking the last safe wish"),
            _(
                "Your function takes the last safe wish. "
                "The best wishes come first, so stop when you find one."
            ),
            lambda position, wishes: first_of(
                winning_actions(position), safe_ones(position, wishes)[::-1], wishes
            ),
        ),
        Mistake(
            "last-resort",
            _("Taking the last wish when none is safe"),
            _("When no wish is safe, your function takes the last one. It should take the first."),
            lambda position, wishes: first_of(
                winning_actions(position), safe_ones(position, wishes), wishes[::-1]
            ),
        ),
        Mistake(
            "ignores-wishes",
            _("Going through all actions instead of the wishes"),
            _("Your function goes through the position's actions in their own order. Follow the wishes."),
            lambda position, wishes: first_of(
                winning_actions(position), safe_ones(position, position.actions()), wishes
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
    cases=lambda: [(snapshots, count) for (snapshots,) in snapshot_cases() for count in (1, 2, 6, 0)],
    form=TILES,
    picture=draw_memory,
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


MY_BOT = Exercise(
    my_bot,
    extra=True,
    cases=cases,
    form=Form(_("one action"), tidy_action),
    accept=lambda arguments, expected, actual: actual in arguments[0].actions(),
    trial=on_a_copy,
    budget=ACTION_BUDGET,
    tell=tell,
    paste=paste,
    picture=draw_view,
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
            sign=lambda arguments, expected, actual: (
                isinstance(actual, Place) and actual.cell in arguments[0].visible
            ),
        ),
        Mistake(
            "empty-hand",
            _("Placing an insect when the hand is empty"),
            _("Your bot places an insect when all five are on the board. Choose from view.actions()."),
            _always_places,
            sign=lambda arguments, expected, actual: (
                isinstance(actual, Place) and len(arguments[0].insects[arguments[0].player]) == 5
            ),
        ),
    ],
)
