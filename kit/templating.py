"""HTML for notebooks and pages, from the Jinja files in each folder's `templates/`."""

import os
from functools import cache
from typing import TYPE_CHECKING

from kit import language

if TYPE_CHECKING:
    import jinja2


@cache
def environment() -> "jinja2.Environment":
    import jinja2  # A check that nobody looks at, as in grading, should not wait for this.

    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(os.path.dirname(__file__)),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(_=language._, ngettext=language.ngettext, pgettext=language.pgettext)
    return made


def render(template: str, /, **values: object) -> str:
    """Fill a template such as "tutor/templates/report.html". Every value is escaped unless marked `|safe`."""
    return environment().get_template(template).render(values)
