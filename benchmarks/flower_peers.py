"""Tactic Flower for easyAI and for OpenSpiel, written as their users would, and their players as kit bots.

Both share one list board with look-up tables made in advance, which is as fast as plain Python lists go.
They play `withdraw="all"` with the double turn, and score lines and any flowers that they are told about.
"""

import random
import time
from contextlib import suppress

import numpy as np
import pyspiel
from easyAI import Negamax, TranspositionTable, TwoPlayerGame
from open_spiel.python.algorithms import mcts

from kit import flower
from kit.flower.bots.bitboards import HAND_WORTH, UNFOUND_WORTH, WORTH
from kit.flower.bots.levels import remembered

TILES = range(20)
FREE = 2  # on the board; 0 and 1 are the players
LINES = [tuple(range(col, 20, 5)) for col in range(5)] + [
    tuple(range(row, row + 5)) for row in range(0, 20, 5)
]
HAND = 20  # a move is (start, end); placing starts here, and withdrawing ends here
WITHDRAW, PASS, WAIT = (0, HAND), (1, HAND), (2, HAND)


def _along(tile, distance):
    row, col = divmod(tile, 5)
    ends = [
        (row + down * distance, col + right * distance) for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]
    ]
    return [flower.CELLS.index(end) for end in ends if end in flower.CELLS]


