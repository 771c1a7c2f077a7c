"""Lesson 07: Judging a round."""

import random
from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import ge, gt
from typing import Any

from kit import banana
from kit.banana.contracts import COUNTS
from kit.banana.rules import FACES, MAX_TOKENS, award_tokens, cards_after, count_mistakes, matches
from kit.course.shared.cards import CARDS, TASKS, Matches, matching_mistakes, task_pairs, telling_cards
from kit.course.shared.tally_picture import Row, counted, tally
from kit.language import _, ngettext
from kit.learner_code.forms import Form, set_of, whole_number
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


def _standings() -> list[Arguments]:
    """Cases (all_cards, all_tokens) with every order of the players, ties too."""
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
    if len(cards) > 2:
        for player in range(len(cards)):
            yield cards[:player] + cards[player + 1 :], tokens[:player] + tokens[player + 1 :]


def _draw_tokens(case: Arguments, expected: list[int], actual: Any) -> Picture:
    rows = []
    for player, (cards, before, after) in enumerate(zip(*case, expected, strict=True)):
        label = ngettext("Player {player}, {n} card", "Player {player}, {n} cards", cards, player=player)
        rows.append(
            Row(label, _("had {before}, now has {after}", before=before, after=after), "token", after)
        )
        if actual is not ... and len(actual) == len(expected) and actual[player] != after:
            rows.append(counted(_("Yours"), actual[player], "token", "wrong"))
    return tally(rows)


# --- count_mistakes ---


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
    # The fewest cards first, but one card shows more than none.
    return sorted(cases, key=lambda case: (max(len(case[0]), 1), not case[0]))


def _one_grab_fewer(case: Arguments) -> Iterator[Arguments]:
    grabbed, tasks = case
    return ((grabbed[:at] + grabbed[at + 1 :], tasks) for at in range(len(grabbed)))


def _draw_grabs(case: Arguments, expected: int, actual: Any) -> Picture:
    grabbed, tasks = case
    title = _("Grabbed")
    marks = {(title, at): "right" if matches(card, tasks) else "wrong" for at, card in enumerate(grabbed)}
    caption = ngettext("That is {n} mistake.", "That is {n} mistakes.", expected)
    return banana.draw({_("Tasks"): tasks, title: grabbed}, marks=marks, caption=caption)


def _mistakes_by(judge: Matches) -> Function:
    """A count_mistakes that is built on this version of matches."""
    return lambda grabbed, tasks: sum(not judge(card, tasks) for card in grabbed)


COUNT_MISTAKES = rule_exercise(
    "count_mistakes",
    cases=_grab_cases,
    smaller=_one_grab_fewer,
    picture=_draw_grabs,
    showcase=(CARDS, TASKS),
    hints=[
        _("A grabbed card is a mistake if it doesn't match. You have a function that says whether it does."),
        _("Keep a counter that starts at 0. Two equal wrong cards are two mistakes."),
        _(
            "Loop over grabbed, and add 1 for each card where not matches(card, tasks). "
            "Return after the loop."
        ),
    ],
    gaps=["0", "not matches(card, tasks)"],
    mistakes=[
        Mistake(
            "mistake-for-each-task",
            _("Counting a mistake for each task"),
            _(
                "Your function counts a mistake for each task that a card doesn't match. "
                "A card is one mistake at most, and only if it matches neither."
            ),
            lambda grabbed, tasks: sum(count_mistakes(grabbed, [task]) for task in tasks),
        ),
        Mistake(
            "right-twice",
            _("Counting a card as right twice"),
            _("A card that matches twice makes up for a wrong one in your function. Each card counts once."),
            lambda grabbed, tasks: len(grabbed) - sum(matches(card, [t]) for card in grabbed for t in tasks),
        ),
        Mistake(
            "equal-cards-once",
            _("Counting equal wrong cards once"),
            _("Your function counts equal cards only once. Each wrong grab is a mistake of its own."),
            lambda grabbed, tasks: count_mistakes(list(set(grabbed)), tasks),
        ),
        Mistake(
            "one-at-most",
            _("Never counting past one"),
            _("Your function never counts past 1. Each wrong card should add to the count."),
            [
                lambda grabbed, tasks: min(1, count_mistakes(grabbed, tasks)),
                lambda grabbed, tasks: count_mistakes(grabbed[-1:], tasks),
            ],
        ),
        Mistake(
            "card-skipped",
            _("Skipping the first or last card"),
            _("Your function never counts one of the cards: the first or the last."),
            [
                lambda grabbed, tasks: count_mistakes(grabbed[1:], tasks),
                lambda grabbed, tasks: count_mistakes(grabbed[:-1], tasks),
            ],
        ),
        Mistake(
            "every-card-wrong",
            _("Counting every card as wrong"),
            _("Your function counts every card as a mistake, the matching ones too."),
            lambda grabbed, tasks: len(grabbed),
        ),
        *matching_mistakes(_mistakes_by),
    ],
)

