"""What must hold for each of the 22 rule exercises."""

import inspect

import pytest
from answers import defined, read_answers

import kit
from kit import banana, flower, games
from kit.tutor import catalog, checker, loader

NAMES = [*games.rule_names(), "insects_in_hand"]
KIT = {name: getattr(game, name) for game in (flower, banana) for name in game.__all__ if name[0].isupper()}
KIT |= {name: getattr(flower if hasattr(flower, name) else banana, name) for name in games.rule_names()}


def test_the_rules_are_the_first_22_exercises_in_course_order():
    assert (
        list(catalog.exercises())[:22]
        == games.rule_names()
        == [*flower.RULEBOOK.contracts, *banana.RULEBOOK.contracts]
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_worked_solution_passes_when_pasted(name):
    own_lesson = {
        n: KIT[n] for n in games.rule_names() if catalog.find(n).lesson == catalog.find(name).lesson
    }
    assert kit.check(defined(str(kit.solution(name)), name, **own_lesson))


@pytest.mark.parametrize("name", NAMES)
def test_the_last_hint_is_the_solution_shuffled(name):
    assert len(catalog.find(name).hints) >= 3
    shuffled = str(kit.hint(name, level=len(catalog.find(name).hints) + 1)).splitlines()[1:]
    solution = str(kit.solution(name)).splitlines()
    lines = [line for line in solution if line.startswith(("def ", " ")) and '"""' not in line]
    assert shuffled != lines
    assert sorted(shuffled) == sorted(lines)


@pytest.mark.parametrize("name", NAMES)
def test_each_known_mistake_is_caught_named_and_drawn(name):
    exercise = catalog.find(name)
    assert len({mistake.id for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 3
    named = {}
    for mistake in exercise.mistakes:
        # The first and the last variant, to keep the test short. The next test catches all of them.
        for program in {mistake.programs[0], mistake.programs[-1]}:
            report = kit.check(lambda *arguments, program=program: program(*arguments), name)
            named.setdefault(mistake.id, set()).add(report.mistake)
            assert "<svg" in report.picture.svg
        assert checker.example_of(name, mistake.id).message == mistake.explanation
    assert named == {mistake.id: {mistake.id} for mistake in exercise.mistakes}


@pytest.mark.parametrize("name", NAMES)
def test_the_cases_catch_every_variant_of_every_mistake(name):
    exercise = catalog.find(name)
    for mistake in exercise.mistakes:
        for program in mistake.programs:
            answers = ((case, right, exercise.answer(program, case)) for case, right in exercise.examples)
            assert not all(exercise.is_right(*answer) for answer in answers), mistake.id


@pytest.mark.parametrize("name", games.rule_names())
def test_the_kits_own_function_does_not_pass(name):
    own = KIT[name]
    for borrowed in (own, inspect.unwrap(own), lambda *case: own(*case), lambda *c: next(map(own, *zip(c)))):
        assert kit.check(borrowed, name).mistake == "uses-the-kit"


@pytest.mark.parametrize("answer", read_answers("answers.txt"), ids=lambda a: f"{a.exercise}-{a.kind}")
def test_beginners_answers_get_the_right_verdict_and_a_name(answer):
    report = kit.check(answer.function())
    statuses = {"right": "passed", "wrong": "failed", "error": "error", "endless": "timeout"}
    assert report.status == statuses[answer.expect]
    if not report:
        assert checker.summary_of(answer.exercise, report.mistake)
        assert report.picture.html in report.html()


@pytest.mark.slow
def test_answers_written_without_seeing_the_checker():
    named = []
    for answer in read_answers("more_answers.txt"):
        report = loader.load([answer.source]).report(answer.exercise)
        assert report.passed == (answer.expect == "right"), answer.kind
        if not report:
            named.append((answer.kind, report.mistake))
    assert sum(mistake is not None for _, mistake in named) >= 0.85 * len(named)
    causes = {
        "streak-carries-into-next-column": "never-restarts",
        "three-sweeps-of-the-board": "too-few-laps",
        "points-overwritten-not-added": "equals-plus",
        "copy-paste-slip-in-one-direction": "wrong-sign",
        "copy-paste-slip-in-task-number": "wrong-index",
        "thing-skipped-when-color-repeats": "indentation",
        # An edit that happens to mend these is not their cause.
        "follows-only-one-branch": None,
        "diagonal-scores": None,
    }
    assert {pair for pair in named if pair[0] in causes} == causes.items()


def test_every_exercise_chooses_its_own_gaps():
    assert [name for name, exercise in catalog.exercises().items() if not exercise.gaps] == []
