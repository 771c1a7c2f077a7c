"""What the Blue Banana exercises share: pairs of tasks, and the cards that tell rules apart."""

import random
from functools import cache

from kit.banana.rules import FACES, Card, flip

PILES = 8


@cache
def task_pairs() -> list[list[Card]]:
    """Each face as the first task and as the second: with a stranger, then with each kind of relative."""
    dice = random.Random(0)

    strangers = [[a, dice.choice([b for b in FACES if not {*a, *flip(a)} & {*b}])] for a in FACES]
    relatives = []
    for face in FACES:
        color, thing = face
        others = [other for other in FACES if other != face]
        same_color = dice.choice([other for other in others if other.color == color])
        same_thing = dice.choice([other for other in others if other.thing == thing])
        crossed = dice.choice([other for other in others if other.color == flip(face).color])
        relatives += [[face, other] for other in (same_color, same_thing, crossed, flip(face), face)]
    return strangers + [pair[::-1] for pair in strangers] + relatives


def telling_cards(tasks: list[Card], dice: random.Random) -> list[Card]:
    """One card for each way of relating to the two tasks: by either side's color or thing, or not at all."""
    marks = [*tasks, *map(flip, tasks)]
    kinds: dict[tuple[bool, ...], Card] = {}
    for card in dice.sample(FACES, len(FACES)):
        kinds.setdefault(tuple(same for m in marks for same in (m[0] == card[0], m[1] == card[1])), card)
    return [kinds[kind] for kind in sorted(kinds, key=sum)]
