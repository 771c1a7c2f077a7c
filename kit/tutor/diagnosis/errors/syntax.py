"""Why Python can't read a cell. Python's own words change between versions, so the line is read too."""

import difflib
import keyword
import re
import warnings

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.functions import parsed
from kit.tutor.saved_work.cells import CodeCell

GAP = "___"
GAP_LEFT = _("Line {line} still has a gap, ___. Replace it with your own code.")
_KEYWORD = "|".join(keyword.kwlist)

# A pattern in Python's words, one in the line (without its strings and comment), and the cause.
CAUSES = [  # not text
    (
        "U\\+201[89CDE]",
        "",
        _("Line {line} has curly quotes, as a word processor makes them. Type them again as \" or '."),
    ),
    (
        "invalid (non-printable )?character",
        "",
        _(
            "Line {line} has a character that only looks like Python's, or that can't be seen. "
            "That often comes from pasting. Type the line again."
        ),
    ),
    (
        "tabs and spaces",
        "",
        _("Line {line} mixes tabs with spaces. Indent it and the lines near it with spaces."),
    ),
    (
        "expected an indented block",
        "",
        _("After a line that ends with a colon, the next must be indented further. Look at line {line}."),
    ),
    (
        "unexpected indent",
        "",
        _("Line {line} is indented too far, or the line before it not far enough. Line them up."),
    ),
    (
        "unindent does not match",
        "",
        _("The indentation of line {line} matches no line above it. Use four spaces for each level."),
    ),
    (
        "'(return|yield)' outside",
        "",
        _(
            "The return on line {line} is outside the function. Every line that belongs to the function "
            "must be indented below its def."
        ),
    ),
    (
        "outside loop|not properly in loop",
        "",
        _(
            "break and continue work only inside a loop, and line {line} is not in one. Look at its "
            "indentation."
        ),
    ),
    (
        "unterminated triple",
        "",
        _("The triple quotes on line {line} have no partner. Count them in the cell."),
    ),
    ("unterminated", "", _("A text on line {line} has its opening quote, but not its closing one.")),
    ("was never closed", "", _("A bracket that opens on line {line} is never closed.")),
    ("unmatched", "", _("Line {line} closes a bracket that was never opened.")),
    (
        "does not match opening",
        "",
        _("On line {line}, a bracket is closed with another kind than it was opened."),
    ),
    ("", r"^else\s+if\b|^els[ei]*if\b", _('On line {line}, Python spells "else if" as one word: elif.')),
    (
        "",
        r"^else\s+[^:\s].*:$",
        _("The else on line {line} can't have a test. For another test, write elif."),
    ),
    ("", r"^elif\s*:", _("The elif on line {line} needs a test. For all other cases, write else.")),
    (
        "",
        r"&&|\|\||!(?!=)",
        _("On line {line}, Python wants the words and, or and not, in place of &&, || and !."),
    ),
    (
        "",
        r"=[<>]|[<>!=] +=|<>|===",
        _("Look at the comparison on line {line}. Python has ==, !=, <= and >=."),
    ),
    ("", r"\w(\+\+|--)\s*;?$", _("Python has no ++ or --. On line {line}, write += 1 or -= 1.")),
    ("", r"^(//|/\*)", _("A comment starts with # in Python. Look at line {line}.")),
    ("", r"^return\s*=[^=]", _("On line {line}, return needs no =. The answer comes right after it.")),
    ("", r"\b(then|do)\s*:?$", _("Python needs no word at the end of line {line}, but only a colon (:).")),
    (
        "",
        r"\b(if|and|or) +(not +)?in\b",
        _('On line {line}, "in" needs a value on its left: the one to look for.'),
    ),
    (
        "",
        rf"(\b(?!({_KEYWORD})\b)\w+|[])]) +not +(?!in\b)\w",
        _('To say "is not equal to" on line {line}, write !=.'),
    ),
    (
        "expected 'else' after",
        "",
        _("An if in the middle of line {line} needs an else, with the other value."),
    ),
    ("", r"^print\s+[^(\s]", _("The print on line {line} needs parentheses round what it prints.")),
    ("", r"^def\s+\w+\s*(:|$)", _("The def on line {line} needs parentheses, with the parameters in them.")),
    ("", r"^def\s+\w+[ -]+\w", _("A name can't have a space or a - in it. Look at line {line}.")),
    (
        "",
        r"^def\s+\w+\s*\(.*[(\d].*\):$",
        _("The parameters on line {line} must be plain names, such as cell."),
    ),
    (
        "",
        rf"^(?!({_KEYWORD})\b)((function|define) +)?\w+\(.*\)\s*[:{{]$",
        _("To make a function, line {line} must start with def."),
    ),
    ("", r"^for\b(?!.*\bin\b)", _("The loop on line {line} needs the word in, as here: for item in items:")),
    (
        "",
        r"^(if|elif|while|return|assert)\b[^:]*[^=!<>:]=(?![^(]*\))[^=]",
        _("On line {line}, one = gives a name a value. To compare, write two: ==."),
    ),
    (
        "Maybe you meant '=='",
        r"^(if|elif|while|return)\b",
        _("To compare on line {line}, write ==, and not =."),
    ),
    (
        "",
        r"\b(and|or)\s*[<>=!]",
        _(
            'On line {line}, a comparison has nothing on its left. Each side of "and" and "or" needs a '
            "whole one."
        ),
    ),
    (
        "",
        r"(\b(and|or|not|in)|[-+*/=<>.])\s*:?$",
        _("Line {line} ends too early: something is missing at its end."),
    ),
    (
        "",
        r"^(if|elif|else|for|while|def|class|try|except)\b(?!.*:(?![^\[{]*[]}]))",
        _("Line {line} needs a colon (:) at its end."),
    ),
    (
        "",
        r"^(else|elif)\b.*:$",
        _(
            "Line {line} has no if to belong to. It must line up with its if, right after that if's own "
            "lines."
        ),
    ),
    (
        "",
        rf"^({_KEYWORD})\s*=",
        _("Line {line} uses one of Python's own words as a name. Choose another name."),
    ),
    (
        "invalid decimal literal",
        "",
        _(
            "On line {line}, a number runs into a name. To multiply, write *. A name can't start with a "
            "digit."
        ),
    ),
    (
        "",
        rf"^(?!({_KEYWORD})\b)\w+ +\w+ *=[^=]",
        _("On line {line}, a name can't have a space in it. Two names need a comma between them."),
    ),
    (
        "",
        rf"^(?!({_KEYWORD})\b)[A-Za-z]+( +[A-Za-z',]+){{2,}}[.?]?$",
        _("Line {line} looks like a remark. Start it with #, so that Python skips it."),
    ),
    ("forgot a comma", "", _("On line {line}, a comma or an operator is missing between two values.")),
    ("cannot assign to", "", _("On line {line}, the name that gets a value must be on the left of the =.")),
]
_UNKNOWN = _("The trouble is on line {line}, or just before it. Look for a missing bracket, comma or colon.")


