"""Prints what the kit says on a tour of all that a learner meets, in the language of its folder."""

import contextlib

from answers import read_answers

import kit
from kit import banana, flower
from kit.tutor import catalog


def show(thing):
    print(thing._repr_html_() if hasattr(thing, "_repr_html_") else thing)


for answer in read_answers("answers.txt")[::2]:
    report = kit.check(answer.function(), answer.exercise)
    show(report)
    print(report.message)
for name in catalog.everything():
    for help_ in (kit.hint(name), kit.hint(name), kit.hint(name), kit.solution(name), kit.gaps(name)):
        show(help_)
for thing in (kit.progress(), kit.my_rules(), kit.pack("Ola"), kit.restore(), kit.hint("neighbours")):
    show(thing)

bots = {level: flower.bot(level, seed=1, nodes=50) for level in ("random", "easy")}
result = flower.arena(bots, rounds=2, seed=1)
show(result)
board = flower.play(position=result.rounds[0].start)
for action in [flower.Pass(), flower.Move((0, 0), (3, 3)), *result.rounds[0].actions]:
    try:
        board.apply(action)
    except kit.IllegalAction as error:
        print(error)
    print(board.message, board.state, board.still())
table = banana.play(seed=1)
for action in (banana.Grab(0, 0), banana.Reveal(), banana.Grab(0, 0), banana.TakeBanana(0)):
    with contextlib.suppress(kit.IllegalAction):
        table.apply(action)
    print(table.message, table.state, table.still())
