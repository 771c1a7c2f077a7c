"""Blue Banana's bots on a simulated clock: how they fare against a model of a beginner, and how many whole
games they play in a second of one core.
"""

import argparse
import sys
import time

from kit import banana
from kit.banana.bots import bots_random, play_out
from kit.banana.players import LEVELS, Level

TARGET = 200  # games a second, on the kit's own rules

# A model, and not a measurement of children: somebody who looks both tasks up in the true colors, checks
# the piles one by one, and slips more often than any bot. Tune the bots to it, and never it to the bots.
BEGINNER = Level(read=6.0, glance=1.5, reach=0.9, doubt=3.0, overlook=0.15, misread=0.08)


def against(person, level, games):
    """The person's share of the wins, and of the rounds in which the bot grabbed a card.

    A shared win counts half. Only rounds that begin with a matching card on show are counted.
    """
    wins, took_part = 0, []
    for seed in range(games):
        story = play_out(banana.Game.deal(2, seed), [person, LEVELS[level]], bots_random(seed))
        wins += (0 in story[-1].winners) / len(story[-1].winners)
        for before, after in zip([banana.Game.deal(2, seed), *story], story, strict=False):
            race = after.judging.race
            if banana.matching_piles(before.tops, race.tasks):
                took_part.append(bool(race.grabs[1]))
    return wins / games, sum(took_part) / len(took_part)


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
    print(f"{'modeled beginner against':36}{'beginner wins':16}rounds with a grab of the bot's")
    for level in LEVELS:
        wins, took_part = against(BEGINNER, level, games)
        print(f"{level:36}{wins:<16.1%}{took_part:.1%}")
    print(f"\n{'bots':36}{'guarded rule':16}games/s")
    slowest = float("inf")
    for bots, using in TABLES:
        rate = games_a_second(bots, using, games)
        print(f"{', '.join(bots):36}{using[0].__name__ if using else '':16}{rate:7.0f}")
        slowest = slowest if using else min(slowest, rate)
    if slowest < TARGET:
        sys.exit(f"Below the target of {TARGET} games a second.")


if __name__ == "__main__":
    main()
