"""Opens a table, in a notebook or on the games page.

Widgets are slow to import, so that waits until one is opened: reading a saved notebook opens none.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kit.banana.first_game import FirstGame
from kit.banana.game import Game
from kit.banana.keeping import resumed
from kit.banana.players import seat_players
from kit.banana.session import Session
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.rulebook import Using

if TYPE_CHECKING:
    from kit.banana.display.widget import BananaTable


@guard.idle_while_loading
def play(
    people: int = 1,
    bots: Sequence[str] = ("easy",),
    *,
    using: Using = (),
    seed: int | None = None,
    start_tokens: int = 1,
    position: Game | None = None,
    keys: Sequence[str] | None = None,
    legend: bool = True,
    animate: bool = True,
) -> "BananaTable":
    """Open a table for a game of Blue Banana, for 2 to 5 players in all.

    people    0 to 5; two or more each get a copy of the piles, to tap or to play by keys
    bots      a level for each bot: "easy", "medium" or "hard"
    using     your own rule functions, which the table obeys whether they are right or wrong
    position  a Game to play instead of a new deal
    keys      nine for each person, row by row with the banana in the middle: ["qweasdzxc"]
    legend    whether the true colors are shown
    """
    from kit.banana.display.widget import BananaTable

    seats = seat_players(people, bots, keys)
    if position is None:
        game = Game.deal(len(seats), seed, start_tokens, using=using)
    elif not isinstance(position, Game):
        raise ValueError(_("`position` is a banana.Game, not {value!r}.", value=position))
    elif position.players != len(seats):
        sentence = _("The position has {players} players, but people and bots make {seats}.")
        raise ValueError(sentence.format(players=position.players, seats=len(seats)))
    else:
        game = position.with_rules(using) if using else position
    session = Session(game, seats, seed=seed, redeal=position is None, animate=animate)
    return BananaTable(session, legend=legend)


def open_game(
    choice: Mapping[str, Any], *, using: Using = (), kept: Mapping[str, Any] | None = None
) -> "BananaTable":
    """The games page's table, for a choice such as {"people": 2, "bots": ["easy"], "teach": True}.

    With what a table has `kept()`, that game goes on instead.
    """
    from kit.banana.display.widget import BananaTable

    if kept is not None:
        return BananaTable(resumed(kept, using))
    seats = seat_players(choice.get("people", 1), choice.get("bots", ()), for_players=True)
    game = Game.deal(len(seats), using=using)
    if choice.get("teach"):
        return BananaTable(FirstGame(game, seats))
    return BananaTable(Session(game, seats, for_players=True))
