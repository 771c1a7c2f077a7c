"""Who sits at the board: the sides, and the opponents on offer."""

from kit import games
from kit.flower.bots import levels as bots
from kit.flower.rules import SIDES
from kit.learner_code.fault import shorten

THINKING = 0.4  # seconds: a bot's budget, and also the least time that it is seen to think


def player_of(side: object, option: str) -> int:
    if side not in (0, 1, *SIDES):
        raise ValueError(f'{option} must be 0 or "butterflies", or 1 or "firebugs", not {side!r} (F3, F5).')
    return int(side in (1, SIDES[1]))


def opponents(opponent: object, seed: int | None) -> tuple[dict[str, bots.Bot | None], str]:
    """Everybody on offer, by name, and the name of the one asked for."""
    offered: dict[str, bots.Bot | None] = {"a friend": None}
    offered |= {f"{level} bot": bots.bot(level, seed=seed, seconds=THINKING) for level in bots.LEVELS}
    if opponent is None:
        return offered, "a friend"
    if isinstance(opponent, str) and opponent in bots.LEVELS:
        return offered, f"{opponent} bot"
    if not callable(opponent):
        levels = ", ".join(map(repr, bots.LEVELS))
        raise ValueError(f"The opponent is one of {levels}, or a bot. Rule functions go in using=[...].")
    name = str(getattr(opponent, "__name__", "your bot"))
    if name in games.rule_names():
        raise ValueError(f"{name} is a rule, not a bot. To play on it, write play(using=[{name}]).")
    name = f"{name} bot" if isinstance(opponent, bots.Computer) else shorten(name, 15)
    return offered | {name: opponent}, name
