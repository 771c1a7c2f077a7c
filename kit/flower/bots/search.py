"""Looking ahead: alpha-beta search on bitboards, a turn deeper each time until the budget is spent.

A value is always seen by the player whose insects are called `mine`. `depth` counts the turns still to be
tried; at depth 0 the search only looks whether the player can win on the spot. `alpha` is what the player
can already get another way, and `beta` is the most that the opponent will allow.
"""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from kit.flower.bots.bitboards import Bits, Side, sides, withdrawals
from kit.flower.rules import Cell

# A sooner win beats a later one, then more points beat fewer, and any win beats any mere promise.
POINT = 10**4
TURN = 10**5
WON = 10**7
INFINITY = 10**8
NODES_BETWEEN_CHECKS = 200


class OutOfBudget(Exception):
    """Unwinds the search when its time or its nodes are used up."""


class Option(NamedTuple):
    """One action open to the searching player."""

    after: Bits  # the player's insects afterwards
    judge: Callable[[Bits, Bits, int, int, int], int]  # the `Search.after_...` method for this kind of action
    bonus: int = 0  # what the player likes about it apart from the position, well under one POINT


def win(points: int, depth: int) -> int:
    return WON + TURN * depth + POINT * points


def promise(me: Side, them: Side) -> int:
    """The value of a position that nobody has won: my begun patterns that are still open, less theirs.

    The loops over every action write this sum out, since a call for each would slow the search.
    """
    return (me.hopes & them.leaves).bit_count() - (them.hopes & me.leaves).bit_count()


