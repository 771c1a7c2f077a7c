"""A mistake's name is given only where its words are true."""

from dataclasses import replace

import pytest
from answers import defined

import kit
from kit import banana, flower
from kit.tutor import catalog
from kit.tutor.exercise import fresh

NAMES = [name for name, exercise in catalog.everything().items() if exercise.mistakes and not exercise.trial]


def wrong_answers(exercise, program, examples):
    answers = ((case, right, exercise.answer(program, case)) for case, right in examples)
    return {at: answer[2] for at, answer in enumerate(answers) if not exercise.is_right(*answer)}


def near_misses(mistake, wrong):
    """Wrong answers, by case, that border on the mistake without being it."""
    own = wrong[mistake.id]
    others = [item for id, variants in wrong.items() if id != mistake.id for item in variants[0].items()]
    untouched = [(at, answer) for at, answer in others if not any(at in variant for variant in own)]
    yield from ({at: answer} for at, answer in untouched[:1] + untouched[-1:])
    if not mistake.sign and min(map(len, own)) > 3:  # A single slip is no habit.
        yield dict([*own[0].items()][:1])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_a_near_miss_does_not_get_the_name(name, monkeypatch):
    exercise = catalog.find(name)
    examples = exercise.examples[:20] + exercise.examples[20 :: len(exercise.examples) // 60 + 1]
    few = replace(exercise, cases=[case for case, _ in examples], smaller=None)
    monkeypatch.setitem(catalog._added, name, few)
    wrong = {m.id: [wrong_answers(exercise, p, examples) for p in m.programs] for m in exercise.mistakes}
    misnamed = []
    for mistake in exercise.mistakes:
        for slips in near_misses(mistake, wrong):
            answers = [slips.get(at, right) for at, (_, right) in enumerate(examples)]
            report = kit.check(lambda *case, a=answers: fresh(a[few.cases.index(case)]), name)
            if report.mistake == mistake.id:
                misnamed.append((mistake.id, report.arguments, report.actual))
    assert misnamed == []


def checked(source):
    known = {name: getattr(game, name) for game in (flower, banana) for name in game.__all__}
    return kit.check(defined(source, **known))


AFTER = "def cards_after(held, gained, mistakes, tokens):\n    left = held + gained - mistakes * tokens\n    "
AWARD = "def award_tokens(cards, tokens):\n    return "
LEADS = " if c == max(cards) else n for c, n in zip(cards, tokens)]"
JUMPS = """
def single_jumps(start, occupied):
    r, c = start
    return {(r + 2 * a, c + 2 * b) for a, b in DIRECTIONS if (r + a, c + b) in occupied}
"""
SEARCH = """
def alphabeta(tree, alpha, beta):
    if not tree.children:
        return tree.score
    for child in tree.children:
        value = alphabeta(child, alpha, beta)
        alpha, beta = (max(alpha, value), beta) if tree.my_turn else (alpha, min(beta, value))
        if %s:
            break
    return alpha if tree.my_turn else beta
"""
ROWS_OF_CLAIMS = """
def test_cards_after(cards_after):
    for *given, expected in [(10, 3, 2, 3, 7), (0, 4, 1, 3, 1), (4, 0, 3, 0, 4)]:
        result = cards_after(*given)
    %sassert result == expected
"""
GATHERED = """
def test_neighbors(neighbors):
    found = []
    for cell in [(1, 1), (2, 2)]:
        found += neighbors(cell)
    assert len(found) == 8
"""


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        (AFTER + "return max(1, left)", "never-zero"),
        (AFTER + "return left if left > 0 else held", "debt-not-zero"),
        (AWARD + "[n + 1" + LEADS, "leads-with-nothing"),
        (AWARD + "[max(n + 1, MAX_TOKENS)" + LEADS, "max-for-min"),
        (JUMPS, "off-board"),
        (
            "def place_targets(o):\n    return {c for c in CELLS if c[0] in range(*(0, 3))} - o",
            "last-left-out",
        ),
        (SEARCH % "alpha == beta", "prunes-too-little"),
        (SEARCH % "alpha >= beta + 2", "prunes-too-little"),
        (ROWS_OF_CLAIMS % "", "assert-after-loop"),
        (ROWS_OF_CLAIMS % "    ", "too-few-cases"),
        (GATHERED, "no-edges"),
    ],
)
def test_the_name_that_fits(source, mistake):
    assert checked(source).mistake == mistake


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        (AFTER + "return left if left > 0 else 7", "debt-not-zero"),
        (AWARD + "[0 if max(cards) == 0 else min(5, n + 1)" + LEADS, "leads-with-nothing"),
        ("def neighbors(cell):\n    return set(CELLS) - {cell}", "diagonal"),
        (SEARCH % "alpha + 3 >= beta", "prunes-too-little"),
        (
            "def test_flip(flip):\n    for card in FACES:\n        pass\n    assert flip(FACES[0])",
            "assert-after-loop",
        ),
    ],
)
def test_a_name_that_does_not_fit(source, mistake):
    report = checked(source)
    assert report.status == "failed"
    assert report.mistake != mistake


def test_the_case_shown_fits_the_words():
    report = checked("""
        def match_winner(results):
            won = [winner for winner, points in results]
            return None if won.count(0) == won.count(1) else max(won, key=won.count)
    """)
    assert (report.mistake, len(report.arguments[0])) == ("counts-rounds", 3)
    report = checked(AFTER + "return held + gained - (tokens if mistakes else 0)")
    assert (report.mistake, report.arguments[2]) == ("pays-once", 2)


def test_a_false_claim_before_a_true_one_is_the_one_quoted():
    report = checked("""
        def test_neighbors(neighbors):
            corner, middle = neighbors((0, 0)), neighbors((1, 1))
            assert corner == {(0, 1)}
            assert len(middle) == 4
    """)
    assert "assert corner == {(0, 1)}" in str(report)
    assert "(1, 1)" not in str(report)


@pytest.mark.parametrize(
    ("source", "untrue"),
    [
        ("def test_neighbors(n):\n    assert (0, 1) in n((0, 0))\n    assert n((1, 1))", "whatever"),
        (
            "def test_cards_after(f):\n    assert f(10, 3, 2, 3) == 7\n    assert f(4, 0, 0, 0) == 4",
            "no tokens",
        ),
        ("def test_flip(f):\n    assert f(FACES[0]) == flip(FACES[0]) and all(map(f, FACES))", "a few cards"),
    ],
)
def test_a_weak_test_is_not_told_what_its_code_lacks(source, untrue):
    report = checked(source)
    named = next(
        mistake for mistake in catalog.find(report.exercise).mistakes if mistake.id == report.mistake
    )
    assert untrue not in named.summary + named.explanation


def test_every_summary_is_a_label():
    summaries = [
        mistake.summary for exercise in catalog.everything().values() for mistake in exercise.mistakes
    ]
    assert [text for text in summaries if not text[0].isupper() or text.endswith(".")] == []
