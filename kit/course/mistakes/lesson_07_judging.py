"""The mistakes that learners make in lesson 07."""

from functools import partial
from typing import Any

from kit.banana.rules import MAX_TOKENS, award_tokens, cards_after, count_mistakes, matches
from kit.course.mistakes.lesson_06_matching import Matches, matching_mistakes
from kit.language import _
from kit.tutor.exercise import Arguments, Mistake


def _mistakes_by(judge: Matches) -> Any:
    return lambda grabbed, tasks: sum(not judge(card, tasks) for card in grabbed)


COUNT_MISTAKES = [
    Mistake("mistake-for-each-task", _("Counting a mistake for each task"),
        _("Your function counts a mistake for each task that a card doesn't match. "
          "A card is one mistake at most, and only if it matches neither."),
        lambda grabbed, tasks: sum(count_mistakes(grabbed, [task]) for task in tasks)),
    Mistake("right-twice", _("Counting a card as right twice"),
        _("A card that matches twice makes up for a wrong one in your function. Each card counts once."),
        lambda grabbed, tasks: len(grabbed) - sum(matches(card, [t]) for card in grabbed for t in tasks)),
    Mistake("equal-cards-once", _("Counting equal wrong cards once"),
        _("Your function counts equal cards only once. Each wrong grab is a mistake of its own."),
        lambda grabbed, tasks: count_mistakes(list(set(grabbed)), tasks)),
    Mistake("one-at-most", _("Never counting past one"),
        _("Your function never counts past 1. Each wrong card should add to the count."),
        [
            lambda grabbed, tasks: min(1, count_mistakes(grabbed, tasks)),
            lambda grabbed, tasks: count_mistakes(grabbed[-1:], tasks),
        ]),
    Mistake("card-skipped", _("Skipping the first or last card"),
        _("Your function never looks at one of the cards: the first or the last."),
        [
            lambda grabbed, tasks: count_mistakes(grabbed[1:], tasks),
            lambda grabbed, tasks: count_mistakes(grabbed[:-1], tasks),
        ]),
    Mistake("every-card-wrong", _("Counting every card as wrong"),
        _("Your function counts every card as a mistake, the matching ones too."),
        lambda grabbed, tasks: len(grabbed)),
    *matching_mistakes(_mistakes_by),
]  # fmt: skip


def _penalty(cost: Any) -> list[Any]:
    """With another penalty, stopping at zero or not."""
    return [
        lambda held, gained, mistakes, tokens: max(0, held + gained - cost(mistakes, tokens)),
        lambda held, gained, mistakes, tokens: held + gained - cost(mistakes, tokens),
    ]


CARDS_AFTER = [
    Mistake("below-zero", _("Letting a player fall below zero"),
        _("Your function lets a player fall below zero. Nobody can lose more cards than they have."),
        lambda held, gained, mistakes, tokens: held + gained - mistakes * tokens),
    Mistake("pays-before-gaining", _("Taking the penalty before adding the gains"),
        _("Your function keeps this round's gains safe from the penalty. They can pay for it too."),
        lambda held, gained, mistakes, tokens: cards_after(held, 0, mistakes, tokens) + gained),
    Mistake("pays-from-gains-only", _("Taking the penalty only from the gains"),
        _("Your function takes the penalty only from this round's gains. The cards already held pay too."),
        lambda held, gained, mistakes, tokens: held + cards_after(0, gained, mistakes, tokens)),
    Mistake("tokens-ignored", _("Charging one card for each mistake"),
        _("In your function a mistake always costs one card. "
          "It costs one for every token that the player holds."),
        _penalty(lambda mistakes, tokens: mistakes)),
    Mistake("penalty-added", _("Adding mistakes and tokens"),
        _("Your function takes off the mistakes and the tokens. "
          "Each mistake costs one card for every token."),
        [*_penalty(lambda mistakes, tokens: mistakes + tokens), *_penalty(lambda m, t: m and m + t)]),
    Mistake("pays-once", _("Charging only once for several mistakes"),
        _("Your function doesn't charge for each mistake. "
          "Two mistakes cost twice as much as one, and none cost nothing."),
        [
            *_penalty(lambda mistakes, tokens: tokens * bool(mistakes)),
            *_penalty(lambda mistakes, tokens: tokens),
        ],
        shows=lambda case: case[2] != 1),
    Mistake("extra-card", _("Charging more than the tokens"),
        _("A mistake costs too much in your function. "
          "It is one card for each token, so with no tokens it is free."),
        [*_penalty(lambda m, tokens: m * max(tokens, 1)), *_penalty(lambda m, tokens: m * (tokens + 1))]),
    Mistake("all-multiplied", _("Multiplying everything by the tokens"),
        _("Your function multiplies more than the mistakes by the tokens. "
          "Only the penalty depends on them."),
        [
            lambda held, gained, mistakes, tokens: max(0, (held + gained - mistakes) * tokens),
            lambda held, gained, mistakes, tokens: max(0, held + (gained - mistakes) * tokens),
        ]),
    Mistake("min-for-max", _("Using min for max"),
        _("Your function is never above zero. To stay at zero or more, you want the larger of two numbers."),
        lambda held, gained, mistakes, tokens: min(0, held + gained - mistakes * tokens)),
    Mistake("never-zero", _("Never going down to zero cards"),
        _("Your function gives 1 where the player has nothing. The lowest number of cards is 0."),
        lambda *case: max(1, cards_after(*case)),
        sign=lambda case, expected, actual: (expected, actual) == (0, 1)),
    Mistake("debt-not-zero", _("Not ending at zero when the penalty takes everything"),
        _("When the penalty takes all that the player has, or more, they end with 0 cards."),
        lambda held, gained, mistakes, tokens: abs(held + gained - mistakes * tokens),
        sign=lambda case, expected, actual: max(1, case[0] + case[1]) <= case[2] * case[3]),
]  # fmt: skip


