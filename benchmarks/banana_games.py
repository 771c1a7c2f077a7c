"""How many whole games of Blue Banana the bots play in a second of one core, on a simulated clock."""

import argparse
import sys
import time

from kit import banana

TARGET = 200  # games a second, on the kit's own rules


def cards_after(held, gained, mistakes, tokens):
    return max(0, held + gained - mistakes * tokens)


def matches(card, tasks):
    backs = [banana.flip(task) for task in tasks]
    return any(card.color == back.color or card.thing == back.thing for back in backs)


TABLES = [
    (["easy", "hard"], []),
    (["medium"] * 3, []),
    (["easy", "easy", "medium", "hard", "hard"], []),
    (["medium"] * 3, [cards_after]),
    (["medium"] * 3, [matches]),
]


def games_a_second(bots, using, games):
    start = time.process_time()
    for seed in range(games):
        assert banana.simulate(bots, seed=seed, using=using)[-1].phase == "over"
    return games / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="at each table")
    games = parser.parse_args().games
    print(f"{'bots':36}{'guarded rule':16}games/s")
    slowest = float("inf")
    for bots, using in TABLES:
        rate = games_a_second(bots, using, games)
        print(f"{', '.join(bots):36}{using[0].__name__ if using else '':16}{rate:7.0f}")
        slowest = slowest if using else min(slowest, rate)
    if slowest < TARGET:
        sys.exit(f"Below the target of {TARGET} games a second.")


if __name__ == "__main__":
    main()
