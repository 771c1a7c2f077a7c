"""The mistakes that learners make in lesson 08. All that is known of a test is which suspects it let go."""

from kit.banana.rules import FACES, Card
from kit.course.tools.hunts import LAST_LAP, PASSES, innocent
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Mistake


def _asking(rule: str, *questions: Arguments) -> Function:
    """A test whose claims are all true."""

    def test(suspect: Function) -> None:
        assert all(suspect(*arguments) == innocent(rule)(*arguments) for arguments in questions)

    return test


def any_hunt(rule: str, example: Arguments, *own: Mistake) -> list[Mistake]:
    def false_claim(suspect: Function) -> None:
        assert suspect(*example) is None

    def last_lap_only(suspect: Function) -> None:
        for arguments in [example]:
            answer = suspect(*arguments)
        assert answer == innocent(rule)(*arguments)

    return [
        Mistake("accuses-the-innocent", _("Making a claim that is not true"),
            _("Your test fails even when {rule} is right, so one of its claims is false. "
              "Work that answer out again from the rules, and look at its form too.",
              rule=rule),
            false_claim),
        Mistake("ignores-the-suspect", _("Never calling the function that is to be tested"),
            _("Your test never calls its parameter {rule}. That parameter is the suspect, so ask it.",
              rule=rule),
            lambda suspect: None),
        Mistake("assert-after-loop", _("Leaving the assert outside its loop"),
            _("Your assert stands after the loop, so it sees only the last lap. "
              "Indent it, and it will run for every case."),
            last_lap_only,
            sign=lambda case, expected, actual: bool(actual.result == LAST_LAP)),
        Mistake("catches-nobody", _("Writing a test that no suspect fails"),
            _("Every suspect passes your test. Only an assert that turns out false catches one. "
              "Claim the exact answer, and choose cases where a bug could show."),
            lambda suspect: suspect(*example) == innocent(rule)(*example)),
        *own,
        Mistake("too-few-cases", _("Letting a guilty suspect walk free"),
            _("Right code passes your test, but so does a guilty suspect. "
              "Claim the exact answer for a case where its bug shows."),
            _asking(rule, example),
            sign=lambda case, expected, actual: bool(actual.result == PASSES)),
    ]  # fmt: skip


def _flips_twice(flip: Function) -> None:
    assert all(flip(flip(card)) == card for card in FACES)


def _changes_and_comes_back(flip: Function) -> None:
    assert all(flip(card) != card == flip(flip(card)) for card in FACES)


TEST_NEIGHBORS = any_hunt(
    "neighbors",
    ((0, 2),),
    Mistake("no-edges", _("Catching no bug at the edge of the board"),
        _("Your test catches none of the bugs at the edges. "
          "Claim the whole answer for a cell where a neighbor would fall off the board."),
        _asking("neighbors", ((1, 1),))),
    Mistake("one-corner", _("Catching the bugs at only two of the four edges"),
        _("Your test catches the bugs at two edges of the board. The other two have bugs of their own."),
        [_asking("neighbors", (corner,)) for corner in [(0, 0), (0, 4), (3, 0), (3, 4)]]),
)  # fmt: skip

TEST_CARDS_AFTER = any_hunt(
    "cards_after",
    (10, 3, 1, 3),
    Mistake("no-limits", _("Catching no bug at the limits"),
        _("The suspects that pass your test go wrong only at the limits. "
          "Each needs a case in which its bug changes the answer, and a claim of the exact number."),
        _asking("cards_after", (10, 3, 2, 3))),
    Mistake("no-zero", _("Missing the bug that shows only with no tokens"),
        _("Just one bug is left, and it hides behind a zero. "
          "It shows only if the player makes a mistake and has cards to lose."),
        _asking("cards_after", (10, 3, 2, 3), (0, 4, 1, 3), (1, 1, 2, 5))),
)  # fmt: skip

TEST_FLIP = any_hunt(
    "flip",
    (Card("pink", "whale"),),
    Mistake("examples-only", _("Missing the bugs that show on a single card"),
        _("Your test misses the bugs that show on a single card. "
          "It takes a claim about every card in FACES, and one that a single wrong back would break."),
        _asking("flip", (Card("yellow", "strawberry"),))),
    Mistake("property-only", _("Passing a function that is wrong on every card"),
        _("A suspect that is wrong on every card passes your test. Pin it down: "
          "say what one card's back really is."),
        [_flips_twice, _changes_and_comes_back]),
)  # fmt: skip
