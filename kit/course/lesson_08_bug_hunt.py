"""Lesson 08: Bug hunt. The learner writes tests, and each is judged by the suspects that it lets go."""

from functools import partial
from typing import Any

from kit import banana, flower
from kit.banana.rules import FACES, Card
from kit.course.tools import hunts
from kit.course.tools.hunts import ACCUSES, IGNORES, LAST_LAP, PASSES, Hearing, clue, letter_of
from kit.course.tools.suspects import innocent
from kit.flower.rules import CELLS
from kit.language import _
from kit.learner_code.fault import shorten
from kit.learner_code.forms import Form, literal
from kit.learner_code.monitor import BOT_BUDGET
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture

# --- What several exercises use ---


def _tell(rule: str, case: Arguments, expected: Hearing, actual: Hearing) -> str:
    """Say what the learner's test made of this suspect."""
    if actual.result == IGNORES:
        return _("Your test never called the suspect.")
    if actual.result != ACCUSES:
        return " ".join([_("Suspect {letter} walks free.", letter=letter_of(*case)), clue(rule, *case)])
    told = [_("Your test failed the innocent suspect.")]
    if asked := actual.failed_call:
        call = shorten(f"{rule}({', '.join(map(literal, asked.arguments))})", 100)
        told.append(_("It asked for {call}, and {answer} is right.", call=call, answer=literal(asked.answer)))
    if actual.failed_line:
        told.append(_("The line that failed: {code}", code=shorten(actual.failed_line, 120)))
    return " ".join(told)


def _hunt(solution: Function, **details: Any) -> Exercise:
    """The exercise of writing test_RULE. Each case is a suspect: a version of the rule, right or wrong."""
    rule = solution.__name__.removeprefix("test_")
    return Exercise(
        solution,
        cases=partial(hunts.cases, rule),
        form=Form(_("a verdict"), lambda hearing: hearing),
        trial=partial(hunts.trial, rule),
        tell=partial(_tell, rule),
        paste=lambda case: f'test_{rule}(kit.suspects("{rule}")["{letter_of(*case)}"])',
        has_a_line=lambda hearing: hearing is ... or hearing.result == ACCUSES,
        # A learner may well try every input.
        budget=BOT_BUDGET,
        **details,
    )


def _asking(rule: str, *questions: Arguments) -> Function:
    """A test that makes a true claim about each of these calls, and about no other."""

    def test(suspect: Function) -> None:
        assert all(suspect(*arguments) == innocent(rule)(*arguments) for arguments in questions)

    return test


def _hunt_mistakes(rule: str, example: Arguments, *own: Mistake) -> list[Mistake]:
    """The mistakes of any hunt, with this hunt's `own` among them. `example` is one call of the rule."""

    def false_claim(suspect: Function) -> None:
        assert suspect(*example) is None

    def last_lap_only(suspect: Function) -> None:
        for arguments in [example]:
            answer = suspect(*arguments)
        assert answer == innocent(rule)(*arguments)

    return [
        Mistake(
            "accuses-the-innocent",
            _("Making a claim that is not true"),
            _(
                "Your test fails even when {rule} is right, so one of its claims is false. "
                "Work that answer out again from the rules, and look at its form too.",
                rule=rule,
            ),
            false_claim,
        ),
        Mistake(
            "ignores-the-suspect",
            _("Never calling the function that is to be tested"),
            _(
                "Your test never calls its parameter {rule}. That parameter is the suspect, so ask it.",
                rule=rule,
            ),
            lambda suspect: None,
        ),
        Mistake(
            "assert-after-loop",
            _("Leaving the assert outside its loop"),
            _(
                "Your assert stands after the loop, so it sees only the last lap. "
                "Indent it, and it will run for every case."
            ),
            last_lap_only,
            sign=lambda case, expected, actual: bool(actual.result == LAST_LAP),
        ),
        Mistake(
            "catches-nobody",
            _("Writing a test that no suspect fails"),
            _(
                "Every suspect passes your test. Only an assert that turns out false catches one. "
                "Claim the exact answer, and choose cases where a bug could show."
            ),
            lambda suspect: suspect(*example) == innocent(rule)(*example),
        ),
        *own,
        Mistake(
            "too-few-cases",
            _("Letting a guilty suspect walk free"),
            _(
                "Right code passes your test, but so does a guilty suspect. "
                "Claim the exact answer for a case where its bug shows."
            ),
            _asking(rule, example),
            sign=lambda case, expected, actual: bool(actual.result == PASSES),
        ),
    ]


