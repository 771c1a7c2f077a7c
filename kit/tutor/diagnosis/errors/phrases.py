"""The last word on an error: what its text alone explains, or else Python's own words."""

import ast
import inspect
import re
from collections.abc import Sized

from kit.language import _
from kit.tutor.diagnosis import cell_errors, patterns, returns
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.errors import values
from kit.tutor.diagnosis.evidence import Evidence, Findings, labelled

OPENING = _("Your function stopped with an error.")


def any_error(evidence: Evidence) -> Findings:
    if not evidence.fault:
        return
    crash, opening = evidence.crash, OPENING
    if isinstance(crash.error, ImportError):
        yield evidence.found(cell_errors.FAILED_IMPORT, f"{opening} {cell_errors.about_import(crash.error)}")
    for pattern, (mistake, advice) in PHRASES.items():
        if re.search(pattern, crash.text):
            message = f"{opening} {advice}"
            if mistake in (TOO_FEW_ARGUMENTS, TOO_MANY_ARGUMENTS):
                message = f"{message} {_what_it_takes(crash)}".strip()
            yield evidence.found(mistake, message, about=_empty_argument(evidence))
    advice = _("Read Python's words, then look at the line that it names.")
    yield evidence.found(None, f"{opening} {advice}")


def _what_it_takes(crash: Crash) -> str:
    """The parameters of the function that refused the call, since its def may be out of sight."""
    called = crash.value(crash.node.func) if isinstance(crash.node, ast.Call) else None
    is_a_def = inspect.isfunction(called) or inspect.ismethod(called)
    if not is_a_def or not called or f"{called.__name__}()" not in crash.text:
        return ""
    names = ", ".join(inspect.signature(called).parameters)
    return _("The def of {name} asks for ({names}).", name=called.__name__, names=names)


def _empty_argument(evidence: Evidence) -> str | None:
    """The one that may account for an error about nothing or about 0."""
    empty = (name for name, value in evidence.given.items() if isinstance(value, Sized) and not len(value))
    return next(empty, None) if re.search("empty|^ZeroDivision", evidence.crash.text) else None


NOT_A_TUPLE = labelled("not-a-tuple", _("Not making a tile a tuple"))
SET_HAS_NO_ORDER = labelled("set-has-no-order", _("Indexing a set"))
UNPACKING = labelled("unpacking", _("Unpacking the wrong number of values"))
TOO_FEW_ARGUMENTS = labelled("too-few-arguments", _("Calling a function with too few values"))
TOO_MANY_ARGUMENTS = labelled("too-many-arguments", _("Calling a function with too many values"))

