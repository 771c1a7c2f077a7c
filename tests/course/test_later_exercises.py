"""What must hold for the exercises of lessons 08 to 12."""

import pytest
from answers import defined, read_answers

import kit
from kit import flower
from kit.tutor import catalog, checker

# Learners' saved notebooks use these names, so they never change.
LESSONS = {
    "08_bug_hunt": ["test_neighbors", "test_cards_after", "test_flip"],
    "09_memory_bot": ["remember", "winning_actions", "is_safe", "choose_action"],
    "10_search": ["count_leaves", "minimax", "alphabeta"],
    "11_simulation": ["sole_leader", "leads_kept", "estimate"],
    "12_house_rules": ["diagonal_points", "starter_share"],
}
NAMES = [name for names in LESSONS.values() for name in names]
ONLY_NUMBERS = ["test_cards_after", "sole_leader", "leads_kept", "estimate", "starter_share"]


def test_each_lesson_has_its_exercises_in_order():
    for lesson, names in LESSONS.items():
        assert [name for name, exercise in catalog.exercises().items() if exercise.lesson == lesson] == names


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_worked_solutions_pass_when_pasted(lesson):
    source = "\n".join(str(kit.solution(name)) for name in LESSONS[lesson])
    for name in LESSONS[lesson]:
        assert len(catalog.find(name).hints) >= 3
        assert kit.check(defined(source, name)).status == "passed"


@pytest.mark.parametrize("name", NAMES)
def test_each_known_mistake_is_caught_named_and_drawn(name):
    for mistake in catalog.find(name).mistakes:
        for program in mistake.programs:
            report = kit.check(lambda *arguments, program=program: program(*arguments), name)
            assert (report.status, report.mistake) == ("failed", mistake.id)
        example = checker.example_of(name, mistake.id)
        if name not in ONLY_NUMBERS and mistake.id != "ignores-the-suspect":
            assert example.picture.html in example.html()


@pytest.mark.parametrize("name", NAMES[3:])
def test_the_call_in_a_report_can_be_pasted(name):
    exercise = catalog.find(name)
    for arguments, _ in exercise.examples:
        given = []
        namespace = {"kit": kit, "flower": flower, name: lambda *pasted, given=given: given.extend(pasted)}
        exec(exercise.call_text(arguments, name), namespace)
        assert given == list(arguments) or repr(given) == repr(list(arguments))


@pytest.mark.parametrize("answer", read_answers("later_answers.txt"), ids=lambda a: f"{a.exercise}-{a.kind}")
def test_beginners_answers_get_the_right_verdict_and_name(answer):
    report = kit.check(answer.function())
    assert report.status == {"right": "passed", "wrong": "failed", "error": "error"}[answer.expect]
    assert report.mistake == (None if report or answer.kind == "unnamed" else answer.kind)
    assert report.exercise in report.html()


def test_a_false_claim_is_reported_with_the_question_that_was_asked():
    def test_neighbors(neighbors):
        assert neighbors((1, 1)) == {(0, 1), (2, 1), (1, 0), (1, 2)}
        assert neighbors((0, 0)) == {(0, 1), (1, 1)}

    assert "neighbors((0, 0)), and {(0, 1), (1, 0)} is right" in str(kit.check(test_neighbors))


SHARE = "def estimate(o):\n    s = sum(o) / len(o)\n    return s, "
WINS = "def winning_actions(p):\n    return "


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        (SHARE + "2 * (s * (1 - s) / len(o)) ^ 0.5", "caret-for-power"),
        (SHARE + "2 * (s(1 - s) / len(o)) ** 0.5", "number-called"),
        (SHARE + "2 * (s * (1 - s) / len(o)) ** 1 / 2", "power-before-division"),
        (WINS + "[a for a in p.actions]", "never-called"),
        (WINS + "[a for a in p.actions() if p.apply(a).apply(a)]", "illegal-action"),
        (WINS + "[p.apply(a) for a in p.actions() if p.apply(a).points]", "wrong-type"),
        ("def minimax(tree):\n    return tree.my_turn()", "value-called"),
        ("def leads_kept(games):\n    return [game.cards for game in games]", "tuple-has-no-names"),
        ("def test_neighbors(neighbors):\n    assert neighbors(0, 0)", "too-many-arguments"),
    ],
)
def test_a_usual_slip_is_named_in_one_line(source, mistake):
    report = kit.check(defined(source))
    assert (report.mistake, report.message.count("\n")) == (mistake, 0)


def test_a_wrong_call_does_not_give_a_suspects_bug_away():
    with pytest.raises(TypeError, match=r"^suspect_A\(\) takes 1"):
        kit.suspects("neighbors")["A"](0, 0)
