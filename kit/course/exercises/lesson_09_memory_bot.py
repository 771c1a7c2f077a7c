"""Lesson 09: a bot that remembers, wins and blocks."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from random import Random
from typing import Any

from kit import flower
from kit.course.cases.tiles import COLUMN_LINES, ROW_LINES
from kit.course.mistakes import lesson_09_memory_bot as mistakes
from kit.course.solutions import choose_action, is_safe, remember, winning_actions
from kit.flower.actions import Action, Move, Place, Withdraw
from kit.flower.contracts import TILES
from kit.flower.game import Round
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, FLOWERS, Cell, Flowers
from kit.language import _
from kit.learner_code.forms import TRUTH, Form, WrongShape, literal, members
from kit.tutor.exercise import Arguments, Exercise

_exercise = partial(Exercise, lesson="09_memory_bot")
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


def safety_cases() -> Iterator[Arguments]:
    for position, groups in outcomes():
        for group in groups:
            yield from ((position, action) for action in dict.fromkeys(group[:1] + group[-1:]))


def choice_cases() -> Iterator[Arguments]:
    dice = Random(9)
    for position, groups in outcomes():
        wins, safe, unsafe = (dice.sample(group, min(len(group), 2)) for group in groups)
        yield position, unsafe + safe + wins[:1]
        if unsafe and not wins:
            yield position, unsafe
            yield position, safe + unsafe


def tidy_action(answer: Any) -> Action:
    if not isinstance(answer, Action):
        raise WrongShape
    return answer


def any_win(arguments: Arguments, expected: Action, actual: Action) -> bool:
    return actual == expected or actual in winning_actions(arguments[0])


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


def draw_memory(arguments: Arguments, expected: Flowers, actual: Any) -> Any:
    given = expected if actual is ... else actual
    marks = {cell: "missing" for cell in expected if given.get(cell) != expected[cell]}
    marks |= {cell: "extra" for cell in given if cell not in expected and cell in GARDEN}
    return flower.draw(flowers=expected, marks=marks, caption=_("The tiles that have been seen."))


def draw_wins(arguments: Arguments, expected: list[Action], actual: Any) -> Any:
    if actual is ...:
        return board(arguments[0], dict.fromkeys(expected, "target"))
    extra = {action: "extra" for action in actual if action not in expected}
    return board(arguments[0], extra | {action: "missing" for action in expected if action not in actual})


def draw_safety(arguments: Arguments, expected: bool, actual: Any) -> Any:
    position, action = arguments
    after = position.apply(action)
    if expected:
        return board(position, {action: "target"}, _("The marked action is safe."))
    return board(
        after, {winning_actions(after)[0]: "target"}, _("Your action lets them win on the marked tile.")
    )


def draw_choice(arguments: Arguments, expected: Action, actual: Any) -> Any:
    yours = {} if actual is ... else {actual: "extra"}
    caption = (
        _("The dot marks the right choice, and the cross yours.")
        if yours
        else _("The dot marks the right choice.")
    )
    return board(arguments[0], yours | {expected: "target"}, caption)


EXERCISES = [
    _exercise(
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
        mistakes=mistakes.REMEMBER,
    ),
    _exercise(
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
        mistakes=mistakes.WINNING_ACTIONS,
    ),
    _exercise(
        is_safe,
        cases=safety_cases,
        form=TRUTH,
        paste=partial(paste, "is_safe"),
        picture=draw_safety,
        hints=[
            _("First make the position after the action, with apply. All your questions are about that one."),
            _("Whose turn is it there? If it is still yours, the action is safe."),
            _(
                "If it is theirs, give the new position to winning_actions. "
                "Safe means that the list is empty."
            ),
        ],
        gaps=["after.player == position.player", "winning_actions([[after]])"],
        mistakes=mistakes.IS_SAFE,
    ),
    _exercise(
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
        mistakes=mistakes.CHOOSE_ACTION,
    ),
]