def _leaders(cards: list[int]) -> list[int]:
    return [player for player, count in enumerate(cards) if count == max(cards) > 0]


def _given_to(players: list[int], tokens: list[int]) -> list[int]:
    return [min(MAX_TOKENS, count + (player in players)) for player, count in enumerate(tokens)]


def _raised_to_five(floor: int, cards: list[int], tokens: list[int]) -> list[int]:
    pairs = zip(cards, tokens, strict=True)
    return [max(n + 1, MAX_TOKENS) if count == max(cards) > floor else n for count, n in pairs]


def _gains(case: Arguments, actual: list[int]) -> set[int] | None:
    """Who was given one token, or None if anything else changed."""
    changes = [after - before for before, after in zip(case[1], actual, strict=False)]
    fits = len(actual) == len(case[1]) and set(changes) <= {0, 1}
    return {player for player, change in enumerate(changes) if change} if fits else None


def _leader_forgotten(case: Arguments, expected: list[int], actual: list[int]) -> bool:
    given = _gains(case, actual)
    return (
        given is not None
        and given <= set(_leaders(case[0]))
        and len(_leaders(case[0])) > 1
        and max(actual) <= 5
    )


AWARD_TOKENS = [
    Mistake("tied-leader-forgotten", _("Leaving out a tied leader"),
        _("Several players share the lead here, and your function leaves somebody out. "
          "Each of them gets a token."),
        [
            lambda cards, tokens: _given_to(_leaders(cards)[:1], tokens),
            lambda cards, tokens: _given_to(_leaders(cards)[:2], tokens),
        ],
        sign=_leader_forgotten),
    Mistake("leads-with-nothing", _("Giving a token for no cards"),
        _("Your function gives tokens when nobody has a card. Nobody leads with no cards."),
        [
            lambda cards, tokens: award_tokens([count + 1 for count in cards], tokens),
            lambda cards, tokens: [n + (c == max(cards)) for c, n in zip(cards, tokens, strict=True)],
        ],
        shows=lambda case: max(case[0]) == 0,
        sign=lambda case, expected, actual: max(case[0]) == 0 and bool(_gains(case, actual))),
    Mistake("sixth-token", _("Giving more than five tokens"),
        _("Your function gives a sixth token. Five is the most that a player can hold."),
        lambda cards, tokens: [n + (player in _leaders(cards)) for player, n in enumerate(tokens)],
        sign=lambda case, expected, actual: [min(count, MAX_TOKENS) for count in actual] == expected),
    Mistake("max-for-min", _("Using max for min"),
        _("Your function jumps to five tokens, but a leader gains just one. "
          "To stay at five or fewer, you want the smaller of two numbers."),
        [partial(_raised_to_five, floor) for floor in (0, -1)],
        shows=lambda case: any(case[1][player] < 4 for player in _leaders(case[0]))),
    Mistake("stops-at-four", _("Stopping at four tokens"),
        _("Your function never gives the fifth token. A player can hold up to five."),
        lambda cards, tokens: [
            old if old >= 4 else new for old, new in zip(tokens, award_tokens(cards, tokens), strict=True)
        ]),
    Mistake("runner-up", _("Passing the token on to the runner-up"),
        _("When the leader already has five tokens, your function gives one to somebody else. "
          "Then nobody gets one."),
        lambda cards, tokens: award_tokens([c * (t < 5) for c, t in zip(cards, tokens, strict=True)], tokens),
        sign=lambda case, expected, actual: (
            bool(_gains(case, actual))
            and {case[1][player] for player in _leaders(case[0])} == {MAX_TOKENS}
            and max(actual) == MAX_TOKENS
        )),
    Mistake("leader-so-far", _("Rewarding everybody who leads so far"),
        _("Your function rewards a player who only beats those before them in the list. "
          "Find the most cards first."),
        [
            lambda cards, tokens, edge=edge: _given_to(
                [
                    p
                    for p, count in enumerate(cards)
                    if count > 0 and count + edge > max(cards[:p], default=0)
                ],
                tokens,
            )
            for edge in (0, 1)
        ],
        shows=lambda case: 0 < case[0][0] < max(case[0])),
    Mistake("most-tokens", _("Rewarding the most tokens, not the most cards"),
        _("Your function rewards the player with the most tokens. "
          "The leader is the one with the most cards."),
        lambda cards, tokens: award_tokens(tokens, tokens)),
    Mistake("fewest-cards", _("Rewarding the fewest cards"),
        _("Your function rewards the player with the fewest cards. The token goes to the leader."),
        lambda cards, tokens: _given_to([p for p, count in enumerate(cards) if count == min(cards)], tokens)),
    Mistake("nobody-rewarded", _("Never giving a token"),
        _("Your function gives the tokens back as they were. "
          "Does your change reach the list that you return?"),
        lambda cards, tokens: tokens),
    Mistake("not-everybody", _("Returning a list of another length"),
        _("Your list should have one number for every player, also for those whose tokens stay the same."),
        lambda cards, tokens: _leaders(cards),
        sign=lambda case, expected, actual: len(actual) != len(expected)),
]  # fmt: skip