def is_own(cell: CodeCell) -> bool:
    """A cell that compiles may still raise a SyntaxError, from a file that it imports."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(cell.source, "<cell>", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return True
    return False


def explain(cell: CodeCell) -> tuple[str, str, CodeLine]:
    """The mistake's id, the cause, and the line."""
    number = getattr(cell.error, "lineno", None) or 1
    place = CodeLine.within(cell.source, number, cell=cell.number)
    line = "".join(cell.source.splitlines()[number - 1 : number])
    code = re.sub(r"""("[^"]*"|'[^']*')|#.*""", lambda text: '""' if text[1] else "", line).strip()
    if GAP in code:
        return "gap-left", GAP_LEFT.format(line=number), place
    words = str(getattr(cell.error, "msg", ""))
    causes = [text for said, written, text in CAUSES if re.search(said, words) and re.search(written, code)]
    is_vague = words.startswith(("invalid syntax", "expected ':'"))  # not text
    if is_vague and (word := _misspelled_keyword(code)):
        causes.insert(
            0,
            _(
                'On line {line}, did you mean "{word}"? Python needs it spelled just so.',
                line=number,
                word=word,
            ),
        )
    return "syntax-error", (causes or [_UNKNOWN])[0].replace("{line}", str(number)), place


def _misspelled_keyword(code: str) -> str | None:
    """A word of Python's that, in the place of a like word, makes the line readable."""
    for word in (word for word in re.findall("[A-Za-z]+", code) if not keyword.iskeyword(word)):
        for close in difflib.get_close_matches(word.lower(), keyword.kwlist, 2, 0.66):
            mended = re.sub(rf"\b{word}\b", close, code) + " pass" * code.endswith(":")
            after_an_if = f"if 1: pass\n{mended}"  # not text
            if parsed(after_an_if).body:
                return str(close)
    return None
