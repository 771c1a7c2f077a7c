"""Tactic Flower: a game of memory, steps and jump chains for two players."""

from kit import lazy
from kit.flower import rules
from kit.flower.actions import Move, Pass, Place, Withdraw
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round
from kit.flower.match import Match
from kit.flower.rules import CELLS, COLS, DIRECTIONS, FLOWERS, ROWS

in_bounds = RULEBOOK.public(rules.in_bounds)
neighbors = RULEBOOK.public(rules.neighbors)
visible_flowers = RULEBOOK.public(rules.visible_flowers)
place_targets = RULEBOOK.public(rules.place_targets)
step_targets = RULEBOOK.public(rules.step_targets)
move_insect = RULEBOOK.public(rules.move_insect)
single_jumps = RULEBOOK.public(rules.single_jumps)
jump_targets = RULEBOOK.public(rules.jump_targets)
jump_path = RULEBOOK.public(rules.jump_path)
full_column = RULEBOOK.public(rules.full_column)
full_row = RULEBOOK.public(rules.full_row)
four_flowers = RULEBOOK.public(rules.four_flowers)
round_points = RULEBOOK.public(rules.round_points)
next_turn = RULEBOOK.public(rules.next_turn)
match_winner = RULEBOOK.public(rules.match_winner)

_LAZY = {
    "arena": "bots.arena",
    "bot": "bots.levels",
    "load_round": "bots.records",
    "replay": "display.replay",
    "draw": "display.picture",
    "play": "display.widget",
    "sample_flowers": "layouts",
    "watch_search": "display.search_steps",
}
__getattr__, __dir__ = lazy.exports(__name__, _LAZY)
__all__ = ["CELLS", "COLS", "DIRECTIONS", "FLOWERS", "ROWS"]
__all__ += ["Match", "Move", "Pass", "Place", "Round", "Withdraw", *RULEBOOK.contracts, *_LAZY]
