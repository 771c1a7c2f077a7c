"""Finds where a lost round turned, judging only by the flowers that had been seen by then."""

from typing import Literal, NamedTuple

from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.levels import LEVELS, Mind
from kit.flower.bots.records import Name, Record
from kit.flower.bots.search import INFINITY, WON
from kit.flower.game import Round
from kit.language import _

DEPTH = 3  # The action, the reply, the next turn, and a win straight after that.

# From the most instructive to the least.
Kind = Literal["forfeit", "missed-win", "no-block", "trap", "unseen", "outplayed"]


class TurningPoint(NamedTuple):
    """The moment after `played` actions, and a `better` action than the loser's, if there was one."""

    kind: Kind
    played: int
    better: Action | None = None

    @property
    def story(self) -> str:
        told = {
            "forfeit": _("Here your bot gave no legal action, and so lost the round."),
            "missed-win": _("Here your bot could have won, with what it had seen so far."),
            "no-block": _("Here the other bot was about to win, and your bot's action let it."),
            "trap": _("After your bot's action here, the other bot could force a win in two turns."),
            "unseen": _(
                "Here your bot could not see the danger: the winning flower had never been turned up."
            ),
            "outplayed": _("By this turn, no action could stop the other bot. Look at the turns before it."),
        }[self.kind]
        return f"{told} {_advice(self.better)}" if self.better else told


def turning_point(record: Record[Name]) -> TurningPoint:
    """For a round that somebody has lost: the last moment at which the loser could have done better."""
    if record.forfeit is not None:
        return TurningPoint("forfeit", len(record.actions))
    positions = record.positions()
    turns = [n for n, position in enumerate(positions[:-1]) if record.names[position.player] == record.loser]
    for played in reversed(turns):
        values = _values(positions[played], 1)
        best = max(values, key=values.__getitem__)
        if values[best] > WON > values[record.actions[played]]:
            return TurningPoint("missed-win", played, best)
    # Go back from the end, for as long as the action that was chosen lost by force.
    hopeless = None
    for played in reversed(turns):
        values, chosen = _values(positions[played], DEPTH), record.actions[played]
        best = max(values, key=values.__getitem__)
        if values[chosen] > -WON:
            break
        if values[best] > -WON:
            at_once = _values(positions[played], 1)[chosen] < -WON
            return TurningPoint("no-block" if at_once else "trap", played, best)
        hopeless = played
    return TurningPoint("unseen", turns[-1]) if hopeless is None else TurningPoint("outplayed", hopeless)


def _values(position: Round, depth: int) -> dict[Action, int]:
    """What the search makes of each action. Above WON it wins by force, and below -WON it loses."""
    mind = Mind(position.view(), LEVELS["hard"])
    options = {action: mind.option(action, 0) for action in position.actions()}
    return {
        action: option.judge(option.after, mind.theirs, depth, -INFINITY, INFINITY)
        for action, option in options.items()
    }


def _advice(action: Action) -> str:
    match action:
        case Place(cell):
            return _("Better: place an insect on {cell}.", cell=cell)
        case Move(start, end):
            return _("Better: move from {start} to {end}.", start=start, end=end)
        case Withdraw():
            return _("Better: withdraw.")
        case Pass():
            return _("Better: pass.")
