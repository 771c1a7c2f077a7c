"""What must hold for the warm-ups, small steps and stretch tasks."""

import pytest

import kit
from kit import banana, flower
from kit.tutor import catalog, lessons

EXTRAS = {name: exercise for name, exercise in catalog.everything().items() if exercise.extra}
each_extra = pytest.mark.parametrize("name", EXTRAS)


def test_extras_are_in_every_lesson_and_in_no_total():
    assert {exercise.lesson for exercise in EXTRAS.values()} == set(lessons.of_the_course())
    assert len(catalog.exercises()) == 37


@each_extra
def test_each_known_mistake_is_caught_named_and_drawn(name):
    exercise = EXTRAS[name]
    assert len(exercise.hints) >= 3
    assert len(exercise.mistakes) >= 2
    for mistake in exercise.mistakes:
        for program in mistake.programs:
            report = kit.check(lambda *arguments, program=program: program(*arguments), name)
            assert (report.status, report.mistake) == ("failed", mistake.id)
            assert not exercise.picture or "<svg" in report.picture.svg


@each_extra
def test_a_function_that_crashes_still_gets_its_picture(name):
    report = kit.check(lambda *arguments: 1 / 0, name)
    assert report.status == "error"
    assert not EXTRAS[name].picture or "<svg" in report.picture.svg


@pytest.mark.parametrize("name", [name for name in EXTRAS if not EXTRAS[name].trial])
def test_the_call_in_a_report_can_be_pasted(name):
    exercise = EXTRAS[name]
    names = {"flower": flower, "Card": banana.Card, "kit": kit, name: exercise.solution}
    for arguments, expected in exercise.examples[:20]:
        assert exercise.answer_form.tidy(eval(exercise.call_text(arguments, name), names)) == expected


def test_a_teachers_exercise_may_have_the_name_of_an_extra(monkeypatch):
    def total_points(first, second):
        return first + second

    monkeypatch.setattr(catalog, "_added", {})
    kit.add_exercise(kit.Exercise(total_points, cases=[(1, 2)], hints=["Add them."]))
    assert list(catalog.exercises())[-1] == "total_points"
    assert kit.check(lambda first, second: second + first, "total_points")
