"""The rules of Tactic Flower, as a good learner would write them. The engine runs these very functions."""

Cell = tuple[int, int]
Flowers = dict[Cell, str]

ROWS, COLS = 4, 5
CELLS = tuple((row, col) for row in range(ROWS) for col in range(COLS))
DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))
FLOWERS = ("daisy", "poppy", "tulip", "sunflower", "bluebell")
SIDES = ("butterflies", "firebugs")
INSECTS_EACH = 5


def in_bounds(cell: Cell) -> bool:
    """Is the tile on the board?"""
    row, col = cell
    return 0 <= row < ROWS and 0 <= col < COLS


def neighbors(cell: Cell) -> set[Cell]:
    """The tiles on the board directly above, below, left and right."""
    row, col = cell
    found = set()
    for near in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]:
        if in_bounds(near):
            found.add(near)
    return found


def visible_flowers(occupied: set[Cell], flowers: Flowers) -> Flowers:
    """The face-up tiles: those with an insect on them."""
    visible = {}
    for cell in occupied:
        visible[cell] = flowers[cell]
    return visible


def place_targets(occupied: set[Cell]) -> set[Cell]:
    """The tiles where an insect from the hand may land."""
    every_cell = set(CELLS)
    return every_cell - occupied


def step_targets(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free tiles one step from `start`."""
    near = neighbors(start)
    return near - occupied


def move_insect(insects: set[Cell], start: Cell, end: Cell) -> set[Cell]:
    """A new set, in which the insect from `start` stands on `end`."""
    moved = set(insects)
    moved.remove(start)
    moved.add(end)
    return moved


def single_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free tiles straight behind a neighboring insect."""
    row, col = start
    landings = set()
    for down, right in DIRECTIONS:
        over = (row + down, col + right)
        behind = (row + 2 * down, col + 2 * right)
        if over in occupied and in_bounds(behind) and behind not in occupied:
            landings.add(behind)
    return landings


def jump_targets(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The tiles at the end of one or more jumps."""
    visited = {start}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in single_jumps(here, occupied):
            if landing not in visited:
                visited.add(landing)
                to_visit.append(landing)
    return visited - {start}


def jump_path(start: Cell, end: Cell, occupied: set[Cell]) -> list[Cell] | None:
    """The stops of a shortest chain from `start` to `end`, or None if there is no chain."""
    paths = {start: [start]}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in single_jumps(here, occupied):
            if landing not in paths:
                paths[landing] = paths[here] + [landing]
                to_visit.append(landing)
    return paths.get(end)


def full_column(insects: set[Cell]) -> bool:
    """Do the insects fill a column?"""
    columns = [col for row, col in insects]
    return any(columns.count(col) == ROWS for col in columns)


def full_row(insects: set[Cell]) -> bool:
    """Do the insects fill a row?"""
    rows = [row for row, col in insects]
    return any(rows.count(row) == COLS for row in rows)


def four_flowers(insects: set[Cell], flowers: Flowers) -> bool:
    """Do four of the insects stand on the same kind of flower?"""
    kinds = [flowers[cell] for cell in insects]
    return any(kinds.count(kind) == 4 for kind in kinds)


def round_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points for the best pattern that the insects make."""
    if four_flowers(insects, flowers):
        return 3
    if full_row(insects):
        return 2
    if full_column(insects):
        return 1
    return 0


def next_turn(player: int, actions_left: int, withdrew: bool) -> tuple[int, int]:
    """Who acts after an action, and how many actions they have."""
    opponent = 1 - player
    if withdrew:
        return opponent, 2
    if actions_left > 1:
        return player, actions_left - 1
    return opponent, 1


def match_winner(results: list[tuple[int, int]]) -> int | None:
    """The winner of the match, or None while another round is due."""
    scores = [0, 0]
    for winner, points in results:
        scores[winner] += points
    if len(results) < 3 or scores[0] == scores[1]:
        return None
    if scores[0] > scores[1]:
        return 0
    return 1
