"""Questions that are computed. The rule gives the right answer, and a known mistake each wrong one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from random import Random
from statistics import median
from textwrap import dedent
from typing import Any, TypeVar

from kit.authoring.materials import figures, programs
from kit.authoring.materials.figures import Board, Figure
from kit.course import paper
from kit.course.tools.commands import Trip
from kit.tutor.exercise import Arguments, Exercise, Mistake
from kit.tutor.help import worked

TRIED = 160  # cases of an exercise, evenly spread
POOL = 24  # those of about the same size, from which papers draw
ENOUGH = 8
MOST_WRONG = 3
LONGEST_CALL, LONGEST_ANSWER = 120, 72  # in letters: more is no longer work for a pencil
MOST_INSECTS, MOST_CARDS = 7, 10

Example = tuple[Arguments, Any]
Item = TypeVar("Item")


@dataclass(frozen=True)
class Choice:
    figure: Figure
    is_right: bool = False
    meaning: str = ""


@dataclass(frozen=True)
class Question:
    """One question, with all that its key needs.

    kind     "apply" the rule, say "which" case gives `sought`, "trace" commands, find the "bug",
             "catch" it with a test, fill the "gaps" or "order" the lines
    choices  the right answer, and the wrong ones that tell something. An open question shows none of them
    key      the code as the teacher's key has it
    """

    kind: str
    exercise: Exercise
    given: Figure
    choices: Sequence[Choice] = ()
    code: Sequence[str] = ()
    key: Sequence[str] = ()
    slip: programs.Slip | None = None
    is_open: bool = False
    sought: bool = True

    @property
    def right(self) -> Choice:
        return next(choice for choice in self.choices if choice.is_right)

    @property
    def letter(self) -> str:
        return "ABCD"[self.choices.index(self.right)]

    @cached_property
    def size(self) -> int:
        """How much there is to read and to find."""
        return self.given.size + self.right.figure.size

    @cached_property
    def answer(self) -> str:
        """The same for two answers that shade the same tiles, whatever stands on them."""
        shaded = [cell for cell, marks in (self.right.figure.board or {}).items() if "shaded" in marks]
        return repr(shaded if self.right.figure.board and self.kind != "which" else self.right.figure)

    @cached_property
    def features(self) -> list[str]:
        """What else makes two questions on one function look alike."""
        if not self.choices:
            return []
        offered = [repr(choice.figure) for choice in self.choices] if self.kind == "which" else []
        features = (self.given, (self.kind, self.answer), (self.kind, self.sought), *offered)
        return [f"{self.exercise.name} {one}" for one in features]

    @cached_property
    def topic(self) -> str:
        """The same for two questions that differ only in their choices."""
        if self.exercise.commands and not self.exercise.parameters:  # A trace must not repeat the bug.
            return repr([self.exercise.name, *(line.strip() for line in self.code if "def " not in line)])
        about = self.right.figure if self.kind in ("which", "catch") else None
        return repr((self.exercise.name, self.given, self.code, about))


@dataclass
class Asker:
    """Draws the questions of one sheet, and repeats none, nor an answer, while there is another."""

    dice: Random
    asked: Counter[str] = field(default_factory=Counter)

    def has_new(self, pool: Iterable[Question]) -> bool:
        return any(question.topic not in self.asked for question in pool)

    def draw(self, pool: Sequence[Question], *, is_open: bool = False) -> Question:
        mixed = self.dice.sample(pool, len(pool))
        new = [one for one in mixed if one.topic not in self.asked] or mixed
        question = min(new, key=lambda one: sum(self.asked.get(feature, 0) for feature in one.features))
        self.asked.update([question.topic, *question.features])
        if not question.choices or question.kind == "bug":
            return question
        wrong = [choice for choice in question.choices if not choice.is_right]
        may_be_open = question.kind == "trace" or (question.kind == "apply" and not question.exercise.accept)
        if not wrong or (is_open and may_be_open):
            return replace(question, choices=[question.right, *wrong[:MOST_WRONG]], is_open=True)
        # An exercise lists its commonest mistakes first.
        likely = wrong[: MOST_WRONG + 2]
        choices = [question.right, *self.dice.sample(likely, min(MOST_WRONG, len(likely)))]
        return replace(question, choices=self.dice.sample(choices, len(choices)))


# --- Cases ---


@cache
def by_hand(exercise: Exercise) -> list[Example]:
    """Those of the cases that can be printed, and worked out with a pencil."""
    if exercise.trial and not exercise.commands:
        return []
    examples = exercise.examples[:: 1 + len(exercise.examples) // TRIED]
    examples = [one for one in examples if one[0] not in paper.ANSWERED_BY_THE_RULES]
    return [one for one in examples if exercise.commands or _is_small(exercise, *one)]


def _is_small(exercise: Exercise, case: Arguments, right: Any) -> bool:
    call = figures.of_call(exercise, case)
    marks = list((call.board or {}).values())
    # In the middle of a chain no insect stands on `start`, which would puzzle a reader.
    if "occupied" in call.drawn and ["ring"] in marks:
        return False
    return (
        _can_be_read(call.text, LONGEST_CALL)
        and _can_be_read(figures.of_answer(right, call.to_shade).text, LONGEST_ANSWER)
        and sum("firebug" in one for one in marks) <= MOST_INSECTS
        and sum(map(len, call.cards.values())) <= MOST_CARDS
    )


def _can_be_read(text: str, most: int) -> bool:
    """Not an object's address, nor a value that was cut short, nor a long fraction."""
    return len(text) <= most and not re.search(r"<.*>|\.\.\.|…|\.\d{4}", text)


