"""A first game, which teaches the rules in two short rounds, and then makes way for the chosen game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.game import Game
from kit.banana.players import Seat, Target, seat_players
from kit.banana.rules import Card
from kit.banana.session import Session
from kit.language import _
from kit.view.clock import Clock

TASKS = Card("yellow", "strawberry"), Card("green", "whale")  # red or blue, bananas or frogs
_PILES = (
    [("yellow", "hat"), ("black", "whale")],
    [("red", "flamingo"), ("orange", "eggplant")],
    [("green", "strawberry"), ("pink", "whale")],
    [("purple", "basketball"), ("green", "hat")],
    [("black", "eggplant"), ("yellow", "flamingo")],
    [("pink", "banana"), ("orange", "hat")],
    [("pink", "whale"), ("purple", "strawberry")],
    [("orange", "frog"), ("purple", "flamingo")],
)


@dataclass(frozen=True)
class Step:
    """A step with no targets waits for Next."""

    words: str
    targets: tuple[Target, ...] = ()  # all of them, in any order
    hint: str = ""  # after a wrong try
    then: tuple[Action, ...] = ()
    tasks: Literal["one", "flipped", "both"] = "both"
    things: tuple[str, ...] = ()  # to point out among the true colors
    is_a_riddle: bool = False  # its targets are pointed at only after a wrong try


STEPS = (
    Step(
        _("A yellow strawberry? Strawberries are red, and bananas are yellow! Flip the task."),
        tasks="one",
        things=("strawberry", "banana"),
    ),
    Step(
        _("Its back says what is wanted: red cards, and bananas. Grab them!"),
        (1, 5),
        _("For now, grab only what is red, or a banana."),
        tasks="flipped",
    ),
    Step(
        _("In a race, you flip the tasks in your head. What does the green whale want? Grab it!"),
        (7,),
        _("Whales are blue, and frogs are green. So it wants blue cards, and frogs."),
        things=("whale", "frog"),
        is_a_riddle=True,
    ),
    Step(
        _("Nothing that is wanted is left. Take the blue banana to end the round!"),
        ("banana",),
        _("That card is not wanted. Take the blue banana."),
    ),
    Step(
        _("You win your 3 cards, and 2 for the banana. Whoever leads gets a token: it is no prize!"),
        then=(Reveal(),),
    ),
    Step(
        _("What are tokens for? Make a mistake on purpose: grab the yellow hat."),
        (0,),
        _("Grab the yellow hat, to see what a mistake costs."),
        then=(TakeBanana(1),),
    ),
    Step(_("A mistake costs a card for each token, and you had 2. After 8 rounds, the most cards win!")),
)


class FirstGame(Session):
    """One person is taught, by the kit's own rules, and the bot waits. With `step` None it is any session."""

    step: Step | None = None

    def __init__(
        self, game: Game, seats: Sequence[Seat], *, step: int = 0, clock: Clock | None = None
    ) -> None:
        super().__init__(game, seats, for_players=True, clock=clock)
        self._chosen_game = game
        self.seats = seat_players(1, ["easy"], for_players=True)
        self.state = Game(_PILES, TASKS * 2).apply(Reveal())
        for earlier in STEPS[:step]:
            for action in (*map(_action_for, earlier.targets), *earlier.then):
                self.state = self.state.apply(action)
        self._begin(STEPS[step])

    @property
    def next_step(self) -> str:
        if not self.step:
            return super().next_step
        return _("Play") if self.step is STEPS[-1] else _("Next")

    @property
    def pointed_at(self) -> list[Target]:
        assert self.step
        return [] if self.step.is_a_riddle and self.news != self.step.hint else self._left

    def skip(self) -> None:
        if self.step:
            self.step = None
            self.seats = self.chosen_seats
            self._set_table(self._chosen_game)

    def reach(self, player: int, target: Target, *, again: bool = False) -> None:
        if not self.step:
            return super().reach(player, target, again=again)
        if again or self.stage != "race":
            return
        if not self.step.targets:
            return self.go_on()
        if target not in self._left:
            return self._refuse(player, target, _("Not this!"), self.step.hint)
        self._left.remove(target)
        news = self.news
        self.apply(_action_for(target))
        self.news = news
        if not self._left:
            self._finish_step()

    def go_on(self) -> None:
        if not self.step:
            super().go_on()
        elif self.step is STEPS[-1]:
            self.skip()
        elif self.step.targets:
            self.news = self.step.hint
        else:
            self._finish_step()

    def pause(self) -> None:
        if not self.step:
            super().pause()

    def _finish_step(self) -> None:
        assert self.step
        for action in self.step.then:
            self.state = self.state.apply(action)
        self._begin(STEPS[STEPS.index(self.step) + 1])

    def _begin(self, step: Step) -> None:
        self.step, self._left = step, list(step.targets)
        if self.state.phase != "race":
            self._judge()
        elif not self.flight:
            self._enter("race", "")
        if step.tasks == "flipped":
            self.sound("flip")
            self.animate(0.6)
        self.news, self.refused = step.words, {}


def _action_for(target: Target) -> Action:
    return TakeBanana(0) if target == "banana" else Grab(0, target)
