"""The language that the kit speaks. Every text for users goes through `_`, `ngettext` or `pgettext`.

A process speaks one language: that of KIT_LANGUAGE, or else of the nearest kit.toml. So a table of texts may
be translated as its module loads. Each text is a whole sentence or label, with named {placeholders}.
"""

import gettext
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

VARIABLE = "KIT_LANGUAGE"
CATALOGS = Path(__file__).with_name("locale")
_AFTER_ZE = r"1[23467]|[23467]\d?|[123467]\d\d"


class Pseudo(gettext.NullTranslations):
    """English in ⟦brackets⟧, which shows up any text that was not marked for translation."""

    def gettext(self, message: str) -> str:
        return ", ".join(f"⟦{part}⟧" for part in message.split(", "))  # A list of names may be split.

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)


def known() -> list[str]:
    return ["en", *sorted(path.parents[1].name for path in CATALOGS.glob("*/LC_MESSAGES/kit.mo"))]


@cache
def spoken() -> str:
    code = os.environ.get(VARIABLE) or _of_this_folder()
    return code if code in ("en", "pseudo") or code in known() else "en"


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For a command: it speaks this language, and so does every process that it starts."""
    before = os.environ.get(VARIABLE, "")
    _choose(code)
    try:
        yield
    finally:
        _choose(before)


def _choose(code: str) -> None:
    os.environ[VARIABLE] = code
    spoken.cache_clear()
    translations.cache_clear()


def folders_with_settings() -> list[Path]:
    """The folders that have a kit.toml, from the current one up."""
    return [folder for folder in (Path.cwd(), *Path.cwd().parents) if (folder / "kit.toml").is_file()]


def _of_this_folder() -> str:
    """A slip in the file is reported by kit.settings, which needs a language to say so."""
    try:
        for folder in folders_with_settings():
            import tomllib

            return str(tomllib.loads((folder / "kit.toml").read_text("utf-8-sig")).get("language", "en"))
    except (OSError, ValueError):
        pass
    return "en"


@cache
def translations(domain: str = "kit") -> gettext.NullTranslations:
    """The catalog of the kit's own texts, or that of the "lessons"."""
    code = spoken()
    return Pseudo() if code == "pseudo" else gettext.translation(domain, CATALOGS, [code], fallback=True)


def _(message: str, /, **values: object) -> str:
    """The message in the chosen language. Braces are placeholders only if values are given."""
    text = translations().gettext(message)
    return _filled(text, values) if values else text


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The form of a message that fits the number, which it may name as {n}."""
    return _filled(translations().ngettext(singular, plural, abs(n)), {"n": n, **values})


def pgettext(context: str, message: str, /, **values: object) -> str:
    """As `_`, for a short text that other languages may say in several ways."""
    text = translations().pgettext(context, message)
    return _filled(text, values) if values else text


def _filled(text: str, values: dict[str, object]) -> str:
    """Czech says "z 5" but "ze 7", by how the number sounds, which no plural form can tell."""

    def preposition(match: re.Match[str]) -> str:
        return match[1] + "e" if re.fullmatch(_AFTER_ZE, str(values.get(match[2]))) else match[1]

    if spoken() == "cs":
        text = re.sub(r"\b([zZ])(?= \{(\w+)\})", preposition, text)
    return text.format(**values)
