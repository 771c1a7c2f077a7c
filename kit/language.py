"""The language that the kit speaks. Every text for users goes through `_`, `ngettext` or `pgettext`.

A process speaks one language, named by KIT_LANGUAGE before the kit is imported, so a table of texts may
be translated as its module loads. Each text is a whole sentence or label, with named {placeholders}.
"""

import gettext
import os
from functools import cache

VARIABLE = "KIT_LANGUAGE"
CATALOGS = os.path.join(os.path.dirname(__file__), "locale")


class Pseudo(gettext.NullTranslations):
    """English in ⟦brackets⟧, which shows up any text that was not marked for translation."""

    def gettext(self, message: str) -> str:
        return f"⟦{message}⟧"

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)


@cache
def translations() -> gettext.NullTranslations:
    code = os.environ.get(VARIABLE) or "en"
    return Pseudo() if code == "pseudo" else gettext.translation("kit", CATALOGS, [code], fallback=True)


def _(message: str, /, **values: object) -> str:
    """The message in the chosen language. Braces are placeholders only if values are given."""
    text = translations().gettext(message)
    return text.format(**values) if values else text


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The form of a message that fits the number, which it may name as {n}."""
    return translations().ngettext(singular, plural, n).format(n=n, **values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """As `_`, for a short text that other languages may say in several ways."""
    text = translations().pgettext(context, message)
    return text.format(**values) if values else text
