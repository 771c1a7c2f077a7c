"""What goes on a worksheet, on a test paper and on a plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product, zip_longest
from random import Random
from statistics import fmean
from typing import Any

from kit.authoring.materials import programs, questions
from kit.authoring.materials.questions import Asker, Question
from kit.course import paper
from kit.tutor import catalog
from kit.tutor.exercise import Exercise, Mistake, fresh
from kit.tutor.lessons import Part

MOST_CODE_LINES = 14  # of the two functions on a worksheet
MISTAKES_ON_A_PLAN = 4
ENOUGH_SLIPS = 4
REDRAWS = 30  # to find a paper of the usual size that nobody else in the class has
LEEWAY = 0.07


@dataclass(frozen=True)
class Side:
    """One printed page of questions. A worksheet's ends in its exit ticket."""

    questions: list[Question]
    ticket: list[Question]
    has_code: bool = True

    @property
    def all(self) -> list[Question]:
        return self.questions + self.ticket

    @property
    def shows_marked_code(self) -> bool:
        return any(one.code and _is_marked(one.exercise) for one in self.all)

    @property
    def rules(self) -> list[str]:
        exercises = {question.exercise for question in self.all}
        commands = ["commands"] if any(exercise.commands for exercise in exercises) else []
        return commands + paper.rules_for({exercise.name for exercise in exercises})


@dataclass(frozen=True)
class Paper:
    number: int
    name: str
    sides: list[Side]

    @property
    def all(self) -> list[Question]:
        return [question for side in self.sides for question in side.all]


@dataclass(frozen=True)
class Expected:
    """A mistake on the smallest case that shows it."""

    exercise: Exercise
    mistake: Mistake
    call: str
    right: Any
    wrong: Any
    picture: Any


def _is_marked(task: Exercise) -> bool:
    return task.own_marks or not task.extra


def tasks_of(part: Part) -> list[Exercise]:
    """Without the stretch task, and with the small steps first."""
    return [catalog.find(name) for name in part.steps + part.exercises]


def worksheet(part: Part, seed: int) -> Side:
    asker = Asker(Random(f"{seed} {part.id}"))
    if part.id == paper.FIRST_PART:
        jump, step, card, points = (questions.applying(catalog.find(name)) for name in paper.IN_PLAIN_WORDS)
        card = [question for question in card if question.sought]
        practice = [asker.draw(pool, is_open=True) for pool in (step, jump, jump, card, points, points)]
        return Side(practice, [asker.draw(pool) for pool in (jump, card, points)], has_code=False)
    tasks = [task for task in tasks_of(part) if questions.applying(task)]
    # Code on the sheet is most of an answer, so it is a small step's if there is one.
    code = _on_code(asker, [task for task in tasks if not _is_marked(task)]) or _on_code(asker, tasks)
    # The last task is what the part leads to, so the ticket begins there.
    ticket = _in_turn(asker, tasks[::-1], 3)
    is_roomy = sum(_height(question) + 4 for question in code) < MOST_CODE_LINES
    count = 4 if is_roomy and len(tasks) > 1 else 2
    return Side(_in_turn(asker, tasks, count, is_open=True) + code, ticket)


def _height(question: Question) -> int:
    """In lines of code. A card takes about as much room as a line."""
    return len(question.code) + sum(map(len, question.given.cards.values()))


def _in_turn(asker: Asker, tasks: Sequence[Exercise], count: int, *, is_open: bool = False) -> list[Question]:
    """Questions on each task in turn. There are fewer if the tasks have no more to ask."""
    drawn: list[Question] = []
    for kind, task in product([questions.applying, questions.of_any_size], list(tasks) * count):
        if len(drawn) < count and asker.has_new(pool := kind(task)):
            drawn.append(asker.draw(pool, is_open=is_open))
    return drawn


