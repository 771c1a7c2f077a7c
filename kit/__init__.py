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
    "my_rules": "tutor.progress",
    "progress": "tutor.progress",
    "Exercise": "tutor.exercise",
    "Mistake": "tutor.exercise",
    "add_exercise": "tutor.catalog",
    "suspects": "course.tools.suspects",
    "run_pytest": "course.tools.pytest_runner",
    "GameTree": "course.tools.trees",
    "pack": "tutor.saved_work.packing",
    "restore": "tutor.saved_work.packing",
}
__getattr__, __dir__ = lazy.exports(__name__, _LAZY)
__all__ = ["IllegalAction", "RuleFault", *_LAZY]
