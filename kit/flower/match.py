"""A match of Tactic Flower: rounds until one player is ahead after three or more."""

import random
from dataclasses import dataclass, field
from typing import Any

from kit.errors import IllegalAction
from kit.flower.actions import Action
from kit.flower.game import Round
from kit.language import _
from kit.learner_code.rulebook import Rules, Using
from kit.templating import render


@dataclass(frozen=True, init=False, repr=False)
class Match:
    """A match. Each method gives a new Match and leaves this one as it is."""

    round: Round
    results: tuple[tuple[int, int], ...]
    winner: int | None
    starter: int = field(compare=False)  # of this round
    played: tuple[Action, ...] = field(compare=False)  # in this round
    _seed: int | str = field(compare=False)
    _deals: int = field(compare=False)

    def __init__(
        self,
        seed: int | str | None = None,
        first: int = 0,
        withdraw: str = "all",
        *,
        using: Using = (),
        position: Round | None = None,
    ) -> None:
        """With `position`, the first round starts there, and it decides `first` and `withdraw`."""
        seed = random.Random().getrandbits(64) if seed is None else seed
        if position is None:
            position = Round.deal(seed, first, withdraw, using=using)
        elif not isinstance(position, Round):
            raise TypeError(_("position must be a flower.Round, not {kind}.", kind=type(position).__name__))
        elif using:
            position = position.with_rules(using)
        # The fields are frozen, so they are set behind the dataclass's back.
        vars(self).update(results=(), winner=None, starter=position.player, played=(), _seed=seed, _deals=1)
        vars(self).update(vars(self._with_round(position)))

    @property
    def rules(self) -> Rules:
        return self.round.rules

    @property
    def scores(self) -> tuple[int, int]:
        first, second = (sum(points for winner, points in self.results if winner == side) for side in (0, 1))
        return first, second

    @property
    def round_number(self) -> int:
        """The round on show, from 1."""
        return len(self.results) + 1 if self.round.winner is None else len(self.results)

    def apply(self, action: Action) -> "Match":
        """The match after the action. A won round stays on show until `next_round`."""
        self._refuse_if_over()
        return self._with_round(self.round.apply(action))._changed(played=(*self.played, action))

    def next_round(self) -> "Match":
        """Deal the next round, which the loser starts."""
        self._refuse_if_over()
        if self.round.winner is None:
            raise IllegalAction(_("The next round is dealt only when this one has been won."), "F14")
        return self._dealt(1 - self.round.winner)

    def redeal(self) -> "Match":
        """Give up a stuck round: no points, new tiles, and the same player starts."""
        self._refuse_if_over()
        if self.round.winner is not None:
            sentence = _("A round that has been won can't be dealt again: start the next one.")
            raise IllegalAction(sentence, "F16")
        return self._dealt(self.starter)

    def with_rules(self, using: Using) -> "Match":
        """The same match, played on by other rules."""
        return self._changed(round=self.round.with_rules(using))

    def reshuffled(self) -> "Match":
        """The same match, with other deals to come."""
        return self._changed(_seed=random.Random().getrandbits(64))

    def _refuse_if_over(self) -> None:
        if self.winner is not None:
            raise IllegalAction(_("The match is over."), "F15")

    def _with_round(self, position: Round) -> "Match":
        if position.winner is None:
            return self._changed(round=position)
        results = (*self.results, (position.winner, position.points))
        winner = position.rules.match_winner(list(results))
        return self._changed(round=position, results=results, winner=winner)

    def _dealt(self, starter: int) -> "Match":
        dealt = Round.deal(f"{self._seed}/{self._deals}", starter, self.round.withdraw, using=self.rules)
        return self._changed(round=dealt, starter=starter, played=(), _deals=self._deals + 1)

    def _changed(self, **changes: Any) -> "Match":
        match = Match.__new__(Match)
        vars(match).update(vars(self), **changes)
        return match

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self.round}"

    def _repr_html_(self) -> str:
        picture = self.round._repr_html_()
        return render("flower/display/templates/match.html", headline=self._headline(), picture=picture)

    def _repr_svg_(self) -> str:
        return self.round._repr_svg_()

    def _headline(self) -> str:
        first, second = self.scores
        score = _("Round {number}. Score: butterflies {first}, firebugs {second}.")
        score = score.format(number=self.round_number, first=first, second=second)
        endings = _("The butterflies win the match."), _("The firebugs win the match.")
        return score if self.winner is None else f"{score} {endings[self.winner]}"
