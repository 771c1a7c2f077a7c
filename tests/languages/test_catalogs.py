"""Each language's catalogs are whole and current, change no code, and keep to its glossary and dictionary."""

import ast
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from babel.messages import Catalog

from kit import language, prose
from kit.authoring import build, catalogs, handout, lesson_files
from kit.authoring.outline import outline
from kit.tutor import lessons

ROOT = Path(__file__).parents[2]
NOTEBOOKS = lesson_files.lessons_in(ROOT / "notebooks" / "solutions")
DICTIONARIES = {"pl": "pl_PL", "cs": "cs_CZ"}
each_language = pytest.mark.parametrize("code", language.known()[1:])
english = cache(lambda: catalogs.templates(ROOT))


@cache
def pairs(code):
    """Each translated form with its English."""
    entries = [entry for domain in english() for entry in list(catalogs.read(code, domain))[1:]]
    return [
        (" ".join(entry.id), form) if entry.pluralizable else (entry.id, form)
        for entry in entries
        for form in (entry.string if entry.pluralizable else [entry.string])
    ]


def test_the_kit_speaks_polish_and_czech():
    assert {"en", "pl", "cs"} <= set(language.known())


@each_language
def test_no_entry_is_missing_or_stale_or_has_lost_a_placeholder(code):
    for domain, wanted in english().items():
        catalog = catalogs.read(code, domain)
        has, needs = ({(entry.context, entry.id) for entry in side} for side in (catalog, wanted))
        assert has ^ needs == set(), "run `kit build --catalogs`"
        assert list(catalogs.faults(catalog)) == []


@each_language
def test_the_compiled_catalogs_and_the_translated_pages_are_current(code):
    for path, content in catalogs.files(ROOT, code, english()):
        if path.suffix == ".md":
            assert path.read_text(encoding="utf-8") == content.decode(), "run `kit build --catalogs`"
    with language.speaking(code):
        guide = (ROOT / "docs" / code / build.GUIDE).read_text(encoding="utf-8")
        assert guide == build.guide(ROOT / "notebooks"), "run `kit build --catalogs`"
        for domain in english():
            for entry in list(catalogs.read(code, domain))[1:]:
                compiled = language.translations(domain)
                if entry.pluralizable:
                    assert {compiled.ngettext(*entry.id, n) for n in range(200)} == set(entry.string)
                else:
                    said = (
                        compiled.pgettext(entry.context, entry.id)
                        if entry.context
                        else compiled.gettext(entry.id)
                    )
                    assert said == entry.string, "run `kit build --catalogs`"


@pytest.mark.parametrize(
    ("source", "translation", "is_sound"),
    [
        ("Hello, {name}.", "Cześć, {name}.", True),
        ("Hello, {name}.", "", False),
        ("Hello, {name}.", "Cześć.", False),
        ("Hello, {name}.", "Cześć, {imię}.", False),
        ("{share:.0%} won", "{share} wygrywa", False),
        (("A card", "{n} cards"), ("Jedna karta", "{n} karty", "{n} kart"), True),
        (("A card", "{n} cards"), ("Jedna karta", "{n} karty", ""), False),
    ],
)
def test_a_faulty_entry_is_found(source, translation, is_sound):
    catalog = Catalog("pl")
    catalog.add(source, translation)
    assert any(catalogs.faults(catalog)) != is_sound


def test_a_guessed_translation_is_told_from_a_missing_one():
    catalog = Catalog("pl")
    catalog.add("Stop", "Start", flags=["fuzzy"])
    catalog.add("Go", "")
    guessed, missing = catalogs.faults(catalog)
    assert guessed.endswith("marked as fuzzy: Stop") and missing == "Not translated: Go"


def skeleton(source):
    """The code, with every string that is there for a reader left blank."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            node.values = sorted((v for v in node.values if isinstance(v, ast.FormattedValue)), key=ast.dump)
    return [
        (type(node).__name__, [v for _, v in ast.iter_fields(node) if isinstance(v, str | int | float)])
        for node in ast.walk(tree)
    ]


@each_language
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_lesson_has_the_same_code_in_every_language(code, path):
    with language.speaking(code):
        translated = handout.worked_cells(path)
    for ours, theirs in zip(handout.worked_cells(path), translated, strict=True):
        if ours["cell_type"] == "code":
            texts = {"\n".join(text.split()) for text in said_in(ours["source"])}
            for (kind, values), other in zip(
                skeleton(ours["source"]), skeleton(theirs["source"]), strict=True
            ):
                is_prose = (
                    kind == "Constant"
                    and values
                    and any(t in "\n".join(str(values[0]).split()) for t in texts)
                )
                assert kind == other[0] and (is_prose or values == other[1]), theirs["source"]
            assert ours["source"].count(lesson_files.BEGIN) == theirs["source"].count(lesson_files.BEGIN)


@each_language
def test_a_lesson_has_one_title_and_each_part_keeps_its_skills(code):
    with language.speaking(code):
        for path in NOTEBOOKS[:-1]:
            translated = outline(path, language.translations("lessons").gettext)
            assert lessons.title(path.stem) == f"{path.stem.partition('_')[0]} {translated.title}"
            for ours, theirs in zip(lessons.parts_of(path.stem), translated.parts, strict=True):
                assert theirs.title not in ("", ours.title) and len(theirs.skills) == len(ours.skills)


def said_in(source):
    said = []
    prose.in_code(source, lambda text: said.append(text) or text)
    return said


@each_language
def test_names_in_code_and_links_stay_as_they_are(code):
    kept = re.compile(
        r"(?<=`)[a-z]\w*[_.]\w[\w.]*(?=[`(])|(?<=\]\()[^)#]+|</?(?:b|i|br|code|details|summary|kbd)>|--[a-z-]{3,}"
    )
    assert [
        (set(lost), form)
        for source, form in pairs(code)
        if (lost := [n for n in kept.findall(source) if n not in form])
    ] == []


@each_language
def test_no_word_is_used_that_the_glossary_rules_out(code):
    glossary = (language.CATALOGS / code / "glossary.md").read_text(encoding="utf-8")
    rows = [line.strip("|").split("|") for line in glossary.splitlines() if line.startswith("|")][2:]
    ruled_out = {word.strip().lower() for row in rows for word in row[-1].split(",")} - {""}
    assert len(rows) > 30 and ruled_out
    pattern = re.compile(rf"\b({'|'.join(map(re.escape, ruled_out))})\b", re.IGNORECASE)
    found = [
        (word, form) for source, form in pairs(code) for word in pattern.findall(form) if word not in source
    ]
    assert found == []


@pytest.mark.parametrize("code", DICTIONARIES)
def test_hunspell_knows_every_word(code):
    """A word that stands in the English too is code or a name. Real words that it lacks go in words.txt."""
    command = ["hunspell", "-i", "utf-8", "-l", "-d", DICTIONARIES[code]]
    if (
        not shutil.which("hunspell")
        or subprocess.run(command, input=b"", capture_output=True, check=False).returncode
    ):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs hunspell and its dictionary")
    words = re.compile(r"[^\W\d_]{2,}")
    allowed = set((language.CATALOGS / code / "words.txt").read_text(encoding="utf-8").split())
    allowed |= {word.lower() for source, _ in pairs(code) for word in words.findall(source)}
    used = {word for _, form in pairs(code) for word in words.findall(form) if word.lower() not in allowed}
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    text = "\n".join([*sorted(used), "xqzw"])
    assert subprocess.check_output(command, input=text, encoding="utf-8", env=environment).split() == ["xqzw"]
