"""What a notebook or the games page can open: a board, a replay, and the search for jump chains.

Widgets are slow to import, so that waits until one is opened: reading a saved notebook opens none.
"""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from kit.flower.bots.levels import Bot
from kit.flower.bots.records import Record, load_round
from kit.flower.first_game import STEPS, FirstGame
from kit.flower.game import Round
from kit.flower.keeping import resumed
from kit.flower.match import Match
from kit.flower.rules import Cell
from kit.flower.session import Session, player_of
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.rulebook import Using

if TYPE_CHECKING:
    from kit.flower.display.slides import Replay
    from kit.flower.display.widget import FlowerBoard, PlayersBoard
    from kit.view.live import Slides


@guard.idle_while_loading
def play(
    opponent: str | Bot | None = None,
    *,
    using: Using = (),
    position: Round | None = None,
    seed: int | None = None,
    side: int | str = 0,
    first: int | str = 0,
    withdraw: str = "all",
    animate: bool = True,
) -> "FlowerBoard":
    """Open a board for a match of Tactic Flower.

    opponent  None for two people; "random", "easy", "medium" or "hard"; or a bot of your own
    using     your own rule functions, which the board obeys whether they are right or wrong
    position  a Round to start from
    side      yours against a bot: 0 or "butterflies", 1 or "firebugs"
    first     the side that starts
    withdraw  "all" insects at once, or "any" of them
    """
    from kit.flower.display.widget import FlowerBoard
    from kit.view.board import refuse_while_checking

    refuse_while_checking()
    match = Match(seed, player_of(first, "first"), withdraw, using=using, position=position)
    return FlowerBoard(Session(match, opponent, side=player_of(side, "side"), seed=seed, animate=animate))


def open_game(choice: Mapping[str, Any], *, using: Using = (), kept: object = None) -> "PlayersBoard":
    """The games page's board, for a choice of "opponent" and whether to "teach" the rules first.

    With what an earlier board has `kept`, that match goes on instead. Unusable data raises ValueError.
    """
    from kit.flower.display.widget import PlayersBoard

    match = Match(using=using)
    if kept is not None:
        return PlayersBoard(resumed(kept, match))
    session = FirstGame(match, choice.get("opponent"))
    if choice.get("teach"):
        session.teach(STEPS[0])
    return PlayersBoard(session)


@guard.idle_while_loading
def replay(record: Record[str] | str | os.PathLike[str], *, using: Using = ()) -> "Replay":
    """Step through one of an arena's `rounds`, or a saved round's file, with any rules that it needs."""
    from kit.flower.display.slides import Replay

    if guard.is_active():
        raise RuntimeError(_("A replay can't be opened while a function is being checked or loaded."))
    if isinstance(record, str | os.PathLike):
        record = load_round(record, using=using)
    if not isinstance(record, Record):
        raise TypeError(_("replay takes one round, as in flower.replay(result.rounds[0]), or a file's name."))
    return Replay(record)


@guard.idle_while_loading
def watch_search(position: Round, start: Cell, *, take: str = "oldest") -> "Slides":
    """Step through the search for the jump chains of the insect on `start`.

    `take` says which cell comes off the list: the "oldest" (breadth first) or the "newest".
    """
    from kit.flower.display.slides import search_slides

    if guard.is_active():
        raise RuntimeError(_("A search can't be shown while a function is being checked or loaded."))
    return search_slides(position, start, take)
