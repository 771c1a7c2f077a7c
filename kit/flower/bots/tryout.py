"""A learner's bot against the ladder of the kit's bots, by the tournament's rules."""

import random
from dataclasses import dataclass

from kit.flower.actions import Action
from kit.flower.bots import contest
from kit.flower.bots.arena import seeded, text_table
from kit.flower.bots.contest import ACTION_BUDGET, ENTRY, MAX_ACTIONS, Answer
from kit.flower.bots.levels import LEVELS, Bot
from kit.flower.bots.records import Record, Tally
from kit.flower.bots.turning_point import turning_point
from kit.flower.game import Round
from kit.language import _, ngettext
from kit.learner_code import guard
from kit.learner_code.forms import brief
from kit.learner_code.functions import Program
from kit.templating import render
from kit.view.progress_bar import bar_of

MOST_FORFEITS = 3  # More would only keep the learner waiting for the same message.


@guard.idle_while_loading
def try_bot(bot: Bot, rounds: int = 6, *, seed: int | None = 1) -> "Tryout":
    """Play `rounds` rounds against each of the kit's bots, and say whether a tournament would accept it."""
    if guard.is_active():
        raise RuntimeError(_("An arena can't be run while a function is being checked or loaded."))
    if not callable(bot):
        told = _("{name!r} is {value}, not a bot.", name="bot", value=brief(bot))
        advice = _(
            "Write your function's name alone, with no (): {example}", example="flower.try_bot(my_bot)"
        )
        raise TypeError(f"{told} {advice}")
    if not isinstance(rounds, int) or rounds < 1:
        raise ValueError(
            _("`{name}` must be a whole number, at least 1, not {number!r}.", name="rounds", number=rounds)
        )
    dice, program = random.Random(seed), Program(bot)
    deals = [dice.getrandbits(32) for _pair in range(0, rounds, 2)]
    records: list[Record] = []
    answers: list[Answer] = []
    with bar_of([(level, number) for level in LEVELS for number in range(rounds)]) as bar:
        for level, number in bar:
            try:
                with seeded(deals[number // 2]):
                    records.append(_play(bot, level, number % 2, deals[number // 2], answers))
            finally:
                program.restore()  # In a tournament, too, a bot begins each round as it was loaded.
            if sum(record.forfeit is not None for record in records) == MOST_FORFEITS:
                break
    return Tryout(tuple(records), max(one.steps for one in answers), any(one.borrowed for one in answers))


def _play(bot: Bot, level: str, seat: int, deal: int, answers: list[Answer]) -> Record:
    names = (level, ENTRY) if seat else (ENTRY, level)
    start = position = Round.deal(deal)
    opponent = contest.yardstick(level, deal + 1)
    actions: list[Action] = []
    while position.winner is None and len(actions) < MAX_ACTIONS:
        if position.player == seat:
            answers.append(contest.answer(bot, position.view()))
            if (action := answers[-1].action) is None:
                return Record(names, start, tuple(actions), level, forfeit=answers[-1].forfeit)
        else:
            action = opponent(position.view())
        actions.append(action)
        position = position.apply(action)
    winner = None if position.winner is None else names[position.winner]
    return Record(names, start, tuple(actions), winner, position.points)


@dataclass(frozen=True, repr=False)
class Tryout:
    """What `try_bot` found. `steps` is the most that one action took."""

    rounds: tuple[Record, ...]
    steps: int
    borrowed: bool

    @property
    def accepted(self) -> bool:
        return all(record.forfeit is None for record in self.rounds)

    @property
    def lost(self) -> list[Record]:
        """The lost rounds: forfeits first, then from the weakest opponent up."""
        lost = [record for record in self.rounds if record.loser == ENTRY]
        return sorted(lost, key=lambda record: record.forfeit is None)

    def _verdict(self) -> list[str]:
        if not self.accepted:
            return [
                _("Not ready yet: in a tournament, this bot would forfeit rounds."),
                str(self.lost[0].forfeit),
            ]
        share = self.steps / ACTION_BUDGET.steps
        told = [
            _("Ready for the tournament: every action was legal and fast enough."),
            _("Its longest think used {share:.0%} of the steps that are allowed.", share=max(share, 0.01)),
        ]
        if share > 0.5:
            told.append(_("That is close. A busier position may take it over the limit, and cost the round."))
        if self.borrowed:
            told.append(_("It asks one of the kit's bots what to do. Your teacher will be told so."))
        return told

    def _rungs(self) -> dict[str, Tally]:
        played = {level: [record for record in self.rounds if level in record.names] for level in LEVELS}
        return {level: Tally.of(ENTRY, records) for level, records in played.items() if records}

    def _notes(self) -> list[str]:
        draws = ngettext(
            "A round is a draw after {n} action, and counts half.",
            "A round is a draw after {n} actions, and counts half.",
            MAX_ACTIONS,
        )
        if not (self.accepted and self.lost):
            return [draws]
        turn = turning_point(self.lost[0])
        where = _(
            "The first lost round was against {level}. In its replay, look at action {number}.",
            level=self.lost[0].winner,
            number=turn.played,
        )
        return [f"{where} {turn.story}", draws]

    def _headings(self) -> list[str]:
        return [_("opponent"), _("won"), _("drawn"), _("lost"), _("score")]

    def __repr__(self) -> str:
        rows = [[level, *map(str, tally), f"{tally.score:.0%}"] for level, tally in self._rungs().items()]
        return "\n".join([*self._verdict(), "", text_table([self._headings(), *rows]), "", *self._notes()])

    def _repr_html_(self) -> str:
        return render(
            "flower/bots/templates/tryout.html",
            accepted=self.accepted,
            verdict=self._verdict(),
            headings=self._headings(),
            rungs=self._rungs(),
            notes=self._notes(),
        )
