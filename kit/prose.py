"""Finds the human language in Markdown and in Python, and puts other words in its place.

One walk serves both ways: with a catalog it translates, and with a recorder it lists what to translate.
"""

import inspect
import re
from collections.abc import Callable

Say = Callable[[str], str]

_FENCE_OR_PARAGRAPH = re.compile(
    r"(?P<open>^```(?P<kind>\w*)\n)(?P<code>(?s:.*?))^```|(?:^(?!```).*\S.*\n?)+", re.M
)
_COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>\#.*(?:\n[ ]*\#[ ].*)*)|(?P<quote>"{3}|'{3}|"|')(?P<text>(?s:\\.|.)*?)(?P=quote)"""
)
_FOR_TOOLS = re.compile(r"#(##| noqa| type:| NBVAL)")
_WORD = re.compile(r"[^\W\d_]{2}")
# "yellow" and "upper_left" are values. "Yellow", "left over" and "after:" are for a reader.
_FOR_A_READER = re.compile(r"\s|^[A-Z][a-z]|[.:!?]$")


def in_cell(kind: str, source: str, say: Say) -> str:
    """The source of a notebook's cell, of the kind "code" or "markdown"."""
    return in_code(source, say) if kind == "code" else in_markdown(source, say)


def in_markdown(text: str, say: Say) -> str:
    """The text with each paragraph, list or table replaced, and the prose in its code."""

    def replace(found: re.Match[str]) -> str:
        if found["open"]:
            return (
                f"{found['open']}{in_code(found['code'], say)}```" if found["kind"] == "python" else found[0]
            )
        return (
            _between_spaces(found[0], say) if _WORD.search(re.sub(r"<[^<>=]*>", "", found[0])) else found[0]
        )

    return _FENCE_OR_PARAGRAPH.sub(replace, text)


def in_code(source: str, say: Say) -> str:
    """The source with its comments, docstrings and worded strings replaced. It need not compile."""

    def replace(found: re.Match[str]) -> str:
        before = source[source.rfind("\n", 0, found.start()) + 1 : found.start()]
        if found["comment"]:
            return _comment(found["comment"], before, say)
        quote, text = found["quote"], found["text"]
        if len(quote) == 3:
            text = in_code(text, say) if before.strip() else _docstring(text, before, say)
        elif _WORD.search(re.sub(r"\{[^{}]*\}|\\.", "", text)) and _FOR_A_READER.search(text):
            text = _between_spaces(text, say)
        return f"{quote}{text}{quote}"

    return _COMMENT_OR_STRING.sub(replace, source)


def _comment(comment: str, before: str, say: Say) -> str:
    first, newline, rest = comment.partition("\n")
    if _FOR_TOOLS.match(first) or not _WORD.search(comment):
        return first + newline + in_code(rest, say)
    if before.strip():  # What follows a comment at the end of a line is another comment.
        return f"# {say(first[1:].strip())}{newline}{in_code(rest, say)}"
    lines = say("\n".join(line.strip()[2:] for line in comment.split("\n"))).split("\n")
    return f"\n{before}".join(f"# {line}" for line in lines)


def _docstring(text: str, indent: str, say: Say) -> str:
    first, *rest = say(inspect.cleandoc(text)).split("\n")
    return "\n".join([first, *(line and indent + line for line in rest)]) + text[len(text.rstrip()) :]


def _between_spaces(text: str, say: Say) -> str:
    return text.replace(text.strip(), say(text.strip()), 1)
