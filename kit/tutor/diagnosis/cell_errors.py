"""Why a cell stopped with an error, or why Python can't read it, and which names it should have made."""

import ast
import difflib
import keyword
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from kit.language import _
from kit.learner_code.fault import CodeLine, shorten
from kit.learner_code.functions import own_nodes, parsed, try_compile
from kit.tutor.diagnosis.evidence import Finding, labelled
from kit.tutor.saved_work.cells import CodeCell, Notebook

CELL_STOPPED = labelled("cell-stopped", _("Having a cell that stops with an error"))
UNKNOWN_NAME = labelled("unknown-name", _("Using a name that is not defined"))
FAILED_IMPORT = labelled("failed-import", _("Having an import that fails"))


def explain(opening: str, cell: CodeCell) -> Finding:
    """What stopped a cell, after a sentence about why that matters."""
    line = cell.line
    if does_not_compile(cell):
        line = getattr(cell.error, "lineno", None) or 1
        mistake, cause = _about_syntax(cell, line)
    elif isinstance(cell.error, ImportError):
        mistake, cause = FAILED_IMPORT, about_import(cell.error)
    elif isinstance(cell.error, NameError) and (name := cell.error.name):
        mistake, cause = UNKNOWN_NAME, _("Python doesn't know the name {name}.", name=name)
        if (line_that_makes(cell, name) or 0) > (line or 0):
            cause = _("It uses {name} above the line that makes it. Move that use further down.", name=name)
    else:
        mistake, cause = CELL_STOPPED, _("Mend that line, or delete it, and run the cell again.")
    place = CodeLine.within(cell.source, line, cell=cell.number) if line else None
    return Finding(mistake, f"{opening} {cause}", place=place, error=cell.error)


def about_import(error: ImportError) -> str:
    if missing := re.match(r"cannot import name '(\w+)' from '([\w.]+)'", str(error)):  # not text
        name, module = missing.groups()
        cause = _("The import fails, because {module} has nothing called {name}.", module=module, name=name)
        offered = dir(sys.modules.get(module))
    else:
        name = error.name or ""
        offered = ["kit", "kit.flower", "kit.banana", *sys.stdlib_module_names]
        if f"kit.{name}" in offered:
            message = _("The import fails, because {name} is inside kit. Write: from kit import {name}")
            return message.format(name=name)
        cause = _("The import fails, because Python finds no module or file called {name}.", name=name)
    close = closest(name, offered)
    return f"{cause} {did_you_mean(close)}" if close else cause


def closest(name: str, offered: Iterable[str], cutoff: float = 0.8) -> str | None:
    """The same letters in another case, or else a near spelling."""
    others = sorted(other for other in offered if other != name and not other.startswith("_"))
    same = [other for other in others if other.lower() == name.lower()]
    # Two swapped letters spoil too much of a short name for difflib.
    swaps = {name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in range(len(name) - 1)}
    swapped = [other for other in others if other in swaps and len(name) > 2 and cutoff < 1]
    return next(iter(same or swapped or difflib.get_close_matches(name, others, 1, cutoff)), None)


def did_you_mean(name: str) -> str:
    return _("Did you mean {name}?", name=name)


def line_that_makes(cell: CodeCell, name: str) -> int | None:
    """The last line, outside any function, that gives the name a value."""
    if name not in cell.source:
        return None
    statements = parsed(cell.source).body
    if not statements:  # Python can't read the cell, so go by its text.
        makes = rf"(def |class |import |from .* import .*\b|[\w, ]*\b(?={name}[\w, ]*=)){name}\b"  # not text
        lines = enumerate(cell.source.splitlines(), 1)
        return max((number for number, line in lines if re.match(makes, line)), default=None)
    numbers = []
    for top in statements:
        for node in [top] if isinstance(top, ast.FunctionDef | ast.ClassDef) else own_nodes(top):
            match node:
                case ast.Name(made, ast.Store()) | ast.FunctionDef(made) | ast.ClassDef(made) if made == name:
                    numbers.append(node.lineno)
                case ast.alias(imported, alias) if (alias or imported.partition(".")[0]) == name:
                    numbers.append(node.lineno)
    return max(numbers, default=None)


def where_last_made(notebook: Notebook, name: str) -> CodeLine | None:
    for cell in reversed(notebook.cells):
        if cell.ran and (line := line_that_makes(cell, name)):
            return CodeLine.within(cell.source, line, cell=cell.number)
    return None


SYNTAX_ERROR = labelled("syntax-error", _("Having a syntax error"))
GAP_LEFT = labelled("gap-left", _("Leaving a gap unfilled"))
GAP = "___"
FILL_THE_GAP = _("Line {line} still has a gap, ___. Replace it with your own code.")


def does_not_compile(cell: CodeCell) -> bool:
    """A SyntaxError doesn't settle this, since it may come from a file that the cell imports."""
    if not isinstance(cell.error, SyntaxError):
        return False
    return isinstance(try_compile(cell.source, "<cell>", 0), SyntaxError)


