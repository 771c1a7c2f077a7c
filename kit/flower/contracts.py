"""What each Tactic Flower rule takes and gives, for when a learner's function replaces it."""

from collections.abc import Iterable, Mapping
from typing import Any

from kit.flower import rules
from kit.flower.rules import CELLS, FLOWERS, Cell
from kit.language import _
from kit.learner_code import forms
from kit.learner_code.forms import NUMBER, TRUTH, Form, WrongShape, brief
from kit.learner_code.rulebook import Contract, Rulebook

_BOARD = frozenset(CELLS)
tidy_cell = forms.pair_of(forms.whole_number)


def _tidy_tiles(answer: Any) -> dict[Cell, Any]:
    if not isinstance(answer, Mapping):
        raise WrongShape
    return {tidy_cell(cell): forms.or_none(forms.word)(flower) for cell, flower in answer.items()}


CELL_SET = Form(_("a set of (row, col) tiles"), forms.set_of(tidy_cell))
TILES = Form(_("a dict from tile to flower name"), _tidy_tiles)
PATH = Form(_("a list of tiles, or None"), forms.or_none(forms.list_of(tidy_cell)))
TURN = Form(_("a pair (player, actions_left)"), forms.pair_of(forms.whole_number))
WINNER = Form(_("0, 1 or None"), forms.or_none(forms.whole_number))


def _off_board(cells: Iterable[Cell] | None, *arguments: Any) -> str | None:
    outside = set(cells or ()) - _BOARD
    return _("The tile {cell} is off the board.", cell=brief(min(outside))) if outside else None


def _no_such_tile(tiles: dict[Cell, Any], *arguments: Any) -> str | None:
    strange = sorted(brief(name) for name in tiles.values() if name not in FLOWERS)
    return _off_board(tiles) or (_("{value} is not a flower.", value=strange[0]) if strange else None)


def _no_such_turn(turn: tuple[int, int], *arguments: Any) -> str | None:
    return _no_such_player(turn[0]) or (_("A turn needs at least one action.") if turn[1] < 1 else None)


def _no_such_player(player: int | None, *arguments: Any) -> str | None:
    return None if player in (0, 1, None) else _("The players are 0 and 1.")


def _no_such_points(points: int, *arguments: Any) -> str | None:
    return None if 0 <= points < 1000 else _("Points go from 0 to 999.")


RULEBOOK = Rulebook(
    rules,
    {
        "in_bounds": Contract((tuple,), TRUTH),
        "neighbors": Contract((tuple,), CELL_SET, _off_board),
        "visible_flowers": Contract((set, dict), TILES, _no_such_tile),
        "place_targets": Contract((set,), CELL_SET, _off_board),
        "step_targets": Contract((tuple, set), CELL_SET, _off_board),
        "move_insect": Contract((set, tuple, tuple), CELL_SET, _off_board),
        "single_jumps": Contract((tuple, set), CELL_SET, _off_board),
        "jump_targets": Contract((tuple, set), CELL_SET, _off_board),
        "jump_path": Contract((tuple, tuple, set), PATH, _off_board),
        "full_column": Contract((set,), TRUTH),
        "full_row": Contract((set,), TRUTH),
        "four_flowers": Contract((set, dict), TRUTH),
        "round_points": Contract((set, dict), NUMBER, _no_such_points),
        "next_turn": Contract((int, int, bool), TURN, _no_such_turn),
        "match_winner": Contract((list,), WINNER, _no_such_player),
    },
)
