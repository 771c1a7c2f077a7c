"""Why something is not allowed, as data. The sentences are in refusal_messages.py."""

from kit import errors


class Refusal(errors.Refusal):
    """A refusal in Blue Banana."""