STEPS = [_along(tile, 1) for tile in TILES]
JUMPS = [[((tile + end) // 2, end) for end in _along(tile, 2)] for tile in TILES]


class Position:
    """The board, with a running count of each player's insects in every winning group."""

    def set_up(self, view, known):
        kinds = sorted(set(known.values()))
        beds = [tuple(flower.CELLS.index(cell) for cell in known if known[cell] == kind) for kind in kinds]
        groups = LINES + beds
        self.sizes = [len(line) for line in LINES] + [4] * len(beds)
        self.worths = [WORTH if len(group) >= 4 else UNFOUND_WORTH for group in groups]
        self.groups_at = [[n for n, group in enumerate(groups) if tile in group] for tile in TILES]
        self.board = [FREE] * 20
        self.insects = [[], []]
        self.lacking = [self.sizes.copy(), self.sizes.copy()]
        for player in (0, 1):
            for cell in sorted(view.insects[player]):
                self.put(player, flower.CELLS.index(cell))

    def put(self, player, tile):
        self.board[tile] = player
        self.insects[player].append(tile)
        lacking = self.lacking[player]
        for group in self.groups_at[tile]:
            lacking[group] -= 1

    def lift(self, player, tile):
        self.board[tile] = FREE
        self.insects[player].remove(tile)
        lacking = self.lacking[player]
        for group in self.groups_at[tile]:
            lacking[group] += 1

    def moves(self, player, may_pass):
        board, insects = self.board, self.insects[player]
        moves = [(HAND, tile) for tile in TILES if board[tile] == FREE] if len(insects) < 5 else []
        for start in insects:
            stops = [start]
            for stop in stops:
                for over, end in JUMPS[stop]:
                    if board[over] != FREE and board[end] == FREE and end not in stops:
                        stops.append(end)
                        moves.append((start, end))
            for end in STEPS[start]:
                if board[end] == FREE:
                    moves.append((start, end))
        if insects:
            moves.append(WITHDRAW)
        if may_pass:
            moves.append(PASS)
        return moves

    def do(self, player, move):
        start, end = move
        if end != HAND:
            if start != HAND:
                self.lift(player, start)
            self.put(player, end)
        elif move == WITHDRAW:
            for tile in self.insects[player].copy():
                self.lift(player, tile)


def action_for(move, view):
    start, end = move
    if end == HAND:
        return flower.Pass() if move == PASS else flower.Withdraw(view.insects[view.player])
    if start == HAND:
        return flower.Place(flower.CELLS[end])
    return flower.Move(flower.CELLS[start], flower.CELLS[end])


# easyAI

SINGLE, FIRST_OF_TWO, WAITING, SECOND_OF_TWO = range(4)


class EasyFlower(TwoPlayerGame, Position):
    """With `unmake_move` and `ttentry`, easyAI's two speed-ups. Its players must alternate strictly, so
    between the two actions of a double turn the other player has one move: to wait."""

    def __init__(self, view, known):
        self.set_up(view, known)
        self.players = [None, None]
        self.current_player = view.player + 1
        self.phase = FIRST_OF_TWO if view.actions_left == 2 else SECOND_OF_TWO if view.may_pass else SINGLE
        self.undo = []

    def possible_moves(self):
        if self.phase == WAITING:
            return [WAIT]
        return self.moves(self.current_player - 1, self.phase == SECOND_OF_TWO)

    def make_move(self, move):
        player, phase = self.current_player - 1, self.phase
        if move == WITHDRAW:
            self.undo.append((phase, self.insects[player].copy()))
            self.phase = FIRST_OF_TWO
        else:
            self.undo.append((phase, None))
            self.phase = phase + 1 if phase in (FIRST_OF_TWO, WAITING) else SINGLE
        self.do(player, move)

    def unmake_move(self, move):
        player = self.current_player - 1
        self.phase, withdrawn = self.undo.pop()
        start, end = move
        if withdrawn:
            for tile in withdrawn:
                self.put(player, tile)
        elif end != HAND:
            self.lift(player, end)
            if start != HAND:
                self.put(player, start)

    def is_over(self):
        return self.phase != WAITING and 0 in self.lacking[2 - self.current_player]

    def ttentry(self):
        return (*self.board, self.current_player, self.phase)

    def win_or_lose(self):
        return -1000 if self.is_over() else 0

    def scoring(self):
        """The very judgment that the kit's own search uses, tuned weights and all."""
        if self.is_over():
            return -1000
        me, them = self.current_player - 1, 2 - self.current_player
        score = HAND_WORTH[5 - len(self.insects[me])] - HAND_WORTH[5 - len(self.insects[them])]
        for worth, size, mine, theirs in zip(self.worths, self.sizes, self.lacking[me], self.lacking[them]):  # noqa: B905
            if theirs == size:
                score += worth[mine]
            elif mine == size:
                score -= worth[theirs]
        return score


class TimeIsUp(Exception):
    pass


def negamax_bot(seconds, *, memory, seed):
    """easyAI has no clock: this deepens Negamax over one table, and plays the last finished depth's move."""
    rng = random.Random(seed)

    def bot(view):
        deadline = time.process_time() + seconds
        game = EasyFlower(view, remembered(view) if memory else view.visible)
        table, move, calls = TranspositionTable(), None, 0
        # Among equals Negamax takes the first, which would repeat one game: start from a random move.
        table.store(game=game, depth=-1, value=0, move=rng.choice(game.possible_moves()), flag=0)

        def scoring(game):
            nonlocal calls
            calls += 1
            if calls % 100 == 0 and move and time.process_time() > deadline:
                raise TimeIsUp
            return game.scoring()

        try:
            for depth in range(2, 30):
                search = Negamax(depth, scoring, tt=table)
                move = search(game)
                if abs(search.alpha) >= 1000:
                    break
        except TimeIsUp:
            pass
        return action_for(move, view)

    return bot


# OpenSpiel

MOVES = [(start, end) for start in range(HAND + 1) for end in range(HAND + 1)]  # by action number
LONGEST_GAME = 1000
GAME_TYPE = pyspiel.GameType(
    short_name="python_tactic_flower",
    long_name="Python Tactic Flower",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=False,
    provides_information_state_tensor=False,
    provides_observation_string=False,
    provides_observation_tensor=False,
    parameter_specification={},
)
GAME_INFO = pyspiel.GameInfo(
    num_distinct_actions=len(MOVES),
    max_chance_outcomes=0,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=LONGEST_GAME,
)


class SpielGame(pyspiel.Game):
    def __init__(self, view, known):
        super().__init__(GAME_TYPE, GAME_INFO, {})
        self.start = SpielPosition(view, known)

    def new_initial_state(self):
        return SpielState(self)


class SpielPosition(Position):
    def __init__(self, view, known):
        self.set_up(view, known)
        self.player, self.actions_left, self.may_pass = view.player, view.actions_left, view.may_pass
        self.winner, self.length = None, 0

    def __deepcopy__(self, memo):
        """OpenSpiel clones a Python state by deep copy; sharing the fixed tables makes that far quicker."""
        twin = object.__new__(SpielPosition)
        twin.__dict__.update(self.__dict__)
        twin.board = self.board.copy()
        twin.insects = [tiles.copy() for tiles in self.insects]
        twin.lacking = [counts.copy() for counts in self.lacking]
        return twin


class SpielState(pyspiel.State):
    def __init__(self, game):
        super().__init__(game)
        self.at = game.start.__deepcopy__({})

    def current_player(self):
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.at.player

    def _legal_actions(self, player):
        return sorted([start * (HAND + 1) + end for start, end in self.at.moves(player, self.at.may_pass)])

    def _apply_action(self, action):
        at, move = self.at, MOVES[action]
        at.do(at.player, move)
        at.length += 1
        at.may_pass = at.actions_left == 2 and move != WITHDRAW
        at.actions_left = 2 if move == WITHDRAW else 1
        if not at.may_pass:
            if 0 in at.lacking[at.player]:
                at.winner = at.player
            at.player = 1 - at.player

    def _action_to_string(self, player, action):
        return str(MOVES[action])

    def is_terminal(self):
        return self.at.winner is not None or self.at.length >= LONGEST_GAME

    def returns(self):
        return {None: [0.0, 0.0], 0: [1.0, -1.0], 1: [-1.0, 1.0]}[self.at.winner]

    def __str__(self):
        return str(self.at.board)


class TimedMCTS(mcts.MCTSBot):
    """OpenSpiel's MCTS counts simulations, not seconds: this one stops at a deadline instead."""

    def step_until(self, state, deadline):
        self.deadline, self.root = deadline, None
        with suppress(TimeIsUp):
            self.mcts_search(state)
        return self.root.best_child().action

    def _apply_tree_policy(self, root, state):
        self.root = root
        if root.children and time.process_time() > self.deadline:
            raise TimeIsUp
        return super()._apply_tree_policy(root, state)


def mcts_bot(seconds, *, memory, seed, rollout=10):
    """MCTS-Solver. Random play takes hundreds of actions to end, so short rollouts serve it better."""
    rng = np.random.RandomState(seed)

    def bot(view):
        deadline = time.process_time() + seconds
        game = SpielGame(view, remembered(view) if memory else view.visible)
        evaluator = mcts.RandomRolloutEvaluator(1, rng, max_length=rollout)
        search = TimedMCTS(game, 2**0.5, 10**9, evaluator, solve=True, random_state=rng)
        return action_for(MOVES[search.step_until(game.new_initial_state(), deadline)], view)

    return bot
