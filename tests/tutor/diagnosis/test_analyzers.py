"""Each general mistake is named for some wrong answer, on exercises with no mistakes listed."""

# ruff: noqa: E501

import re
from pathlib import Path

import pytest
from answers import defined

import kit
from kit.learner_code.functions import is_stub
from kit.tutor import checker
from kit.tutor.diagnosis import analyzers
from kit.tutor.diagnosis.claims import Claims
from kit.tutor.diagnosis.evidence import LABELS
from kit.tutor.saved_work.cells import CodeCell, Notebook

SOLUTION = "def above(items, limit):\n    return [n for n in items if n > limit]"
CASES = [([], 1), ([5], 1), ([1, 2], 1), ([3, 1, 4, 1, 5], 2), ([1, 1, 9, 7, 0], 3), ([2, 8, 2, 6], 6)]
RIGHT = "[n for n in items if n > limit]"
LOOP = "out = []; for n in items:; >if n > limit:; >>"


@pytest.fixture(autouse=True)
def exercise(monkeypatch):
    monkeypatch.setenv(analyzers.DEBUG, "1")
    kit.add_exercise(kit.Exercise(defined(SOLUTION), cases=CASES, hints=["Compare."]))


def written(body):
    """ "; " parts the lines, and each > at the start of one indents it."""
    lines = [re.sub("^>+", lambda marks: "    " * len(marks[0]), line) for line in body.split("; ")]
    return defined("\n    ".join(["def above(items, limit):", *lines]), "above")


def check(body):
    return kit.check(written(body))


