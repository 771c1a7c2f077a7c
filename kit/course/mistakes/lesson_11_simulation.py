"""The mistakes that learners make in lesson 11."""

from kit.course.solutions import estimate, sole_leader
from kit.language import _
from kit.tutor.exercise import Function, Mistake


def judging(counts: Function, kept: Function) -> Function:
    """A `leads_kept` with its own tests, each of the half-time and the final cards."""
    return lambda games: [kept(half, end) for half, end in games if counts(half, end)]


def has_leader(half: list[int], end: list[int]) -> bool:
    return sole_leader(half) is not None


def same_leader(half: list[int], end: list[int]) -> bool:
    return sole_leader(half) == sole_leader(end)


def with_margin(formula: Function) -> Function:
    return lambda outcomes: (estimate(outcomes)[0], formula(estimate(outcomes)[0], len(outcomes)))


SOLE_LEADER = [
    Mistake("ignores-ties", _("Naming a leader when the lead is shared"),
        _("Your function names a leader even when two players share the top place."),
        [lambda cards: cards.index(max(cards)), lambda c: len(c) - 1 - c[::-1].index(max(c))]),
    Mistake("cards-for-player", _("Returning the leader's cards instead of the leader"),
        _("Your function returns how many cards the leader has. It should say which player that is."),
        [lambda cards: None if sole_leader(cards) is None else max(cards), lambda cards: max(cards)]),
    Mistake("any-tie", _("Letting a tie further down spoil the lead"),
        _("Your function gives up on a tie that is not for first place. Only the top place matters."),
        [
            lambda cards: sole_leader(cards) if len(set(cards)) == len(cards) else None,
            lambda cards: (
                None
                if any(count == max(cards[:n]) for n, count in enumerate(cards) if n)
                else sole_leader(cards)
            ),
        ]),
    Mistake("players-from-one", _("Numbering the players from 1"),
        _("Your players are numbered from 1. The first player is player 0."),
        lambda cards: None if sole_leader(cards) is None else cards.index(max(cards)) + 1),
]  # fmt: skip


LEADS_KEPT = [
    Mistake("zero-is-nobody", _("Taking player 0 for no leader"),
        _("Your function drops the games that player 0 leads. In an if, 0 counts as False, as None does."),
        judging(lambda half, end: sole_leader(half), same_leader)),
    Mistake("keeps-tied-games", _("Counting games with no half-time leader"),
        _("Your function has an entry for a game in which nobody led at half-time. Leave those out."),
        [
            judging(lambda half, end: True, same_leader),
            judging(lambda half, end: True, lambda *game: has_leader(*game) and same_leader(*game)),
        ]),
    Mistake("drops-shared-wins", _("Leaving out games that end in a tie"),
        _("Your function leaves out a game that ends in a tie. There was a lead, and it was lost."),
        judging(lambda half, end: None not in (sole_leader(half), sole_leader(end)), same_leader)),
    Mistake("shared-win-counts", _("Counting a shared win as a kept lead"),
        _("Your function counts a shared win. The leader has to win alone."),
        [
            judging(has_leader, lambda half, end: end[half.index(max(half))] == max(end)),
            judging(has_leader, lambda half, end: end.index(max(end)) == sole_leader(half)),
        ]),
    Mistake("kept-leads-only", _("Listing only the leads that were kept"),
        _("Your list has no False in it. The leads that were lost are part of the result too."),
        judging(lambda *game: has_leader(*game) and same_leader(*game), same_leader)),
]  # fmt: skip


ESTIMATE = [
    Mistake("no-square-root", _("Leaving out the square root"),
        _("Your margin has no square root in it. ** 0.5 takes one, and it needs parentheses before it."),
        with_margin(lambda share, n: 2 * share * (1 - share) / n)),
    Mistake("root-of-a-part", _("Taking the square root of the wrong part"),
        _("Your square root covers the wrong part of the formula. "
          "Everything under the root sign, and nothing else, goes in one pair of parentheses."),
        [
            with_margin(lambda share, n: 2 * share * (1 - share) / n**0.5),
            with_margin(lambda share, n: (2 * share * (1 - share) / n) ** 0.5),
            with_margin(lambda share, n: 2 * (share * (1 - share)) ** 0.5 / n),
        ]),
    Mistake("half-the-margin", _("Forgetting to double the margin"),
        _("Your margin is half of what it should be. Look at the front of the formula."),
        with_margin(lambda share, n: (share * (1 - share) / n) ** 0.5)),
    Mistake("coin-margin", _("Using the coin's 0.5 for every share"),
        _("Your margin is always that of a coin. Use the share that you measured."),
        with_margin(lambda share, n: 2 * (0.25 / n) ** 0.5)),
    Mistake("percent", _("Answering in percent"),
        _("Your numbers are in percent. A share runs from 0 to 1."),
        lambda outcomes: [100 * number for number in estimate(outcomes)]),
    Mistake("rounded", _("Rounding the answer"),
        _("Your numbers are rounded. Keep them exact, and round only when you print."),
        lambda outcomes: [round(number, 2) for number in estimate(outcomes)],
        sign=lambda arguments, expected, actual: any(
            all(a in (e, round(e, digits)) for e, a in zip(expected, actual, strict=True))
            for digits in range(1, 8)
        )),
]  # fmt: skip
