"""How strong the Flower bots are: each level against the one below, and hard against three other players.

python benchmarks/bot_strength.py [--rounds N] [--seconds S] [--only WORD]

Thinkers get the same processor time an action, so a busy machine favors nobody. A draw counts half.
Each rival plays twice: knowing only the face-up flowers, and remembering all that it has seen.
"""

import argparse
import random
import time
from collections import Counter
from dataclasses import replace

from flower_peers import mcts_bot, negamax_bot

from kit import flower
from kit.flower.bots.levels import remembered
from kit.flower.bots.records import Record, Tally


def turn_wins(position):
    """Can the player to act win in this turn?"""
    after = [position.apply(action) for action in position.actions()]
    return any(
        then.winner is not None or (then.player == position.player and turn_wins(then)) for then in after
    )


def win_or_block_bot(*, memory, seed):
    """Wins when it can, blocks when it must, and otherwise places or moves at random."""
    rng = random.Random(seed)

    def bot(view):
        position = view.imagine(remembered(view) if memory else {})
        actions = rng.sample(view.actions(), len(view.actions()))
        actions.sort(key=lambda action: isinstance(action, flower.Withdraw))
        after = {action: position.apply(action) for action in actions}
        for action, then in after.items():
            if then.winner is not None or (then.player == view.player and turn_wins(then)):
                return action
        ended = {
            action: then.apply(flower.Pass()) if then.may_pass else then for action, then in after.items()
        }
        return next((action for action, then in ended.items() if not turn_wins(then)), actions[0])

    return bot


def beginner_bot(*, seed):
    """A young child: builds a free column, has no memory, takes a win, and notices one threat in two."""
    rng, careful = random.Random(seed), win_or_block_bot(memory=False, seed=seed)

    def bot(view):
        position = view.imagine()
        noticed = careful(view)

        def column(action):
            mine = position.apply(action).insects[view.player]
            blocked = {col for _, col in view.insects[1 - view.player]}
            return max(
                Counter(col for _, col in mine if col not in blocked).values(), default=0
            ), rng.random()

        wish = max(view.actions(), key=column)
        then = position.apply(wish)
        threatened = then.player != view.player and turn_wins(then)
        return noticed if turn_wins(position) or (threatened and rng.random() < 0.5) else wish

    return bot


def play(first, second, rounds, max_actions, seed):
    """The first player's tally, and each one's processor seconds an action. Nobody is slowed by a guard."""
    records, spent, acted = [], [0.0, 0.0], [0, 0]
    for number in range(rounds):
        start = position = flower.Round.deal(seed=f"{seed} {number // 2}")
        actions = []
        while position.winner is None and len(actions) < max_actions:
            who, view = (position.player + number) % 2, position.view()
            began = time.process_time()
            actions.append((first, second)[who](view))
            spent[who] += time.process_time() - began
            acted[who] += 1
            position = position.apply(actions[-1])
        names = ("second", "first") if number % 2 else ("first", "second")
        winner = None if position.winner is None else names[position.winner]
        records.append(Record(names, start, tuple(actions), winner, position.points))
    return Tally.of("first", records), [total / count for total, count in zip(spent, acted, strict=True)]


def pairings(seconds, seed):
    def level(name):
        return replace(flower.bot(name, seed=seed, seconds=seconds), clock=time.process_time)

    yield "easy against random", level("easy"), level("random")
    yield "medium against easy", level("medium"), level("easy")
    yield "hard against medium", level("hard"), level("medium")
    yield "a model beginner against easy", beginner_bot(seed=seed), level("easy")
    for memory, words in (False, ""), (True, " with memory"):
        yield f"hard against win-or-block{words}", level("hard"), win_or_block_bot(memory=memory, seed=seed)
        yield (
            f"hard against OpenSpiel MCTS{words}",
            level("hard"),
            mcts_bot(seconds, memory=memory, seed=seed),
        )
        yield (
            f"hard against easyAI Negamax{words}",
            level("hard"),
            negamax_bot(seconds, memory=memory, seed=seed),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=40, help="for each pairing")
    parser.add_argument("--seconds", type=float, default=0.03, help="of processor time for each action")
    parser.add_argument("--max-actions", type=int, default=200, help="after which a round is a draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run only the pairings with these words in their name")
    options = parser.parse_args()
    row = "{:<42}{:>5}{:>7}{:>6}{:>8}{:>14}{:>16}".format
    print(row("", "won", "drawn", "lost", "score", "95% interval", "ms an action"))
    for name, first, second in pairings(options.seconds, options.seed):
        if options.only in name:
            tally, spent = play(first, second, options.rounds, options.max_actions, options.seed)
            low, high = tally.interval
            times = " : ".join(f"{1000 * seconds:.1f}" for seconds in spent)
            print(row(name, *tally, f"{tally.score:.1%}", f"{low:.0%} to {high:.0%}", times), flush=True)


if __name__ == "__main__":
    main()
