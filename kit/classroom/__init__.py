"""A teacher's commands for a whole class: `kit grade`, and `kit tournament` in its own folder."""


class GradingError(Exception):
    """A fault of the command or of the machine. It is no student's, so nobody gets a mark for it."""
