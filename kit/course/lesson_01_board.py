"""Lesson 01: in_bounds, neighbors and visible_flowers."""

from itertools import combinations, product
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD, DIAGONALS, around, only_extra, only_missing, shifted, wrapped
from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, DIRECTIONS, FLOWERS, ROWS, Cell, Flowers
from kit.tutor.exercise import Arguments, Mistake

LESSON = "01_board"


def _cells_near_and_far() -> list[Arguments]:
    def distance(cell: Cell) -> int:
        return max(0, -cell[0], cell[0] - ROWS + 1) + max(0, -cell[1], cell[1] - COLS + 1)

    lines = [*range(-6, 12), 20, 50, -50]
    return [(cell,) for cell in sorted(product(lines, lines), key=distance)]


def _draw_cell(case: Arguments, expected: bool, actual: Any) -> Picture:
    return draw({case[0]}, start=case[0], caption=f"{case[0]} is {'on' if expected else 'off'} the board.")


IN_BOUNDS = tiles.rule(
    "in_bounds",
    lesson=LESSON,
    cases=_cells_near_and_far,
    picture=_draw_cell,
    hints=[
        "Which row numbers are on the board? Which column numbers? Read them off the picture.",
        "Unpack the cell with row, col = cell. Each number has a lowest and a highest value that is allowed.",
        "0 <= row < ROWS tests both ends of the row at once. The column needs the same, and both must hold.",
    ],
    mistakes=[
        *tiles.edge_mistakes(lambda inside, cell: inside(cell), sets=False),
        Mistake(
            "or-for-and",
            "accept a cell when only one of its numbers fits",
            "Your function is content when the row fits or the column fits. On the board, both must.",
            [
                lambda cell: 0 <= cell[0] < ROWS or 0 <= cell[1] < COLS,
                lambda cell: (cell[0] >= 0 or cell[1] >= 0) and (cell[0] < ROWS or cell[1] < COLS),
            ],
        ),
        Mistake(
            "one-number-only",
            "test only the row or only the column",
            "Your function's answer depends on only one of the cell's two numbers. Both must fit.",
            [lambda cell: 0 <= cell[0] < ROWS, lambda cell: 0 <= cell[1] < COLS],
        ),
        Mistake(
            "negative-index",
            "are fooled by negative indexes",
            "Your function allows rows and columns below 0. In Python, index -1 is no error: "
            "it means the last item.",
            lambda cell: -ROWS <= cell[0] < ROWS and -COLS <= cell[1] < COLS,
        ),
        Mistake(
            "whole-cells-compared",
            "compare whole cells with <",
            "Your function treats the cell as one value on a line. "
            "Test the row and the column each on its own.",
            [
                lambda cell: (0, 0) <= cell <= (3, 4),
                lambda cell: (0, 0) <= cell < (4, 5),
                lambda cell: 0 <= cell[0] * 5 + cell[1] < 20,
            ],
        ),
        Mistake(
            "upside-down",
            "answer the opposite",
            "Your function answers the opposite: it should be True for a cell that is on the board.",
            lambda cell: cell not in BOARD,
        ),
    ],
)


def _numbered_neighbors(cell: Cell) -> set[Cell]:
    number = cell[0] * COLS + cell[1]
    return {divmod(near, COLS) for near in (number - 5, number - 1, number + 1, number + 5) if 0 <= near < 20}


