"""Faults that a user can mend, which the `kit` command shows without a traceback."""

from kit.tutor.lessons import LessonError


class SiteError(LessonError):
    """Something else that keeps the site from being written."""
