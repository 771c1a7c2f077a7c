"""What the reports and the feedback share. Jinja escapes every value that they show."""

import html
import re
from base64 import b64encode
from datetime import date
from pathlib import Path

from kit import templating
from kit.classroom.markbook.assignments import Assignment
from kit.language import _, pgettext
from kit.tutor import catalog, checker, lessons

FOLDER = "classroom/reports/templates/"
SIGNS = {
    "passed": "✓",
    "failed": "✗",
    "error": "!",
    "timeout": "∞",
    "unsolved": "\N{EN DASH}",
    "unmarked": "?",
}
WORDS = {
    "passed": _("passed"),
    "failed": _("wrong answer"),
    "error": _("error"),
    "timeout": _("never finishes"),
    "unsolved": _("not written"),
    "unmarked": _("not marked"),
}


def load_templates() -> None:
    for path in Path(__file__).with_name("templates").glob("*.html"):
        templating.environment().get_template(FOLDER + path.name)


def render(template: str, folder: str = FOLDER, /, **values: object) -> bytes:
    helpers = {
        "data_uri": data_uri,
        "description": _description,
        "unbreakable": _unbreakable,
        "title": lessons.title,
        "summary_of": summary_of,
        "number": number,
        "day": _day,
        "label": _label,
    }
    page = templating.render(folder + template, SIGNS=SIGNS, WORDS=WORDS, **helpers, **values)
    return page.encode("utf-8", "replace")


def summary_of(exercise: str, mistake: str) -> str:
    """The markbook may hold a teacher's own exercise, whose file was not given this time."""
    return (mistake and exercise in catalog.everything() and checker.summary_of(exercise, mistake)) or ""


def number(value: float) -> str:
    return f"{value:g}".replace(".", pgettext("the decimal mark", "."))


def _day(when: date) -> str:
    months = pgettext("months, as in a date", "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()
    return pgettext(
        "a date", "{day} {month} {year}", day=when.day, month=months[when.month - 1], year=when.year
    )


def _label(work: Assignment) -> str:
    """Such as "03 Jump chains (3.1)"."""
    if not work.is_chosen:
        return _("The whole course")
    titles = ", ".join(map(lessons.title, work.by_lesson(work.lessons)))
    return f"{titles} ({work.name})" if "." in work.name else titles


def data_uri(svg: str) -> str:
    """As the source of an `<img>`, a picture can run no script and is no part of the page's markup."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def _description(svg: str) -> str:
    found = re.search(r"<desc>([^<]*)</desc>", svg)
    return html.unescape(found[1]) if found else _("The failing case")


def _unbreakable(code: str) -> list[str]:
    return re.findall(r"(?:\([^()]{0,30}\)|[^,])+,? ?|,", code)
