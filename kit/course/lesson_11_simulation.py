"""Lesson 11: Simulation."""

from collections.abc import Iterator
from itertools import product
from random import Random

from kit.language import _
from kit.learner_code.forms import Form, fraction, list_of, or_none, pair_of, truth, whole_number
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake

# --- What several exercises use ---

# Each game is the players' cards at half-time, and their cards at the end.
Games = list[tuple[list[int], list[int]]]


def _game_cases() -> Iterator[Arguments]:
    of_two = [[9, 5], [5, 9], [7, 7]]
    of_three = [[9, 5, 5], [6, 9, 5], [5, 6, 9], [7, 7, 6], [5, 7, 7]]
    games = [(half, [2 * n for n in end]) for table in (of_two, of_three) for half in table for end in table]
    games += [([9, 5], [8, 4]), ([9, 5], [9, 12]), ([1, 0], [0, 0]), ([0, 0, 1, 2, 3], [4, 4, 1, 2, 5])]
    yield from (([game],) for game in games)
    yield ([],)
    yield from ((list(pair),) for pair in product([games[0], games[1], games[6]], repeat=2))
    dice = Random(11)
    yield from ((dice.choices(games[9:34], k=3 + n),) for n in range(12))


# --- sole_leader ---


def sole_leader(cards: list[int]) -> int | None:
    """The player who alone has the most cards, or None."""
    most = max(cards)
    if cards.count(most) > 1:
        return None
    return cards.index(most)


def _card_cases() -> Iterator[Arguments]:
    # A plain case before the ties.
    yield ([9, 4],)
    for players, counts in (2, (4, 9, 0)), (3, (4, 9, 6, 0)), (4, (4, 10, 9)), (5, (0, 104)):
        yield from ((list(cards),) for cards in product(counts, repeat=players))


def _gives_up_at_first_tie(cards: list[int]) -> int | None:
    for player in range(1, len(cards)):
        if cards[player] == max(cards[:player]):
            return None
    return sole_leader(cards)


SOLE_LEADER = Exercise(
    sole_leader,
    cases=_card_cases,
    form=Form(_("a player's number, or None"), or_none(whole_number)),
    hints=[
        _("First find the best value, as you did for the tokens: max(cards)."),
        _("How many players have that many cards? .count tells you."),
        _("If more than one has, return None. If not, .index tells you which player it is."),
    ],
    gaps=["cards.count(most) > 1", "cards.index([[most]])"],
    mistakes=[
        Mistake(
            "ignores-ties",
            _("Naming a leader when the lead is shared"),
            _("Your function names a leader even when two players share the top place."),
            [lambda cards: cards.index(max(cards)), lambda c: len(c) - 1 - c[::-1].index(max(c))],
        ),
        Mistake(
            "cards-for-player",
            _("Returning the leader's cards instead of the leader"),
            _("Your function returns how many cards the leader has. It should say which player that is."),
            [lambda cards: None if sole_leader(cards) is None else max(cards), lambda cards: max(cards)],
        ),
        Mistake(
            "any-tie",
            _("Letting a tie further down spoil the lead"),
            _("Your function gives up on a tie that is not for first place. Only the top place matters."),
            [
                lambda cards: sole_leader(cards) if len(set(cards)) == len(cards) else None,
                _gives_up_at_first_tie,
            ],
        ),
        Mistake(
            "players-from-one",
            _("Numbering the players from 1"),
            _("Your players are numbered from 1. The first player is player 0."),
            lambda cards: None if sole_leader(cards) is None else cards.index(max(cards)) + 1,
        ),
    ],
)

# --- leads_kept ---


def leads_kept(games: Games) -> list[bool]:
    """For each game with a half-time leader: did that player win alone?"""
    outcomes = []
    for half_time, end in games:
        leader = sole_leader(half_time)
        if leader is not None:
            outcomes.append(sole_leader(end) == leader)
    return outcomes


def _judging(counts: Function, kept: Function) -> Function:
    """A `leads_kept` that lists `kept(half, end)` for each game for which `counts(half, end)` holds."""
    return lambda games: [kept(half, end) for half, end in games if counts(half, end)]


def _has_leader(half: list[int], end: list[int]) -> bool:
    return sole_leader(half) is not None


def _same_leader(half: list[int], end: list[int]) -> bool:
    return sole_leader(half) == sole_leader(end)


LEADS_KEPT = Exercise(
    leads_kept,
    cases=_game_cases,
    form=Form(_("a list of True and False"), list_of(truth)),
    hints=[
        _("Each game is a pair, so unpack it in the loop: for half_time, end in games."),
        _("sole_leader tells you who led at half-time, and also who won. If nobody led, append nothing."),
        _(
            "Start with an empty list. When the half-time leader is not None, append whether the "
            "leader at the end is the same player."
        ),
    ],
    gaps=["leader is not None", "sole_leader(end) == leader"],
    mistakes=[
        Mistake(
            "zero-is-nobody",
            _("Taking player 0 for no leader"),
            _(
                "Your function drops the games that player 0 leads. "
                "In an if, 0 counts as False, as None does."
            ),
            _judging(lambda half, end: sole_leader(half), _same_leader),
        ),
        Mistake(
            "keeps-tied-games",
            _("Counting games with no half-time leader"),
            _("Your function has an entry for a game in which nobody led at half-time. Leave those out."),
            [
                _judging(lambda half, end: True, _same_leader),
                _judging(lambda half, end: True, lambda *game: _has_leader(*game) and _same_leader(*game)),
            ],
        ),
        Mistake(
            "drops-shared-wins",
            _("Leaving out games that end in a tie"),
            _("Your function leaves out a game that ends in a tie. There was a lead, and it was lost."),
            _judging(lambda half, end: None not in (sole_leader(half), sole_leader(end)), _same_leader),
        ),
        Mistake(
            "shared-win-counts",
            _("Counting a shared win as a kept lead"),
            _("Your function counts a shared win. The leader has to win alone."),
            [
                _judging(_has_leader, lambda half, end: end[half.index(max(half))] == max(end)),
                _judging(_has_leader, lambda half, end: end.index(max(end)) == sole_leader(half)),
            ],
        ),
        Mistake(
            "kept-leads-only",
            _("Listing only the leads that were kept"),
            _("Your list has no False in it. The leads that were lost are part of the result too."),
            _judging(lambda *game: _has_leader(*game) and _same_leader(*game), _same_leader),
        ),
    ],
)

