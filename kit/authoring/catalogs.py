"""Keeps each language's gettext catalogs in step with the English: `kit build --catalogs`."""

import ast
import io
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_dir
from babel.messages.plurals import get_plural

from kit import language, prose
from kit.authoring import build, lesson_files
from kit.errors import CommandError
from kit.language import _
from kit.learner_code.functions import source_of
from kit.tutor.catalog import everything as all_exercises
from kit.tutor.lessons import of_the_course

PACKAGE = language.CATALOGS.parent
# The pages of docs/ that are translated, into docs/CODE/.
PAGES = ("rules.md", "quick-start.md")
COMMAND = re.compile(r"(^|`)kit (start|site|grade|tournament)\b[^`\n]*", re.MULTILINE)  # not text
LINK_TO_AN_ENGLISH_PAGE = re.compile(rf"\]\((?!https?:|#|{'|'.join([*PAGES, build.GUIDE])})")
MOST_LISTED = 30
JINJA = "jinja2.ext:babel_extract"
# For each marker of a text, which of its arguments are texts, and which is the context ("c").
KEYWORDS = {"_": (1,), "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}

# What Babel wants to know of a marked text: its line, its marker, the arguments, and comments.
Found = tuple[int, str, tuple[object, ...], list[str]]


def templates(root: Path) -> dict[str, Catalog]:
    """All that there is to translate in a checkout, by domain."""
    return {"kit": _kits_texts(), "lessons": _lessons_texts(root)}


def _kits_texts() -> Catalog:
    found = Catalog()
    ways = [
        ("**.py", _calls_in),
        ("**.html", JINJA),
        ("**/templates/*.md", JINJA),
        ("lab/**.js", "javascript"),
    ]
    options = {pattern: {"silent": "false"} for pattern, _way in ways}
    for file, _line, message, _comments, context in extract_from_dir(PACKAGE, ways, options, KEYWORDS):  # type: ignore[arg-type]
        found.add(message, locations=[(Path(file).as_posix(), None)], context=context)  # type: ignore[list-item]
    for name, exercise in all_exercises().items():  # kit.solution shows their comments.
        prose.in_code(source_of(exercise.solution), _recorder(found, name))
    for lesson in of_the_course().values():
        _recorder(found, lesson.name)(lesson.title)
    return found


def _calls_in(file: BinaryIO, *unused: object, options: object) -> Iterator[Found]:
    """Babel's own reader of Python skips a text if a value beside it is an f-string."""
    calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in KEYWORDS:
            texts = tuple(arg.value if isinstance(arg, ast.Constant) else None for arg in call.args)
            yield call.lineno, call.func.id, texts, []


def _lessons_texts(root: Path) -> Catalog:
    found = Catalog()
    for path in lesson_files.lessons_in(root / "notebooks" / "solutions"):
        for cell in lesson_files.read(path)["cells"]:
            prose.in_cell(cell["cell_type"], cell["source"], _recorder(found, path.name))
    for name in PAGES:
        prose.in_markdown((root / "docs" / name).read_text(encoding="utf-8"), _recorder(found, name))
    return found


def _recorder(found: Catalog, place: str) -> Callable[[str], str]:
    def record(text: str) -> str:
        found.add(text, locations=[(place, None)])  # type: ignore[list-item]
        return text

    return record


def po_file(code: str, domain: str) -> Path:
    return language.CATALOGS / code / "LC_MESSAGES" / f"{domain}.po"


def read(code: str, domain: str) -> Catalog:
    """A language's catalog, or an empty one for a new language."""
    if (path := po_file(code, domain)).is_file():
        return pofile.read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
    try:
        locale = Locale.parse(code)
    except (UnknownLocaleError, ValueError):
        raise CommandError(_("{code} is not the code of a language. German's is de.", code=code)) from None
    header = f"# Flower & Banana: {locale.english_name}."  # not text
    new = Catalog(locale, domain, header, project="flower-banana-kit", fuzzy=False)
    new.mime_headers = [*new.mime_headers, ("Plural-Forms", get_plural(locale).plural_forms)]
    return new


def files(root: Path, code: str, english: dict[str, Catalog]) -> Iterator[tuple[Path, bytes]]:
    """Each of a language's files as it should be: the catalogs, compiled too, and the translated pages."""
    catalogs = {domain: read(code, domain) for domain in english}
    for domain, catalog in catalogs.items():
        for message in english[domain]:
            message.flags -= {"python-format"}  # Babel takes "9% of" for a placeholder.
        # A changed text keeps its old translation, marked as needing work, and shows in English until then.
        catalog.update(english[domain], update_creation_date=False)
        # Updating has guessed that flag again.
        for message in catalog:
            message.flags -= {"python-format"}
        yield po_file(code, domain), _as_bytes(pofile.write_po, catalog, width=110, ignore_obsolete=True)
        yield po_file(code, domain).with_suffix(".mo"), _as_bytes(mofile.write_mo, catalog)
    done = {one.id: str(one.string) for one in catalogs["lessons"] if one.string and not one.fuzzy}
    for name in PAGES:
        english_page = (root / "docs" / name).read_text(encoding="utf-8")
        page = prose.in_markdown(english_page, lambda text: done.get(text, text))
        page = COMMAND.sub(rf"\g<0> --language {code}", page)
        yield root / "docs" / code / name, LINK_TO_AN_ENGLISH_PAGE.sub("](../", page).encode()


def _as_bytes(write: Callable[..., None], catalog: Catalog, **options: object) -> bytes:
    written = io.BytesIO()
    write(written, catalog, **options)
    return written.getvalue()


def faults(catalog: Catalog) -> Iterator[str]:
    """A line for each entry that is missing, needs work, or has lost or gained a placeholder."""
    _header, *messages = catalog
    for message in messages:
        sources = [message.id] if isinstance(message.id, str) else list(message.id)
        forms = [message.string or ""] if isinstance(message.string, str | None) else list(message.string)
        text = textwrap.shorten(sources[0], 70)
        if not all(forms):
            yield _("Not translated: {text}", text=text)
        elif message.fuzzy:
            yield _("Only guessed from a similar text, and marked as fuzzy: {text}", text=text)
        elif not all(_keeps_placeholders(sources, form) for form in forms):
            yield _("The placeholders differ: {text}", text=text)


def _keeps_placeholders(sources: list[str], form: str) -> bool:
    """A plural's form may spell its number out, or add it."""
    free = {"{n}"} if len(sources) > 1 else set()
    wanted = {name for source in sources for name in _placeholders(source)}
    return _placeholders(form) - free == wanted - free


def _placeholders(text: str) -> set[str]:
    without_formulas = re.sub(r"(?s)\$\$.*?\$\$", "", text)
    return set(re.findall(r"\{[A-Za-z_][^{}]*\}|%\(\w+\)s", without_formulas))


def update(root: Path, codes: list[str], say: Callable[[str], None]) -> None:
    english = templates(root)
    for code in codes:
        for path, content in list(files(root, code, english)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        with language.speaking(code):
            lesson_files.write(root / "docs" / code / build.GUIDE, build.guide(root / "notebooks"))
        for domain in english:
            left = list(faults(read(code, domain)))
            say(_("{file}, entries that need work: {n}", file=po_file(code, domain), n=len(left)))
            for line in left[:MOST_LISTED]:
                say(f"  {line}")
            if len(left) > MOST_LISTED:
                say("  ...")
