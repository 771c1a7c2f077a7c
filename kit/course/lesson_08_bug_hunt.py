"""Lesson 08: the learner writes the test, and a case is one suspect for it to judge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kit import banana, flower
from kit.banana.rules import FACES, Card
from kit.course.tools.suspects import LINEUPS, suspects
from kit.flower.rules import CELLS
from kit.learner_code.fault import shorten
from kit.learner_code.forms import Form, literal
from kit.learner_code.guard import BOT_BUDGET
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake

PASSES, FAILS, ACCUSES, IGNORES = "passes", "fails", "fails the right function", "never calls it"


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a test made of a suspect, and its calls to it, each as (arguments, answer)."""

    result: str
    calls: list[tuple[Arguments, Any]] = field(compare=False)

    def __repr__(self) -> str:
        return f"the test {self.result}"


def question(test: Function, suspect: Function, failures: type[Exception]) -> Verdict:
    calls = []

    def watched(*arguments: Any, **named: Any) -> Any:
        answer = suspect(*arguments, **named)
        calls.append(((*arguments, *named.values()), answer))
        return answer.copy() if isinstance(answer, set) else answer

    try:
        test(watched)
    except failures:
        return Verdict(FAILS, calls)
    return Verdict(PASSES if calls else IGNORES, calls)


def trial(rule: str, test: Function, suspect: Function) -> Verdict:
    """A test that fails right code proves nothing. Past that, any error counts as a catch, as in pytest."""
    innocent = next(one.function for one in LINEUPS[rule] if not one.clue)
    first = question(test, innocent, AssertionError)
    return Verdict(ACCUSES, first.calls) if first.result == FAILS else question(test, suspect, Exception)


def letter_of(arguments: Arguments) -> str:
    return str(arguments[0].__name__[-1])


def cases(rule: str) -> list[Arguments]:
    """The innocent suspect first."""
    lineup = zip(LINEUPS[rule], suspects(rule).values(), strict=True)
    return [(suspect,) for _, suspect in sorted(lineup, key=lambda pair: bool(pair[0].clue))]


def tell(rule: str, arguments: Arguments, expected: Verdict, actual: Verdict) -> str:
    if actual.result == IGNORES:
        return "never called the suspect."
    if actual.result != ACCUSES:
        clue = dict(zip(suspects(rule), LINEUPS[rule], strict=True))[letter_of(arguments)].clue
        return f"let suspect {letter_of(arguments)} walk free. A clue: it goes wrong {clue}."
    if not actual.calls:
        return "failed before it had called the innocent suspect."
    asked, answer = actual.calls[-1]
    call = shorten(f"{rule}({', '.join(map(literal, asked))})", 100)
    return f"failed the innocent suspect. Your last question was {call}, and {literal(answer)} is right."


def draw_cells(arguments: Arguments, expected: Verdict, actual: Any) -> Any:
    asked = [
        (tuple(cell), answer) for (cell,), answer in getattr(actual, "calls", ()) if tuple(cell) in CELLS
    ]
    asked = [(CELLS[CELLS.index(cell)], answer) for cell, answer in asked]
    if not asked:
        return None
    if actual.result == ACCUSES:
        cell, answer = asked[-1]
        marks = dict.fromkeys(answer, "target")
        return flower.draw({cell}, start=cell, marks=marks, caption="The true neighbors.")
    return flower.draw(
        labels={cell: "?" for cell, _ in asked}, caption="The cells that your test asked about."
    )


def draw_cards(arguments: Arguments, expected: Verdict, actual: Any) -> Any:
    asked = [(card, answer) for (card,), answer in getattr(actual, "calls", ()) if tuple(card) in FACES]
    if not asked:
        return None
    if actual.result == ACCUSES:
        return banana.draw({"The card": [asked[-1][0]], "Its true back": [asked[-1][1]]})
    cards = list(dict.fromkeys(Card(*card) for card, _ in asked))
    return banana.draw({f"You asked about {len(cards)} of the {len(FACES)} cards": cards[:4]})


def claims(*table: tuple[Arguments, Any]) -> Function:
    """A test that makes just these claims, each as (arguments, answer)."""

    def test(suspect: Function) -> None:
        assert all(suspect(*arguments) == answer for arguments, answer in table)

    return test


def asking(rule: Function, *questions: Arguments) -> Function:
    """A test whose claims are all true."""
    return claims(*((arguments, rule(*arguments)) for arguments in questions))


