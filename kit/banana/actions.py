"""The three things that can happen at a Blue Banana table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reveal:
    """Turn up the next two task cards: the race is on."""


@dataclass(frozen=True)
class Grab:
    """A player takes the top card of a pile. Both count from 0."""

    player: int
    pile: int


@dataclass(frozen=True)
class TakeBanana:
    """A player believes that no matching card shows, and ends the round."""

    player: int


Action = Reveal | Grab | TakeBanana