def _asked(actual: Any, domain: tuple[Any, ...]) -> dict[Any, Any]:
    """The answers to the questions worth drawing: all of them, or the one behind a false claim."""
    if actual is ...:
        return {}
    calls = [actual.failed_call] if actual.result == ACCUSES else actual.calls
    asked = ((tuple(call.arguments[0]), call.answer) for call in calls if call)
    # A learner may ask with a plain tuple, but the picture needs the Card that it equals.
    return {domain[domain.index(question)]: answer for question, answer in asked if question in domain}


# --- test_neighbors ---


def test_neighbors(neighbors: Function) -> None:
    """Pass if neighbors is right, and fail an assert if it has a bug."""
    assert neighbors((1, 1)) == {(0, 1), (2, 1), (1, 0), (1, 2)}
    assert neighbors((0, 0)) == {(0, 1), (1, 0)}
    assert neighbors((3, 4)) == {(2, 4), (3, 3)}


def _draw_cells(case: Arguments, expected: Hearing, actual: Any) -> Picture | None:
    asked = _asked(actual, CELLS)
    if not asked:
        return None
    if actual.result != ACCUSES:
        return flower.draw(
            labels=dict.fromkeys(asked, "?"), caption=_("The tiles that your test asked about.")
        )
    cell, answer = asked.popitem()
    return flower.draw(
        {cell}, start=cell, marks=dict.fromkeys(answer, "target"), caption=_("The true neighbors.")
    )


TEST_NEIGHBORS = _hunt(
    test_neighbors,
    picture=_draw_cells,
    hints=[
        _(
            "Copy the line from the example, run the hunt, and see who walks free. "
            "Where could they be hiding?"
        ),
        _("The board has four edges, and a function can get each of them wrong by itself."),
        _("A corner is on two edges at once. Claim the whole set of neighbors for two opposite corners."),
    ],
    gaps=["{(0, 1), (1, 0)}", "neighbors([[(3, 4)]])", "{(2, 4), (3, 3)}"],
    mistakes=_hunt_mistakes(
        "neighbors",
        ((0, 2),),
        Mistake(
            "no-edges",
            _("Catching no bug at the edge of the board"),
            _(
                "Your test catches none of the bugs at the edges. "
                "Claim the whole answer for a tile where a neighbor would fall off the board."
            ),
            _asking("neighbors", ((1, 1),)),
        ),
        Mistake(
            "one-corner",
            _("Catching the bugs at only two of the four edges"),
            _("Your test catches the bugs at two edges of the board. The other two have bugs of their own."),
            [_asking("neighbors", (corner,)) for corner in [(0, 0), (0, 4), (3, 0), (3, 4)]],
        ),
    ),
)

# --- test_cards_after ---


def test_cards_after(cards_after: Function) -> None:
    """Pass if cards_after is right, and fail an assert if it has a bug."""
    cases = [(10, 3, 2, 3, 7), (0, 4, 1, 3, 1), (1, 1, 2, 5, 0), (4, 0, 3, 0, 4)]
    for held, gained, mistakes, tokens, expected in cases:
        assert cards_after(held, gained, mistakes, tokens) == expected