def hunt(
    solution: Function, example: Arguments, *, hints: Sequence[str], gaps: Sequence[Mistake]
) -> Exercise:
    rule = solution.__name__.removeprefix("test_")
    innocent = next(one.function for one in LINEUPS[rule] if not one.clue)
    common = [
        Mistake(
            "accuses-the-innocent",
            "make a claim that is not true",
            f"Your test fails even when {rule} is right, so one of its claims is false. "
            "Work that answer out again from the rules, and look at its form too.",
            claims((example, None)),
        ),
        Mistake(
            "ignores-the-suspect",
            "never call the function that they should test",
            f"Your test never calls its parameter {rule}. That parameter is the suspect, so ask it.",
            lambda suspect: None,
        ),
        Mistake(
            "catches-nobody",
            "write a test that no suspect fails",
            "Your test passes whatever the suspect answers here. Only assert can make it fail: "
            "a comparison by itself, a print or a return False can't. Then choose a harder case.",
            lambda suspect: suspect(*example) == innocent(*example),
        ),
    ]
    too_few = Mistake(
        "too-few-cases",
        "test too few cases",
        "Your claims are true, but a guilty suspect gets all of them right too. Add a case.",
        asking(innocent, example),
        sign=lambda arguments, expected, actual: bool(actual.result == PASSES),
    )
    return Exercise(
        solution,
        lesson="08_bug_hunt",
        cases=partial(cases, rule),
        hints=hints,
        mistakes=[*common, *gaps, too_few],
        form=Form("a verdict", lambda verdict: verdict),
        trial=partial(trial, rule),
        tell=partial(tell, rule),
        paste=lambda arguments: f'test_{rule}(kit.suspects("{rule}")["{letter_of(arguments)}"])',
        picture={"neighbors": draw_cells, "flip": draw_cards}.get(rule),
        budget=BOT_BUDGET,  # A learner may well try every input.
    )


def test_neighbors(neighbors: Function) -> None:
    """Pass if neighbors is right, and fail an assert if it has a bug."""
    assert neighbors((1, 1)) == {(0, 1), (2, 1), (1, 0), (1, 2)}
    assert neighbors((0, 0)) == {(0, 1), (1, 0)}
    assert neighbors((3, 4)) == {(2, 4), (3, 3)}


def test_cards_after(cards_after: Function) -> None:
    """Pass if cards_after is right, and fail an assert if it has a bug."""
    cases = [(10, 3, 2, 3, 7), (0, 4, 1, 3, 1), (1, 1, 2, 5, 0), (4, 0, 3, 0, 4)]
    for held, gained, mistakes, tokens, expected in cases:
        assert cards_after(held, gained, mistakes, tokens) == expected


def test_flip(flip: Function) -> None:
    """Pass if flip is right, and fail an assert if it has a bug."""
    assert flip(Card("yellow", "strawberry")) == Card("red", "banana")
    for card in FACES:
        assert flip(flip(card)) == card


def flips_twice(flip: Function) -> None:
    assert all(flip(flip(card)) == card for card in FACES)


def changes_and_comes_back(flip: Function) -> None:
    assert all(flip(card) != card == flip(flip(card)) for card in FACES)


EXERCISES = [
    hunt(
        test_neighbors,
        ((0, 2),),
        hints=[
            "Copy the line from the example, run the hunt, and see who walks free. "
            "Where could they be hiding?",
            "The board has four edges, and a function can get each of them wrong by itself.",
            "A corner is on two edges at once. Claim the whole set of neighbors for two opposite corners.",
        ],
        gaps=[
            Mistake(
                "no-edges",
                "catch no bug at the edge of the board",
                "Your test catches none of the bugs at the edges. "
                "Ask where a neighbor would fall off the board.",
                asking(flower.neighbors, ((1, 1),)),
            ),
            Mistake(
                "one-corner",
                "catch the bugs at only two of the four edges",
                "Your test covers two edges of the board. The other two can have bugs of their own.",
                [asking(flower.neighbors, (corner,)) for corner in [(0, 0), (0, 4), (3, 0), (3, 4)]],
            ),
        ],
    ),
    hunt(
        test_cards_after,
        (10, 3, 1, 3),
        hints=[
            "Copy the shape of test_health_after: a list of rows, then a loop with one assert. "
            "Each row has five numbers, and the last is the answer that you expect.",
            "Each rule needs a case where it matters. Is there a row where the penalty is more than the "
            "player has? One where only this round's cards can pay?",
            "Four rows are enough: several mistakes with several tokens; nothing held but something gained; "
            "a penalty too big to pay; and mistakes with 0 tokens.",
        ],
        gaps=[
            Mistake(
                "no-limits",
                "test only ordinary penalties",
                "Your cases are all comfortable ones. Try the limits: a player with few cards, or no tokens.",
                asking(banana.cards_after, (10, 3, 2, 3)),
            ),
            Mistake(
                "no-zero",
                "never try a mistake with no tokens",
                "Just one bug is left, and it hides behind a zero. Which of the four numbers could be 0?",
                asking(banana.cards_after, (10, 3, 2, 3), (0, 4, 1, 3), (1, 1, 2, 5)),
            ),
        ],
    ),
    hunt(
        test_flip,
        (Card("pink", "whale"),),
        hints=[
            "A few examples won't find one bad card in 56. Loop over FACES.",
            "You don't need to know a card's back to know what you see after turning it over twice.",
            "Inside the loop, claim that flipping twice gives the card. A flip that does nothing has that "
            "property too, so add the line from the example.",
        ],
        gaps=[
            Mistake(
                "examples-only",
                "test a few cards instead of all",
                "Your test misses the bugs that show on a single card. What is true of every card in FACES?",
                asking(banana.flip, (Card("yellow", "strawberry"),)),
            ),
            Mistake(
                "property-only",
                "test a property with no example",
                "A wrong function has your property too. Pin it down: say what one card's back really is.",
                [flips_twice, changes_and_comes_back],
            ),
        ],
    ),
]
