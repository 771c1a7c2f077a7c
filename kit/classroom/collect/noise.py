"""What lies among hand-ins but is nobody's work, and the reason that is given for passing it over."""

import re
from collections.abc import Callable, Collection

from kit.language import _

HIDDEN = re.compile(r"\..*|__macosx|__pycache__|node_modules|thumbs\.db|desktop\.ini|~\$.*", re.I | re.S)
ENVIRONMENT = {"pyvenv.cfg", "conda-meta", "bin", "etc", "include", "lib", "lib64", "scripts", "share"}
CLONE = {"kit", "tests", "docs", "benchmarks", "binder", "hub", "conftest.py"}
RESULTS = {"grades.csv", "results.csv", "files.csv", "report.html", "live.js", "feedback", "upload"}


def why_ignored(name: str, beside: Collection[str], holds: Callable[[str], bool]) -> str:
    """`beside` are the names in the same folder, and `holds` tells whether a path exists inside this one.

    Only the part that is noise goes: a student's notebook may lie right beside it.
    """
    if HIDDEN.fullmatch(name):
        return _("It is a hidden or temporary file.")
    in_environment = "pyvenv.cfg" in beside or "conda-meta" in beside
    if name in ("site-packages", "dist-packages") or (in_environment and name.lower() in ENVIRONMENT):
        return _("It is part of a Python environment.")
    in_clone = "kit" in beside and "pyproject.toml" in beside and "notebooks" in beside
    if (in_clone and name in CLONE) or (name == "kit" and holds("flower/rules.py")):
        return _("It is part of a copy of the kit.")
    if name in RESULTS and "grades.csv" in beside and "report.html" in beside:
        return _("It belongs to the results of an earlier run.")
    return ""
