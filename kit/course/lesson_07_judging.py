"""Lesson 07: count_mistakes, cards_after and award_tokens."""

import random
from collections.abc import Iterator
from itertools import product
from typing import Any

from kit.banana.display.picture import draw
from kit.banana.rules import FACES, MAX_TOKENS, award_tokens, cards_after, count_mistakes, matches
from kit.course.cases.cards import Matches, matching_mistakes, rule, task_pairs, telling_cards
from kit.course.cases.tally_picture import Row, counted, tally
from kit.drawing.svg import Picture
from kit.tutor.exercise import Arguments, Mistake

LESSON = "07_judging"


def _grab_cases() -> list[Arguments]:
    dice = random.Random(0)
    first = task_pairs()[0]
    cases = [
        ([], first),
        *(([card] * copies, first) for card in telling_cards(first, dice) for copies in (1, 2)),
    ]
    for tasks in task_pairs():
        cases.append((dice.choices(telling_cards(tasks, dice), k=dice.choice([1, 2, 3, 4, 6, 12])), tasks))
    cases.append((list(FACES[::2]), first))
    return sorted(cases, key=lambda case: len(case[0]) or 1.5)


def _one_grab_fewer(case: Arguments) -> Iterator[Arguments]:
    grabbed, tasks = case
    return ((grabbed[:at] + grabbed[at + 1 :], tasks) for at in range(len(grabbed)))


def _mistakes_by(judge: Matches) -> Any:
    return lambda grabbed, tasks: sum(not judge(card, tasks) for card in grabbed)


def _draw_grabs(case: Arguments, expected: int, actual: Any) -> Picture:
    grabbed, tasks = case
    marks = {("Grabbed", at): "right" if matches(card, tasks) else "wrong" for at, card in enumerate(grabbed)}
    return draw(
        {"Tasks": tasks, "Grabbed": grabbed}, marks=marks, caption=f"That is {counted(expected, 'mistake')}."
    )


COUNT_MISTAKES = rule(
    "count_mistakes",
    lesson=LESSON,
    cases=_grab_cases,
    smaller=_one_grab_fewer,
    picture=_draw_grabs,
    hints=[
        "A grabbed card is a mistake if it doesn't match. You have a function that says whether it does.",
        "Keep a counter that starts at 0. Two equal wrong cards are two mistakes.",
        "Loop over grabbed, and add 1 for each card where not matches(card, tasks). Return after the loop.",
    ],
    mistakes=[
        Mistake(
            "mistake-for-each-task",
            "count a mistake for each task",
            "Your function counts a mistake for each task that a card doesn't match. "
            "A card is one mistake at most, and only if it matches neither.",
            lambda grabbed, tasks: sum(count_mistakes(grabbed, [task]) for task in tasks),
        ),
        Mistake(
            "right-twice",
            "count a card as right twice",
            "A card that matches twice makes up for a wrong one in your function. Each card counts once.",
            lambda grabbed, tasks: len(grabbed) - sum(matches(card, [t]) for card in grabbed for t in tasks),
        ),
        Mistake(
            "equal-cards-once",
            "count equal wrong cards once",
            "Your function counts equal cards only once. Each wrong grab is a mistake of its own.",
            lambda grabbed, tasks: count_mistakes(list(set(grabbed)), tasks),
        ),
        Mistake(
            "one-at-most",
            "never count past one",
            "Your function never counts past 1. Each wrong card should add to the count.",
            [
                lambda grabbed, tasks: min(1, count_mistakes(grabbed, tasks)),
                lambda grabbed, tasks: count_mistakes(grabbed[-1:], tasks),
            ],
        ),
        Mistake(
            "card-skipped",
            "skip the first or last card",
            "Your function never looks at one of the cards: the first or the last.",
            [
                lambda grabbed, tasks: count_mistakes(grabbed[1:], tasks),
                lambda grabbed, tasks: count_mistakes(grabbed[:-1], tasks),
            ],
        ),
        Mistake(
            "every-card-wrong",
            "count every card as wrong",
            "Your function counts every card as a mistake, the matching ones too.",
            lambda grabbed, tasks: len(grabbed),
        ),
        *matching_mistakes(_mistakes_by),
    ],
)


def _judgings() -> list[Arguments]:
    cases = product([0, 1, 2, 3, 5, 12, 40], [0, 1, 2, 4, 11], [0, 1, 2, 3, 7], range(MAX_TOKENS + 1))
    return sorted(cases, key=sum)


def _draw_judging(case: Arguments, expected: int, actual: Any) -> Picture:
    held, gained, mistakes, tokens = case
    rows = [
        Row("Held", counted(held, "card"), "card", held),
        Row("Gained", counted(gained, "card"), "card", gained),
        Row("Made", counted(mistakes, "mistake"), "mistake", mistakes),
        Row("With", counted(tokens, "token"), "token", tokens),
        Row("Now has", counted(expected, "card"), "card", expected, "right"),
    ]
    return tally(
        rows if actual is ... else [*rows, Row("Yours", counted(actual, "card"), "card", actual, "wrong")]
    )


