"""Why an action is not allowed, in words that name the rule."""

from typing import TYPE_CHECKING

from kit.flower.actions import Move, Pass, Place, Withdraw
from kit.flower.contracts import RULEBOOK
from kit.flower.rules import CELLS, INSECTS_EACH, SIDES, Cell

if TYPE_CHECKING:
    from kit.flower.game import Round


def why_not(position: "Round", action: object) -> str:
    """The reason for an action that the round has refused."""
    mine, side = position.insects[position.player], SIDES[position.player]
    match action:
        case Place() if len(mine) >= INSECTS_EACH:
            return f"All {INSECTS_EACH} {side} are on the board (F6)."
        case Place(cell):
            return _why_not_onto(position, cell, "F6") or _by_their(position, "place_targets")
        case Move(start) if start not in mine:
            return f"None of the {side} stands on {start} (F7)."
        case Move(start, end):
            return _why_no_move(position, start, end)
        case Withdraw() if not mine or not action.cells:
            return "Withdrawing needs at least one insect from the board (F10)."
        case Withdraw() if not action.cells <= mine:
            return f"The {side} can withdraw only their own insects (F9)."
        case Withdraw():
            return "A player withdraws all their insects at once (F10)."
        case Pass():
            return "A player may pass only after the first of two actions (F11)."
    return f"{action!r} is not an action: use Place, Move, Withdraw or Pass (F6 to F11)."


def _why_not_onto(position: "Round", cell: Cell, rule: str) -> str | None:
    if cell not in CELLS:
        return f"The cell {cell} is off the board (F1)."
    if cell in position.occupied:
        return f"The tile {cell} is taken: an insect needs a free tile ({rule})."
    return None


def _why_no_move(position: "Round", start: Cell, end: Cell) -> str:
    if start == end:
        return "A move must end on another tile than it started on (F8)."
    if reason := _why_not_onto(position, end, "F7"):
        return reason
    if position.rules.theirs and end in position.with_rules(()).targets(start):
        return _by_their(position, "step_targets", "jump_targets")
    if abs(start[0] - end[0]) == abs(start[1] - end[1]) == 1:
        return "Insects never move diagonally (F7)."
    return f"No single step and no chain of jumps leads from {start} to {end} (F7)."


def _by_their(position: "Round", *names: str) -> str:
    involved = set(names).union(*map(RULEBOOK.builds_on, names))
    theirs = " or ".join(name for name in position.rules.theirs if name in involved)
    return f"The real rules allow this (F6, F7), but your {theirs} does not."
