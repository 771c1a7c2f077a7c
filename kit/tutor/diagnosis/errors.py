"""Python's errors, and the guard's stops, in a learner's terms."""

import difflib
import re
from collections.abc import Collection

from kit import banana, flower
from kit.learner_code.fault import Fault

_STOPS = {
    "endless": (
        "endless-loop",
        "Your function never finishes on this case, so it was stopped. "
        "What has to change for the loop to end, and does it change on every lap?",
    ),
    "memory": (
        "endless-growth",
        "Your function keeps using more and more memory on this case, so it was stopped. "
        "Something in it grows and grows.",
    ),
    "recursion": (
        "runaway-recursion",
        "Your function keeps calling itself and never comes back, so it was stopped. "
        "When should it answer without another call, and does each call get nearer to that?",
    ),
    "sleep": ("sleeps", "Your function waits with sleep(), so it was stopped. It should answer at once."),
    "input": (
        "asks-for-input",
        "Your function calls input(), but nobody is there to type. All that it needs is in its parameters.",
    ),
    "exit": ("exits", "Your function tries to exit Python. To finish and give its answer, it needs return."),
}

# A pattern in the error's text, the mistake's id, and the advice.
_ERRORS = [
    (
        r"changed size during iteration|mutated during iteration",
        "changed-while-looping",
        "It adds to or removes from a collection while a loop is going through it. Build a new one instead.",
    ),
    (
        r"unhashable type: '(list|set)'",
        "not-a-tuple",
        "A list or a set can't be put into a set, or looked up in one. A cell is a tuple: (row, col).",
    ),
    (
        r"'dict' object has no attribute 'add'",
        "braces-make-a-dict",
        "{} is an empty dict. An empty set is set().",
    ),
    (
        r"'(set|list|tuple)' object has no attribute '(add|append|extend|discard)'",
        "wrong-method",
        "A set grows with .add(), a list with .append(), and a tuple can't grow at all.",
    ),
    (
        r"(add|append|remove|discard)\(\) takes exactly one argument \(2 given",
        "not-a-tuple",
        "A cell is one value, in brackets of its own: ((row, col)).",
    ),
    (
        r"'set' object is not subscriptable|'set' object has no attribute '(index|sort|count)'",
        "set-has-no-order",
        'A set has no first or second item. Go through it with a for loop, or ask with "in".',
    ),
    (
        r"'(tuple|Card)' object does(n't| not) support item|can't set attribute",
        "tuple-cannot-change",
        "A tuple can't be changed. Make a new one.",
    ),
    (
        r"unsupported operand type\(s\) for [-+|&=]+: .*'set'",
        "set-operator",
        "Sets combine with | (either), & (both) and - (without), and both sides must be sets.",
    ),
    (
        r"'NoneType' object|non-iterable NoneType|'NoneType' (is not|and)|and 'NoneType'",
        "none-used",
        "A value there is None, which stands for nothing at all. Where could that None come from?",
    ),
    (
        r"^IndexError: .*out of range",
        "index-out-of-range",
        "It asks for an item that is not there. Test that the position exists before you use it.",
    ),
    (
        r"is an empty sequence|iterable argument is empty|from an? empty|from empty",
        "nothing-to-pick",
        "It picks an item from an empty collection. What should the answer be when there is nothing?",
    ),
    (r"^KeyError", "missing-key", "It looks up or removes something that is not in the dict or set."),
    (
        r"values to unpack|cannot unpack",
        "unpacking",
        "The number of names on the left must match the number of values on the right.",
    ),
    (
        r"local variable '(max|min|sum|len|list|set|all|any|wanted|neighbors|matches)'",
        "shadowed-name",
        "A variable there has the same name as a function, and hides it. Give the variable another name.",
    ),
    (
        r"'Card' object has no attribute",
        "unknown-name",
        "A card has a .color and a .thing, spelled just so.",
    ),
    (
        r"^UnboundLocalError",
        "no-value-yet",
        "It uses a variable that has no value yet in this call. Give it one on every way to that line.",
    ),
    (r"for \^: '(float|int)' and '(float|int)'", "caret-for-power", "Python writes a power as **, not as ^."),
    (
        r"'(float|int)' object is not callable",
        "number-called",
        "A number there has ( right after it. Is a * missing, or does a variable hide a function?",
    ),
    (
        r"'(bool|list|set|frozenset|tuple|str)' object is not callable",
        "value-called",
        "Something there has () after it, but it is a value and not a function.",
    ),
    (
        r"'(method|function|builtin_function_or_method)' (object )?(is not|has no len)",
        "never-called",
        "A function there is named but not called. Calling it takes ().",
    ),
    (
        r"takes 1 positional argument but 2 were given",
        "too-many-arguments",
        "It gives two values to a function that takes one. A cell needs parentheses of its own: f((0, 2)).",
    ),
    (
        r"'tuple' object has no attribute",
        "tuple-has-no-names",
        "That value is a plain tuple, whose parts have no names. Unpack it: first, second = pair.",
    ),
    (
        r"^IllegalAction",
        "illegal-action",
        "It applies an action that is not allowed in that position. Did the action come from another one? "
        "Each try must start from the position whose actions() it is among.",
    ),
    (r"'dict' object is not callable", "round-for-square", "A dict is looked up with square brackets."),
]


def explain(fault: Fault, known_names: Collection[str]) -> tuple[str | None, str]:
    """The mistake's id, if the fault shows one, and what to tell the learner."""
    if fault.kind in _STOPS:
        return _STOPS[fault.kind]
    opening = "Your function stopped with an error."
    if missing := re.match(r"NameError: name '(\w+)' is not defined", fault.error_text):
        return "unknown-name", f"{opening} {_about_unknown(missing[1], known_names)}"
    for pattern, mistake, advice in _ERRORS:
        if re.search(pattern, fault.error_text):
            return mistake, f"{opening} {advice}"
    return None, opening


def _about_unknown(name: str, known_names: Collection[str]) -> str:
    unknown = f"Python doesn't know the name {name}."
    if name in ("kit", "flower", "banana"):
        return f"{unknown} Run the cell that imports it, further up."
    for game, names in ("flower", flower.__all__), ("banana", banana.__all__):
        if name in names:
            return f"{unknown} Run the cell that defines or imports it, or use the kit's: {game}.{name}."
    if close := difflib.get_close_matches(name, sorted(known_names), 1, cutoff=0.7):
        return f"{unknown} Did you mean {close[0]}?"
    return f"{unknown} Check its spelling, and that the line which gives it a value has been run."
