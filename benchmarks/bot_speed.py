"""Search to depth 6, and random play, beside easyAI and OpenSpiel. All times are processor time.

python benchmarks/bot_speed.py [--positions N] [--actions N]

easyAI searches each position in four ways (with and without its table, with and without deepening), and its
quickest counts. The kit starts each search with empty tables, and also looks for wins on a seventh turn.
"""

import argparse
import random
import time
from itertools import product

from easyAI import Negamax, TranspositionTable
from flower_peers import EasyFlower, SpielGame

from kit import flower
from kit.flower.bots.bitboards import bits_of
from kit.flower.bots.search import INFINITY, WON, Search

DEPTH = 6


def timed(function, *args):
    began = time.process_time()
    result = function(*args)
    return time.process_time() - began, result


def positions(count):
    """Views from the middle of rounds between careful players, where nobody wins in the next three turns."""
    for seed in range(10**6):
        position, player = flower.Round.deal(seed), flower.bot("medium", seed=seed, nodes=10**6)
        for _ in range(4 + seed % 12):
            if position.winner is None:
                position = position.apply(player(position.view()))
        plain = position.winner is None and position.actions_left == 1 and not position.may_pass
        if plain and kit_verdict(position.view(), 3) == 0:
            yield position.view()
            if (count := count - 1) == 0:
                return


def _start(view):
    return (
        Search(view.visible, "all"),
        bits_of(view.insects[view.player]),
        bits_of(view.insects[1 - view.player]),
    )


def kit_verdict(view, turns=DEPTH):
    """1 or -1 if a player forces a win within these turns, else 0. The last turn is the search's depth 0."""
    search, mine, theirs = _start(view)
    if search.value(mine, theirs, turns - 1, WON, WON + 1) > WON:
        return 1
    return -1 if search.value(mine, theirs, turns - 1, -WON - 1, -WON) < -WON else 0


def kit_judgment(view):
    search, mine, theirs = _start(view)
    for depth in range(2, DEPTH + 1):
        value = search.value(mine, theirs, depth, -INFINITY, INFINITY)
        if abs(value) > WON:
            break


def easy_search(view, scoring, table, deepen):
    game, table = EasyFlower(view, view.visible), TranspositionTable() if table else None
    for depth in range(2 if deepen else DEPTH, DEPTH + 1):
        search = Negamax(depth, scoring, win_score=1000, tt=table)
        search(game)
        if abs(search.alpha) >= 1000:
            break
    return int(search.alpha / 1000)


def compare_searches(count):
    views = list(positions(count))
    print(f"Search to depth {DEPTH}, mean of {count} positions:")
    ways = list(product([False, True], repeat=2))
    for name, ours, scoring, tried in [
        ("wins and losses only", kit_verdict, EasyFlower.win_or_lose, ways),
        # Without a table this search takes easyAI many times longer.
        ("judging every position", kit_judgment, EasyFlower.scoring, [way for way in ways if way[0]]),
    ]:
        kit_seconds = easy_seconds = 0
        for view in views:
            seconds, verdict = timed(ours, view)
            best, their_verdict = min(timed(easy_search, view, scoring, *way) for way in tried)
            assert verdict in (None, their_verdict), f"The searches disagree on\n{view.imagine()}"
            kit_seconds, easy_seconds = kit_seconds + seconds / count, easy_seconds + best / count
        times = f"kit {1000 * kit_seconds:.0f} ms, easyAI {1000 * easy_seconds:.0f} ms"
        print(f"  {name}: {times}, {easy_seconds / kit_seconds:.1f} times faster", flush=True)


def kit_random(actions, rng):
    position = flower.Round.deal(0)
    for number in range(actions):
        if position.winner is not None:
            position = flower.Round.deal(number)
        position = position.apply(rng.choice(position.actions()))


def easy_random(actions, rng):
    start = flower.Round.deal(0)
    view, game = start.view(), None
    while actions:
        if game is None or game.is_over():
            game = EasyFlower(view, start.flowers)
        moves = game.possible_moves()
        game.play_move(rng.choice(moves))
        actions -= len(moves) > 1  # Waiting through a double turn is no action.


def spiel_random(actions, rng):
    start = flower.Round.deal(0)
    game = SpielGame(start.view(), start.flowers)
    state = game.new_initial_state()
    for _ in range(actions):
        if state.is_terminal():
            state = game.new_initial_state()
        state.apply_action(rng.choice(state.legal_actions()))


def compare_random_play(actions):
    players = {"kit, through Round": kit_random, "easyAI": easy_random, "OpenSpiel": spiel_random}
    runs = [
        {name: timed(play, actions, random.Random(1))[0] for name, play in players.items()} for _ in range(3)
    ]
    best = {name: min(run[name] for run in runs) for name in players}
    kit_seconds = best["kit, through Round"]
    print("Random play, best of 3:")
    for name, seconds in best.items():
        print(
            f"  {name}: {actions / seconds:,.0f} actions a second ({kit_seconds / seconds:.2f} times the kit)"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=int, default=12, help="to search; 0 skips the searches")
    parser.add_argument("--actions", type=int, default=50_000, help="of random play")
    options = parser.parse_args()
    if options.positions:
        compare_searches(options.positions)
    compare_random_play(options.actions)


if __name__ == "__main__":
    main()
