"""What a board points out in one position: the insect picked up, where it can go, the winning pattern."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from kit.errors import IllegalAction, RuleFault
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.game import Round
from kit.flower.rules import COLS, FLOWERS, ROWS, Cell
from kit.language import _


class Highlights:
    """The learner's rules are asked once for each position or click, never for each frame.

    `ask(question)` gives the answer, or None if one of their functions failed.
    """

    def __init__(self, position: Round, ask: Callable[[Callable[[], Any]], Any]) -> None:
        self.position = position
        self.mine = position.insects[position.player]
        # The flowers that are face up, which a learner's `visible_flowers` may decide.
        self.shown: dict[Cell, str] = ask(lambda: position.visible) or {}
        self.free: frozenset[Cell] = frozenset()
        if position.winner is None and position.in_hand(position.player):
            self.free = frozenset(ask(lambda: position.rules.place_targets(position.occupied)) or ())
        self.pattern = winning_cells(position)
        self.trail: list[Cell] = []  # the stops of the last move, which the session fills in
        self.landed: set[Cell] = set()  # where the last side to act has put insects in its turn
        self.pass_wins = False
        if position.may_pass and position.winner is None:
            # A pattern wins only once the turn ends. A fault in a learner's rule is told at the real pass.
            with suppress(RuleFault):
                self.pass_wins = position.apply(Pass()).winner == position.player
        self.put_down()

    def put_down(self) -> None:
        self.picked: Cell | None = None
        self.is_dragging = False  # the picked insect, or else one from the hand
        self.targets: set[Cell] = set()
        self.leaving: set[Cell] | None = None  # while a player chooses which insects to withdraw

    def choose(self, cell: Cell) -> Action | None:
        """The action that a click on this tile asks for, if the click does more than pick an insect up."""
        if self.leaving is not None:
            if cell not in self.mine:
                raise IllegalAction(_("You can withdraw only your own insects."))
            self.leaving ^= {cell}
        elif self.picked and (cell in self.targets or cell not in self.mine):
            # If the tile is out of reach, the engine will say why.
            return Move(self.picked, cell)
        elif cell == self.picked:
            self.put_down()
        elif cell in self.mine:
            self.pick_up(cell)
        elif cell in self.position.occupied and cell not in self.free:
            # A learner's wrong `place_targets` may call a taken tile free, and then the board obeys it.
            raise IllegalAction(_("That insect is not yours, and its tile is taken."))
        else:
            return Place(cell)
        return None

    def pick_up(self, cell: Cell) -> None:
        self.put_down()
        self.targets = self.position.targets(cell)
        if not self.targets:
            raise IllegalAction(_("That insect has nowhere to go."))
        self.picked = cell

    def choose_withdrawal(self) -> Action | None:
        """The action that the Withdraw button asks for.

        In the variant where a player may withdraw only some insects, the first press starts choosing them.
        """
        if self.position.withdraw == "all" or len(self.mine) < 2 or self.position.winner is not None:
            return Withdraw(self.mine)
        leaving = self.leaving
        self.put_down()
        if leaving is None:
            self.leaving = set()
        return Withdraw(leaving) if leaving else None


def winning_cells(position: Round) -> set[Cell]:
    """The pattern that won, or all the winner's insects if wrong rules saw one that isn't there."""
    if position.winner is None:
        return set()
    own = set(position.insects[position.winner])
    columns = [{(row, col) for row in range(ROWS)} for col in range(COLS)]
    rows = [{(row, col) for col in range(COLS)} for row in range(ROWS)]
    alike = [{cell for cell in own if position.flowers[cell] == kind} for kind in FLOWERS]
    by_points = {1: columns, 2: rows, 3: alike}
    patterns = by_points.get(position.points, [])
    return next((cells for cells in patterns if len(cells) >= 4 and cells <= own), own)
