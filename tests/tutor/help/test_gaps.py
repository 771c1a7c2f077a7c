"""Every exercise has gaps that can be filled, and a teacher's own gets some too."""

import pytest
from answers import defined

import kit
from kit.tutor import catalog
from kit.tutor.help import worked


def own(source, **details):
    kit.add_exercise(kit.Exercise(solution := defined(source), cases=[([1, 2],)], hints=["Look."], **details))
    return str(kit.gaps(solution.__name__))


@pytest.mark.parametrize("name", catalog.everything())
def test_the_gaps_can_be_filled_to_pass(name):
    exercise, text = catalog.find(name), str(kit.gaps(name))
    earlier = {other: found.solution for other, found in catalog.everything().items() if other != name}
    left = kit.check(defined(text, name, **earlier))
    assert (left.status, left.mistake) == (("unsolved", None) if exercise.begun else ("failed", "gap-left"))
    missing = worked.split_at_gaps(exercise)[1::2]
    assert 1 <= len(missing) == text.count("___")
    for piece in missing:
        text = text.replace("___", piece, 1)
    assert kit.check(defined(text, name, **{**exercise.solution.__globals__, "__name__": "__main__"})).passed


@pytest.mark.parametrize(
    ("body", "named", "shown"),
    [
        ("return len(xs) + len(xs)", "len( xs )", "return ___ + ___"),
        ("return len(xs) + max(xs)", ["max([[xs]])"], "return len(xs) + max(___)"),
        ("i = 0; return xs[i]", ["xs[[[i]]]"], "i = 0; return xs[___]"),
        ("return 'żółw' * len(xs)", ["len(xs)", "xs"], "return 'żółw' * ___"),
        ("return sum(x for x in xs)", ["x for x in xs"], "return sum(___)"),
        ("return sum(x for x in xs if x > 1)", [], "return sum(x for x in xs if ___)"),
        ("n = xs[0] * 2\n    return n", [], "n = ___\n    return n"),
        ("if xs[0]:\n        return 1\n    return -xs[1]", [], "if ___:\n        return 1\n    return ___"),
        ("return xs", [], "return ___"),
    ],
)
def test_where_the_gaps_go(body, named, shown):
    assert own(f"def mine(xs):\n    {body}", gaps=named) == f"def mine(xs):\n    {shown}"


def test_a_gap_that_is_not_in_the_solution_is_named():
    with pytest.raises(ValueError, match=r"'min\(xs\)' is not a part of the solution of mine"):
        own("def mine(xs):\n    return max(xs)", gaps=["min(xs)"])


def test_a_misspelled_name_gets_a_suggestion():
    assert "Did you mean neighbors?" in str(kit.gaps("neighbours"))