TEST_CARDS_AFTER = _hunt(
    test_cards_after,
    hints=[
        _(
            "Copy the shape of test_health_after: a list of rows, then a loop with one assert. "
            "Each row has five numbers, and the last is the answer that you expect."
        ),
        _(
            "Each rule needs a case where it matters. Is there a row where the penalty is more than "
            "the player has? One where only this round's cards can pay?"
        ),
        _(
            "Four rows are enough: several mistakes with several tokens; nothing held but something "
            "gained; a penalty too big to pay; and mistakes with 0 tokens."
        ),
    ],
    gaps=[
        "(1, 1, 2, 5, 0)",
        "(4, 0, 3, 0, 4)",
        "cards_after(held, gained, mistakes, tokens) == [[expected]]",
    ],
    mistakes=_hunt_mistakes(
        "cards_after",
        (10, 3, 1, 3),
        Mistake(
            "no-limits",
            _("Catching no bug at the limits"),
            _(
                "The suspects that pass your test go wrong only at the limits. "
                "Each needs a case in which its bug changes the answer, and a claim of the exact number."
            ),
            _asking("cards_after", (10, 3, 2, 3)),
        ),
        Mistake(
            "no-zero",
            _("Missing the bug that shows only with no tokens"),
            _(
                "Just one bug is left, and it hides behind a zero. "
                "It shows only if the player makes a mistake and has cards to lose."
            ),
            _asking("cards_after", (10, 3, 2, 3), (0, 4, 1, 3), (1, 1, 2, 5)),
        ),
    ),
)

# --- test_flip ---


def test_flip(flip: Function) -> None:
    """Pass if flip is right, and fail an assert if it has a bug."""
    assert flip(Card("yellow", "strawberry")) == Card("red", "banana")
    for card in FACES:
        assert flip(flip(card)) == card


def _draw_cards(case: Arguments, expected: Hearing, actual: Any) -> Picture | None:
    asked = _asked(actual, FACES)
    if not asked:
        return None
    if actual.result != ACCUSES:
        title = _("Cards asked about: {count} of {total}", count=len(asked), total=len(FACES))
        return banana.draw({title: list(asked)[:4]})
    card, back = asked.popitem()
    return banana.draw({_("The card"): [card], _("Its true back"): [back]})


def _flips_twice(flip: Function) -> None:
    assert all(flip(flip(card)) == card for card in FACES)


def _changes_and_comes_back(flip: Function) -> None:
    assert all(flip(card) != card == flip(flip(card)) for card in FACES)


TEST_FLIP = _hunt(
    test_flip,
    picture=_draw_cards,
    hints=[
        _("A few examples won't find one bad card in 56. Loop over FACES."),
        _("You don't need to know a card's back to know what you see after turning it over twice."),
        _(
            "Inside the loop, claim that flipping twice gives the card. "
            "A flip that does nothing has that property too, so add the line from the example."
        ),
    ],
    gaps=["FACES", "flip(flip(card))"],
    mistakes=_hunt_mistakes(
        "flip",
        (Card("pink", "whale"),),
        Mistake(
            "examples-only",
            _("Missing the bugs that show on a single card"),
            _(
                "Your test misses the bugs that show on a single card. "
                "It takes a claim about every card in FACES, and one that a single wrong back would break."
            ),
            _asking("flip", (Card("yellow", "strawberry"),)),
        ),
        Mistake(
            "property-only",
            _("Passing a function that is wrong on every card"),
            _(
                "A suspect that is wrong on every card passes your test. Pin it down: "
                "say what one card's back really is."
            ),
            [_flips_twice, _changes_and_comes_back],
        ),
    ),
)

# --- test_jump_targets ---


def test_jump_targets(jump_targets: Function) -> None:
    """Pass if jump_targets is right, and fail an assert if it has a bug."""
    occupied = {(0, 0), (0, 1), (1, 2), (2, 3), (1, 0), (2, 0)}
    assert jump_targets((0, 0), occupied) == {(0, 2), (2, 2), (2, 4)}


TEST_JUMP_TARGETS = _hunt(
    test_jump_targets,
    extra=True,
    hints=[
        _("Sketch a board, work out every landing by hand, and claim the whole set."),
        _("A chain can turn, it can be long, and it can stop early. A landing tile can be taken."),
        _("Build a chain of three jumps with a turn. Add a jump whose landing tile has an insect on it."),
    ],
    gaps=["{(0, 2), (2, 2), (2, 4)}"],
    mistakes=_hunt_mistakes("jump_targets", ((0, 0), {(0, 0), (0, 1), (1, 2)})),
)
