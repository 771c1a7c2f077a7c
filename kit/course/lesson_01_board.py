"""Lesson 01: The board."""

from itertools import product
from typing import Any

from kit import flower
from kit.course.shared import tiles
from kit.course.shared.tile_mistakes import (
    answer_swapped,
    direction_missing,
    edge_mistakes,
    has_diagonal,
    only_extra,
    only_missing,
    wraps_round,
)
from kit.course.shared.tiles import BOARD, DIAGONALS, anywhere, around, shifted, wrapped
from kit.flower import rules
from kit.flower.contracts import CELL_SET, TILES
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, DIRECTIONS, FLOWERS, ROWS, Cell, Flowers, in_bounds
from kit.language import _
from kit.tutor.exercise import Arguments, Exercise, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


def _caption(actual: Any) -> str:
    """With no answer to compare, the board could be taken for the learner's own."""
    return _("The board shows the right answer.") if actual is ... else ""


def _draw_around(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    marks = tiles.differences(expected, actual)
    return flower.draw({case[0]}, start=case[0], marks=marks, caption=_caption(actual))


def _face_up_cases() -> list[Arguments]:
    layouts = [shuffled_flowers(seed) for seed in range(3)]
    boards = [*({cell} for cell in CELLS[1:]), {CELLS[0]}, set(), *tiles.random_boards(40)]
    cases = [(cells, flowers) for flowers in layouts for cells in boards]
    # The smallest first, but a board with one insect shows more than an empty one.
    return sorted(cases, key=lambda case: (max(len(case[0]), 1), not case[0]))


def _draw_face_up(case: Arguments, expected: Flowers, actual: Any) -> Picture:
    if actual is ...:
        return flower.draw(case[0], flowers=expected, caption=_caption(actual))
    shown = {cell: name for cell, name in actual.items() if name in FLOWERS and cell in BOARD}
    return flower.draw(case[0], flowers=shown | expected, marks=tiles.differences(expected, actual))


# --- in_bounds ---


def _cells_near_and_far() -> list[Arguments]:
    """The cells of the board, and then cells that lie further and further from it."""

    def distance(cell: Cell) -> int:
        return max(0, -cell[0], cell[0] - ROWS + 1) + max(0, -cell[1], cell[1] - COLS + 1)

    lines = [*range(-6, 12), 20, 50, -50]
    return [(cell,) for cell in sorted(product(lines, lines), key=distance)]


def _draw_cell(case: Arguments, expected: bool, actual: Any) -> Picture:
    caption = _("{cell} is on the board.") if expected else _("{cell} is off the board.")
    return flower.draw({case[0]}, start=case[0], caption=caption.format(cell=case[0]))


IN_BOUNDS = rule_exercise(
    "in_bounds",
    cases=_cells_near_and_far,
    picture=_draw_cell,
    hints=[
        _("Which row numbers are on the board? Which column numbers? Read them off the picture."),
        _(
            "Unpack the tile with row, col = cell. "
            "Each number has a lowest and a highest value that is allowed."
        ),
        _(
            "0 <= row < ROWS tests both ends of the row at once. "
            "The column needs the same, and both must hold."
        ),
    ],
    gaps=["0 <= row < [[ROWS]]", "0 <= col < COLS"],
    mistakes=[
        *edge_mistakes(lambda inside, cell: inside(cell), sets=False),
        Mistake(
            "or-for-and",
            _("Accepting a tile when only one of its numbers fits"),
            _("Your function is content when the row fits or the column fits. On the board, both must."),
            [
                lambda cell: 0 <= cell[0] < ROWS or 0 <= cell[1] < COLS,
                lambda cell: (cell[0] >= 0 or cell[1] >= 0) and (cell[0] < ROWS or cell[1] < COLS),
            ],
        ),
        Mistake(
            "one-number-only",
            _("Testing only the row or only the column"),
            _("Your function's answer depends on only one of the tile's two numbers. Both must fit."),
            [lambda cell: 0 <= cell[0] < ROWS, lambda cell: 0 <= cell[1] < COLS],
        ),
        Mistake(
            "negative-index",
            _("Being fooled by negative indexes"),
            _(
                "Your function allows rows and columns below 0. In Python, index -1 is no error: "
                "it means the last item."
            ),
            lambda cell: -ROWS <= cell[0] < ROWS and -COLS <= cell[1] < COLS,
            code=r"\]\[",
        ),
        Mistake(
            "whole-cells-compared",
            _("Comparing whole tiles with <"),
            _(
                "Your function treats the tile as one value on a line. "
                "Test the row and the column each on its own."
            ),
            [
                lambda cell: (0, 0) <= cell <= (3, 4),
                lambda cell: (0, 0) <= cell < (4, 5),
                lambda cell: 0 <= cell[0] * 5 + cell[1] < 20,
            ],
        ),
        Mistake(
            "upside-down",
            _("Answering the opposite"),
            _("Your function answers the opposite: it should be True for a tile that is on the board."),
            lambda cell: cell not in BOARD,
        ),
    ],
)

# --- four_around ---


def four_around(cell: Cell) -> set[Cell]:
    """The four tiles above, below, left and right, on the board or not."""
    row, col = cell
    return {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}


FOUR_AROUND = Exercise(
    four_around,
    extra=True,
    begun=True,
    cases=[(cell,) for cell in dict.fromkeys([(1, 3), *CELLS])],
    form=CELL_SET,
    picture=_draw_around,
    hints=[
        _("Begin with row, col = cell. The tile above is (row - 1, col)."),
        _("Going up or down changes only the row. Going left or right changes only the column."),
        _("Write all four tiles between curly braces, with commas between them, and return that set."),
    ],
    gaps=["(row + 1, col)", "(row, col - 1)", "(row, col + 1)"],
    mistakes=[
        Mistake(
            "stops-at-the-edge",
            _("Leaving out the tiles off the board too early"),
            _("Your function leaves out tiles that are off the board. In this step, keep all four."),
            lambda cell: around(cell),
        ),
        Mistake(
            "diagonal",
            _("Counting diagonal tiles"),
            _("Your function gives diagonal tiles. Change the row or the column, but never both."),
            [
                lambda cell: around(cell, DIAGONALS, anywhere),
                lambda cell: around(cell, DIRECTIONS + DIAGONALS, anywhere),
            ],
        ),
        direction_missing(lambda ways, cell: around(cell, ways, anywhere)),
        answer_swapped(four_around),
    ],
)

# --- keep_on_board ---


def keep_on_board(cells: set[Cell]) -> set[Cell]:
    """Those of the tiles that are on the board."""
    found = set()
    for near in cells:
        if in_bounds(near):
            found.add(near)
    return found


def _draw_kept(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    return flower.draw(case[0], marks=tiles.differences(expected, actual), caption=_caption(actual))


KEEP_ON_BOARD = Exercise(
    keep_on_board,
    extra=True,
    begun=True,
    cases=[(four_around(cell),) for cell in CELLS],
    form=CELL_SET,
    picture=_draw_kept,
    showcase=(four_around((1, 4)),),
    hints=[
        _("The loop gives you one tile at a time, in the variable near."),
        _("You have a function that says whether a tile is on the board: in_bounds."),
        _("After if, write in_bounds(near). Then add that same tile to the set."),
    ],
    gaps=["in_bounds(near)", "found.add([[near]])"],
    mistakes=[
        Mistake(
            "keeps-everything",
            _("Keeping every tile"),
            _("Your function keeps every tile, even one off the board. Ask in_bounds about each of them."),
            lambda cells: set(cells),
        ),
        Mistake(
            "upside-down",
            _("Answering the opposite"),
            _("Your function keeps the tiles that are off the board. It is the other way round."),
            lambda cells: cells - BOARD,
        ),
    ],
)

# --- neighbors ---


def _numbered_neighbors(cell: Cell) -> set[Cell]:
    """Number the cells 0 to 19 and add 1 or 5, so that the end of a row touches the start of the next."""
    number = cell[0] * COLS + cell[1]
    return {divmod(near, COLS) for near in (number - 5, number - 1, number + 1, number + 5) if 0 <= near < 20}


NEIGHBORS = rule_exercise(
    "neighbors",
    cases=[(cell,) for cell in CELLS],
    picture=_draw_around,
    hints=[
        _("It takes two steps: find the four tiles around cell, and keep those on the board."),
        _("Your four_around(cell) gives the four tiles. A loop can go through them: for near in ..."),
        _(
            "Start with an empty set(). "
            "Loop over your four tiles, add each that is in_bounds, and return the set."
        ),
    ],
    gaps=["(row + 1, col)", "(row, col + 1)", "in_bounds(near)"],
    mistakes=[
        Mistake(
            "diagonal",
            _("Counting diagonal tiles too"),
            _("Your function counts diagonal tiles. Neighbors share a side: up, down, left and right."),
            [lambda cell: around(cell, DIRECTIONS + DIAGONALS), lambda cell: around(cell, DIAGONALS)],
            sign=has_diagonal,
        ),
        Mistake(
            "includes-itself",
            _("Counting the tile as its own neighbor"),
            _("Your function includes the tile itself. A tile is not its own neighbor."),
            lambda cell: rules.neighbors(cell) | {cell},
            sign=only_extra(lambda extra, cell: extra == cell),
        ),
        *edge_mistakes(lambda inside, cell: around(cell, inside=inside)),
        wraps_round(
            [lambda cell: {wrapped(shifted(cell, way)) for way in DIRECTIONS}, _numbered_neighbors],
            sign=only_extra(lambda extra, cell: extra in {wrapped(shifted(cell, way)) for way in DIRECTIONS}),
        ),
        answer_swapped(rules.neighbors),
        direction_missing(lambda ways, cell: around(cell, ways)),
        Mistake(
            "whole-line",
            _("Taking tiles further along the row or column"),
            _(
                "Your function takes tiles further along the row or the column. "
                "A neighbor is exactly one step away."
            ),
            lambda cell: {other for other in CELLS if (other[0] == cell[0]) != (other[1] == cell[1])},
            sign=only_extra(
                lambda extra, cell: extra in BOARD and (extra[0] == cell[0]) != (extra[1] == cell[1])
            ),
        ),
        Mistake(
            "edge-left-out",
            _("Losing neighbors on the board's edge"),
            _("Your function loses neighbors that lie on the edge of the board. Look at your limits."),
            lambda cell: around(cell, inside=lambda near: 0 < near[0] < 3 and 0 < near[1] < 4),
            sign=only_missing(lambda missing, cell: len(around(missing)) < 4),
        ),
    ],
)

# --- visible_flowers ---


def _lists_hidden_tiles(case: Arguments, expected: Flowers, actual: Flowers) -> bool:
    """A sign: the face-up tiles are right, and every other tile is there with something that is no flower."""
    hidden = BOARD - expected.keys()
    has_hidden = all(cell in actual and actual[cell] not in FLOWERS for cell in hidden)
    return has_hidden and expected.items() <= actual.items()


VISIBLE_FLOWERS = rule_exercise(
    "visible_flowers",
    cases=_face_up_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_face_up,
    hints=[
        _(
            "A tile is face up exactly while an insect stands on it. "
            "Which parameter tells you where they stand?"
        ),
        _(
            "flowers[cell] gives the flower on a tile, and found[cell] = ... "
            "puts one into a dict of your own."
        ),
        _(
            "Start with an empty dict, loop over occupied, copy each tile's flower into your dict, and "
            "return it."
        ),
    ],
    gaps=["occupied", "flowers[cell]"],
    mistakes=[
        Mistake(
            "shows-everything",
            _("Showing every tile"),
            _("Your function shows every tile. Only those with an insect on them are face up."),
            lambda occupied, flowers: flowers,
        ),
        Mistake(
            "shows-the-hidden",
            _("Showing the free tiles instead"),
            _("Your function shows the tiles with no insect. It is the other way round."),
            lambda occupied, flowers: {cell: flowers[cell] for cell in flowers if cell not in occupied},
        ),
        Mistake(
            "hidden-tiles-listed",
            _("Listing the hidden tiles too"),
            _("Your dict has an entry for the face-down tiles as well. Leave them out altogether."),
            lambda occupied, flowers: {cell: flowers[cell] if cell in occupied else None for cell in flowers},
            sign=_lists_hidden_tiles,
        ),
        Mistake(
            "shows-same-kind",
            _("Turning up every flower of the same kind"),
            _(
                "Your function also turns up other tiles with the same flower. "
                "Only the insect's own tile is face up."
            ),
            lambda occupied, flowers: {c: f for c, f in flowers.items() if f in map(flowers.get, occupied)},
        ),
        Mistake(
            "one-tile-only",
            _("Showing only one tile"),
            _("Your dict holds only one of the tiles. Every insect turns up the tile that it stands on."),
            lambda occupied, flowers: {cell: flowers[cell] for cell in sorted(occupied)[:1]},
            sign=lambda case, expected, actual: len(actual) == 1 and actual.items() < expected.items(),
        ),
    ],
)

# --- peek_flowers ---


def peek_flowers(occupied: set[Cell], flowers: Flowers) -> Flowers:
    """The tiles that have an insect on them or next to them."""
    visible = {}
    for cell in occupied:
        visible[cell] = flowers[cell]
        for near in flower.neighbors(cell):
            visible[near] = flowers[near]
    return visible


PEEK_FLOWERS = Exercise(
    peek_flowers,
    extra=True,
    cases=_face_up_cases,
    form=TILES,
    smaller=tiles.one_insect_fewer,
    picture=_draw_face_up,
    hints=[
        _("Start from your visible_flowers. Which other tiles must go into the dict?"),
        _("For each occupied tile, flower.neighbors(cell) gives the tiles next to it."),
        _("Put a second loop inside the first. It copies the flower of each neighbor."),
    ],
    gaps=["flower.neighbors(cell)", "flowers[near]"],
    mistakes=[
        Mistake(
            "no-neighbors",
            _("Turning up no neighbors"),
            _("Your function turns up only the tiles under the insects. Turn up their neighbors too."),
            lambda occupied, flowers: {cell: flowers[cell] for cell in occupied},
        ),
        Mistake(
            "only-neighbors",
            _("Turning up only the neighbors"),
            _("Your function turns up the neighbors, but not the tile under the insect."),
            lambda occupied, flowers: {cell: flowers[cell] for cell in BOARD if around(cell) & occupied},
        ),
    ],
)
