import gettext
import re

import pytest
from babel.messages import Catalog, pofile
from jupyterlab_server.translation_utils import get_language_pack

from kit import language
from kit.authoring import menus

SHIPPED = sorted(language.CATALOGS.glob("*/LC_MESSAGES/jupyter*.po"))


def pack(monkeypatch, code, locale):
    monkeypatch.setattr("kit.language.spoken", lambda: code)
    domains, problem = menus.language_pack(locale)
    assert not problem
    return domains


def test_czech_menus_are_laid_over_the_pack(monkeypatch):
    domains = pack(monkeypatch, "cs", "cs_CZ")
    assert domains["jupyterlab"]["menu\x04File"] == ["Soubor"]
    assert domains["jupyterlab"]["Notebook"] == ["Notebook"]  # The pack's word is not the lessons'.
    assert domains["jupyterlab"]["Launcher"] == ["Spouštěč"]  # The pack's own.
    assert domains["jupyterlite"]["Download"] == ["Stáhnout"]
    assert domains["jupyterlite"][""]["domain"] == "jupyterlite"


@pytest.mark.parametrize(("code", "locale"), [("en", "cs_CZ"), ("cs", "pl_PL"), ("cs", "de_DE")])
def test_another_languages_pack_is_left_alone(monkeypatch, code, locale):
    assert pack(monkeypatch, code, locale) == get_language_pack(locale)[0]


@pytest.mark.parametrize(
    ("code", "locale", "words"),
    [
        ("cs", "cs_CZ", {1: "buňku", 3: "buňky", 5: "buněk", 22: "buněk"}),
        ("pl", "pl_PL", {1: "komórkę", 3: "komórki", 12: "komórek", 22: "komórki"}),
    ],
)
def test_plurals_follow_the_packs_numbering(monkeypatch, code, locale, words):
    texts = pack(monkeypatch, code, locale)["jupyterlab"]
    form = gettext.c2py(texts[""]["plural_forms"].partition("plural=")[2].rstrip(";"))
    assert {n: texts["Delete this cell"][form(n)].split()[-1] for n in words} == words


def test_an_unfinished_entry_leaves_the_packs(monkeypatch, tmp_path):
    catalog = Catalog("pl")
    catalog.add("Cut", "")
    catalog.add("Copy", "Zgadnij", flags=["fuzzy"])
    catalog.add(("Cut Cell", "Cut Cells"), ("Tnij", "", ""))
    catalog.add("Paste", "Przyklej")
    (folder := tmp_path / "pl" / "LC_MESSAGES").mkdir(parents=True)
    with (folder / "jupyterlab.po").open("wb") as file:
        pofile.write_po(file, catalog)
    monkeypatch.setattr(language, "CATALOGS", tmp_path)
    theirs = get_language_pack("pl_PL")[0]["jupyterlab"]
    assert pack(monkeypatch, "pl", "pl_PL")["jupyterlab"] == theirs | {"Paste": ["Przyklej"]}


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parents[1].name}-{path.stem}")
def test_every_entry_is_translated_and_keeps_its_placeholders(path):
    with path.open("rb") as file:
        entries = list(pofile.read_po(file, abort_invalid=True))[1:]
    assert entries
    for entry in entries:
        english, forms = (
            (entry.id[-1], entry.string[1:]) if entry.pluralizable else (entry.id, [entry.string])
        )
        for form in forms:
            assert form and set(re.findall(r"%\d", form)) == set(re.findall(r"%\d", english)), english
