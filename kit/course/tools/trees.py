"""Game trees for the lesson on search: small ones written as lists, and real ones grown from a round."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from kit.course.tools.tree_picture import tree_picture
from kit.flower.actions import Action, Pass
from kit.flower.game import Round
from kit.language import _
from kit.view.svg import Picture

WIN = 100


class GameTree:
    """A position and all that can follow from it. Each of its `children` is a tree too.

    In `GameTree([[3, 5], [2, 9]])` a number is a leaf's score and a list is a choice. I choose first, and
    then we take turns. A tuple is a second choice in a row for the player who has just chosen.
    """

    action: Action | None = None  # what led here, in the tree of a round
    _was_read = False

    def __init__(self, branches: Any, *, my_turn: bool = True) -> None:
        self.branches, self._my_turn = branches, bool(my_turn)
        self._score: int | None = None
        self._children: list[GameTree] = []
        if isinstance(branches, int):
            self._score = branches
        elif isinstance(branches, list | tuple) and branches:
            self._children = [GameTree(b, my_turn=self.my_turn == isinstance(b, tuple)) for b in branches]
        else:
            raise ValueError(
                _(
                    "A tree is a whole number or a list of trees, such as [[3, 5], [2, 9]], not {given}. "
                    "For a round of Tactic Flower, write GameTree.of(position, depth=2).",
                    given=repr(branches),
                )
            )

    @staticmethod
    def of(position: Round, *, depth: int) -> GameTree:
        """The next `depth` actions of a round, for the player who is to act.

        A win scores 100 less the actions that it took, a loss the negative of that, and other leaves 0.
        """
        if not isinstance(position, Round):
            raise TypeError(
                _("GameTree.of takes a flower.Round, not a {kind}.", kind=type(position).__name__)
            )
        if not isinstance(depth, int) or not 0 <= depth <= 50:
            raise ValueError(
                _("The depth is a number of actions, from 0 to 50, not {given}.", given=repr(depth))
            )
        return _Future(position, None, depth)

    @property
    def my_turn(self) -> bool:
        return self._my_turn

    @property
    def children(self) -> list[GameTree]:
        """A tree for each choice. A leaf has none."""
        return list(self._children)

    @property
    def score(self) -> int | None:
        """How good a leaf is for me. A tree with children has no score: it is None."""
        self._was_read = self._score is not None
        return self._score

    @property
    def looked(self) -> int:
        """How many leaves have had their score read."""
        return self._was_read + sum(child.looked for child in self._children)

    def draw(self, *, values: bool = False, skipped: bool = False, caption: str = "") -> Picture:
        """`values` writes in what each choice is worth. `skipped` crosses out the leaves not looked at."""
        return tree_picture(self, values=values, skipped=skipped, caption=caption)

    def __repr__(self) -> str:
        return f"kit.GameTree({self.branches!r}{'' if self.my_turn else ', my_turn=False'})"


class _Future(GameTree):
    """A round's tree grows as it is walked and is forgotten again, since millions of leaves would not fit."""

    def __init__(
        self, before: Round, action: Action | None, depth: int, parent: _Future | None = None
    ) -> None:
        self._before, self.action, self._depth = before, action, depth
        self._root: _Future = parent._root if parent else self
        self._reads = 0

    @cached_property
    def _position(self) -> Round:
        return self._before.apply(self.action) if self.action else self._before

    @cached_property
    def _actions(self) -> list[Action]:
        if self._depth > 0:
            return self._position.actions()
        # A double turn is judged at its end. Cut off in the middle, a withdrawal would seem to stop any win.
        return [Pass()] if self._position.may_pass else []

    @property
    def my_turn(self) -> bool:
        return self._position.player == self._root._before.player

    @property
    def children(self) -> list[GameTree]:
        return [_Future(self._position, action, self._depth - 1, self) for action in self._actions]

    @property
    def score(self) -> int | None:
        if self._actions:
            return None
        self._root._reads += not self._was_read
        self._was_read = True
        winner, points = self._position.winner, WIN - self._root._depth + max(self._depth, 0)
        return 0 if winner is None else points if winner == self._root._before.player else -points

    @property
    def looked(self) -> int:
        return self._root._reads

    def draw(self, **options: Any) -> Picture:
        raise ValueError(_("The tree of a round is too big to draw. Look at its children one at a time."))

    def __repr__(self) -> str:
        depth = max(self._depth, 0)
        if self.action:
            return _("<game tree of depth {depth} after {action}>", depth=depth, action=self.action)
        return _("<game tree of depth {depth}>", depth=depth)
