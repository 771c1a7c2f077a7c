"""Makes the exercise of writing one of a game's rules, whose solution is the game's own function."""

from typing import Any

from kit import games
from kit.tutor.exercise import Exercise


def rule_exercise(name: str, **details: Any) -> Exercise:
    rulebook = next(game for game in games.GAMES if name in game.rule_names).room("contracts").RULEBOOK
    return Exercise(rulebook.own(name), form=rulebook.contracts[name].gives, **details)