def _penalty(cost: Any) -> list[Any]:
    """With another penalty, stopping at zero or not."""
    return [
        lambda held, gained, mistakes, tokens: max(0, held + gained - cost(mistakes, tokens)),
        lambda held, gained, mistakes, tokens: held + gained - cost(mistakes, tokens),
    ]


CARDS_AFTER = rule(
    "cards_after",
    lesson=LESSON,
    cases=_judgings,
    picture=_draw_judging,
    hints=[
        "Work one out by hand: 4 cards held, 3 gained, 2 mistakes, 3 tokens. "
        "Each mistake costs one card per token.",
        "The gains are added first, so they can pay for the penalty, which is mistakes times tokens.",
        "Held plus gained, minus the penalty. If that is below zero, the answer is 0: max can do that.",
    ],
    mistakes=[
        Mistake(
            "below-zero",
            "let a player fall below zero",
            "Your function lets a player fall below zero. Nobody can lose more cards than they have.",
            lambda held, gained, mistakes, tokens: held + gained - mistakes * tokens,
        ),
        Mistake(
            "pays-before-gaining",
            "take the penalty before adding the gains",
            "Your function keeps this round's gains safe from the penalty. They can pay for it too.",
            lambda held, gained, mistakes, tokens: cards_after(held, 0, mistakes, tokens) + gained,
        ),
        Mistake(
            "pays-from-gains-only",
            "take the penalty only from the gains",
            "Your function takes the penalty only from this round's gains. The cards already held pay too.",
            lambda held, gained, mistakes, tokens: held + cards_after(0, gained, mistakes, tokens),
        ),
        Mistake(
            "tokens-ignored",
            "charge one card for each mistake",
            "In your function a mistake always costs one card. "
            "It costs one for every token that the player holds.",
            _penalty(lambda mistakes, tokens: mistakes),
        ),
        Mistake(
            "penalty-added",
            "add mistakes and tokens",
            "Your function takes off the mistakes and the tokens. "
            "Each mistake costs one card for every token.",
            [*_penalty(lambda mistakes, tokens: mistakes + tokens), *_penalty(lambda m, t: m and m + t)],
        ),
        Mistake(
            "pays-once",
            "charge only once for several mistakes",
            "Your function doesn't charge for each mistake. "
            "Two mistakes cost twice as much as one, and none cost nothing.",
            [
                *_penalty(lambda mistakes, tokens: tokens * bool(mistakes)),
                *_penalty(lambda mistakes, tokens: tokens),
            ],
        ),
        Mistake(
            "extra-card",
            "charge more than the tokens",
            "A mistake costs too much in your function. "
            "It is one card for each token, so with no tokens it is free.",
            [*_penalty(lambda m, tokens: m * max(tokens, 1)), *_penalty(lambda m, tokens: m * (tokens + 1))],
        ),
        Mistake(
            "all-multiplied",
            "multiply everything by the tokens",
            "Your function multiplies more than the mistakes by the tokens. "
            "Only the penalty depends on them.",
            [
                lambda held, gained, mistakes, tokens: max(0, (held + gained - mistakes) * tokens),
                lambda held, gained, mistakes, tokens: max(0, held + (gained - mistakes) * tokens),
            ],
        ),
        Mistake(
            "min-for-max",
            "use min where they need max",
            "Your function is never above zero. To stay at zero or more, you want the larger of two numbers.",
            lambda held, gained, mistakes, tokens: min(0, held + gained - mistakes * tokens),
        ),
        Mistake(
            "debt-not-zero",
            "don't end at zero when the penalty is too big",
            "When the penalty is more than the player has, they lose everything and end with 0 cards.",
            lambda held, gained, mistakes, tokens: abs(held + gained - mistakes * tokens),
            sign=lambda case, expected, actual: case[0] + case[1] <= case[2] * case[3],
        ),
    ],
)


def _standings() -> list[Arguments]:
    dice = random.Random(0)
    some_tokens = [(1, 1), (0, 0), (2, 1), (1, 3), (4, 4), (5, 1), (1, 5), (5, 5), (4, 5)]
    cases = [
        (list(cards), list(tokens)) for tokens in some_tokens for cards in product([2, 1, 0, 10], repeat=2)
    ]
    for players, repeats in [(3, 5), (4, 2), (5, 1)]:
        for ranks in list(product(range(3), repeat=players)) * repeats:
            worth = dice.choice([(0, 1, 2), (0, 3, 7), (2, 9, 10), (8, 21, 30)])
            cases.append(([worth[rank] for rank in ranks], dice.choices([0, 1, 1, 2, 3, 4, 5], k=players)))
    return cases


