"""Who sits at the board: the sides, and the opponents on offer."""

from kit import games
from kit.flower.bots import levels as bots
from kit.flower.rules import SIDES
from kit.language import _
from kit.learner_code.fault import shorten

THINKING = 0.4  # seconds: a bot's budget, and also the least time that it is seen to think

_FRIEND = _("a friend")
_BOT_NAMES = {
    "random": _("random bot"),
    "easy": _("easy bot"),
    "medium": _("medium bot"),
    "hard": _("hard bot"),
}


def player_of(side: object, option: str) -> int:
    if side not in (0, 1, *SIDES):
        complaint = _('{option} must be 0 or "butterflies", or 1 or "firebugs", not {side!r}.')
        raise ValueError(complaint.format(option=option, side=side))
    return int(side in (1, SIDES[1]))


def opponents(opponent: object, seed: int | None) -> tuple[dict[str, bots.Bot | None], str]:
    """Everybody on offer, by name, and the name of the one asked for."""
    offered: dict[str, bots.Bot | None] = {_FRIEND: None}
    offered |= {_BOT_NAMES[level]: bots.bot(level, seed=seed, seconds=THINKING) for level in bots.LEVELS}
    if opponent is None:
        return offered, _FRIEND
    if isinstance(opponent, str) and opponent in bots.LEVELS:
        return offered, _BOT_NAMES[opponent]
    if not callable(opponent):
        complaint = _("The opponent is one of {levels}, or a bot. Rule functions go in using=[...].")
        raise ValueError(complaint.format(levels=", ".join(map(repr, bots.LEVELS))))
    name = str(getattr(opponent, "__name__", _("your bot")))
    if name in games.rule_names():
        raise ValueError(
            _("{name} is a rule, not a bot. To play on it, write play(using=[{name}]).", name=name)
        )
    name = _BOT_NAMES.get(name, name) if isinstance(opponent, bots.Computer) else shorten(name, 15)
    return offered | {name: opponent}, name