# For each pattern in the error's text, the mistake and the advice. The first pattern that is found counts.
PHRASES = {  # not text
    r"must derive from BaseException": (
        returns.MISSING_RETURN,
        _("raise is for errors. To give an answer, write return."),
    ),
    r"descriptor '\w+' (for|requires)|unbound method": (
        patterns.NEVER_CALLED,
        _("A type such as set or list was named but not called. An empty one is set() or list()."),
    ),
    r"changed size during iteration|mutated during iteration": (
        patterns.CHANGED_WHILE_LOOPING,
        _(
            "It adds to or removes from a collection while a loop is going through it. "
            "Build a new one instead."
        ),
    ),
    r"unhashable type: '(list|set)'": (
        NOT_A_TUPLE,
        _(
            "A list or a set can't be put into a set, or looked up in one. A tuple can: "
            "it has round brackets, as in (row, col)."
        ),
    ),
    r"'dict' object has no attribute 'add'": (
        labelled("braces-make-a-dict", _("Writing {} for an empty set")),
        _(
            "{} is an empty dict, and a dict has no .add(). If you want a set, start with set(). "
            "If you want a dict, fill it with name[key] = value."
        ),
    ),
    r"'(set|list|tuple)' object has no attribute '(add|append|extend|discard)'": (
        values.WRONG_METHOD,
        _("A set grows with .add(), a list with .append(), and a tuple can't grow at all."),
    ),
    r"(add|append|remove|discard)\(\) takes exactly one argument \(2 given": (
        NOT_A_TUPLE,
        _("Only one value fits there. A pair needs parentheses of its own, as in .add((row, col))."),
    ),
    r"'set' object is not subscriptable": (
        SET_HAS_NO_ORDER,
        _('A set has no first or second item. Go through it with a for loop, or ask with "in".'),
    ),
    r"'(tuple|Card)' object does(n't| not) support item|can't set attribute": (
        labelled("tuple-cannot-change", _("Trying to change a tuple")),
        _("A tuple can't be changed. Make a new one."),
    ),
    r"'str' object does(n't| not) support item": (
        values.MIXED_TYPES,
        _("A text can't be changed. Make a new one."),
    ),
    r"unsupported operand type\(s\) for [-+|&=]+: .*'set'": (
        labelled("set-operator", _("Combining sets with the wrong operator")),
        _("Sets combine with | (either), & (both) and - (without), and both sides must be sets."),
    ),
    r"'NoneType' object|non-iterable NoneType|'NoneType' (is not|and)|and 'NoneType'": (
        values.NONE_USED,
        _("A value there is None, which stands for nothing at all. Where could that None come from?"),
    ),
    r"^IndexError: .*out of range": (
        values.INDEX_OUT_OF_RANGE,
        _("It asks for a position that is not there."),
    ),
    r"is an empty sequence|iterable argument is empty|from an? empty|from empty": (
        values.NOTHING_TO_PICK,
        _("It picks an item from an empty collection."),
    ),
    r"^KeyError": (values.MISSING_KEY, _("It looks up or removes something that is not in the dict or set.")),
    r"cannot unpack non-iterable (int|float|bool)": (
        UNPACKING,
        _(
            "It splits a single value among several names. "
            "For a position and an item at once, loop over enumerate(...)."
        ),
    ),
    r"values to unpack|cannot unpack": (
        UNPACKING,
        _("The number of names on the left must match the number of values on the right."),
    ),
    r"'Card' object has no attribute": (
        cell_errors.UNKNOWN_NAME,
        _("A card has a .color and a .thing, spelled just so."),
    ),
    r"for \^: '(float|int)' and '(float|int)'": (
        labelled("caret-for-power", _("Writing ^ for a power")),
        _("Python writes a power as **, not as ^."),
    ),
    r"'(float|int)' object is not callable": (
        labelled("number-called", _("Calling a number as if it were a function")),
        _("A number there has ( right after it. Is a * missing, or does a variable hide a function?"),
    ),
    r"'(bool|list|set|frozenset|tuple|str)' object is not callable": (
        values.VALUE_CALLED,
        _("Something there has () after it, but it is a value and not a function."),
    ),
    r"'(method|function|builtin_function_or_method)' (object )?(is not|has no len)": (
        patterns.NEVER_CALLED,
        _("A function there is named but not called. Calling it takes ()."),
    ),
    r"\w\.\w+\(\) takes \d+ positional arguments? but|missing 1 required positional argument: 'self'": (
        labelled("missing-self", _("Leaving out self")),
        _(
            "A method is given its own object first. So its def needs self as the first parameter, and it is "
            "called on an object, as in Board().method()."
        ),
    ),
    r"takes 1 positional argument but 2 were given": (
        TOO_MANY_ARGUMENTS,
        _(
            "It gives two values to a function that takes one. A pair needs parentheses of its own: "
            "f((0, 2))."
        ),
    ),
    r"'tuple' object has no attribute": (
        labelled("tuple-has-no-names", _("Asking a plain tuple for a part by name")),
        _("That value is a plain tuple, whose parts have no names. Unpack it: first, second = pair."),
    ),
    r"^IllegalAction": (
        labelled("illegal-action", _("Applying an action to the wrong position")),
        _(
            "It applies an action that is not allowed in that position. Did the action come from another "
            "one? Each try must start from the position whose actions() it is among."
        ),
    ),
    r"missing \d+ required|expected at least \d+ arg|\(0 given\)": (
        TOO_FEW_ARGUMENTS,
        _("It calls a function with fewer values than that function takes."),
    ),
    r"positional arguments? but \d+ (was|were) given|expected at most \d+ arg"
    r"|takes (no|exactly one) argument|unexpected keyword|multiple values for arg": (
        TOO_MANY_ARGUMENTS,
        _("It gives a function a value that the function doesn't take."),
    ),
    r"'(list|tuple|set|dict)' object cannot be interpreted as an integer": (
        values.MIXED_TYPES,
        _(
            "It gives a whole collection where one whole number is needed. "
            "For range(), do you mean the collection's len()?"
        ),
    ),
    r"'float' object cannot be interpreted|indices must be integers.* not '?float": (
        values.MIXED_TYPES,
        _(
            "It needs a whole number there. "
            "Dividing with / always gives a decimal number, and // gives a whole one."
        ),
    ),
    r"indices must be integers.* not '?tuple": (
        values.MIXED_TYPES,
        _(
            "A position in a list is one whole number, and not a pair. For a grid, write grid[row][col]. "
            "To look values up by a pair, use a dict."
        ),
    ),
    r"indices must be integers": (
        values.MIXED_TYPES,
        _("What is between the square brackets must be a position: a whole number. Is it an item instead?"),
    ),
    r"^ZeroDivisionError": (
        labelled("divides-by-zero", _("Dividing by zero")),
        _("It divides by 0 in this case. Where does that 0 come from?"),
    ),
    r"not in (list|tuple)": (
        values.MISSING_KEY,
        _("It looks for an item that is not there."),
    ),
    r"'(int|float|bool)' object is not iterable": (
        values.NOT_A_COLLECTION,
        _("It goes through a single number as if that were a collection."),
    ),
    r"invalid literal for int|could not convert string": (
        labelled("not-a-number", _("Making a number of a text that is none")),
        _("It tries to make a number of a text that Python can't read as that kind of number."),
    ),
    r"not supported between|unsupported operand|only concatenate|can't multiply sequence": (
        values.MIXED_TYPES,
        _("The values there are of types that don't go together. Look at what each of them is."),
    ),
    r"'(generator|map|filter|zip|dict_\w+)' (object is not subscriptable|has no len)": (
        SET_HAS_NO_ORDER,
        _("That value gives its items one at a time, and has no positions. Put list(...) round it."),
    ),
    r"^AttributeError: '\w+' object has no attribute": (
        values.WRONG_METHOD,
        _(
            "The value before the dot is of another type than that line expects. "
            "Look at where it gets its value."
        ),
    ),
}
