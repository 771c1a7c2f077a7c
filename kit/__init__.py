"""Learn Python by writing the rules of two board games, then playing on them."""

from kit import lazy
from kit.errors import IllegalAction, RuleFault

_LAZY = {
    "banana": "banana",
    "flower": "flower",
    "check": "tutor.checker",
    "Report": "tutor.report",
    "hint": "tutor.hints",
    "solution": "tutor.hints",
    "my_rules": "tutor.overview",
    "progress": "tutor.overview",
    "Exercise": "tutor.exercise",
    "Mistake": "tutor.exercise",
    "add_exercise": "tutor.catalog",
    "suspects": "tutor.lineups",
    "run_pytest": "tutor.pytest_runner",
    "GameTree": "tutor.trees",
    "pack": "classroom.packing",
    "restore": "classroom.packing",
}
__getattr__, __dir__ = lazy.exports(__name__, _LAZY)
__all__ = ["IllegalAction", "RuleFault", *_LAZY]
