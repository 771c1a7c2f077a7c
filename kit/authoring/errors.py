"""Faults that a user can mend, which the `kit` command shows without a traceback."""


class LessonError(ValueError):
    """A lesson that cannot be found, read or built."""


class SiteError(LessonError):
    """Something else that keeps the site from being written."""
