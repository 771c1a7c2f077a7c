"""What stops a whole run."""


class GradingError(Exception):
    """A fault of the command or of the machine. It is no student's, so nobody gets a mark for it."""