# --- estimate ---


def estimate(outcomes: list[bool]) -> tuple[float, float]:
    """The share of the outcomes that are True, and its margin of error."""
    n = len(outcomes)
    share = sum(outcomes) / n
    margin = 2 * (share * (1 - share) / n) ** 0.5
    return (share, margin)


def _outcome_cases() -> Iterator[Arguments]:
    for n in range(2, 6):
        yield from (([True] * kept + [False] * (n - kept),) for kept in [*range(1, n), 0, n])
    yield from [([True],), ([False],), ([False, True, True],), ([False, True, False] * 50,)]


def _with_margin(formula: Function) -> Function:
    """An `estimate` whose margin is `formula(share, n)`."""
    return lambda outcomes: (estimate(outcomes)[0], formula(estimate(outcomes)[0], len(outcomes)))


ESTIMATE = Exercise(
    estimate,
    cases=_outcome_cases,
    form=Form(_("a pair of numbers, (share, margin)"), pair_of(fraction)),
    hints=[
        _("Work out one thing on each line: first n, then the share, then the margin."),
        _("n is the length of the list, and sum(outcomes) counts the Trues."),
        _(
            "Take the coin's formula, and put share and (1 - share) in place of its two halves. "
            "The last 0.5 stays: that is the square root."
        ),
    ],
    gaps=["sum(outcomes) / n", "share * (1 - share) / n"],
    mistakes=[
        Mistake(
            "no-square-root",
            _("Leaving out the square root"),
            _("Your margin has no square root in it. ** 0.5 takes one, and it needs parentheses before it."),
            _with_margin(lambda share, n: 2 * share * (1 - share) / n),
        ),
        Mistake(
            "root-of-a-part",
            _("Taking the square root of the wrong part"),
            _(
                "Your square root covers the wrong part of the formula. "
                "Everything under the root sign, and nothing else, goes in one pair of parentheses."
            ),
            [
                _with_margin(lambda share, n: 2 * share * (1 - share) / n**0.5),
                _with_margin(lambda share, n: (2 * share * (1 - share) / n) ** 0.5),
                _with_margin(lambda share, n: 2 * (share * (1 - share)) ** 0.5 / n),
            ],
        ),
        Mistake(
            "half-the-margin",
            _("Forgetting to double the margin"),
            _("Your margin is half of what it should be. Look at the front of the formula."),
            _with_margin(lambda share, n: (share * (1 - share) / n) ** 0.5),
        ),
        Mistake(
            "coin-margin",
            _("Using the coin's 0.5 for every share"),
            _("Your margin is always that of a coin. Use the share that you measured."),
            _with_margin(lambda share, n: 2 * (0.25 / n) ** 0.5),
        ),
        Mistake(
            "percent",
            _("Answering in percent"),
            _("Your numbers are in percent. A share runs from 0 to 1."),
            lambda outcomes: [100 * number for number in estimate(outcomes)],
        ),
        Mistake(
            "rounded",
            _("Rounding the answer"),
            _("Your numbers are rounded. Keep them exact, and round only when you print."),
            lambda outcomes: [round(number, 2) for number in estimate(outcomes)],
            sign=lambda case, expected, actual: any(
                all(a in (e, round(e, digits)) for e, a in zip(expected, actual, strict=True))
                for digits in range(1, 8)
            ),
        ),
    ],
)

# --- average_gap ---


def average_gap(games: Games) -> float:
    """The average of (most cards - fewest cards) at the end of the games."""
    gaps = [max(end) - min(end) for half_time, end in games]
    return sum(gaps) / len(gaps)


AVERAGE_GAP = Exercise(
    average_gap,
    extra=True,
    cases=lambda: [case for case in _game_cases() if case[0]],
    form=Form(_("a number"), fraction),
    hints=[
        _("Each game is a pair: the cards at half-time, and the cards at the end. You need the second."),
        _("One game's gap is the max of its cards minus the min."),
        _("Make a list of the gaps. Their average is their sum divided by how many there are."),
    ],
    gaps=["max(end) - min(end)", "sum(gaps) / len(gaps)"],
    mistakes=[
        Mistake(
            "half-time",
            _("Measuring the gap at half-time"),
            _("Your function measures the gap at half-time. The end is the second list of each game."),
            lambda games: average_gap([(end, half) for half, end in games]),
        ),
        Mistake(
            "not-divided",
            _("Adding up without dividing"),
            _("Your function adds up the gaps. For an average, divide by the number of games."),
            lambda games: average_gap(games) * len(games),
        ),
    ],
)