NEIGHBORS = tiles.rule(
    "neighbors",
    lesson=LESSON,
    cases=[(cell,) for cell in CELLS],
    picture=lambda case, expected, actual: tiles.draw_targets((case[0], set()), expected, actual),
    hints=[
        "Write down the four cells round (1, 2) by hand. How does each differ from (1, 2)?",
        "Up is (row - 1, col). Make a list of all four, even if some are off the board.",
        "Start with an empty set(). "
        "Loop over your four cells, add each that is in_bounds, and return the set.",
    ],
    mistakes=[
        Mistake(
            "diagonal",
            "count diagonal cells too",
            "Your function counts diagonal cells. Neighbors share a side: up, down, left and right.",
            [lambda cell: around(cell, DIRECTIONS + DIAGONALS), lambda cell: around(cell, DIAGONALS)],
            sign=lambda case, expected, actual: bool(around(case[0], DIAGONALS) & actual),
        ),
        Mistake(
            "includes-itself",
            "count the cell as its own neighbor",
            "Your function includes the cell itself. A cell is not its own neighbor.",
            lambda cell: rules.neighbors(cell) | {cell},
            sign=only_extra(lambda extra, cell: extra == cell),
        ),
        *tiles.edge_mistakes(lambda inside, cell: around(cell, inside=inside)),
        Mistake(
            "wraps-round",
            "wrap round the edge",
            "Your function wraps round the edge: it leaves on one side and comes back on the other. "
            "The board simply ends there.",
            [lambda cell: {wrapped(shifted(cell, way)) for way in DIRECTIONS}, _numbered_neighbors],
            sign=only_extra(lambda extra, cell: extra in {wrapped(shifted(cell, way)) for way in DIRECTIONS}),
        ),
        tiles.answer_swapped(rules.neighbors),
        Mistake(
            "direction-missing",
            "leave out a direction",
            "Your function never looks in one of the directions. There are four: up, down, left and right.",
            [
                lambda cell, ways=ways: around(cell, ways)
                for n in (3, 2)
                for ways in combinations(DIRECTIONS, n)
            ],
        ),
        Mistake(
            "whole-line",
            "take the whole row and column",
            "Your function takes cells further along the row or the column. "
            "A neighbor is exactly one step away.",
            lambda cell: {other for other in CELLS if (other[0] == cell[0]) != (other[1] == cell[1])},
            sign=only_extra(
                lambda extra, cell: extra in BOARD and (extra[0] == cell[0]) != (extra[1] == cell[1])
            ),
        ),
        Mistake(
            "edge-left-out",
            "lose neighbors on the board's edge",
            "Your function loses neighbors that lie on the edge of the board. Look at your limits.",
            lambda cell: around(cell, inside=lambda near: 0 < near[0] < 3 and 0 < near[1] < 4),
            sign=only_missing(lambda missing, cell: len(rules.neighbors(missing)) < 4),
        ),
    ],
)


def _face_up_cases() -> list[Arguments]:
    layouts = [shuffled_flowers(seed) for seed in range(3)]
    small: list[set[Cell]] = [*({cell} for cell in CELLS[1:]), {CELLS[0]}, set()]
    boards = small + [cells for _, cells in tiles.crowds(40)]
    cases = [(cells, flowers) for flowers in layouts for cells in boards]
    return sorted(cases, key=lambda case: len(case[0]) or 1.5)


def _draw_face_up(case: Arguments, expected: Flowers, actual: Any) -> Picture:
    if actual is ...:
        return draw(case[0], flowers=expected)
    wrong = {cell for cell in expected if actual.get(cell, expected[cell]) != expected[cell]}
    shown = {cell: name for cell, name in actual.items() if name in FLOWERS and cell in BOARD}
    return draw(case[0], flowers=shown | expected, marks=tiles.differences(expected, set(actual) - wrong))


VISIBLE_FLOWERS = tiles.rule(
    "visible_flowers",
    lesson=LESSON,
    cases=_face_up_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_face_up,
    hints=[
        "A tile is face up exactly while an insect stands on it. Which parameter tells you where they stand?",
        "flowers[cell] gives the flower on a cell, and visible[cell] = ... puts one into a dict of your own.",
        "Start with an empty dict, loop over occupied, copy each cell's flower into your dict, and return "
        "it.",
    ],
    mistakes=[
        Mistake(
            "shows-everything",
            "show every tile",
            "Your function shows every tile. Only those with an insect on them are face up.",
            lambda occupied, flowers: flowers,
        ),
        Mistake(
            "shows-the-hidden",
            "show the free tiles instead",
            "Your function shows the tiles with no insect. It is the other way round.",
            lambda occupied, flowers: {cell: flowers[cell] for cell in flowers if cell not in occupied},
        ),
        Mistake(
            "hidden-tiles-listed",
            "list the hidden tiles too",
            "Your dict has an entry for the face-down tiles as well. Leave them out altogether.",
            lambda occupied, flowers: {cell: flowers[cell] if cell in occupied else None for cell in flowers},
            sign=lambda case, expected, actual: all(
                actual.get(cell) == expected[cell]
                if cell in expected
                else actual.get(cell, "daisy") not in FLOWERS
                for cell in CELLS
            ),
        ),
        Mistake(
            "shows-same-kind",
            "turn up every flower of the same kind",
            "Your function also turns up other tiles with the same flower. "
            "Only the insect's own tile is face up.",
            lambda occupied, flowers: {c: f for c, f in flowers.items() if f in map(flowers.get, occupied)},
        ),
        Mistake(
            "one-tile-only",
            "show only one tile",
            "Your dict never holds more than one tile. Every insect turns up the tile that it stands on.",
            lambda occupied, flowers: {cell: flowers[cell] for cell in sorted(occupied)[:1]},
            sign=lambda case, expected, actual: len(actual) == 1 and actual.items() < expected.items(),
        ),
    ],
)

EXERCISES = [IN_BOUNDS, NEIGHBORS, VISIBLE_FLOWERS]