# --- cards_after ---


def _judgings() -> list[Arguments]:
    cases = product([0, 1, 2, 3, 5, 12, 40], [0, 1, 2, 4, 11], [0, 1, 2, 3, 7], range(MAX_TOKENS + 1))
    return sorted(cases, key=sum)


def _draw_judging(case: Arguments, expected: int, actual: Any) -> Picture:
    held, gained, mistakes, tokens = case
    rows = [
        counted(_("Held"), held, "card"),
        counted(_("Gained"), gained, "card"),
        counted(_("Mistakes"), mistakes, "mistake"),
        counted(_("Tokens"), tokens, "token"),
        counted(_("Now has"), expected, "card", "right"),
    ]
    if actual is not ...:
        rows.append(counted(_("Yours"), actual, "card", "wrong"))
    return tally(rows)


def _penalty(cost: Function) -> list[Function]:
    """Two versions of cards_after whose penalty is `cost(mistakes, tokens)`. Only one stops at zero."""
    return [
        lambda held, gained, mistakes, tokens: max(0, held + gained - cost(mistakes, tokens)),
        lambda held, gained, mistakes, tokens: held + gained - cost(mistakes, tokens),
    ]


CARDS_AFTER = rule_exercise(
    "cards_after",
    cases=_judgings,
    picture=_draw_judging,
    showcase=(10, 3, 2, 3),
    hints=[
        _(
            "Work one out by hand: 4 cards held, 3 gained, 2 mistakes, 3 tokens. "
            "Each mistake costs one card per token."
        ),
        _("The gains are added first, so they can pay for the penalty, which is mistakes times tokens."),
        _("Held plus gained, minus the penalty. If that is below zero, the answer is 0: max can do that."),
    ],
    gaps=["mistakes * tokens", "held + gained - penalty", "max(left, [[0]])"],
    mistakes=[
        Mistake(
            "below-zero",
            _("Letting a player fall below zero"),
            _("Your function lets a player fall below zero. Nobody can lose more cards than they have."),
            lambda held, gained, mistakes, tokens: held + gained - mistakes * tokens,
        ),
        Mistake(
            "pays-before-gaining",
            _("Taking the penalty before adding the gains"),
            _("Your function keeps this round's gains safe from the penalty. They can pay for it too."),
            lambda held, gained, mistakes, tokens: cards_after(held, 0, mistakes, tokens) + gained,
        ),
        Mistake(
            "pays-from-gains-only",
            _("Taking the penalty only from the gains"),
            _(
                "Your function takes the penalty only from this round's gains. "
                "The cards already held pay too."
            ),
            lambda held, gained, mistakes, tokens: held + cards_after(0, gained, mistakes, tokens),
        ),
        Mistake(
            "tokens-ignored",
            _("Charging one card for each mistake"),
            _(
                "In your function a mistake always costs one card. "
                "It costs one for every token that the player holds."
            ),
            _penalty(lambda mistakes, tokens: mistakes),
        ),
        Mistake(
            "penalty-added",
            _("Adding mistakes and tokens"),
            _(
                "Your function takes off the mistakes and the tokens. "
                "Each mistake costs one card for every token."
            ),
            [
                *_penalty(lambda mistakes, tokens: mistakes + tokens),
                *_penalty(lambda mistakes, tokens: mistakes + tokens if mistakes else 0),
            ],
        ),
        Mistake(
            "pays-once",
            _("Charging only once for several mistakes"),
            _(
                "Your function doesn't charge for each mistake. "
                "Two mistakes cost twice as much as one, and none cost nothing."
            ),
            [
                *_penalty(lambda mistakes, tokens: tokens if mistakes else 0),
                *_penalty(lambda mistakes, tokens: tokens),
            ],
            shows=lambda case: case[2] != 1,
        ),
        Mistake(
            "extra-card",
            _("Charging more than the tokens"),
            _(
                "A mistake costs too much in your function. "
                "It is one card for each token, so with no tokens it is free."
            ),
            [
                *_penalty(lambda mistakes, tokens: mistakes * max(tokens, 1)),
                *_penalty(lambda mistakes, tokens: mistakes * (tokens + 1)),
            ],
        ),
        Mistake(
            "all-multiplied",
            _("Multiplying everything by the tokens"),
            _(
                "Your function multiplies more than the mistakes by the tokens. "
                "Only the penalty depends on them."
            ),
            [
                lambda held, gained, mistakes, tokens: max(0, (held + gained - mistakes) * tokens),
                lambda held, gained, mistakes, tokens: max(0, held + (gained - mistakes) * tokens),
            ],
        ),
        Mistake(
            "min-for-max",
            _("Using min for max"),
            _(
                "Your function is never above zero. "
                "To stay at zero or more, you want the larger of two numbers."
            ),
            lambda held, gained, mistakes, tokens: min(0, held + gained - mistakes * tokens),
        ),
        Mistake(
            "never-zero",
            _("Never going down to zero cards"),
            _("Your function gives 1 where the player has nothing. The lowest number of cards is 0."),
            lambda *case: max(1, cards_after(*case)),
            sign=lambda case, expected, actual: (expected, actual) == (0, 1),
        ),
        Mistake(
            "debt-not-zero",
            _("Not ending at zero when the penalty takes everything"),
            _("When the penalty takes all that the player has, or more, they end with 0 cards."),
            lambda held, gained, mistakes, tokens: abs(held + gained - mistakes * tokens),
            sign=lambda case, expected, actual: max(1, case[0] + case[1]) <= case[2] * case[3],
        ),
    ],
)

