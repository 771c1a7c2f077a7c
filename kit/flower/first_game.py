"""A first game that teaches the rules, one action at a time, and then becomes the chosen match."""

from collections.abc import Set
from dataclasses import dataclass

from kit.errors import IllegalAction
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.game import Round
from kit.flower.layouts import sample_flowers
from kit.flower.match import Match
from kit.flower.real_match import LOOKING, RealMatch
from kit.flower.rules import Cell
from kit.flower.session import HOP
from kit.language import _


@dataclass(frozen=True, kw_only=True)
class Step:
    """The player has the butterflies. With no `outcome` to read, play runs on into the next step."""

    rule: str
    task: str  # short enough for the picture
    butterflies: Set[Cell] = frozenset()
    firebugs: Set[Cell] = frozenset()
    firebugs_withdraw: bool = False  # before the player acts
    action: Action
    from_memory: bool = False  # the tile is marked only after a wrong try
    replies: tuple[Action, ...] = ()
    outcome: str = ""

    def position(self) -> Round:
        player, may_pass = int(self.firebugs_withdraw), isinstance(self.action, Pass)
        return Round(sample_flowers(), (self.butterflies, self.firebugs), player, may_pass=may_pass)


_FOUR_OF_A_ROW = frozenset({(3, 0), (3, 1), (3, 2), (3, 3)})
_SCATTERED = frozenset({(0, 0), (0, 1), (1, 4), (2, 3), (3, 0)})

STEPS = (
    Step(
        rule=_("You have five butterflies. Each tile hides a flower."),
        task=_("Put a butterfly on the marked tile."),
        action=Place((2, 0)),
        replies=(Place((1, 1)),),
    ),
    Step(
        rule=_("A poppy! Remember it: it shows only while an insect stands there."),
        task=_("Move your butterfly one step up."),
        butterflies={(2, 0)},
        firebugs={(1, 1)},
        action=Move((2, 0), (1, 0)),
        replies=(Place((2, 2)),),
    ),
    Step(
        rule=_("An insect can also jump over a neighbor, again and again."),
        task=_("Jump over both firebugs in one move."),
        butterflies={(1, 0)},
        firebugs={(1, 1), (2, 2)},
        action=Move((1, 0), (3, 2)),
        outcome=_("So on your turn you place, step or jump. Insects never move diagonally."),
    ),
    Step(
        rule=_("Any one of three patterns wins a round. The easiest is a column."),
        task=_("Fill the column."),
        butterflies={(0, 2), (1, 2), (3, 2)},
        firebugs={(0, 4), (1, 1), (2, 3)},
        action=Place((2, 2)),
        outcome=_("A full column wins the round: 1 point."),
    ),
    Step(
        rule=_("Four flowers alike win too, and you stand on three poppies."),
        task=_("Where was your very first poppy?"),
        butterflies={(0, 1), (1, 3), (3, 2)},
        firebugs={(0, 4), (1, 1), (2, 3)},
        action=Place((2, 0)),
        from_memory=True,
        outcome=_("Four flowers alike: 3 points. It pays to remember!"),
    ),
    Step(
        rule=_("Badly placed? You can take all your insects back."),
        task=_("Press Withdraw."),
        butterflies=_SCATTERED,
        firebugs={(1, 1), (2, 2)},
        action=Withdraw(_SCATTERED),
        replies=(Place((0, 2)), Place((3, 3))),
        outcome=_("That has a price: the other side gets two actions."),
    ),
    Step(
        rule=_("Now the firebugs withdraw, so you get two actions."),
        task=_("Fill the row."),
        butterflies=_FOUR_OF_A_ROW,
        firebugs={(0, 3), (1, 1), (3, 4)},
        firebugs_withdraw=True,
        action=Place((3, 4)),
    ),
    Step(
        rule=_("You win only when your turn ends. You don't need the second action."),
        task=_("Press Pass."),
        butterflies=_FOUR_OF_A_ROW | {(3, 4)},
        action=Pass(),
        outcome=_("A full row: 2 points. Whoever has more points after three rounds wins the match."),
    ),
)


class FirstGame(RealMatch):
    """An ordinary match, but for the time between `teach` and `start_match`."""

    step: Step | None = None
    _has_missed = False
    _has_acted = False
    _replies: tuple[Action, ...] = ()  # that the firebugs have yet to play

    def teach(self, step: Step) -> None:
        """The steps are played by the kit's rules, whatever the match will run on."""
        self.step, self._has_missed, self._has_acted = step, False, False
        self._replies = (Withdraw(step.firebugs),) if step.firebugs_withdraw else ()
        self._show(Match(position=step.position()), "")

    def start_match(self) -> None:
        if self.step:
            self.step = None
            self.begin()

    @property
    def step_number(self) -> int:
        """From 0."""
        return STEPS.index(self.step)

    @property
    def marked(self) -> list[Cell]:
        """The tiles that the step's insect is to visit, as far as the player is told."""
        if not self.step or not self.may_act or (self.step.from_memory and not self._has_missed):
            return []
        match self.step.action:
            case Place(cell):
                return [cell]
            case Move(start, end):
                return self.state.round.route(start, end) or []
        return []

    @property
    def is_bots_turn(self) -> bool:
        return bool(self._replies) if self.step else super().is_bots_turn

    @property
    def shows_result(self) -> bool:
        return (self._has_acted and not self._replies) if self.step else super().shows_result

    @property
    def message(self) -> str:
        if not self.step:
            return super().message
        if self._has_acted:
            return self.step.outcome
        if self._replies:
            return self.step.rule
        return f"{self.news or self.step.rule}\n{self.step.task}"

    def go_on(self) -> None:
        if not self.step:
            super().go_on()
        elif self.step is STEPS[-1]:
            self.start_match()
        else:
            self.teach(STEPS[self.step_number + 1])

    def choose(self, cell: Cell) -> None:
        if self.step and self.shows_result:
            raise IllegalAction(_("Press Next."))
        super().choose(cell)

    def undo(self) -> None:
        if self.step:
            raise IllegalAction(_("There is nothing to undo."))
        super().undo()

    def _play(self, action: Action, *, by_bot: bool = False, hop: float = HOP) -> None:
        step = self.step
        if step and not by_bot:
            self._insist_on(step, action)
            self._replies, self._has_acted = step.replies, bool(step.outcome)
            if not step.outcome:
                self.step = STEPS[self.step_number + 1]
        super()._play(action, by_bot=by_bot, hop=hop)
        if step:
            self.news = ""  # one thing to read at a time
            if self.shows_result and not self.is_result_held:
                self.hold_result()

    def _insist_on(self, step: Step, action: Action) -> None:
        if self._has_acted:
            raise IllegalAction(_("Press Next."))
        self.state.apply(action)  # what the rules forbid is refused in their own words
        if action != step.action:
            stops_early = isinstance(action, Move) and action.end in self.marked[1:-1]
            self._has_missed = True
            self.highlights.put_down()
            if step.from_memory:
                raise IllegalAction(_("Not quite. It is marked now."))
            if stops_early:
                raise IllegalAction(_("For a chain of jumps, pick only its last tile."))
            raise IllegalAction(_("In a match you may do that, but first try this:"))

    def _bots_pause(self) -> float:
        return LOOKING if self.step else super()._bots_pause()

    def _bot_plays(self) -> None:
        if not self.step:
            super()._bot_plays()
            return
        reply, self._replies = self._replies[0], self._replies[1:]
        self._play(reply, by_bot=True, hop=self.bots_hop)