# The mistake, an answer that makes it, and a wrong answer that only looks like it.
PAIRS = [
    ("added-twice", LOOP + "out += out + [n]; return out", LOOP + "out += [n] + [n]; return out"),
    ("always-the-same", "return [len(items) * limit * 0]", "return [len(items) * limit * 7]"),
    ("and-or", "return [n for n in items if n > limit or n > 0]", "return [n for n in items if n > 7 or n < limit - 2]"),
    ("any-all", "return [n for n in items if any([n > limit, n > 0])]", "return [n for n in items if any([n > 7, limit > 5])]"),
    ("braces-make-a-dict", "out = {}; out.add(1)", "out = []; out.add(1)"),
    ("break-for-continue", "out = []; for n in items:; >if n <= limit:; >>break; >out.append(n); return out", LOOP + "out.append(-n); >>break; return out"),
    ("caret-for-power", "return 1.5 ^ 2", "return items ^ 2"),
    ("changed-while-looping", "out = items[:]; for n in out:; >if n <= limit:; >>out.remove(n); return out", "out = items[:]; for n in items:; >if n > limit + 3:; >>out.remove(n); return out"),
    ("changes-argument", f"items[:] = {RIGHT}; return items", "items = items[limit:]; items.append(1); return items"),
    ("check-inside", f"kit.check(above); return {RIGHT}", "return [limit] + items; kit.check(above)"),
    ("code-in-docstring", f'"""; return {RIGHT}; """', '"""; return the items that are above it; """'),
    ("divides-by-zero", "return [limit / len(items)]", "return [limit / items]"),
    ("elif-for-if", "out = []; for n in items:; >if n > 0:; >>pass; >elif n > limit:; >>out.append(n); return out", "out = []; for n in items:; >if n > 7:; >>pass; >elif n < limit:; >>out.append(0); return out"),
    ("empty-of-another-type", f"if items == ():; >return []; items[0]; return {RIGHT}", f"if items == []:; >return [5, 5]; return {RIGHT}"),
    ("endless-loop", "while limit:; >pass", "for n in range(50_000):; >pass; return items"),
    ("failed-import", "import maths", "import math; return math.nothing"),
    ("gap-left", "return [n for n in items if ___]", 'return ["___", items, limit]'),
    ("half-a-comparison", "return [n for n in items if n > limit or 99]", "return [n for n in items if n > 7 or n == limit * 9]"),
    ("indentation", "out = []; for n in items:; >big = n > limit; if big:; >out.append(n); return out", LOOP + "out.append(n); out.append(0); return out"),
    ("index-out-of-range", "return [items[0]]", "return {}[0]"),
    ("is-for-equals", "return [n for n in items if [n > limit] is [True]]", "return [n for n in items if n is limit]"),
    ("item-as-position", "out = []; for n in items:; >out += items[n : n + 1] * limit; return out", "out = []; for n in range(len(items)):; >out += items[n : n + 1] * limit; return out"),
    ("leftover-raise", f"raise NotImplementedError; return {RIGHT}", f"raise ValueError; return {RIGHT}"),
    ("method-gives-none", f"return {RIGHT}.sort()", f"out = {RIGHT}; out.sort()"),
    ("min-max", "return [n for n in items if min(n, limit) != limit]", "return [min(n, limit) for n in items]"),
    ("missing-key", "return {1: 2}[len(items)]", "return [1, 2][limit + 5]"),
    ("missing-return", f"out = {RIGHT}", f"print({RIGHT})"),
    ("mixed-types", "return items > limit", "return items > [limit]"),
    ("never-called", LOOP + "out.append(n); out.reverse(); out.reverse; return out", LOOP + "out.append(-n); out.reverse; return out"),
    ("no-value-yet", "for n in items:; >pass; return [n]", "return [n]"),
    ("none-used", "out = None; return out + items", "out = items.copy().sort(); return out + items"),
    ("not-a-collection", "return [n for n in limit]", "return [n for n in None]"),
    ("not-a-tuple", "return {items}", "return {limit}"),
    ("nothing-to-pick", "return [max(items)]", "return [max(limit)]"),
    ("off-by-one", "return [n for n in items if n >= limit]", "return [n for n in items if n >= limit * 3]"),
    ("overwritten", LOOP + "out = [n]; return out", LOOP + "out = [n, n]; return out"),
    ("parameter-overwritten", f"items = []; return {RIGHT}", f"items = items[2:]; return {RIGHT}"),
    ("print-for-return", f"print({RIGHT})", "print(items); return [limit]"),
    ("result-thrown-away", LOOP + "out + [n]; return out", LOOP + "out + [7]; return out"),
    ("return-in-loop", LOOP + "out.append(n); >return out", LOOP + "out.append(-n); >if n == 9:; >>return out; return out"),
    ("set-has-no-order", "return set(items)[0]", "return limit[0]"),
    ("shadowed-name", "list = []; return list(items)", "out = []; return out(items)"),
    ("square-for-round", "return len[items]", "return limit[items]"),
    ("test-never-changes", "out = []; for n in items:; >if [n] == limit:; >>out.append(n); return out", "out = []; for n in items:; >if n == limit * 5:; >>out.append(n); return out"),
    ("too-few-arguments", "return max()", "return len(items, limit)"),
    ("too-many-arguments", "return len(items, limit)", "return len()"),
    ("tuple-cannot-change", "(1, 2)[0] = 3", "[][0] = 3"),
    ("unknown-name", "return itmes", "raise NameError"),
    ("unpacking", "a, b = items", "a, b = limit, items; return a"),
    ("unused-parameter", "return items[1:]", "return items[limit:]"),
    ("value-called", "return items(0)", "return limit(0)"),
    ("wrong-order", f"return sorted({RIGHT})", "return sorted(items + [limit])"),
    ("wrong-type", f"return str({RIGHT})", "return tuple(items[limit:])"),
    ("wrong-variable", LOOP + "out.append(limit); return out", LOOP + "out.append(limit * 50); return out"),
    ("wrong-way-round", "return [n for n in items if n < limit]", "return [n * 3 for n in items if n < limit]"),
]  # fmt: skip


