"""Does the hard bot keep a forced win? On the known positions, and on as many new ones as asked for.

python benchmarks/bot_tactics.py [--positions N] [--seconds S] [--seed N]

New positions are drawn at random, N each with a line forced in exactly 3, 5 and 7 turns. As in the known
ones, the flowers on show decide nothing. An answer counts if the win is still forced in the turns left.
Its budget is processor time; a smaller one stands for a slower machine.
"""

import argparse
import json
import random
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

from kit import flower
from kit.flower.bots.bitboards import bits_of
from kit.flower.bots.search import WON, Search

KNOWN = Path(__file__).parents[1] / "tests" / "data" / "flower_tactics.json"


def known_positions():
    for case in json.loads(KNOWN.read_text(encoding="utf-8"))["cases"]:
        wins = [{"place": flower.Place, "move": flower.Move}[kind](*cells) for kind, *cells in case["wins"]]
        yield case["turns"], flower.Round(case["flowers"], case["insects"]), wins


def new_positions(count, seed):
    rng, found, search = random.Random(seed), Counter({1: count}), Search({}, "all")
    while min(found[turns] for turns in (3, 5, 7)) < count:
        cells = rng.sample(flower.CELLS, 10)
        insects = cells[: rng.randint(3, 5)], cells[5 : 5 + rng.randint(4, 5)]
        mine, theirs = map(bits_of, insects)
        if search.sides[mine].points or search.sides[theirs].points:
            continue
        search.bounds.clear()
        turns = next((n for n in (1, 3, 5, 7) if search.value(mine, theirs, n - 1, WON, WON + 1) > WON), 1)
        if found[turns] < count:
            found[turns] += 1
            position = flower.Round(harmless_flowers(insects, rng), insects)
            yield turns, position, [a for a in position.actions() if keeps_win(search, position, a, turns)]


def harmless_flowers(insects, rng):
    while True:
        flowers = flower.Round.deal(rng.getrandbits(32)).flowers
        if max(Counter(flowers[cell] for side in insects for cell in side).values()) < 4:
            return flowers


def keeps_win(search, position, action, turns):
    judge = search.after_withdrawal if isinstance(action, flower.Withdraw) else search.after_turn
    return judge(*map(bits_of, position.apply(action).insects), turns - 1, WON, WON + 1) > WON


def report(title, positions, seconds):
    results = {3: [], 5: [], 7: []}
    for turns, position, wins in positions:
        bot = replace(flower.bot("hard", seed=1, seconds=seconds), clock=time.process_time)
        began = time.process_time()
        action = bot(position.view())
        results[turns].append((action in wins, 1000 * (time.process_time() - began)))
    for turns, answers in results.items():
        kept, times = zip(*answers, strict=True)
        speed = f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"
        print(f"{title}, a win in {turns} turns: kept {sum(kept)} of {len(kept)}, {speed}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=int, default=50, help="new ones of each length")
    parser.add_argument("--seconds", type=float, default=1, help="for each answer")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    report("Known", known_positions(), options.seconds)
    report("New", new_positions(options.positions, options.seed), options.seconds)


if __name__ == "__main__":
    main()