def _about_syntax(cell: CodeCell, number: int) -> tuple[str, str]:
    """The mistake's id and the cause. Python's own words change between versions, so the line is read too."""
    line = "".join(cell.source.splitlines()[number - 1 : number])
    # The line without its comment, and with its strings emptied.
    code = re.sub(r"""("[^"]*"|'[^']*')|#.*""", lambda text: '""' if text[1] else "", line).strip()
    if GAP in code:
        return GAP_LEFT, FILL_THE_GAP.format(line=number)
    error = str(getattr(cell.error, "msg", ""))
    is_vague = error.startswith(("invalid syntax", "expected ':'"))  # not text
    if is_vague and (word := _misspelled_keyword(code)):
        cause = _('On line {line}, did you mean "{word}"? Python needs it spelled just so, capitals too.')
        return SYNTAX_ERROR, cause.format(line=number, word=word)
    if _has_inner_quote(line):
        cause = _(
            "On line {line}, a quote inside a text ends that text too early. "
            "Put the other kind of quotes round the text."
        )
        return SYNTAX_ERROR, cause.format(line=number)
    for clue, cause in SYNTAX_CAUSES.items():
        if re.search(clue.error, error) and re.search(clue.code, code):
            return SYNTAX_ERROR, cause.format(line=number)
    rest = line[(getattr(cell.error, "offset", None) or 1) - 1 :].strip()
    if not rest:
        return SYNTAX_ERROR, _("The trouble is on line {line}, or just before it.", line=number)
    cause = _("Python can't go on reading line {line} from here: {code}", line=number, code=shorten(rest, 40))
    return SYNTAX_ERROR, cause


def _is_readable(code: str) -> bool:
    """Can Python read this line by itself? An elif or an else is readable only after an if."""
    code = code.strip()
    return bool(parsed("if 1: pass\n" + code + (" pass" if code.endswith(":") else "")).body)  # not text


def _has_inner_quote(line: str) -> bool:
    """As in 'let's go': a quote follows a letter or digit, and without it the line is readable."""
    inner = re.finditer(r"""(?<=\w)(['"])(?=[\w ]+.*\1)""", line)
    return not _is_readable(line) and any(_is_readable(line[: q.start()] + line[q.end() :]) for q in inner)


def _misspelled_keyword(code: str) -> str | None:
    """A word of Python's that, in the place of a like word, makes the line readable."""
    for word in (word for word in re.findall("[A-Za-z]+", code) if not keyword.iskeyword(word)):
        for close in difflib.get_close_matches(word.lower(), keyword.kwlist, 2, 0.66):
            if _is_readable(re.sub(rf"\b{word}\b", close, code)):
                return str(close)
    return None


class Clue(NamedTuple):
    """Patterns to look for in Python's words for the error, and in the line of code."""

    error: str = ""
    code: str = ""


_KEYWORD = "|".join(keyword.kwlist)