@pytest.mark.parametrize(("mistake", "made", "near_miss"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_a_mistake_is_named_and_its_near_miss_is_not(mistake, made, near_miss):
    assert check(made).mistake == mistake
    report = check(near_miss)
    assert not report and report.mistake != mistake, report


# The mistake, words that only one analyzer or slip has, and an answer that gets them.
EXAMPLES = [
    ("asks-for-input", "input()", "return input()"),
    ("changed-while-looping", "move up", "items = items[:]; for n in items:; >if n < limit + 3:; >>items.remove(n); return items"),
    ("empty-of-another-type", "only one type", f"if items == ():; >return []; return {RIGHT} if items else [0]"),
    ("endless-growth", "more memory", "out = []; while True:; >out.append([0] * 100_000)"),
    ("equals-plus", "=+", "out, at = [], 0; for n in items:; >if items[at] > limit:; >>out.append(n); >at =+ 1; return out"),
    ("exits", "exit Python", "raise SystemExit"),
    ("illegal-action", "not allowed", "from kit import flower; flower.Round(flower.sample_flowers()).apply(flower.Move((0, 0), (9, 9)))"),
    ("indentation", "indented so far", "out, at = [], 0; while at < len(items):; >if items[at] > limit:; >>out.append(items[at]); >>at += 1; return out"),
    ("indentation", "indented so far", "out = items[:]; for n in items:; >big = n > limit; >if big:; >>pass; >>out = out[1:] + [n] * big; return out"),
    ("keeps-state", "same call", "above.calls = getattr(above, 'calls', 0) + 1; return [above.calls]"),
    ("list-for-tuple", "list with tuples", "return [n for n in items if [n > limit] == (True,)]"),
    ("method-gives-none", ".sort()", "out = items[:].sort(); return out + items"),
    ("missing-brackets", "Brackets can", "return [n for n in items if n > limit and n < 5 or n > 4]"),
    ("missing-return", "is empty here", f"for n in items:; >if n:; >>out = {RIGHT}; >>return out"),
    ("missing-return", "no value after it", f"if not items:; >return; return {RIGHT}"),
    ("never-called", "items.copy", "out = items.copy; return [n for n in out]"),
    ("never-restarts", "start afresh", "out = []; big = False; for n in items:; >if n > limit:; >>big = True; >out += [n] * big; return out"),
    ("none-used", "out is None", "out = None; return out + items"),
    ("not-a-collection", "range(len(items))", "return [items[at] for at in len(items) if items[at] > limit]"),
    ("number-called", "Is a * missing", "return [limit(2)]"),
    ("off-by-one", "The number", "return [n for n in items if n - limit in range(1, 99) or n == 3 * 0 + 1]"),
    ("compared-with-truth", "never equal", "return [n for n in items if [n][: n > limit] == True]"),
    ("old-value-lost", "old value", "a, b = limit, items; a = b; b = a; return [n for n in a if n > b]"),
    ("one-object-two-names", "two names", "big = small = []; for n in items:; >(big if n > limit else small).append(n); return big"),
    ("power-before-division", "** before /", "return [n for n in items if (n * n) ** 1 / 2 > limit]"),
    ("restarts-in-loop", "every lap", "if not items:; >return []; for n in items:; >out = []; >if n > limit:; >>out.append(n); return out"),
    ("return-in-loop", "skip this one", "out = []; for n in items:; >if n <= limit:; >>return out; >out.append(n); return out"),
    ("round-for-square", "square brackets", "table = {1: 2}; return table(1)"),
    ("runaway-recursion", "calling itself", "return above(items, limit)"),
    ("set-operator", "Sets combine", "return set(items) + {limit}"),
    ("shadowed-name", "Your variable max hides", "max = max(items)"),
    ("shared-rows", "same row", "rows = [[]] * 2; for n in items:; >rows[n > limit].append(n); return rows[1]"),
    ("sleeps", "sleep()", "import time; time.sleep(60)"),
    ("tuple-has-no-names", "plain tuple", "return tuple(items).row"),
    ("tuples-added", "join them", "step = (1, 1); return [n for n in items if (pair := (n, n)) and (pair + step)[0] > limit + 1]"),
    ("too-few-laps", "fixed number", "out, left = [], items[:]; for lap in range(3):; >out += [n for n in left[:1] if n > limit]; >left = left[1:]; return out"),
    ("wrong-index", "[0] and [1]", "return [(limit, n)[0] for n in items if n > limit]"),
    ("wrong-method", ".append()", "out = []; out.add(1)"),
    ("wrong-sign", "+ and -", "return [n for n in items if n >= limit - 1]"),
    ("code-in-comment", "take away the #", f"# return {RIGHT}; raise NotImplementedError"),
    ("equals-for-in", 'use "in"', "return [n for n in items if n == range(limit + 1, 99)]"),
    ("lines-in-wrong-order", "After line 5", "out, last = [], 0; for n in items:; >out += [last] * (last > limit); >last = n; return out"),
    ("item-for-collection", "braces round", "return [n for n in items if n >= limit and {n} - limit]"),
    ("value-in-quotes", "has quotes", "return [n for n in items if (n > limit) == 'True']"),
    ("not-a-number", "can't read", "return [int('one')]"),
    ("tested-too-late", "first lap", "out, left = [], items + [None]; while True:; >out += [n for n in [left.pop(0)] if n > limit]; >if left == [None]:; >>return out"),
    ("values-swapped", "order of the values", "return [n for n in items if range(n, limit)]"),
    ("wrong-comparison", "n == limit", "return [n for n in items if n == limit]"),
    (None, "Read Python's words", "raise OSError"),
]  # fmt: skip

# The same, for answers that need more than a body: the mistake, the words, and a whole cell.
CELLS = [
    ("adds-the-parts", "one by one", "def pair(n):\n    out = []\n    out += (n, n)\n    return out"),
    ("adds-the-parts", "one by one", "def neighbors(cell):\n    (r, c), out = cell, []\n    for a, b in [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]:\n        if 0 <= a < 4 and 0 <= b < 5:\n            out += (a, b)\n    return out"),
    ("always-one-off", "1 too big", "def double(n):\n    return n + n + bool(n)"),
    ("keeps-state", "Make it inside", "seen = {1, 2, 3}\ndef pair(n):\n    if n in seen:\n        return []\n    seen.add(n)\n    return [(n, n)]"),
    ("parameter-order", "another order", f"def above(limit, items):\n    return {RIGHT}"),
    ("uses-the-kit", "kit's own", "from kit import flower\ndef neighbors(cell):\n    return flower.neighbors(cell)"),
]  # fmt: skip


@pytest.mark.parametrize(("mistake", "words", "body"), EXAMPLES, ids=[str(row[0]) for row in EXAMPLES])
def test_a_mistake_gets_its_own_words(mistake, words, body):
    report = check(body)
    assert report.mistake == mistake and words in report.message, report


@pytest.mark.parametrize(("mistake", "words", "cell"), CELLS, ids=[row[0] for row in CELLS])
def test_a_mistake_in_a_whole_cell_gets_its_own_words(mistake, words, cell):
    for solution in ("def double(n):\n    return 2 * n", "def pair(n):\n    return [(n, n)]"):
        kit.add_exercise(kit.Exercise(defined(solution), cases=[(1,), (2,), (3,)], hints=["."]))
    report = kit.check(defined(cell))
    assert report.mistake == mistake and words in report.message, report


def test_a_right_answer_can_be_too_slow(monkeypatch):
    monkeypatch.setattr("kit.tutor.attempt.CHECK_SECONDS", -1)
    assert check(f"return {RIGHT}").mistake == "too-slow"


def test_a_cell_further_up_must_be_run():
    function = written("return keep(items, limit)")
    notebook = Notebook([], {"above": function}, saved=["def keep(items, limit):\n    return items"])
    assert checker.verdict("above", notebook).mistake == "not-run"


def test_every_general_mistake_is_given_for_some_answer():
    """Teachers' results hold the ids, so one that is changed or lost must fail here or above."""
    causes = (Path(__file__).parents[2] / "data" / "causes.txt").read_text(encoding="utf-8")
    tested = {row[0] for row in PAIRS + EXAMPLES + CELLS if row[0]} | {"too-slow", "not-run", "not-english"}
    assert tested <= LABELS.keys() <= tested | set(re.findall(r" mistake=(\S+)", causes))


def test_an_error_comes_with_the_values_on_its_line():
    report = check("return [items[at + 1] for at in range(len(items))]")
    assert "items[at + 1] asks for position 1" in report.message and "at = 0" in report.details


def test_in_a_chain_the_first_none_is_blamed():
    assert ".reverse()" in check("return items[:].reverse().remove(1).sort()").message


def test_a_return_in_a_loop_is_not_blamed_for_the_order():
    assert check(f"for n in items:; >return sorted({RIGHT}); return []").mistake == "wrong-order"


def test_a_return_in_a_loop_is_shown_on_a_case_that_reaches_it():
    assert check(LOOP + "out.append(n); >return out").arguments == ([1, 2], 1)


def test_changing_arguments_can_be_allowed():
    in_place = written(f"items[:] = {RIGHT}; return items")
    kit.add_exercise(kit.Exercise(defined(SOLUTION), cases=CASES, hints=["."], may_change_arguments=True))
    assert kit.check(in_place)
    report = check("items.append(limit); return items")
    assert report.status == "failed" and report.mistake != "changes-argument"
    assert report.arguments == ([], 1) and "after the call" not in report.details


def test_false_is_not_reported_as_zero():
    kit.add_exercise(kit.Exercise(defined("def one(n):\n    return n"), cases=[(1,)], hints=["."]))
    report = kit.check(defined("def one(n):\n    return n < 0"))
    assert report.actual is False and "False" in report.details


def add_with(**options):
    wrong = defined("def f(items, limit):\n    return [n for n in items if n > limit and n != 8]")
    mistake = kit.Mistake("no-eight", "Leaving out 8", "It leaves out 8.", wrong, **options)
    kit.add_exercise(kit.Exercise(defined(SOLUTION), cases=CASES, hints=["."], mistakes=[mistake]))


def test_a_sign_names_nothing_in_cases_that_its_mistake_gets_right():
    add_with(sign=lambda arguments, expected, actual: len(actual) < len(expected))
    assert check(f"return [n for n in {RIGHT} if n != 5]").mistake != "no-eight"
    report = check(f"return [n for n in {RIGHT} if n < 8]")  # It loses the 9 too, in an earlier case.
    assert report.mistake == "no-eight" and 8 in report.arguments[0]


def test_a_known_mistake_is_found_beside_another():
    source = "def cards_after(held, gained, mistakes, tokens):\n    return abs(held + gained - tokens * (mistakes > 0))"
    assert kit.check(defined(source)).mistake == "pays-once"


def test_words_are_not_shown_beside_a_case_that_they_do_not_fit():
    add_with(shows=lambda arguments: 8 not in arguments[0])
    assert check(f"return [n for n in {RIGHT} if n != 8]").mistake != "no-eight"


def test_a_saved_edit_must_be_run_unless_it_changes_nothing():
    def verdict(saved):
        function = defined(SOLUTION.replace("(items, limit)", "(items,  limit)"))
        return checker.verdict("above", Notebook([CodeCell(saved, ran=False)], {"above": function}))

    assert verdict(SOLUTION.replace(">", "<")).mistake == "not-run"
    assert verdict(SOLUTION + "  # a remark")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('"""Return the items.; ; >>> above([1], 0); [1]; """; raise NotImplementedError("to do")', True),
        ("pass; ...", True),
        ("raise NotImplementedError; return 1", False),
        ("return", False),
        ('"""; out = []; """; raise NotImplementedError', False),
    ],
)
def test_what_a_stub_is(body, expected):
    assert is_stub(written(body)) is expected