# --- leading_players ---


def leading_players(all_cards: list[int]) -> set[int]:
    """The numbers of the players with the most cards. Nobody leads with 0."""
    most = max(all_cards)
    found = set()
    for player, cards in enumerate(all_cards):
        if cards == most and cards > 0:
            found.add(player)
    return found


def _draw_cards(case: Arguments, expected: set[int], actual: Any) -> Picture:
    return tally([counted(_("Player {n}", n=player), cards, "card") for player, cards in enumerate(case[0])])


LEADING_PLAYERS = Exercise(
    leading_players,
    extra=True,
    cases=[(list(cards),) for players in (2, 3, 4) for cards in product((7, 4, 0), repeat=players)][1:],
    form=Form(_("a set of players' numbers"), set_of(whole_number)),
    picture=_draw_cards,
    showcase=([4, 7, 7],),
    hints=[
        _("First find the best value: max(all_cards)."),
        _("for player, cards in enumerate(all_cards): gives you each player's number and cards."),
        _("Add the player to a set if their cards are equal to the best value, and more than 0."),
    ],
    gaps=["max(all_cards)", "cards == most and cards > 0"],
    mistakes=[
        Mistake(
            "one-leader",
            _("Finding only one of the tied leaders"),
            _("Your function finds only one leader. Players who tie for the most cards all lead."),
            [lambda cards: {cards.index(max(cards))}, lambda cards: sorted(leading_players(cards))[:1]],
            shows=lambda case: len(leading_players(*case)) > 1,
        ),
        Mistake(
            "leads-with-nothing",
            _("Letting a player lead with no cards"),
            _("Your function lets players lead with 0 cards. Then nobody leads."),
            lambda cards: leading_players([count + 1 for count in cards]),
        ),
        Mistake(
            "cards-not-players",
            _("Returning cards instead of players"),
            _("Your function gives a number of cards. It should give the numbers of the players."),
            [lambda cards: {max(cards)} - {0}, lambda cards: {max(cards)}],
        ),
    ],
)

# --- award_tokens ---


def _leaders(cards: list[int]) -> list[int]:
    return [player for player, count in enumerate(cards) if count == max(cards) > 0]