def _on_code(asker: Asker, tasks: Sequence[Exercise]) -> list[Question]:
    """A bug, and code to complete. They are of two functions, since one would give the other away."""
    buggy = next((task for task in reversed(tasks) if questions.debugging(task)), None)
    room = MOST_CODE_LINES - (_height(questions.debugging(buggy)[0]) if buggy else 0)
    others = [task for task in tasks if task is not buggy and len(programs.solution(task)) <= room]
    pool = [question for task in others for question in questions.completing(task)]
    return [asker.draw(one) for one in (pool, questions.debugging(buggy) if buggy else []) if one]


def papers(title: str, sides: Sequence[Sequence[Exercise]], names: Sequence[str], seed: int) -> list[Paper]:
    """A paper for each name. All ask the same kinds of question of the same functions, on other cases."""
    plans = [plan for tasks in sides if (plan := _blueprint(tasks, Random(f"{seed} {title}")))]
    usual = sum(fmean(question.size for question in pool) for plan in plans for pool in plan)
    found, taken, namesakes = [], set(), Counter[str]()
    for number, name in enumerate(names if plans else [], 1):
        namesakes[name] += 1
        asker = Asker(Random(f"{seed} {title} {name} {namesakes[name]}"))
        for _try in range(REDRAWS):
            asker.asked.clear()
            drawn = Paper(number, name, [Side([asker.draw(pool) for pool in plan], []) for plan in plans])
            topics = tuple(question.topic for question in drawn.all)
            if topics not in taken and abs(sum(one.size for one in drawn.all) - usual) <= LEEWAY * usual:
                break
        taken.add(topics)
        found.append(drawn)
    return found


def _blueprint(tasks: Sequence[Exercise], dice: Random) -> list[list[Question]]:
    """The pool of each question on one side: six on what the functions give, and then a bug."""
    tested = [task for one in tasks if (task := _tested_by(one))]
    if tested:
        return [pool for task in tested if (pool := questions.catching(task))] * 2
    able = [task for task in tasks if questions.applying(task)]
    # Small steps make way for the exercises that they lead to.
    main = [task for task in able if _is_marked(task)]
    chosen = _spread(main, 6) if len(main) >= 6 else [*main, *(task for task in able if task not in main)]
    slots = [task for lap in range(6) for task in chosen if lap < len(questions.applying(task))][:6]
    pools = [questions.applying(task) for task in sorted(slots, key=tasks.index)]
    bugs = [pool for task in main or able if (pool := questions.debugging(task))]
    # With few slips to draw from, neighbors would get the same one.
    varied = [pool for pool in bugs if len({question.slip for question in pool}) >= ENOUGH_SLIPS]
    return [*pools, dice.choice(varied or bugs)] if bugs else pools


def _tested_by(task: Exercise) -> Exercise | None:
    """The function that a test of the bug hunt is about."""
    is_test = task.trial and task.name.startswith("test_")
    return catalog.everything().get(task.name.removeprefix("test_")) if is_test else None


def _spread(tasks: list[Exercise], count: int) -> list[Exercise]:
    return [tasks[round(n * (len(tasks) - 1) / (count - 1))] for n in range(count)]


def mistakes_to_expect(part: Part) -> list[Expected]:
    """The first mistakes of each exercise in turn, or else of each small step."""
    tasks = [catalog.find(name) for name in part.exercises or part.steps]
    found: dict[str, Expected] = {}
    for pair in chain.from_iterable(zip_longest(*([(task, one) for one in task.mistakes] for task in tasks))):
        if pair and len(found) < MISTAKES_ON_A_PLAN and (shown := next(_showing(*pair), None)):
            found.setdefault(shown.mistake.summary, shown)
    return list(found.values())


def _showing(task: Exercise, mistake: Mistake) -> Iterator[Expected]:
    for case, right in task.examples:
        if (wrong := questions.wrong_answer(task, mistake, case, right)) is not ...:
            picture = task.picture(fresh(case), fresh(right), wrong) if task.picture else None
            yield Expected(task, mistake, task.call_text(case, task.name), right, wrong, picture)