@pytest.mark.parametrize(
    "body",
    [
        "out = []; out.append(out); return out",
        "items.append(items); return items",
        "return [10**10_000]",
        "raise BaseException",
        "raise GeneratorExit",
        "class Odd:; >def __eq__(self, other):; >>raise RuntimeError; return [Odd()]",
        "class Odd:; >def __eq__(self, other):; >>while True:; >>>pass; return [Odd()] * len(items)",
        "class Odd:; >def __eq__(self, other):; >>while True:; >>>pass; items[:1] = [Odd()][: len(items)]; return []",
        "class Odd(Exception):; >def __str__(self):; >>return 1; raise Odd",
        "import kit as k; return [k.check(above)]",
        "return [*range(*items[:2] or [0])] * 2",
        "global out; out = items; del items; return out(limit)",
        "yield limit; yield from above(items, limit)",
        "return [x for x in items if (y := x) > z]",
        "match items:; >case [first, *rest]:; >>return first",
    ],
)  # fmt: skip
def test_a_check_ends_with_a_report_whatever_the_code_does(body, monkeypatch):
    monkeypatch.delenv(analyzers.DEBUG)
    report = check(body)
    assert not report and report.message in str(report) and report.html()


def test_an_analyzers_own_error_costs_only_its_finding(monkeypatch):
    monkeypatch.delenv(analyzers.DEBUG)
    monkeypatch.setattr(analyzers, "TESTED", [([lambda evidence: 1 / 0], Claims.as_seen), *analyzers.TESTED])
    assert check("return itmes").mistake == "unknown-name"
