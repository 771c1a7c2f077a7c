"""A learner's files: finding them, writing them whole, and reading a notebook in whatever form."""

import ast
import codecs
import errno
import itertools
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from kit.language import _, spoken
from kit.learner_code.monitor import IN_BROWSER
from kit.tutor.saved_work import history
from kit.tutor.saved_work.cells import TEXT_CELL, parse
from kit.tutor.saved_work.versions import LEARNER_FILE, MANIFEST

OUTBOX = "packed"  # Apart from uploads, so that packing never replaces last week's zip.
NOT_WORK = {OUTBOX, "__pycache__", "__MACOSX", "node_modules", "site-packages"}
NEVER_PACKED = {MANIFEST, LEARNER_FILE, "kit.toml"}  # The last is the teacher's.
MARKS_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}
MAX_BYTES = 100 * 2**20  # of one notebook

NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_CELL_MARKER = re.compile(r"^# ?(?:In\[[ \d]*\]:|%%(?:[ \t].*)?)$", re.MULTILINE)
_FENCED = re.compile(
    r"^(`{3,}) ?(?:i?python3?|\{code-cell\}|\{python).*\n((?:.*\n)*?)\1[ \t]*$", re.MULTILINE
)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def safe_name(text: str) -> str:
    """The text without what this computer, or a learner's own, cannot have in a file's name."""
    return os.fsdecode(NOT_IN_FILE_NAMES.sub("_", text).encode("utf-8", "replace"))


def readable(name: str) -> str:
    """A file's name as text. In an ASCII locale, Python holds an accent as the bytes that it is made of."""
    return name.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def lessons_folder() -> Path:
    """Where the running lesson is, even after `os.chdir` or `%cd`."""
    shell = history.shell()
    with suppress(OSError):
        started_in = Path(shell.starting_dir) if shell else Path.cwd()
        # In a browser each look at a file is slow, so none is taken unless the folder has changed.
        if started_in != Path.cwd() and notebooks_in(started_in):
            return started_in
    return Path.cwd()


def notebooks_in(folder: Path) -> list[Path]:
    """Those directly in the folder, even if a download has added .json or .txt to their names."""
    named = re.compile(r"[^.].*\.ipynb(\.json|\.txt)?", re.IGNORECASE)
    return sorted(path for path in folder.iterdir() if named.fullmatch(path.name) and path.is_file())


def work_in(folder: Path, *, zips: bool = False) -> Iterator[Path]:
    """Its files, nearest first, without hidden ones, zips, caches and Python environments."""
    folders = [folder]
    for here in folders:
        try:
            with os.scandir(here) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError:
            continue
        if here != folder and any(entry.name in MARKS_OF_AN_ENVIRONMENT for entry in entries):
            continue
        for entry in entries:
            if entry.name.startswith(".") or entry.name in NOT_WORK:
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry))
            elif entry.is_file() and (zips or not entry.name.lower().endswith(".zip")):
                yield Path(entry)


def out_of_sight() -> str:
    """Why no notebook can be seen, in a browser that keeps its files from the kernel. Otherwise ""."""
    if not IN_BROWSER:
        return ""
    if any(is_notebook(path.name) for path in itertools.islice(work_in(lessons_folder()), 1000)):
        return ""
    return _(
        "In this window, Python can't see your notebooks. That can happen in a private window, or when the "
        "address starts with http:// and not https://. To keep a notebook, choose File > Download."
    )


