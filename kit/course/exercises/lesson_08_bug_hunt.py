"""Lesson 08: test_neighbors, test_cards_after and test_flip."""

from functools import partial
from typing import Any

from kit import banana, flower
from kit.banana.rules import FACES
from kit.course.mistakes import lesson_08_bug_hunt as mistakes
from kit.course.solutions import test_cards_after, test_flip, test_neighbors
from kit.course.tools.hunts import ACCUSES, IGNORES, Hearing, cases, clue, trial
from kit.flower.rules import CELLS
from kit.language import _
from kit.learner_code.fault import shorten
from kit.learner_code.forms import Form, literal
from kit.learner_code.monitor import BOT_BUDGET
from kit.tutor.exercise import Arguments, Exercise, Function


def _tell(rule: str, case: Arguments, expected: Hearing, actual: Hearing) -> str:
    if actual.result == IGNORES:
        return _("Your test never called the suspect.")
    if actual.result != ACCUSES:
        return " ".join([_("Suspect {letter} walks free.", letter=case[0].__name__[-1]), clue(rule, *case)])
    told = [_("Your test failed the innocent suspect.")]
    if asked := actual.failed_call:
        call = shorten(f"{rule}({', '.join(map(literal, asked.arguments))})", 100)
        told.append(_("It asked for {call}, and {answer} is right.", call=call, answer=literal(asked.answer)))
    if actual.failed_line:
        told.append(_("The line that failed: {code}", code=shorten(actual.failed_line, 120)))
    return " ".join(told)


def _asked(actual: Any, domain: tuple[Any, ...]) -> dict[Any, Any]:
    """The answers to the questions worth drawing: all of them, or the one behind a false claim."""
    calls = [] if actual is ... else [actual.failed_call] if actual.result == ACCUSES else actual.calls
    asked = ((tuple(call.arguments[0]), call.answer) for call in calls if call)
    return {domain[domain.index(question)]: answer for question, answer in asked if question in domain}


def _draw_cells(case: Arguments, expected: Hearing, actual: Any) -> Any:
    if not (asked := _asked(actual, CELLS)):
        return None
    if actual.result != ACCUSES:
        return flower.draw(
            labels=dict.fromkeys(asked, "?"), caption=_("The cells that your test asked about.")
        )
    cell, answer = asked.popitem()
    return flower.draw(
        {cell}, start=cell, marks=dict.fromkeys(answer, "target"), caption=_("The true neighbors.")
    )


def _draw_cards(case: Arguments, expected: Hearing, actual: Any) -> Any:
    if not (asked := _asked(actual, FACES)):
        return None
    if actual.result != ACCUSES:
        title = _("Cards asked about: {count} of {total}", count=len(asked), total=len(FACES))
        return banana.draw({title: list(asked)[:4]})
    card, back = asked.popitem()
    return banana.draw({_("The card"): [card], _("Its true back"): [back]})


def hunt(solution: Function, **details: Any) -> Exercise:
    rule = solution.__name__.removeprefix("test_")
    return Exercise(
        solution,
        lesson="08_bug_hunt",
        cases=partial(cases, rule),
        form=Form(_("a verdict"), lambda hearing: hearing),
        trial=partial(trial, rule),
        tell=partial(_tell, rule),
        paste=lambda case: f'test_{rule}(kit.suspects("{rule}")["{case[0].__name__[-1]}"])',
        budget=BOT_BUDGET,  # A learner may well try every input.
        **details,
    )


EXERCISES = [
    hunt(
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
        mistakes=mistakes.TEST_NEIGHBORS,
    ),
    hunt(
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
        mistakes=mistakes.TEST_CARDS_AFTER,
    ),
    hunt(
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
        mistakes=mistakes.TEST_FLIP,
    ),
]