def wrong_answer(exercise: Exercise, mistake: Mistake, case: Arguments, right: Any) -> Any:
    """What a known mistake gives, or `...` if this case does not show it."""
    answer = exercise.answer_if_any(mistake.programs[0], case) if mistake.fits(case) else ...
    return ... if answer is ... or exercise.is_right(case, right, answer) else answer


def _wrong_choices(exercise: Exercise, case: Arguments, right: Any, board: Board | None) -> list[Choice]:
    found = []
    for mistake in exercise.mistakes:
        if (answer := wrong_answer(exercise, mistake, case, right)) is not ...:
            found.append(Choice(figures.of_answer(answer, board), meaning=mistake.summary))
    # A choice that is written among those that are drawn would stand out.
    is_drawn = bool(figures.of_answer(right, board).board)
    alike = [one for one in _merged(found) if bool(one.figure.board) == is_drawn]
    return [one for one in alike if _can_be_read(one.figure.text, LONGEST_ANSWER)]


def _merged(choices: Iterable[Choice]) -> list[Choice]:
    """Mistakes that give the same answer make one choice, which names the first two."""
    alike = defaultdict(list)
    for choice in choices:
        alike[repr(choice.figure)].append(choice)
    return [
        replace(same[0], meaning=" / ".join(list(dict.fromkeys(one.meaning for one in same))[:2]))
        for same in alike.values()
    ]


def _equally_hard(questions: list[Question]) -> list[Question]:
    """Those with as many choices as this exercise allows, and of a middling size."""
    answers = min(3, len({repr(one.right.figure) for one in questions}))
    for count in range(1 + MOST_WRONG, 0, -1):
        rich = [one for one in questions if len(one.choices) >= count]
        is_varied = len({repr(one.right.figure) for one in rich}) >= answers
        if len(rich) >= min(ENOUGH, len(questions) / 2) and is_varied:
            break
    if count > MOST_WRONG or count == 1:
        return _middling(rich)
    return _middling([replace(one, choices=one.choices[:count]) for one in rich])


def _middling(questions: list[Question], count: int = POOL) -> list[Question]:
    """For each answer in turn, the question that is nearest to the usual size."""
    usual = median([question.size for question in questions] or [0])
    by_answer = defaultdict(list)
    mixed = Random(0).sample(questions, len(questions))  # Neighboring cases are much alike.
    for question in sorted(mixed, key=lambda question: abs(question.size - usual)):
        by_answer[question.answer].append(question)
    return _alternating(list(by_answer.values()), count)


def _alternating(rows: Sequence[Sequence[Item]], count: int) -> list[Item]:
    return [row[at] for at in range(count) for row in rows if at < len(row)][:count]