def _given_to(players: list[int], tokens: list[int]) -> list[int]:
    """The tokens after each of these players has been given one."""
    return [min(MAX_TOKENS, count + (player in players)) for player, count in enumerate(tokens)]


def _raised_to_five(floor: int, cards: list[int], tokens: list[int]) -> list[int]:
    """Use max for min. A leader needs more cards than `floor`."""
    pairs = zip(cards, tokens, strict=True)
    return [max(n + 1, MAX_TOKENS) if count == max(cards) > floor else n for count, n in pairs]


def _rewards_best_so_far(beats: Function, cards: list[int], tokens: list[int]) -> list[int]:
    best = [player for player, count in enumerate(cards) if beats(count, max(cards[:player], default=0))]
    return _given_to([player for player in best if cards[player] > 0], tokens)


def _rewards_runner_up(cards: list[int], tokens: list[int]) -> list[int]:
    """Treat a player who can hold no more tokens as one with no cards."""
    pairs = zip(cards, tokens, strict=True)
    return award_tokens([count if held < MAX_TOKENS else 0 for count, held in pairs], tokens)


def _gains(case: Arguments, actual: list[int]) -> set[int] | None:
    """Who was given one token, or None if anything else changed."""
    changes = [after - before for before, after in zip(case[1], actual, strict=False)]
    fits = len(actual) == len(case[1]) and set(changes) <= {0, 1}
    return {player for player, change in enumerate(changes) if change} if fits else None


def _leader_forgotten(case: Arguments, expected: list[int], actual: list[int]) -> bool:
    given = _gains(case, actual)
    leaders = set(_leaders(case[0]))
    return given is not None and given <= leaders and len(leaders) > 1 and max(actual) <= MAX_TOKENS


AWARD_TOKENS = rule_exercise(
    "award_tokens",
    cases=_standings,
    smaller=_one_player_fewer,
    picture=_draw_tokens,
    showcase=([4, 7, 7], [1, 1, 2]),
    hints=[
        _("Who leads? max(all_cards) is the most that anybody has, and several players may have that many."),
        _(
            "A player gets a token if three things hold: "
            "they have the most cards, that is more than 0, and they have fewer than 5 tokens."
        ),
        _(
            "Copy all_tokens with list(). Go through the players with enumerate, add 1 in the copy for "
            "each who deserves it, and return the copy."
        ),
    ],
    gaps=["max(all_cards)", "cards > 0", "all_tokens[player] < MAX_TOKENS"],
    mistakes=[
        Mistake(
            "tied-leader-forgotten",
            _("Leaving out a tied leader"),
            _(
                "Several players share the lead here, and your function leaves somebody out. "
                "Each of them gets a token."
            ),
            [
                lambda cards, tokens: _given_to(_leaders(cards)[:1], tokens),
                lambda cards, tokens: _given_to(_leaders(cards)[:2], tokens),
            ],
            sign=_leader_forgotten,
        ),
        Mistake(
            "leads-with-nothing",
            _("Giving a token for no cards"),
            _("Your function gives tokens when nobody has a card. Nobody leads with no cards."),
            [
                lambda cards, tokens: award_tokens([count + 1 for count in cards], tokens),
                lambda cards, tokens: [n + (c == max(cards)) for c, n in zip(cards, tokens, strict=True)],
            ],
            shows=lambda case: max(case[0]) == 0,
            sign=lambda case, expected, actual: max(case[0]) == 0 and bool(_gains(case, actual)),
        ),
        Mistake(
            "sixth-token",
            _("Giving more than five tokens"),
            _("Your function gives a sixth token. Five is the most that a player can hold."),
            lambda cards, tokens: [n + (player in _leaders(cards)) for player, n in enumerate(tokens)],
            sign=lambda case, expected, actual: [min(count, MAX_TOKENS) for count in actual] == expected,
        ),
        Mistake(
            "max-for-min",
            _("Using max for min"),
            _(
                "Your function jumps to five tokens, but a leader gains just one. "
                "To stay at five or fewer, you want the smaller of two numbers."
            ),
            [partial(_raised_to_five, floor) for floor in (0, -1)],
            shows=lambda case: any(case[1][player] < 4 for player in _leaders(case[0])),
        ),
        Mistake(
            "stops-at-four",
            _("Stopping at four tokens"),
            _("Your function never gives the fifth token. A player can hold up to five."),
            lambda cards, tokens: [
                old if old >= 4 else new for old, new in zip(tokens, award_tokens(cards, tokens), strict=True)
            ],
        ),
        Mistake(
            "runner-up",
            _("Passing the token on to the runner-up"),
            _(
                "When the leader already has five tokens, your function gives one to somebody else. "
                "Then nobody gets one."
            ),
            _rewards_runner_up,
            sign=lambda case, expected, actual: (
                bool(_gains(case, actual))
                and {case[1][player] for player in _leaders(case[0])} == {MAX_TOKENS}
                and max(actual) == MAX_TOKENS
            ),
        ),
        Mistake(
            "leader-so-far",
            _("Rewarding everybody who leads so far"),
            _(
                "Your function rewards a player who only beats those before them in the list. "
                "Find the most cards first."
            ),
            [partial(_rewards_best_so_far, gt), partial(_rewards_best_so_far, ge)],
            shows=lambda case: 0 < case[0][0] < max(case[0]),
        ),
        Mistake(
            "most-tokens",
            _("Rewarding the most tokens, not the most cards"),
            _(
                "Your function rewards the player with the most tokens. "
                "The leader is the one with the most cards."
            ),
            lambda cards, tokens: award_tokens(tokens, tokens),
        ),
        Mistake(
            "fewest-cards",
            _("Rewarding the fewest cards"),
            _("Your function rewards the player with the fewest cards. The token goes to the leader."),
            lambda cards, tokens: _given_to(
                [p for p, count in enumerate(cards) if count == min(cards)], tokens
            ),
        ),
        Mistake(
            "nobody-rewarded",
            _("Never giving a token"),
            _(
                "Your function gives the tokens back as they were. "
                "Does your change reach the list that you return?"
            ),
            lambda cards, tokens: tokens,
        ),
        Mistake(
            "not-everybody",
            _("Returning a list of another length"),
            _(
                "Your list should have one number for every player, "
                "also for those whose tokens stay the same."
            ),
            lambda cards, tokens: _leaders(cards),
            sign=lambda case, expected, actual: len(actual) != len(expected),
        ),
    ],
)