# The first clue that fits gives the cause.
SYNTAX_CAUSES = {  # not text
    Clue(error="U\\+201[89CDE]"): _(
        "Line {line} has curly quotes, as a word processor makes them. Type them again as \" or '."
    ),
    Clue(error="invalid (non-printable )?character"): _(
        "Line {line} has a character that only looks like Python's, or that can't be seen. "
        "That often comes from pasting. Type the line again."
    ),
    Clue(error="tabs and spaces"): _(
        "Line {line} mixes tabs with spaces. Indent it and the lines near it with spaces."
    ),
    Clue(error="indented block after function"): _(
        "A function needs lines below its def, each with four spaces in front. Look at line {line}."
    ),
    Clue(error="expected an indented block"): _(
        "After a line that ends with a colon, the next must be indented further. Look at line {line}."
    ),
    Clue(error="unexpected indent"): _(
        "Line {line} has too many spaces in front, or the line before it has too few. Line them up."
    ),
    Clue(error="unindent does not match"): _(
        "The spaces in front of line {line} match no line above it. Use four spaces for each level."
    ),
    Clue(error="'(return|yield)' outside"): _(
        "The return on line {line} is outside the function. "
        "Every line that belongs to the function must be indented below its def."
    ),
    Clue(error="outside loop|not properly in loop"): _(
        "break and continue work only inside a loop, and line {line} is not in one. Look at its indentation."
    ),
    Clue(error="unterminated triple"): _(
        "The triple quotes on line {line} have no partner. Count them in the cell."
    ),
    Clue(error="unterminated"): _("A text on line {line} has its opening quote, but not its closing one."),
    Clue(error="was never closed"): _("A bracket that opens on line {line} is never closed."),
    Clue(error="unmatched"): _("Line {line} closes a bracket that was never opened."),
    Clue(error="does not match opening"): _(
        "On line {line}, a bracket is closed with another kind than it was opened."
    ),
    Clue(code=r"^else\s+if\b|^els[ei]*if\b"): _('On line {line}, Python spells "else if" as one word: elif.'),
    Clue(code=r"^else\s+[^:\s].*:$"): _(
        "The else on line {line} can't have a test. For another test, write elif."
    ),
    Clue(code=r"^elif\s*:"): _("The elif on line {line} needs a test. For all other cases, write else."),
    Clue(code=r"&&|\|\||!(?!=)"): _(
        "On line {line}, Python wants the words and, or and not, in place of &&, || and !."
    ),
    Clue(code=r"=[<>]|[<>!=] +=|<>|==="): _(
        "Look at the comparison on line {line}. Python has ==, !=, <= and >=."
    ),
    Clue(code=r"\w(\+\+|--)\s*;?$"): _("Python has no ++ or --. On line {line}, write += 1 or -= 1."),
    Clue(code=r"^(//|/\*)"): _("A comment starts with # in Python. Look at line {line}."),
    Clue(code=r"^return\s*=[^=]"): _("On line {line}, return needs no =. The answer comes right after it."),
    Clue(code=r"\b(then|do)\s*:?$"): _(
        "Python needs no word at the end of line {line}, but only a colon (:)."
    ),
    Clue(code=r"\bis +(not +)?(in\b|[<>=!])"): _(
        'On line {line}, Python wants no "is". Leave that word out.'
    ),
    Clue(code=r"\b(if|and|or) +(not +)?in\b"): _(
        'On line {line}, "in" needs a value on its left: the one to look for.'
    ),
    Clue(code=rf"(\b(?!({_KEYWORD})\b)\w+|[])]) +not +(?!in\b)\w"): _(
        'To say "is not equal to" on line {line}, write !=.'
    ),
    Clue(error="expected 'else' after"): _(
        "An if in the middle of line {line} needs an else, with the other value."
    ),
    Clue(code=r"^print\s+[^(\s]"): _("The print on line {line} needs parentheses round what it prints."),
    Clue(code=r"^def\s+\w+\s*(:|$)"): _(
        "The def on line {line} needs parentheses, with the parameters in them."
    ),
    Clue(code=r"^def\s+\w+[ -]+\w"): _("A name can't have a space or a - in it. Look at line {line}."),
    Clue(code=r"^def\s+\w+\s*\(.*[(\d].*\):$"): _(
        "The parameters on line {line} must be plain names, such as cell."
    ),
    Clue(code=rf"^(?!({_KEYWORD})\b)((function|define) +)?\w+\(.*\)\s*[:{{]$"): _(
        "To make a function, line {line} must start with def."
    ),
    Clue(code=r"^for\b(?!.*\bin\b)"): _(
        "The loop on line {line} needs the word in, as here: for item in items:"
    ),
    Clue(code=r"^(if|elif|while|return|assert)\b[^:]*[^=!<>:]=(?![^(]*\))[^=]"): _(
        "On line {line}, one = gives a name a value. To compare, write two: ==."
    ),
    Clue(error="Maybe you meant '=='", code=r"^(if|elif|while|return)\b"): _(
        "To compare on line {line}, write ==, and not =."
    ),
    Clue(code=r"\b(and|or)\s*[<>=!]"): _(
        'On line {line}, a comparison has nothing on its left. Each side of "and" and "or" needs a whole one.'
    ),
    Clue(code=r"(\b(and|or|not|in)|[-+*/=<>.])\s*:?$"): _(
        "Line {line} ends too early: something is missing at its end."
    ),
    Clue(code=r"^(if|elif|else|for|while|def|class|try|except)\b(?!.*:(?![^\[{]*[]}]))"): _(
        "Line {line} needs a colon (:) at its end."
    ),
    Clue(code=r"^(else|elif)\b.*:$"): _(
        "Line {line} has no if to belong to. It must line up with its if, right after that if's own lines."
    ),
    Clue(code=rf"^({_KEYWORD})\s*="): _(
        "Line {line} uses one of Python's own words as a name. Choose another name."
    ),
    Clue(error="invalid decimal literal"): _(
        "On line {line}, a number runs into a name. To multiply, write *. A name can't start with a digit."
    ),
    Clue(code=rf"^(?!({_KEYWORD})\b)\w+ +\w+ *=[^=]"): _(
        "On line {line}, a name can't have a space in it. Two names need a comma between them."
    ),
    Clue(code=rf"^(?!({_KEYWORD})\b)[A-Za-z]+( +[A-Za-z',]+){{2,}}[.?]?$"): _(
        "Line {line} looks like a remark. Start it with #, so that Python skips it."
    ),
    Clue(error="forgot a comma"): _("On line {line}, a comma or an operator is missing between two values."),
    Clue(error="cannot assign to"): _(
        "On line {line}, the name that gets a value must be on the left of the =."
    ),
}
