"""Reads the code of a learner's notebook, whatever the file has been renamed to or exported as."""

import ast
import codecs
import json
import re
import warnings
from pathlib import Path

MAX_BYTES = 100 * 2**20
_CELL_MARKER = re.compile(r"^# ?(?:In\[[ \d]*\]:|%%.*)$", re.MULTILINE)


class UnreadableNotebook(ValueError):
    """The message gives the cause, in words that follow the file's name."""


def read_cells(path: Path) -> list[str]:
    """The source of each code cell. Saved outputs are ignored."""
    text = _text_of(path)
    if not text.strip():
        raise UnreadableNotebook("is empty")
    if not text.lstrip().startswith("{"):
        if re.search(r"\.py(\.txt)?$", path.name, re.IGNORECASE) or re.search(
            r"^def \w+\(", text, re.MULTILINE
        ):
            return _CELL_MARKER.split(_unix(text))
        kind = "a web page" if text.lstrip().startswith("<") else "some other kind of text"
        raise UnreadableNotebook(f"is {kind}, not a notebook")
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        cause = "is damaged: its JSON is not valid" if text.rstrip().endswith("\n}") else "is cut short"
        raise UnreadableNotebook(cause) from None
    return _code_in(notebook)


def _text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableNotebook(f"is larger than the limit of {MAX_BYTES >> 20} MB")
        raw = path.read_bytes()
    except OSError as error:
        raise UnreadableNotebook(f"can't be opened ({error.strerror})") from None
    if raw.startswith(b"%PDF"):
        raise UnreadableNotebook("is a PDF, not a notebook")
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:1024]:
        raise UnreadableNotebook("is a binary file, not a notebook")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:  # Saved again by an old Windows editor.
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _code_in(notebook: dict[str, object]) -> list[str]:
    cells = notebook.get("cells")
    if not isinstance(cells, list):
        raise UnreadableNotebook("is JSON, but not a notebook: it has no list of cells")
    code, disguised = [], []
    for cell in cells:
        source = cell.get("source") if isinstance(cell, dict) else None
        if isinstance(source, list):
            source = "".join(line for line in source if isinstance(line, str))
        if not isinstance(source, str):
            continue
        if cell.get("cell_type", "code") == "code":
            code.append(_unix(source))
        elif _is_code(source := re.sub(r"\A#+ (?=def |from |import )", "", _unix(source))):
            disguised.append(source)
    # One stray key turns a cell to Markdown. Such cells come first, so that code cells overrule them.
    return disguised + code


def _is_code(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(isinstance(s, ast.FunctionDef | ast.Import | ast.ImportFrom | ast.Assign) for s in statements)


def _unix(text: str) -> str:
    """With plain line ends, and without the half characters that JSON can hold but UTF-8 can't."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode("utf-8", "replace").decode("utf-8")