# --- tokens_with_mercy ---


def tokens_with_mercy(all_cards: list[int], all_tokens: list[int]) -> list[int]:
    """The tokens as award_tokens gives them, but with one less for whoever is last."""
    tokens = banana.award_tokens(all_cards, all_tokens)
    for player, cards in enumerate(all_cards):
        if cards == min(all_cards) and cards < max(all_cards):
            tokens[player] = max(0, tokens[player] - 1)
    return tokens


def _mercy(all_cards: list[int], all_tokens: list[int], *, level: bool = False, floor: int = 0) -> list[int]:
    """A tokens_with_mercy in which level players may count as last, or tokens may fall to `floor`."""
    last = min(all_cards) if level or len(set(all_cards)) > 1 else None
    tokens = zip(all_cards, banana.award_tokens(all_cards, all_tokens), strict=True)
    return [max(floor, count - (cards == last)) for cards, count in tokens]


TOKENS_WITH_MERCY = Exercise(
    tokens_with_mercy,
    extra=True,
    cases=_standings,
    form=COUNTS,
    smaller=_one_player_fewer,
    picture=_draw_tokens,
    hints=[
        _("Begin with the list that banana.award_tokens gives you."),
        _("A player is last if they have the fewest cards, and somebody else has more."),
        _("Take 1 from each player who is last. max keeps the result from going below 0."),
    ],
    gaps=["cards == min(all_cards) and cards < max(all_cards)", "max(0, tokens[player] - 1)"],
    mistakes=[
        Mistake(
            "level-is-last",
            _("Taking tokens when everybody is level"),
            _("Everybody has the same number of cards here, so nobody is last."),
            lambda *case: _mercy(*case, level=True),
        ),
        Mistake(
            "below-zero",
            _("Going below zero tokens"),
            _("A player with no tokens has none to give back."),
            lambda *case: _mercy(*case, floor=-1),
        ),
    ],
)