def _one_player_fewer(case: Arguments) -> Iterator[Arguments]:
    cards, tokens = case
    for player in range(len(cards)) if len(cards) > 2 else ():
        yield cards[:player] + cards[player + 1 :], tokens[:player] + tokens[player + 1 :]


def _draw_tokens(case: Arguments, expected: list[int], actual: Any) -> Picture:
    rows = []
    for player, (cards, before, after) in enumerate(zip(*case, expected, strict=True)):
        label = f"Player {player}, {counted(cards, 'card')}"
        rows.append(Row(label, f"had {before}, now has {after}", "token", after))
        if actual is not ... and len(actual) == len(expected) and actual[player] != after:
            rows.append(Row("Yours", counted(actual[player], "token"), "token", actual[player], "wrong"))
    return tally(rows)


def _leaders(cards: list[int]) -> list[int]:
    return [player for player, count in enumerate(cards) if count == max(cards) > 0]


def _given_to(players: list[int], tokens: list[int]) -> list[int]:
    return [min(MAX_TOKENS, count + (player in players)) for player, count in enumerate(tokens)]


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


AWARD_TOKENS = rule(
    "award_tokens",
    lesson=LESSON,
    cases=_standings,
    smaller=_one_player_fewer,
    picture=_draw_tokens,
    hints=[
        "Who leads? max(all_cards) is the most that anybody has, and several players may have that many.",
        "A player gets a token if three things hold: they have the most cards, that is more than 0, "
        "and they have fewer than 5 tokens.",
        "Copy all_tokens with list(). Go through the players with enumerate, add 1 in the copy for each "
        "who deserves it, and return the copy.",
    ],
    mistakes=[
        Mistake(
            "tied-leader-forgotten",
            "leave out a tied leader",
            "Several players share the lead here, and your function leaves somebody out. "
            "Each of them gets a token.",
            [
                lambda cards, tokens: _given_to(_leaders(cards)[:1], tokens),
                lambda cards, tokens: _given_to(_leaders(cards)[:2], tokens),
            ],
            sign=_leader_forgotten,
        ),
        Mistake(
            "leads-with-nothing",
            "give a token for no cards",
            "Your function gives tokens when nobody has a card. Nobody leads with no cards.",
            lambda cards, tokens: award_tokens([count + 1 for count in cards], tokens),
            sign=lambda case, expected, actual: max(case[0]) == 0,
        ),
        Mistake(
            "sixth-token",
            "give more than five tokens",
            "Your function gives a sixth token. Five is the most that a player can hold.",
            lambda cards, tokens: [n + (player in _leaders(cards)) for player, n in enumerate(tokens)],
            sign=lambda case, expected, actual: [min(count, MAX_TOKENS) for count in actual] == expected,
        ),
        Mistake(
            "stops-at-four",
            "stop at four tokens",
            "Your function never gives the fifth token. A player can hold up to five.",
            lambda cards, tokens: [
                old if old >= 4 else new for old, new in zip(tokens, award_tokens(cards, tokens), strict=True)
            ],
        ),
        Mistake(
            "runner-up",
            "pass the token on to the runner-up",
            "When the leader already has five tokens, your function gives one to somebody else. "
            "Then nobody gets one.",
            lambda cards, tokens: award_tokens(
                [c * (t < 5) for c, t in zip(cards, tokens, strict=True)], tokens
            ),
            sign=lambda case, expected, actual: (
                bool(_gains(case, actual))
                and {case[1][player] for player in _leaders(case[0])} == {MAX_TOKENS}
                and max(actual) == MAX_TOKENS
            ),
        ),
        Mistake(
            "leader-so-far",
            "reward everybody who leads so far",
            "Your function rewards a player who only beats those before them in the list. "
            "Find the most cards first.",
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
        ),
        Mistake(
            "most-tokens",
            "reward the most tokens, not the most cards",
            "Your function rewards the player with the most tokens. "
            "The leader is the one with the most cards.",
            lambda cards, tokens: award_tokens(tokens, tokens),
        ),
        Mistake(
            "fewest-cards",
            "reward the fewest cards",
            "Your function rewards the player with the fewest cards. The token goes to the leader.",
            lambda cards, tokens: _given_to(
                [p for p, count in enumerate(cards) if count == min(cards)], tokens
            ),
        ),
        Mistake(
            "nobody-rewarded",
            "never give a token",
            "Your function gives the tokens back as they were. "
            "Does your change reach the list that you return?",
            lambda cards, tokens: tokens,
        ),
        Mistake(
            "not-everybody",
            "return a list of another length",
            "Your list should have one number for every player, also for those whose tokens stay the same.",
            lambda cards, tokens: _leaders(cards),
            sign=lambda case, expected, actual: len(actual) != len(expected),
        ),
    ],
)

EXERCISES = [COUNT_MISTAKES, CARDS_AFTER, AWARD_TOKENS]
