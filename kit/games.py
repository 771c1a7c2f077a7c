"""The list of games: all that the tutor, `using=` and grading know of them.

A game is named here, not imported, so that no game has to know another and none is loaded until it is needed.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


@dataclass(frozen=True)
class GameSpec:
    """title    as it stands on the box
    package  has `contracts.RULEBOOK`, which says what each rule function takes and gives
    course   a package with the table lessons.json, and a module `lesson_NAME` for each lesson
    """

    title: str
    package: str
    course: str = "kit.course"

    @property
    def name(self) -> str:
        """One word, such as "flower"."""
        return self.package.rpartition(".")[2]

    def room(self, name: str) -> ModuleType:
        """One of the game's modules, such as "contracts"."""
        return import_module(f"{self.package}.{name}")

    @property
    def rule_names(self) -> list[str]:
        return list(self.room("contracts").RULEBOOK.contracts)


GAMES = [
    GameSpec("Tactic Flower", "kit.flower"),
    GameSpec("Blue Banana", "kit.banana"),
]


def rule_names() -> list[str]:
    """The rule functions of every game, in the order in which the course teaches them."""
    return [name for game in GAMES for name in game.rule_names]
