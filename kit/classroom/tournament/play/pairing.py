"""Who meets whom, on how many deals, and in what order."""

import math
from collections.abc import Iterator
from itertools import combinations

MOST_OPPONENTS = 36  # A large class and the four yardsticks still all meet each other.
BLOCK = 5  # How many bots stay loaded while their opponents come and go.
BATCH = 30

Pair = tuple[int, int]


def pairs(count: int) -> list[Pair]:
    """Everybody meets everybody, or else their nearest neighbors in a ring, so that time grows linearly."""
    if count <= MOST_OPPONENTS + 1:
        return list(combinations(range(count), 2))
    reach = range(1, MOST_OPPONENTS // 2 + 1)
    return [(place, (place + step) % count) for place in range(count) for step in reach]


def opponents(count: int) -> int:
    return min(count - 1, MOST_OPPONENTS)


def deals(count: int) -> int:
    """A small field plays more deals, toward 100 rounds for each bot."""
    return max(2, min(10, math.ceil(50 / opponents(count))))


def batches(count: int) -> Iterator[list[Pair]]:
    """The pairs in an order in which few bots have to be loaded, in pieces that can run side by side."""
    ordered = sorted(pairs(count), key=lambda pair: (pair[0] // BLOCK, pair[1], pair[0]))
    size = max(1, min(BATCH, len(ordered) // 8))
    for start in range(0, len(ordered), size):
        yield ordered[start : start + size]
