"""A learner's bot against the ladder of the kit's bots, by the tournament's rules."""

from dataclasses import dataclass
from functools import partial

from kit.flower.actions import Action
from kit.flower.bots import contest
from kit.flower.bots.arena import (
    check_bot,
    check_count,
    deals_for,
    play_round,
    refuse_while_checking,
    text_table,
)
from kit.flower.bots.contest import ACTION_BUDGET, ENTRY, MAX_ACTIONS, Answer
from kit.flower.bots.levels import LEVELS, Bot, BotFault
from kit.flower.bots.records import Record, Tally
from kit.flower.bots.turning_point import turning_point
from kit.flower.game import Round, View
from kit.language import _, ngettext
from kit.learner_code import guard
from kit.templating import render
from kit.view.progress_bar import bar_of

MOST_FORFEITS = 3  # More would only keep the learner waiting for the same message.


@guard.idle_while_loading
def try_bot(bot: Bot, rounds: int = 6, *, seed: int | None = 1) -> "Tryout":
    """Play `rounds` rounds against each of the kit's bots, and say whether a tournament would accept it."""
    refuse_while_checking()
    check_bot("bot", bot, "flower.try_bot(my_bot)")
    check_count("rounds", rounds)
    deals = deals_for(rounds, seed)
    records: list[Record[str]] = []
    answers: list[Answer] = []

    def ask(learners: Bot, view: View) -> Action:
        answer = contest.answer(learners, view)
        answers.append(answer)
        if answer.action is None:
            raise BotFault(ENTRY, answer.forfeit)
        return answer.action

    entry = partial(ask, bot)  # The loop finds the bot's notes through the partial.
    with bar_of([(level, number) for level in LEVELS for number in range(rounds)]) as bar:
        for level, number in bar:
            deal = deals[number]
            seats: list[tuple[str, Bot]] = [(ENTRY, entry), (level, contest.yardstick(level, deal + 1))]
            if number % 2:
                seats.reverse()
            records.append(play_round(dict(seats), Round.deal(deal), MAX_ACTIONS, deal))
            if sum(record.forfeit is not None for record in records) == MOST_FORFEITS:
                break
    return Tryout(tuple(records), max(one.steps for one in answers), any(one.borrowed for one in answers))


@dataclass(frozen=True, repr=False)
class Tryout:
    """What `try_bot` found. `steps` is the most that one action took."""

    rounds: tuple[Record[str], ...]
    steps: int
    borrowed: bool

    @property
    def accepted(self) -> bool:
        return all(record.forfeit is None for record in self.rounds)

    @property
    def lost(self) -> list[Record[str]]:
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
        if not self.accepted or not self.lost:
            return [draws]
        turn = turning_point(self.lost[0])
        where = _(
            "The first lost round was against {level}. In its replay, look at action {number}.",
            level=self.lost[0].winner,
            number=turn.played + 1,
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
