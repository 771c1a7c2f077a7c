"""A match as it is played at the table: what is picked up, what is lit, what can be undone. No widget."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from kit.errors import IllegalAction, RuleFault
from kit.flower import messages
from kit.flower.actions import Action, Move, Place, Withdraw
from kit.flower.bots import levels as bots
from kit.flower.display.picture import winning_cells
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import SIDES, Cell
from kit.learner_code.unwritten import unwritten

T = TypeVar("T")

MOST_UNDOS = 200
MOST_FAULTS = 2  # told in full
MOST_PRINTED = 400  # characters
MOST_STOPS = 12  # of a chain on show; a right one has at most 6


class Sitting:
    """The learner's rules are asked once for each position, never for each frame."""

    _printed: str

    def __init__(self, match: Match) -> None:
        self._undos: deque[Match] = deque(maxlen=MOST_UNDOS)
        self._start_afresh(match)
        self.show(match)

    @property
    def round(self) -> Round:
        return self.match.round

    @property
    def mine(self) -> frozenset[Cell]:
        return self.round.insects[self.round.player]

    def show(self, match: Match, news: str = "") -> None:
        self.match, self.news, position = match, news, match.round
        self.trail: list[Cell] = []
        self.shown = self._ask(lambda: position.visible) or {}
        self.free: frozenset[Cell] = frozenset()
        if position.winner is None and position.in_hand(position.player):
            self.free = frozenset(self._ask(lambda: position.rules.place_targets(position.occupied)) or ())
        self.pattern = winning_cells(position)
        self.put_down()

    def put_down(self) -> None:
        self.picked: Cell | None = None
        self.targets: set[Cell] = set()
        self.leaving: set[Cell] | None = None  # while a player chooses which insects to withdraw

    def play(self, action: Action, *, undoable: bool = True) -> None:
        before, after = self.round, self.match.apply(action)
        if undoable:
            self._undos.append(self.match)
            self._start_afresh(after)
        self.show(after)
        if isinstance(action, Move):
            self.trail = self._stops(before, action)
        self.news = messages.what_happened(before.player, action, self.trail, self.shown)

    def replace(self, match: Match, news: str) -> None:
        self._undos.append(self.match)
        self._start_afresh(match)
        self.show(match, news)

    def undo(self) -> None:
        if not self._undos:
            raise IllegalAction("There is nothing to undo.")
        self._start_afresh(self.match)
        self.show(self._undos.pop().with_rules(self.match.rules), "Undone.")

    def stand_in(self) -> None:
        """Go on with the kit's own rule in place of each faulty one."""
        functions = self.match.rules.functions
        working = {name: function for name, function in functions.items() if name not in self.faults}
        news = f"The kit's {', '.join(name for name in functions if name not in working)} stands in."
        self.faults.clear()
        self.show(self.match.with_rules(working), news)

    def choose(self, cell: Cell) -> Action | None:
        """The action that a click on this tile asks for, if the click does more than pick an insect up."""
        self.news = ""
        if self.leaving is not None:
            if cell not in self.mine:
                raise IllegalAction("You can withdraw only your own insects (F9).")
            self.leaving ^= {cell}
        elif self.picked and cell in self.targets:
            return Move(self.picked, cell)
        elif cell == self.picked:
            self.put_down()
        elif cell in self.mine:
            self.put_down()
            if not (targets := self.round.targets(cell)):
                raise IllegalAction(
                    f"The {messages.INSECTS[self.round.player]} on {cell} has nowhere to go (F7)."
                )
            self.picked, self.targets = cell, targets
        elif self.picked:
            return Move(self.picked, cell)  # the engine will say why not
        elif cell in self.round.occupied and cell not in self.free:
            raise IllegalAction(
                f"That is one of the {SIDES[1 - self.round.player]}: the tile is taken (F6, F7)."
            )
        else:
            return Place(cell)
        return None

    def choose_withdrawal(self) -> Action | None:
        """The action that the Withdraw button asks for. Where any may leave, its first press asks which."""
        if self.round.withdraw == "all" or len(self.mine) < 2 or self.round.winner is not None:
            return Withdraw(self.mine)
        leaving, self.news = self.leaving, ""
        self.put_down()
        if leaving is None:
            self.leaving = set()
        return Withdraw(leaving) if leaving else None

    def advice(self) -> str:
        if self.leaving is not None:
            chosen = messages.cell_list(self.leaving) or "none, which cancels"
            return f"Pick the insects to take back, then press Withdraw again. Chosen: {chosen}."
        if self.picked:
            name = messages.INSECTS[self.round.player]
            lit = messages.cell_list(self.targets)
            return (
                f"The {name} on {self.picked} can go to {lit}. Pick one, or the {name} again to put it down."
            )
        return messages.what_to_do(self.match)

    def notice(self) -> str:
        """What is wrong with the learner's functions, and what they have printed since the last action."""
        self._hear(self.match.rules.take_printed())
        faults = list(self.faults.values())
        more = [f"Also not working: {', '.join(list(self.faults)[MOST_FAULTS:])}."] * (
            len(faults) > MOST_FAULTS
        )
        printed = [f"Printed:\n{self._printed.rstrip()}"] if self._printed else []
        return "\n\n".join([*faults[:MOST_FAULTS], *more, *printed])

    def consult(self, bot: bots.Bot) -> Action:
        """The bot's action. A faulty rule stops it only if the action that it would take needs that rule."""
        position = self.round
        actions = self._ask(position.actions)
        if actions == []:
            raise IllegalAction(f"By your rules the {SIDES[position.player]} have no action at all.")
        return bots.ask(bot, (position if actions else position.with_rules(())).view(), hear=self._hear)

    def _hear(self, printed: str) -> None:
        self._printed = (self._printed + printed)[-MOST_PRINTED:]

    def _start_afresh(self, match: Match) -> None:
        self._printed = ""
        self.faults = unwritten(match.rules.functions)  # a learner's function -> what is wrong with it

    def _stops(self, before: Round, move: Move) -> list[Cell]:
        stops = self._ask(lambda: before.route(move.start, move.end), [move.start, move.end])
        if not stops or (stops[0], stops[-1]) != (move.start, move.end):
            told = f"the stops {stops[:MOST_STOPS]}" if stops else "no chain"
            whose = "Your jump_path" if "jump_path" in before.rules.theirs else "With your rules, jump_path"
            self.faults["jump_path"] = f"{whose} found {told} for the move from {move.start} to {move.end}."
        return (stops or [])[:MOST_STOPS]

    def _ask(self, question: Callable[[], T | None], otherwise: T | None = None) -> T | None:
        try:
            return question()
        except RuleFault as fault:
            self.faults[fault.function] = str(fault)
            return otherwise