def shipped_lessons() -> Path | None:
    """The lessons that came with the kit: inside an installed package, beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    return next((f for f in (package / "notebooks", package.parent / "notebooks") if f.is_dir()), None)


def create(path: Path, content: bytes) -> bool:
    """Write a new file. If the name is taken, by anything at all, leave it and return False."""
    if path.is_symlink() or path.exists():
        return False
    with replacing(path) as draft:
        draft.write_bytes(content)
    return True


def write_whole(contents: Mapping[Path, tuple[bytes, float]]) -> None:
    """Give each file its content and date. None is touched until there has been room for them all."""
    with ExitStack() as drafts:
        for path, (content, saved) in reversed([*contents.items()]):  # They take their places in order.
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = drafts.enter_context(replacing(path))
            draft.write_bytes(content)
            with suppress(OSError):
                os.utime(draft, (saved, saved))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. It takes the file's place in one step, and only if the block ends well."""
    # Two kernels may write the same file at once, so each draft has a name of its own.
    draft = path.with_name(f".{os.urandom(8).hex()}.draft{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        full = _("The disk is full, so {file} was not written. Make room, and try again.", file=path.name)
        raise OSError(full) from None
    finally:
        draft.unlink(missing_ok=True)


class UnreadableNotebook(ValueError):
    """Its message is a sentence with {file} in it. Show it through `about`."""

    def about(self, file_name: str) -> str:
        return str(self).replace("{file}", file_name)


def read_cells(path: Path) -> list[str]:
    """The source of each code cell, and after them any text cells that are code. Outputs are ignored."""
    return cells_in(_bytes_of(path), path.name)


def cells_in(content: bytes, file_name: str) -> list[str]:
    text = _text_of(content)
    if not text.lstrip().startswith("{"):
        return _exported_cells(_unix(text), file_name)
    code, disguised = [], []
    for cell in _document(text)["cells"]:
        if cell.get("cell_type", "code") == "code":
            code.append(cell["source"])
        elif _is_code(source := re.sub(r"\A#+ (?=def |from |import )", "", cell["source"])):  # not text
            disguised.append(TEXT_CELL + source)
    return code + disguised


def read_document(path: Path) -> dict[str, Any]:
    """A notebook's JSON, in which "cells" is a list of dicts and each "source" is one string."""
    return document_in(_bytes_of(path))


def document_in(content: bytes) -> dict[str, Any]:
    return _document(_text_of(content))


def as_bytes(document: dict[str, Any]) -> bytes:
    """A notebook file, laid out as Jupyter saves one."""
    # nbformat would write the same, but takes most of a second to import.
    cells = [
        {**cell, "source": "".join(cell["source"]).splitlines(keepends=True)} for cell in document["cells"]
    ]
    text = json.dumps(document | {"cells": cells}, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode("utf-8", "replace")


def _bytes_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            words = _("{file} is larger than the limit of {size} MB.", file="{file}", size=MAX_BYTES >> 20)
            raise UnreadableNotebook(words)
        return path.read_bytes()
    except OSError as error:
        words = _("{file} can't be opened ({reason}).", file="{file}", reason=error.strerror)
        raise UnreadableNotebook(words) from None


def _text_of(raw: bytes) -> str:
    if raw.startswith(b"%PDF"):
        raise UnreadableNotebook(_("{file} is a PDF, not a notebook."))
    if raw.startswith(b"version https://git-lfs"):
        raise UnreadableNotebook(_("{file} is only a Git LFS pointer. Fetch the notebook with git lfs pull."))
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    if b"\0" in raw[:1024]:
        raise UnreadableNotebook(_("{file} is a binary file, not a notebook."))
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError:  # Saved again by an old Windows editor.
        # In the wrong code page, a letter in a name may become a sign that Python refuses.
        pages = ("cp1250", "cp1252") if spoken() in ("pl", "cs") else ("cp1252", "cp1250")
        readings = [raw.removeprefix(codecs.BOM_UTF8).decode(page, errors="replace") for page in pages]
        text = max(readings, key=lambda reading: sum(map(str.isalpha, reading)))
    if not text.strip():
        raise UnreadableNotebook(_("{file} is empty."))
    if "\n>>>>>>> " in text and (text.startswith("<<<<<<< ") or "\n<<<<<<< " in text):
        raise UnreadableNotebook(_("{file} has the marks of an unfinished Git merge conflict (<<<<<<<)."))
    return text


def _document(text: str) -> dict[str, Any]:
    try:
        notebook = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        if text.rstrip().endswith("\n}") or not text.lstrip().startswith("{"):
            raise UnreadableNotebook(_("{file} is damaged: its JSON is not valid.")) from None
        raise UnreadableNotebook(_("{file} is cut short.")) from None
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}, *_]}:
            pass
        case _:
            raise UnreadableNotebook(_("{file} is JSON, but not a notebook: it has no list of cells."))
    whole = [cell | {"source": _source_of(cell)} for cell in cells if type(cell) is dict]
    return {**notebook, "cells": whole}


def _source_of(cell: dict[str, Any]) -> str:
    source = cell.get("source", cell.get("input"))  # It was "input" until nbformat 4.
    lines = source if isinstance(source, list) else [source]
    return _unix("".join(line for line in lines if isinstance(line, str)))


def _exported_cells(text: str, file_name: str) -> list[str]:
    is_script = re.search(r"\.py(\.txt)?$", file_name, re.IGNORECASE)
    if not is_script and (fenced := _FENCED.findall(text)):
        return [code for _fence, code in fenced]
    if text.lstrip().startswith("<"):
        raise UnreadableNotebook(_("{file} is a web page, not a notebook."))
    if not (is_script or re.search(r"^def \w+\(", text, re.MULTILINE)):  # not text
        raise UnreadableNotebook(_("{file} is some other kind of text, not a notebook."))
    cells = _CELL_MARKER.split(text)
    if len(cells) == 1 and parse(text).error:  # Its cells are not marked, so guess where they began.
        cells = re.split(r"\n\n(?=def |class |@|%%)|\n\n\n(?=\S)", text)  # not text
    return [_uncommented(cell) for cell in cells]


def _uncommented(cell: str) -> str:
    """Colab turns the whole of a cell that has a magic into comments, and Jupytext the magic's line."""

    def code(block: re.Match[str]) -> str:
        return re.sub(r"(?m)^# ?", "", block[1])

    colabs = r"(?m)^# Commented out IPython.*\n# %%(?:time|capture).*\n((?:#.*\n?)*)"  # not text
    cell = re.sub(colabs, code, cell)
    return re.sub(r"\A\s*(# %%(?:writefile|time|capture)\b.*\n(?:#.*\n?)+)\s*\Z", code, cell)


def _is_code(source: str) -> bool:
    if not re.search(r"(?m)^(def |from |import |\w+ *=)", source):  # not text
        return False
    kinds = ast.FunctionDef | ast.Import | ast.ImportFrom | ast.Assign
    return "```" not in source and any(isinstance(one.node, kinds) for one in parse(source).statements)


def _unix(text: str) -> str:
    """With plain line ends, and without the half characters that JSON can hold but UTF-8 can't."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode("utf-8", "replace").decode("utf-8")