class Search:
    """One decision's search: the flowers it knows, what it has found so far, and what it may still spend."""

    def __init__(self, known: Mapping[Cell, str], withdraw: str) -> None:
        self.sides = sides(known)
        self.withdraw = withdraw
        # The least and the most that a position is known to be worth, at one depth.
        self.bounds: dict[tuple[Bits, Bits, int], tuple[int, int]] = {}
        self.best_moves: dict[tuple[Bits, Bits], Bits] = {}
        # What last worked for these insects, wherever the others stood.
        self.killers: dict[Bits, Bits] = {}
        self.nodes = 0
        self.next_check = math.inf
        self.is_spent: Callable[[int], bool] = lambda spent: False

    def choose(
        self,
        options: list[Option],
        theirs: Bits,
        *,
        turns: int,
        seconds: float = math.inf,
        nodes: float = math.inf,
        clock: Callable[[], float] = time.perf_counter,
    ) -> Option:
        """The best option found within the budget. The first turn is searched whatever that costs."""
        deadline = clock() + seconds
        self.is_spent = lambda spent: spent >= nodes or clock() >= deadline
        options = list(options)
        with suppress(OutOfBudget):
            for depth, floor in _passes(turns):
                value = self._put_best_first(options, theirs, depth, floor)
                if abs(value) > WON or len(options) == 1:
                    break
                self._check_budget()
        return options[0]

    def _put_best_first(self, options: list[Option], theirs: Bits, depth: int, best: int) -> int:
        """Move each option that beats `best` to the front at once, so that a cut-off pass still counts."""
        wins_only = best == WON
        for option in options.copy():
            bonus = 0 if wins_only else option.bonus
            value = bonus + option.judge(option.after, theirs, depth, best - bonus, INFINITY)
            if value > best:
                best = value
                options.remove(option)
                options.insert(0, option)
        return best

    def after_turn(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """The value of ending my turn with these insects."""
        if points := self.sides[mine].points:
            return win(points, depth)
        return -self.value(theirs, mine, depth - 1, -beta, -alpha)

    def after_first_action(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """The value of being halfway through two actions, free to act again or to pass."""
        side = self.sides[mine]
        if side.points:
            return win(max(side.points, side.points_in_one(theirs)), depth)
        best = self.value(mine, theirs, depth, alpha, beta)
        if best >= beta or depth == 0:
            return best
        return max(best, self.after_turn(mine, theirs, depth, max(alpha, best), beta))

    def after_withdrawal(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """The value of withdrawing down to these insects, which gives the opponent two actions."""
        if points := self.sides[mine].points:
            return win(points, depth)
        return -self._two_actions(theirs, mine, depth - 1, -beta, -alpha)

    def _two_actions(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """The value of having two actions."""
        if alpha >= WON and self.sides[mine].missing > depth // 2 + 2:
            return alpha
        best = -INFINITY
        for after in self._promising_first(mine, theirs):
            best = max(best, self.after_first_action(after, theirs, depth, max(alpha, best), beta))
            if best >= beta:
                return best
        return self._try_withdrawing(mine, theirs, depth, alpha, beta, best)

    def value(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """The value of having one action: exact between alpha and beta, and a bound outside them."""
        me, them = self.sides[mine], self.sides[theirs]
        if me.gaps and (points := me.points_in_one(theirs)):
            return win(points, depth)
        if depth == 0:
            self.nodes += 1
            return promise(me, them)
        # When only a win would matter, a player with too few actions left for any pattern needs no search.
        if alpha >= WON and me.missing > depth // 2 + 1:
            return alpha
        if beta <= -WON and them.missing > (depth + 1) // 2:
            return beta
        if self.nodes >= self.next_check:
            self._check_budget()
        if depth == 1:
            return self._last_turn(mine, theirs, alpha, beta)
        return self._try_every_action(mine, theirs, depth, alpha, beta)

    def _try_every_action(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int) -> int:
        """`value` at depth 2 or more, unless an earlier visit to this position has settled it."""
        low, high = self.bounds.get((mine, theirs, depth), (-INFINITY, INFINITY))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        best = -INFINITY
        for after in self._promising_first(mine, theirs):
            value = -self.value(theirs, after, depth - 1, -beta, -best if best > alpha else -alpha)
            if value > best:
                best = value
                if best > alpha:
                    self.best_moves[mine, theirs] = self.killers[mine] = after
                if best >= beta:
                    break
        else:
            best = self._try_withdrawing(mine, theirs, depth, alpha, beta, best)
        self.bounds[mine, theirs, depth] = (best if best > alpha else low, best if best < beta else high)
        return best

    def _last_turn(self, mine: Bits, theirs: Bits, alpha: int, beta: int) -> int:
        """`value` at depth 1, where most of the time goes."""
        sides = self.sides
        them = sides[theirs]
        threatened, their_hopes, they_leave = them.gaps, them.hopes, them.leaves
        after = self.killers.get(mine)
        if after and sides[mine].can_become(after, theirs):
            self.nodes += 1
            me = sides[after]
            value = (me.hopes & they_leave).bit_count() - (their_hopes & me.leaves).bit_count()
            if value >= beta and not (threatened and them.points_in_one(after)):
                return value
        best, tried = -INFINITY, 0
        for after in sides[mine].moves(theirs):
            tried += 1
            me = sides[after]
            value = (me.hopes & they_leave).bit_count() - (their_hopes & me.leaves).bit_count()
            if value > best:
                if threatened and (points := them.points_in_one(after)):
                    value = max(best, -win(points, 0))
                best = value
                if best >= beta:
                    self.killers[mine] = after
                    break
        self.nodes += tried
        return best if best >= beta else self._try_withdrawing(mine, theirs, 1, alpha, beta, best)

    def _try_withdrawing(self, mine: Bits, theirs: Bits, depth: int, alpha: int, beta: int, best: int) -> int:
        """Improve on `best` by withdrawing. The double turn is costly, so a mere judgment looks less far."""
        if alpha < WON and beta > -WON:
            depth -= 2
        # As the only way out of a loss, withdrawing is always worth a look.
        if depth < 1 and best < -WON:
            depth = 1
        if depth >= 1:
            for after in withdrawals(mine, self.withdraw):
                best = max(best, self.after_withdrawal(after, theirs, depth, max(alpha, best), beta))
                if best >= beta:
                    break
        return best if best > -INFINITY else 0

    def _promising_first(self, mine: Bits, theirs: Bits) -> Iterator[Bits]:
        """My insects after each placing or moving. Alpha-beta saves most when the best comes first."""
        favorite = self.best_moves.get((mine, theirs)) or self.killers.get(mine)
        if favorite and self.sides[mine].can_become(favorite, theirs):
            yield favorite
        sides = self.sides
        their_hopes, they_leave = sides[theirs].hopes, sides[theirs].leaves
        ranked = []
        for after in sides[mine].moves(theirs):
            me = sides[after]
            their_promise = (their_hopes & me.leaves).bit_count() - (me.hopes & they_leave).bit_count()
            ranked.append((their_promise, after))
        self.nodes += len(ranked)
        ranked.sort()
        for _their_promise, after in ranked:
            if after != favorite:
                yield after

    def _check_budget(self) -> None:
        if self.is_spent(self.nodes):
            raise OutOfBudget
        self.next_check = self.nodes + NODES_BETWEEN_CHECKS


def _passes(turns: int) -> Iterator[tuple[int, int]]:
    """Each pass's depth, and the value it must beat. A pass for wins alone is cheap, so it runs ahead."""
    for depth in range(1, turns + 1):
        yield depth, -INFINITY
        if depth % 2 and depth + 3 < turns:
            yield depth + 3, WON
