"""A game on the games page as plain data, and back again."""

from collections.abc import Mapping
from typing import Any

from kit.banana.actions import TakeBanana
from kit.banana.cards import PILES, ROUNDS, Cards, as_stack
from kit.banana.first_game import STEPS, FirstGame
from kit.banana.game import Game
from kit.banana.players import seat_players
from kit.banana.session import Session
from kit.language import _
from kit.learner_code.rulebook import Using

VERSION = 1


def kept(session: Session) -> dict[str, Any]:
    """A judged round is kept as its race and the banana's taker, and is judged again when it is opened."""
    seats = session.chosen_seats
    data: dict[str, Any] = {
        "version": VERSION,
        "people": sum(seat.level is None for seat in seats),
        "bots": [seat.level for seat in seats if seat.level],
    }
    if isinstance(session, FirstGame) and session.step:
        return data | {"step": STEPS.index(session.step)}
    game, taker = session.state, None
    if game.phase != "race" and (judging := game.judging):
        game, taker = judging.race, judging.taker
    return data | {
        "piles": [_plain(pile) for pile in game.piles],
        "task_stack": _plain(game.task_stack),
        "tasks": _plain(game.tasks),
        "grabs": [_plain(grabbed) for grabbed in game.grabs],
        "cards": list(game.cards),
        "tokens": list(game.tokens),
        "out": game.out,
        "taker": taker,
    }


def _plain(cards: Cards) -> list[list[str]]:
    return [list(card) for card in cards]


def resumed(data: Mapping[str, Any], using: Using) -> Session:
    try:
        _require(data["version"] == VERSION)
        seats = seat_players(data["people"], data["bots"], for_players=True)
        step = data.get("step")
        _require(step is None or (type(step) is int and step in range(len(STEPS))))
        game = _as_kept(Game.deal(len(seats)), data) if step is None else None
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(_("This is not a game of Blue Banana that this version can open.")) from error
    new_game = Game.deal(len(seats), using=using)
    if game is None:
        return FirstGame(new_game, seats, step=data["step"])
    session = Session(new_game, seats, for_players=True)
    session.resume(game.with_rules(using))
    if data["taker"] is not None:
        session.apply(TakeBanana(data["taker"]))
        session.sounds.clear()
    return session


def _as_kept(game: Game, data: Mapping[str, Any]) -> Game:
    piles, grabs = (tuple(map(as_stack, data[name])) for name in ("piles", "grabs"))
    stack, tasks = as_stack(data["task_stack"]), as_stack(data["tasks"])
    cards, tokens, out, taker = tuple(data["cards"]), tuple(data["tokens"]), data["out"], data["taker"]
    rounds_left, odd = divmod(len(stack), 2)
    _require(len(piles) == PILES and len(grabs) == len(cards) == len(tokens) == game.players)
    _require(all(type(number) is int for number in (*cards, *tokens, out)))  # a learner's rule may give any
    # Only a game that has not begun is kept with no open tasks.
    _require(not odd and (len(tasks) == 2 if rounds_left < ROUNDS else rounds_left == ROUNDS and not tasks))
    _require(taker is None or (bool(tasks) and type(taker) is int and taker in range(game.players)))
    on_table = {"piles": piles, "task_stack": stack, "tasks": tasks, "grabs": grabs}
    return game.changed(**on_table, cards=cards, tokens=tokens, out=out, round=ROUNDS - rounds_left)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
