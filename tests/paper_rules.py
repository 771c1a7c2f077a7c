"""The answers to the questions on paper, from the rules as they are printed, with none of the kit's code."""

from collections import namedtuple
from itertools import count

Card = namedtuple("Card", "color thing")
TILES = {(row, col) for row in range(4) for col in range(5)}
THINGS = ["banana", "frog", "whale", "eggplant", "flamingo", "strawberry", "basketball", "hat"]
COLORS = ["yellow", "green", "blue", "purple", "pink", "red", "orange", "black"]


def apart(one, other):
    return sorted([abs(one[0] - other[0]), abs(one[1] - other[1])])


def steps(start, occupied):
    return {tile for tile in TILES - occupied if apart(start, tile) == [0, 1]}


def jumps(start, occupied):
    two_away = {tile for tile in TILES - occupied if apart(start, tile) == [0, 2]}
    return {(row, col) for row, col in two_away if ((row + start[0]) // 2, (col + start[1]) // 2) in occupied}


def distances(start, occupied, move=jumps):
    found = {start: 0}
    for far in count(1):
        new = {tile for known in found for tile in move(known, occupied)} - found.keys()
        if not new:
            return found
        found |= dict.fromkeys(new, far)


def shortest_chains(start, end, occupied):
    chains = [[start]]
    for _jump in range(distances(start, occupied).get(end, 0)):
        chains = [[*chain, tile] for chain in chains for tile in jumps(chain[-1], occupied)]
    return [chain for chain in chains if chain[-1] == end] or [None]


def fills(insects, axis):
    return any({tile for tile in TILES if tile[axis] == one[axis]} <= insects for one in insects)


def four(insects, flowers):
    return any(sum(flowers[other] == flowers[one] for other in insects) == 4 for one in insects)


def points(insects, flowers):
    return max(3 * four(insects, flowers), 2 * fills(insects, 0), 1 * fills(insects, 1))


def diagonal(insects):
    return any(
        sum(apart(one, other) == [3, 3] and between(one, other) <= insects for other in insects)
        for one in insects
    )


def between(one, other):
    return {(one[0] + n * (other[0] - one[0]) // 3, one[1] + n * (other[1] - one[1]) // 3) for n in (1, 2)}


def back(card):
    return Card(COLORS[THINGS.index(card[1])], THINGS[COLORS.index(card[0])])


def fits(card, tasks):
    return any(card[0] == back(task).color or card[1] == back(task).thing for task in tasks)


def scores(results):
    return [sum(gained for winner, gained in results if winner == player) for player in (0, 1)]


def best(numbers):
    return {at for at, number in enumerate(numbers) if all(number >= other for other in numbers)}


def alone(numbers):
    return min(best(numbers)) if len(best(numbers)) == 1 else None


def leaders(cards):
    return best(cards) if any(cards) else set()


def turn(player, left, withdrew=False):
    return (player, 1) if left == 2 and not withdrew else (1 - player, 1 + withdrew)


def leaves(tree):
    return 1 if isinstance(tree, int) else sum(map(leaves, tree))


def worth(tree, is_mine):
    if isinstance(tree, int):
        return tree
    values = [worth(child, is_mine == isinstance(child, tuple)) for child in tree]
    return max(values) if is_mine else min(values)


def estimate(outcomes):
    share = outcomes.count(True) / len(outcomes)
    return share, 2 * (share * (1 - share) / len(outcomes)) ** 0.5


RULES = {
    "Card": Card,
    "GameTree": lambda tree, my_turn=True: (tree, my_turn),
    "insects_in_hand": lambda placed: len(range(placed, 5)),
    "higher_score": max,
    "total_points": sum,
    "steps_to_go": lambda col: len(range(col, 4)),
    "row_exists": lambda row: (row, 0) in TILES,
    "count_frogs": lambda things: things.count("frog"),
    "in_bounds": TILES.__contains__,
    "four_around": lambda at: {(at[0] + a, at[1] + b) for a in (-1, 0, 1) for b in (-1, 0, 1) if (a + b) % 2},
    "keep_on_board": TILES.intersection,
    "neighbors": lambda tile: steps(tile, set()),
    "visible_flowers": lambda occupied, flowers: {at: kind for at, kind in flowers.items() if at in occupied},
    "place_targets": TILES.difference,
    "step_targets": steps,
    "move_insect": lambda insects, start, end: {end if tile == start else tile for tile in insects},
    "tile_behind": lambda start, way: tuple(at + by + by for at, by in zip(start, way, strict=True)),
    "can_jump": lambda start, way, occupied: RULES["tile_behind"](start, way) in jumps(start, occupied),
    "single_jumps": jumps,
    "two_jumps": lambda *case: {tile for tile, far in distances(*case).items() if far in (1, 2)},
    "walk_targets": lambda start, occupied: distances(start, occupied, steps).keys() - {start},
    "jump_targets": lambda start, occupied: distances(start, occupied).keys() - {start},
    "jump_counts": distances,
    "count_in_column": lambda insects, col: sum(tile[1] == col for tile in insects),
    "full_column": lambda insects: fills(insects, 1),
    "full_row": lambda insects: fills(insects, 0),
    "flowers_under": lambda insects, flowers: sorted(map(flowers.get, insects)),
    "four_flowers": four,
    "round_points": points,
    "after_action": turn,
    "next_turn": turn,
    "match_scores": scores,
    "match_winner": lambda results: alone(scores(results)) if len(results) >= 3 else None,
    "flip": back,
    "wanted_colors": lambda tasks: {back(task).color for task in tasks},
    "wanted": lambda tasks: tuple(map(set, zip(*map(back, tasks), strict=True))),
    "matches": fits,
    "matching_piles": lambda tops, tasks: {at for at, top in enumerate(tops) if top and fits(top, tasks)},
    "count_mistakes": lambda grabbed, tasks: sum(not fits(card, tasks) for card in grabbed),
    "cards_after": lambda held, gained, mistakes, tokens: len(range(mistakes * tokens, held + gained)),
    "leading_players": leaders,
    "award_tokens": lambda cards, tokens: [min(5, n + (at in leaders(cards))) for at, n in enumerate(tokens)],
    "remember": lambda snapshots: dict(item for snapshot in snapshots for item in snapshot.items()),
    "count_leaves": lambda tree: leaves(tree[0]),
    "minimax": lambda tree: worth(*tree),
    "sole_leader": alone,
    "leads_kept": lambda games: [alone(half) == alone(end) for half, end in games if alone(half) is not None],
    "estimate": estimate,
    "diagonal_points": lambda insects, flowers: max(points(insects, flowers), 2 * diagonal(insects)),
    "starter_share": lambda winners: sum({0: 1, None: 0.5, 1: 0}[one] for one in winners) / len(winners),
}