# --- The kinds of question. Each function gives all that may be asked of an exercise ---


@cache
def applying(exercise: Exercise) -> list[Question]:
    return choosing(exercise, True) + choosing(exercise, False) or _equally_hard(of_any_size(exercise))


@cache
def of_any_size(exercise: Exercise) -> list[Question]:
    if exercise.commands:
        return _tracing(exercise)
    questions = []
    for case, right in by_hand(exercise):
        call = figures.of_call(exercise, case)
        answer = Choice(figures.of_answer(right, call.to_shade), is_right=True)
        choices = [answer, *_wrong_choices(exercise, case, right, call.to_shade)]
        questions.append(Question("apply", exercise, call, choices))
    return list({question.topic: question for question in questions}.values())


def choosing(exercise: Exercise, sought: bool) -> list[Question]:
    """True or False is too easy to guess, so four cases that differ in their first argument are offered."""
    if len(exercise.parameters) not in (1, 2) or "flowers" in exercise.parameters or not by_hand(exercise):
        return []
    if any(type(right) is not bool for _case, right in exercise.examples):
        return []
    groups = defaultdict(list)
    for case, right in exercise.examples:
        groups[figures.as_code(case[1:])].append((case, right))
    dice = Random(0)
    largest = sorted(groups.values(), key=len, reverse=True)[:POOL]
    found = [one for group in largest for one in _odd_one_out(exercise, group, sought, dice)]
    # Where the wrong choices tell only one mistake, the right one is plain to see.
    told = [len({choice.meaning for choice in one.choices if choice.meaning}) for one in found]
    return _middling([one for one, count in zip(found, told, strict=True) if 1 < count == max(told)])


