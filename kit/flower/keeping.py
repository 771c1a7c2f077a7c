"""A match on the games page as plain data, from which it goes on after a reload.

The round is kept as its tiles and its actions. To play those again checks them, and gives a bot back all
that it has seen.
"""

from typing import Any

from kit.errors import RuleFault
from kit.flower.actions import read_action, written
from kit.flower.bots.levels import LEVELS, Computer
from kit.flower.first_game import STEPS, FirstGame
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import COLS, ROWS
from kit.language import _
from kit.learner_code.rulebook import Rules

FORMAT = "tactic-flower-match"
VERSION = 1


def kept(session: FirstGame) -> dict[str, Any]:
    opponent = session.bot.level if isinstance(session.bot, Computer) else None
    data = {"format": FORMAT, "version": VERSION, "opponent": opponent, "side": session.side}
    if session.step:
        return data | {"step": session.step_number}
    match = session.state
    return data | {
        "earlier_rounds": [list(result) for result in match.results[: match.round_number - 1]],
        "flowers": [[match.round.flowers[row, col] for col in range(COLS)] for row in range(ROWS)],
        "first": match.starter,
        "actions": [written(action) for action in match.played],
        "stand_ins": [rule for rule in session.opening.rules.theirs if rule not in match.rules.theirs],
    }


def resumed(data: Any, fresh: Match) -> FirstGame:
    """The session that was kept, on the rules of the `fresh` match. Raises ValueError if it can't be."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(_("This is not a kept match of Tactic Flower."))
    if (version := data.get("version")) != VERSION:
        raise ValueError(
            _(
                "It is in version {version} of the format, and this kit reads {ours}.",
                version=version,
                ours=VERSION,
            )
        )
    session = None
    try:
        opponent, side = _one_of([None, *LEVELS], data["opponent"]), _one_of([0, 1], data["side"])
        session = FirstGame(fresh, opponent, side=side)
        if "step" in data:
            session.teach(STEPS[_one_of(list(range(len(STEPS))), data["step"])])
            return session
        match = _dealt(data, fresh.rules)
        actions = [read_action(entry) for entry in data["actions"]]
        for action in actions[:-1]:
            match = match.apply(action)
        session.resume(match, actions[-1] if actions else None)
    except (KeyError, TypeError, ValueError, RuleFault) as error:
        if session:
            session.cancel_timers()
        raise ValueError(_("The kept match is damaged, or can't be played by these rules.")) from error
    return session


def _dealt(data: dict[str, Any], rules: Rules) -> Match:
    """The match as its last round was dealt."""
    stand_ins = set(data["stand_ins"])
    using = {rule: function for rule, function in rules.functions.items() if rule not in stand_ins}
    match = Match(position=Round._opening(data["flowers"], data["first"], "all", using))
    results = [(_one_of([0, 1], winner), points) for winner, points in data["earlier_rounds"]]
    if not all(type(points) is int for _winner, points in results):
        raise TypeError(results)
    if results and match.rules.match_winner(results) is not None:
        raise ValueError(results)
    return match._changed(results=tuple(results))


def _one_of(allowed: list[Any], value: Any) -> Any:
    return allowed[allowed.index(value)]
