"""Why an action is not allowed, as data. The sentences are in refusal_messages.py."""

from kit import errors
from kit.flower.rules import Cell
from kit.learner_code.rulebook import Rules

MOVING = ("step_targets", "jump_targets")


class Refusal(errors.Refusal):
    """A refusal in Tactic Flower."""


def why_no_placing(cell: Cell, occupied: set[Cell], rules: Rules) -> Refusal:
    usual = rules.book.standard
    if not usual.in_bounds(cell):
        return Refusal("off-board", "F1", cell=cell)
    if theirs := rules.changed("place_targets"):
        reason = "usually-allowed" if cell in usual.place_targets(occupied) else "your-landing"
        return Refusal(reason, "F6", cell=cell, functions=theirs)
    return Refusal("taken", "F6", cell=cell)


def why_no_move(start: Cell, end: Cell, occupied: set[Cell], rules: Rules) -> Refusal:
    """The usual reasons may be untrue of a learner's rules, so those are only said to forbid the move."""
    usual = rules.book.standard
    if not usual.in_bounds(end):
        return Refusal("off-board", "F1", cell=end)
    if theirs := rules.changed(*MOVING):
        allowed = end in usual.step_targets(start, occupied) | usual.jump_targets(start, occupied)
        reason = "usually-allowed" if allowed else "your-move"
        return Refusal(reason, "F7", start=start, end=end, functions=theirs)
    if start == end:
        return Refusal("same-tile", "F8")
    if end in occupied:
        return Refusal("taken", "F7", cell=end)
    if abs(start[0] - end[0]) == abs(start[1] - end[1]) == 1:
        return Refusal("diagonal", "F7")
    return Refusal("out-of-reach", "F7", start=start, end=end)


def why_no_withdrawal(cells: frozenset[Cell], mine: frozenset[Cell]) -> Refusal:
    if not mine or not cells:
        return Refusal("withdraw-nothing", "F10")
    return Refusal("withdraw-some", "F10") if cells <= mine else Refusal("withdraw-others", "F9")
