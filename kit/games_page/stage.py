"""Python's side of the games page: it opens the board that the page asks for, and reports how it stands."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ipywidgets import Box

from kit import games
from kit.language import _
from kit.view.board import Board

if TYPE_CHECKING:
    from kit.tutor.progress import MyRules

Message = dict[str, Any]


class Stage(Box):  # type: ignore[misc]
    """Holds one board at most. `tell` carries a message to templates/games.js."""

    children: tuple[Board[Any], ...]

    def __init__(self, tell: Callable[[Message], object]) -> None:
        super().__init__(_dom_classes=["kit-stage"])
        self._tell = tell

    def hear(self, request: Message) -> None:
        """Every request gets a reply with its number, which holds a `problem` if something is wrong."""
        try:
            reply = self._answer(request)
        except Exception as error:
            problem = _("The board ran into a problem: {error}", error=f"{type(error).__name__}: {error}")
            reply = {"problem": problem}
        self._tell({"number": request["number"], **reply})

    def _answer(self, request: Message) -> Message:
        match request:
            case {"ask": "prepare", "game": game}:
                _game(game).room("display.widget")
            case {"ask": "rules"}:
                return _about(_own_rules())
            case {"ask": "open"}:
                return self._open(request)
            case {"ask": "close"}:
                self._close()
            case _:
                raise ValueError(request)
        return {}

    def _open(self, request: Message) -> Message:
        self._close()
        open_game = _game(request["game"]).room("display.opening").open_game
        using = _own_rules() if request["onOwnRules"] else ()
        try:
            board = open_game(request["choice"], using=using, kept=request.get("kept"))
        except ValueError:
            if request.get("kept") is None:
                raise
            return {"problem": _("That match can't go on. Start a new one."), "isLost": True}
        self._report_on(board, request["number"])
        self.children = (board,)
        return {}

    def _report_on(self, board: Any, number: int) -> None:
        last: Message = {}

        def report() -> None:
            nonlocal last
            now = {"match": number, "kept": board.kept(), "isTeaching": board.is_teaching}
            if now != last:
                last = now
                self._tell(now)

        board.on_change = report
        report()

    def _close(self) -> None:
        boards = self.children
        self.children = ()
        for board in boards:
            board.close()


def _game(name: str) -> games.GameSpec:
    return {game.name: game for game in games.GAMES}[name]


def _about(rules: "MyRules") -> Message:
    total = len(games.rule_names())
    advice = _("The game obeys yours, right or wrong. For any other rule, the kit stands in.")
    if not rules:
        advice = _("Each rule that you write in a lesson lights up here. Until then, the kit stands in.")
    count = _("Rules that are yours: {n} of {total}", n=len(rules), total=total)
    return {"own": list(rules), "count": count, "advice": advice, "problem": "\n".join(rules.problems)}


def _own_rules() -> "MyRules":
    """What the lessons in the working folder hold now."""
    from kit.tutor.progress import MyRules, my_rules  # A game on the kit's rules should not wait for this.

    # With no notebook in sight, a browser's Python would suspect that it is kept from them.
    return my_rules() if any(Path.cwd().glob("*.ipynb")) else MyRules()
