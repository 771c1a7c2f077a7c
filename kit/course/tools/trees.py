"""Game trees for the lesson on search: small ones written as lists, and real ones grown from a round."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from textwrap import wrap
from typing import Any

from kit.flower.actions import Action, Pass
from kit.flower.game import Round
from kit.language import _
from kit.view.marks import badge
from kit.view.scene import INK, PAPER, WHITE, Group, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

WIN = 100


class GameTree:
    """A position and all that can follow from it. Each of its `children` is a tree too.

    In `GameTree([[3, 5], [2, 9]])` a number is a leaf's score and a list is a choice. I choose first, and
    then we take turns. A tuple is a second choice in a row for the player who has just chosen.
    """

    # In the tree of a round, this is the action that led here.
    action: Action | None = None
    _was_read = False

    def __init__(self, branches: Any, *, my_turn: bool = True) -> None:
        self.branches = branches
        self._my_turn = bool(my_turn)
        self._score: int | None = None
        self._children: list[GameTree] = []
        if isinstance(branches, int):
            self._score = branches
        elif isinstance(branches, list | tuple) and branches:
            for branch in branches:
                is_mine = self.my_turn if isinstance(branch, tuple) else not self.my_turn
                self._children.append(GameTree(branch, my_turn=is_mine))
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
        return _picture(self, values=values, skipped=skipped, caption=caption)

    def __repr__(self) -> str:
        return f"kit.GameTree({self.branches!r}{'' if self.my_turn else ', my_turn=False'})"


class _Future(GameTree):
    """A round's tree grows as it is walked and is forgotten again, since millions of leaves would not fit."""

    def __init__(
        self, before: Round, action: Action | None, depth: int, parent: _Future | None = None
    ) -> None:
        self._before = before
        self.action = action
        self._depth = depth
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
        if not self._was_read:
            self._root._reads += 1
            self._was_read = True
        winner = self._position.winner
        if winner is None:
            return 0
        points = WIN - self._root._depth + max(self._depth, 0)
        return points if winner == self._root._before.player else -points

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


# --- The picture: the first choice at the top, the leaves at the bottom ---

ACROSS = 56
DOWN = 76
MARGIN = 40
NARROWEST = 340
FAINT = "#6f7d68"
MINE = Line(((0, -27), (29, 17), (-29, 17)), closed=True, fill="#1259c3", stroke="#1259c3", pen=4)
THEIRS = Line(((0, 27), (29, -17), (-29, -17)), closed=True, fill="#b3261e", stroke="#b3261e", pen=4)


@dataclass(frozen=True)
class _Spot:
    """A tree with its place on the page."""

    x: float
    y: float
    my_turn: bool
    value: int
    skipped: bool
    below: list[_Spot]

    def all(self) -> Iterator[_Spot]:
        yield self
        for spot in self.below:
            yield from spot.all()


def _picture(tree: GameTree, *, values: bool, skipped: bool, caption: str) -> Picture:
    columns = count()

    def place(tree: GameTree, level: int) -> _Spot:
        below = [place(child, level + 1) for child in tree.children]
        if below:
            x = (below[0].x + below[-1].x) / 2
            choose = max if tree.my_turn else min
            value = choose(spot.value for spot in below)
        else:
            x = next(columns) * ACROSS
            # The score is not read here, because reading it counts as a look.
            value = tree.branches
        return _Spot(x, level * DOWN, tree.my_turn, value, skipped and not tree.looked, below)

    top = place(tree, 0)
    spots = list(top.all())
    span = max(spot.x for spot in spots)
    bottom = max(spot.y for spot in spots) + 2 * MARGIN
    width = max(span + 2 * MARGIN, NARROWEST)
    shapes = [_link(spot, child) for spot in spots for child in spot.below]
    shapes += [Group(_node(spot, values), spot.x, spot.y) for spot in spots]
    lines = wrap(caption, int(width / 8))
    words = [Text(width / 2, bottom + 26 + 20 * n, line, size=15) for n, line in enumerate(lines)]
    height = bottom + 22 + 20 * len(lines)
    page = Rect(1, 1, width - 2, height - 2, 14, fill=PAPER, stroke="#d8d5c5")
    parts: tuple[Shape, ...] = (
        page,
        Group(tuple(shapes), (width - span) / 2, MARGIN),
        _key(width / 2, bottom),
        *words,
    )
    return Picture(Scene(width, height, parts, "\n".join([*_outline(top, values), caption]).rstrip()))


def _link(spot: _Spot, child: _Spot) -> Shape:
    ends = ((spot.x, spot.y), (child.x, child.y))
    return Line(ends, stroke=FAINT, pen=1.5, dash=5) if child.skipped else Line(ends, stroke=INK, pen=2)


def _node(spot: _Spot, values: bool) -> tuple[Shape, ...]:
    if spot.below:
        label = Text(
            0, 2 if spot.my_turn else -2, str(spot.value) if values else "", size=17, color=WHITE, bold=True
        )
        return MINE if spot.my_turn else THEIRS, label
    if spot.skipped:
        box = Rect(-20, -18, 40, 36, 8, fill=PAPER, stroke=FAINT, pen=1.5, dash=4)
        return box, Text(0, 0, str(spot.value), size=18, color="#5f6b59"), badge("extra", 18, -17, scale=0.7)
    box = Rect(-20, -18, 40, 36, 8, fill="#dcefc8", stroke=INK, pen=1.5)
    return box, Text(0, 0, str(spot.value), size=18, bold=True)


def _key(x: float, y: float) -> Group:
    return Group(
        (
            Group((MINE,), -104, 2, scale=0.33),
            Text(-88, 0, _("I choose"), size=15, anchor="start", room=86),
            Group((THEIRS,), 12, -2, scale=0.33),
            Text(28, 0, _("they choose"), size=15, anchor="start", room=NARROWEST / 2 - 34),
        ),
        x,
        y,
    )


def _outline(spot: _Spot, values: bool, indent: str = "") -> Iterator[str]:
    if spot.below:
        who = _("I choose") if spot.my_turn else _("they choose")
        yield indent + (_("{who} (worth {value}):", who=who, value=spot.value) if values else f"{who}:")
    else:
        yield indent + (_("{score} (skipped)", score=spot.value) if spot.skipped else str(spot.value))
    for child in spot.below:
        yield from _outline(child, values, indent + "  ")