def _odd_one_out(exercise: Exercise, group: list[Example], sought: bool, dice: Random) -> Iterable[Question]:
    def choice(case: Arguments, **details: Any) -> Choice:
        return Choice(figures.of_first(exercise, case), **details)

    others = [case for case, right in group if right != sought]
    # By mistake, so that the choices of one question tell different things.
    traps: dict[str, list[Choice]] = {}
    # The first cases are the smallest, and the nearest to the edge of a rule.
    for case in others[:POOL] + others[POOL :: 1 + len(others) // TRIED]:
        for wrong in _wrong_choices(exercise, case, not sought, None):
            traps.setdefault(wrong.meaning, []).append(choice(case, meaning=wrong.meaning))
    if sum(map(len, traps.values())) < MOST_WRONG:
        return
    odd = [case for case, right in group if right == sought][:TRIED]
    # The right choice should be one that a learner with a known mistake passes over.
    odd.sort(
        key=lambda case: sum(wrong_answer(exercise, one, case, sought) is ... for one in exercise.mistakes)
    )
    for case in odd[:POOL]:
        mixed = [dice.sample(cases[:ENOUGH], len(cases[:ENOUGH])) for cases in traps.values()]
        choices = [choice(case, is_right=True), *_alternating(dice.sample(mixed, len(mixed)), MOST_WRONG)]
        yield Question("which", exercise, figures.of_others(exercise, case), choices, sought=sought)


def _tracing(exercise: Exercise) -> list[Question]:
    """Commands to follow by hand. The solution with a slip is a program too, and is no answer to copy."""
    questions = []
    for lines in (slip.lines for slip in programs.slips(exercise)):
        for case, _right in by_hand(exercise):
            trip = programs.result(exercise, lines, case)
            if trip is ... or not (right := _outcome(trip)) or len(trip.cards) > 5:
                continue
            choices = [Choice(right, is_right=True), *_misreadings(exercise, lines, case, right)]
            values = [f"{n} = {figures.as_code(v)}" for n, v in zip(exercise.parameters, case, strict=True)]
            code = [*values, *dedent("\n".join(lines[1:])).split("\n")]
            board = figures.of_garden(trip.garden, flowers=False) if trip.garden.flowers else None
            questions.append(Question("trace", exercise, Figure(board=board), choices, code))
    return [question for question in questions if len(question.choices) > 1]


def _misreadings(exercise: Exercise, lines: programs.Lines, case: Arguments, right: Figure) -> list[Choice]:
    found, body = [], "\n".join(lines[1:])
    for meaning, pattern, instead in paper.MISREADINGS:
        if (seen := re.sub(pattern, instead, body)) != body:
            trip = programs.result(exercise, (lines[0], seen), case)
            if trip is not ... and (figure := _outcome(trip)) and figure != right and len(trip.cards) <= 6:
                found.append(Choice(figure, meaning=meaning))
    return _merged(found)


def _outcome(trip: Trip, *, flowers: bool = False) -> Figure | None:
    """Where the butterfly stops, or the cards that are picked. A sheet asks about no trip with a bump."""
    if trip.bump:
        return None
    if not trip.garden.flowers:
        return figures.of_picked(trip.cards)
    return figures.of_answer({trip.path[-1]}, figures.of_garden(trip.garden, flowers=flowers))


@cache
def debugging(exercise: Exercise) -> list[Question]:
    questions = []
    examples = by_hand(exercise)
    examples = examples[len(examples) // 4 :] if len(examples) > POOL else examples
    for slip in programs.slips(exercise):
        found = (_bug(exercise, slip, *one) for one in examples[:: 1 + len(examples) // (2 * ENOUGH)])
        questions += _middling([question for question in found if question], 4)
    return questions


def _bug(exercise: Exercise, slip: programs.Slip, case: Arguments, right: Any) -> Question | None:
    answer = programs.result(exercise, slip.lines, case)
    if answer is ... or not _is_wrong(exercise, case, right, answer):
        return None
    given = figures.of_call(exercise, case)
    if exercise.commands:
        garden = figures.of_garden(right.garden, flowers=True) if right.garden.flowers else None
        given, figure = Figure(given.text, garden), _outcome(answer, flowers=True)
    else:
        figure = figures.of_answer(answer, given.to_shade)
    if not figure or not _can_be_read(figure.text, LONGEST_ANSWER):
        return None
    return Question(
        "bug", exercise, given, [Choice(figure, is_right=True)], slip.lines, slip=slip, is_open=True
    )


def _is_wrong(exercise: Exercise, case: Arguments, right: Any, answer: Any) -> bool:
    """And of the right type, so that the fault is in the answer and not in its shape."""
    if type(answer) is not type(right):
        return False
    return not exercise.is_right(case, right, exercise.answer_form.read(answer))


@cache
def catching(exercise: Exercise) -> list[Question]:
    """For the lesson on tests: of four true claims, only one fails for a function with a slip."""
    questions, dice = [], Random(0)
    for slip in programs.slips(exercise):
        claims: dict[bool, list[Choice]] = {True: [], False: []}
        for case, right in dice.sample(by_hand(exercise), min(POOL, len(by_hand(exercise)))):
            answer = programs.result(exercise, slip.lines, case)
            claim = f"assert {exercise.call_text(case, exercise.name)} == {figures.as_code(right)}"
            if answer is not ...:
                claims[answer != right].append(Choice(Figure(claim), is_right=answer != right))
        for catch in claims[True][:3] if len(claims[False]) >= MOST_WRONG else []:
            choices = [catch, *dice.sample(claims[False], MOST_WRONG)]
            questions.append(Question("catch", exercise, Figure(), choices, slip.lines, slip=slip))
    return questions


@cache
def completing(exercise: Exercise) -> list[Question]:
    """The gaps and the shuffled lines of the help buttons. Lines are to be ordered only if one way works."""
    lines = programs.solution(exercise)
    if not lines or exercise.commands or not by_hand(exercise):
        return []
    gaps = programs.bare(worked.with_gaps(exercise).split("\n"))
    gaps = gaps[len(gaps) - len(lines) + 1 :]
    questions = [Question("gaps", exercise, Figure(), code=[lines[0], *gaps], key=lines, is_open=True)]
    if programs.has_one_order(exercise, by_hand(exercise)[:: 1 + len(by_hand(exercise)) // ENOUGH]):
        mixed = programs.bare(worked.puzzle(exercise).split("\n"))[-len(lines) :]
        questions.append(Question("order", exercise, Figure(), code=mixed, key=lines, is_open=True))
    return questions
