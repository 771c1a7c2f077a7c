"""What the class report and the feedback pages share. Jinja escapes every value that they show."""

import html
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from kit import templating
from kit.language import _
from kit.tutor import catalog, checker
from kit.tutor.lessons import title as lesson_title

SIGNS = {"passed": "✓", "failed": "✗", "error": "!", "timeout": "∞", "unsolved": "\N{EN DASH}"}
WORDS = {
    "passed": _("passed"),
    "failed": _("wrong answer"),
    "error": _("error"),
    "timeout": _("never finishes"),
    "unsolved": _("not written"),
}


def write(template: str, path: Path, **values: object) -> None:
    page = templating.environment().get_template(f"classroom/reports/templates/{template}")
    helpers = {"data_uri": data_uri, "description": _description, "unbreakable": _unbreakable}
    with path.open("w", encoding="utf-8", errors="replace") as file:
        names = {"title": lesson_title, "summary_of": checker.summary_of}
        file.writelines(page.generate(SIGNS=SIGNS, WORDS=WORDS, **names, **helpers, **values))


def by_lesson(exercises: Iterable[str]) -> dict[str, list[str]]:
    lessons: dict[str, list[str]] = {}
    for name in exercises:
        lessons.setdefault(catalog.find(name).lesson, []).append(name)
    return lessons


def data_uri(svg: str) -> str:
    """As the source of an `<img>`, a picture can run no script and is no part of the page's markup."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def _description(svg: str) -> str:
    found = re.search(r"<desc>([^<]*)</desc>", svg)
    return html.unescape(found[1]) if found else _("The failing case")


def _unbreakable(code: str) -> list[str]:
    return re.findall(r"(?:\([^()]{0,30}\)|[^,])+,? ?|,", code)
