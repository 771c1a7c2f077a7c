"""The end of a round: who was right, what it costs, who gets a token (B9 to B13)."""

from dataclasses import dataclass

from kit.banana.cards import Cards
from kit.banana.rules import Card
from kit.learner_code.rulebook import Rules


@dataclass(frozen=True)
class Verdict:
    """How a round went for one player."""

    right: Cards
    wrong: Cards
    banana: bool | None  # taken rightly, taken too early, or taken by somebody else
    lost: int  # cards paid for mistakes
    new_token: bool
    gained: int
    mistakes: int


@dataclass(frozen=True)
class Judging:
    """Everything that is laid on the table when a round is judged."""

    tasks: Cards
    backs: Cards
    colors: frozenset[str]
    things: frozenset[str]
    still_matching: frozenset[int]  # piles
    cards_before: tuple[int, ...]
    tokens_before: tuple[int, ...]
    cards: tuple[int, ...]
    tokens: tuple[int, ...]
    verdicts: tuple[Verdict, ...]

    @property
    def discarded(self) -> int:
        """How many cards leave the game."""
        unclaimed = 0 if any(verdict.banana for verdict in self.verdicts) else len(self.tasks)
        return unclaimed + sum(len(verdict.wrong) + verdict.lost for verdict in self.verdicts)


def judge(
    rules: Rules,
    taker: int,
    *,
    tasks: Cards,
    tops: tuple[Card | None, ...],
    grabs: tuple[Cards, ...],
    held: tuple[int, ...],
    old_tokens: tuple[int, ...],
) -> Judging:
    """Judge the race that `taker` has just ended, by the game's own rules, right or wrong."""
    backs = tuple(rules.flip(task) for task in tasks)
    colors, things = rules.wanted(tasks)
    still_matching = frozenset(rules.matching_piles(tops, tasks))

    cards, accounts = [], []
    for player, grabbed in enumerate(grabs):
        fits = {card: rules.matches(card, tasks) for card in grabbed}
        right = tuple(card for card in grabbed if fits[card])
        wrong = tuple(card for card in grabbed if not fits[card])
        banana = not still_matching if player == taker else None
        gained = len(right) + (len(tasks) if banana else 0)
        mistakes = rules.count_mistakes(grabbed, tasks) + (1 if banana is False else 0)
        cards.append(rules.cards_after(held[player], gained, mistakes, old_tokens[player]))
        accounts.append((right, wrong, banana, gained, mistakes))

    tokens = tuple(rules.award_tokens(cards, old_tokens))
    verdicts = tuple(
        Verdict(
            right,
            wrong,
            banana,
            lost=held[player] + gained - cards[player],
            new_token=tokens[player] > old_tokens[player],
            gained=gained,
            mistakes=mistakes,
        )
        for player, (right, wrong, banana, gained, mistakes) in enumerate(accounts)
    )
    return Judging(
        tasks,
        backs,
        frozenset(colors),
        frozenset(things),
        still_matching,
        cards_before=held,
        tokens_before=old_tokens,
        cards=tuple(cards),
        tokens=tokens,
        verdicts=verdicts,
    )
