"""The suspects of the bug hunt: for a few rules, one right version among several that each hide a bug."""

from contextlib import suppress
from string import ascii_uppercase
from typing import Any, NamedTuple

from kit.banana import rules as banana
from kit.banana.rules import FACES, TRUE_COLOR, Card
from kit.course.shared.tiles import FAR, around, box
from kit.flower import rules as flower
from kit.flower.rules import CELLS, COLS, ROWS, Cell
from kit.language import _
from kit.tutor.exercise import Function


class Suspect(NamedTuple):
    """`clue` says where it goes wrong. The innocent suspect has none."""

    function: Function
    clue: str = ""


def _neighbors_within(top: int, bottom: int, left: int, right: int) -> Function:
    return lambda cell: around(cell, inside=box(top, bottom, left, right))


def _with_diagonals(cell: Cell) -> set[Cell]:
    return {near for near in CELLS if max(abs(near[0] - cell[0]), abs(near[1] - cell[1])) == 1}


def _wrapping_right(cell: Cell) -> set[Cell]:
    return {(row, col % COLS) for row, col in around(cell, inside=box(0, 3, 0, FAR))}


def _another_cards_back(card: Card) -> Card:
    """The 28 cards have swapped backs, two by two: `^ 1` pairs 0 with 1, 2 with 3, and so on."""
    fronts = [face for face in FACES if face < banana.flip(face)]
    if tuple(card) in fronts:
        return banana.flip(fronts[fronts.index(card) ^ 1])
    return fronts[fronts.index(banana.flip(card)) ^ 1]


def _straight_chains(start: Cell, occupied: set[Cell]) -> set[Cell]:
    rows = flower.jump_targets(start, {cell for cell in occupied if cell[0] == start[0]})
    return rows | flower.jump_targets(start, {cell for cell in occupied if cell[1] == start[1]})


def _two_jumps_at_most(start: Cell, occupied: set[Cell]) -> set[Cell]:
    ends = flower.jump_targets(start, occupied)
    return {end for end in ends if len(flower.jump_path(start, end, occupied) or ()) <= 3}


def _longest_chains_only(start: Cell, occupied: set[Cell]) -> set[Cell]:
    ends = flower.jump_targets(start, occupied)
    return ends - {stop for end in ends for stop in (flower.jump_path(start, end, occupied) or [])[:-1]}


def _onto_insects(start: Cell, occupied: set[Cell]) -> set[Cell]:
    taken = {cell for cell in occupied if cell in flower.single_jumps(start, occupied - {cell})}
    return flower.jump_targets(start, occupied) | taken


LINEUPS: dict[str, list[Suspect]] = {
    "in_bounds": [
        Suspect(lambda cell: True, _("It goes wrong off the board.")),
        Suspect(flower.in_bounds),
        Suspect(
            lambda cell: 0 <= cell[0] <= ROWS and 0 <= cell[1] < COLS,
            _("It goes wrong just below the board."),
        ),
        Suspect(
            lambda cell: cell[0] < ROWS and cell[1] < COLS,
            _("It goes wrong above the board and to the left of it."),
        ),
    ],
    "neighbors": [
        Suspect(_with_diagonals, _("It goes wrong on every tile.")),
        Suspect(_neighbors_within(-FAR, 3, 0, 4), _("It goes wrong only in the top row.")),
        Suspect(_wrapping_right, _("It goes wrong only at the right edge.")),
        Suspect(flower.neighbors),
        Suspect(_neighbors_within(0, FAR, 0, 4), _("It goes wrong only in the bottom row.")),
        Suspect(_neighbors_within(0, 3, -FAR, 4), _("It goes wrong only at the left edge.")),
    ],
    "cards_after": [
        Suspect(
            lambda held, gained, mistakes, tokens: max(held + gained - mistakes, 0),
            _("It goes wrong when the number of tokens matters."),
        ),
        Suspect(banana.cards_after),
        Suspect(
            lambda held, gained, mistakes, tokens: held + gained - mistakes * tokens,
            _("It goes wrong only when the penalty is more than the player can pay."),
        ),
        Suspect(
            lambda held, gained, mistakes, tokens: max(held + gained - min(mistakes, 1) * tokens, 0),
            _("It goes wrong only when a player makes several mistakes and can pay for them."),
        ),
        Suspect(
            lambda held, gained, mistakes, tokens: max(held - mistakes * tokens, 0) + gained,
            _("It goes wrong only when this round's cards have to help pay the penalty."),
        ),
        Suspect(
            lambda held, gained, mistakes, tokens: max(held + gained - mistakes * max(tokens, 1), 0),
            _("It goes wrong only when a player with no tokens makes a mistake."),
        ),
    ],
    "flip": [
        Suspect(
            lambda card: Card(TRUE_COLOR[card[1]], card[1]),
            _("It goes wrong on every card, but gets the back's color right."),
        ),
        Suspect(
            lambda card: Card("pink", "frog") if tuple(card) == ("pink", "whale") else banana.flip(card),
            _("It goes wrong on just one card of the 56."),
        ),
        Suspect(
            lambda card: Card(*card),
            _("It goes wrong on every card, although two flips do bring the card back."),
        ),
        Suspect(
            lambda card: Card("black", "frog") if tuple(card) == ("orange", "hat") else banana.flip(card),
            _("It goes wrong on just one card of the 56."),
        ),
        Suspect(banana.flip),
        Suspect(
            _another_cards_back,
            _("It goes wrong on every card, although it changes each and two flips bring it back."),
        ),
    ],
    "jump_targets": [
        Suspect(_straight_chains, _("It goes wrong when a chain turns a corner.")),
        Suspect(_two_jumps_at_most, _("It goes wrong on long chains.")),
        Suspect(flower.jump_targets),
        Suspect(_longest_chains_only, _("It goes wrong when a chain could stop early.")),
        Suspect(_onto_insects, _("It goes wrong when a landing tile is taken.")),
    ],
}


def innocent(rule: str) -> Function:
    return next(suspect.function for suspect in LINEUPS[rule] if not suspect.clue)


def suspects(rule: str) -> dict[str, Function]:
    """Versions of a rule function, by letter. One is right, and each of the others has a bug."""
    if not isinstance(rule, str) or rule not in LINEUPS:
        known = ", ".join(map(repr, LINEUPS))
        raise ValueError(
            _("There are suspects for {known}, but not for {rule}.", known=known, rule=repr(rule))
        )
    lineup = zip(ascii_uppercase, LINEUPS[rule], strict=False)
    return {letter: _masked(letter, suspect.function, innocent(rule)) for letter, suspect in lineup}


def _masked(letter: str, function: Function, right: Function) -> Function:
    """Every suspect looks the same from outside, so only testing tells them apart."""

    def suspect(*arguments: Any, **named: Any) -> Any:
        # A suspect must not give itself away by tripping on a question that the right function takes.
        with suppress(Exception):
            return function(*map(_tidied, arguments), **{name: _tidied(named[name]) for name in named})
        try:
            return right(*arguments, **named)
        except TypeError as error:
            raise TypeError(str(error).replace(right.__qualname__, suspect.__name__)) from None

    suspect.__name__ = suspect.__qualname__ = f"suspect_{letter}"
    return suspect


def _tidied(value: Any) -> Any:
    """A board as a set of tuples, and a tile or a card as a tuple, however the test wrote them."""
    if not isinstance(value, list | tuple | dict | frozenset):
        return value
    if all(isinstance(part, list | tuple) for part in value):
        return set(map(tuple, value))
    return tuple(value) if isinstance(value, list) else value
