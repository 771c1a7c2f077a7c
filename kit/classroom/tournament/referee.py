"""Plays a tournament in a box: decides who meets whom, holds the hidden flowers, and ends with a final."""

import asyncio
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Self

from kit.classroom.run.box import Box
from kit.classroom.tournament.entries import Entry, Results, finalists, secret_of, table_of
from kit.classroom.tournament.players import PlayAgain, StudentsBot
from kit.errors import CommandError
from kit.flower.bots.arena import Seat, playing
from kit.flower.bots.contest import ACTION_BUDGET, MAX_ACTIONS, yardstick
from kit.flower.bots.records import Record
from kit.flower.game import Round
from kit.language import _

MOST_OPPONENTS = 36  # A large class and the four yardsticks still all meet each other.
BLOCK = 5  # How many bots stay loaded while their opponents come and go.
BATCH = 30  # The most pairs that a lane takes at once.
WINS_NEEDED = 2
MOST_FINAL_ROUNDS = 5
SPARRING_PARTNER = Entry("", level="random")

# Two places in the list of entries.
Pair = tuple[int, int]


def all_pairs(count: int) -> list[Pair]:
    """Everybody meets everybody, or else their nearest neighbors in a ring, so that time grows linearly."""
    if count <= MOST_OPPONENTS + 1:
        return list(combinations(range(count), 2))
    reach = range(1, MOST_OPPONENTS // 2 + 1)
    return [(place, (place + step) % count) for place in range(count) for step in reach]


def opponents_each(count: int) -> int:
    return min(count - 1, MOST_OPPONENTS)


def default_deals(count: int) -> int:
    """A small field plays more deals, toward 100 rounds for each bot."""
    return max(2, min(10, math.ceil(50 / opponents_each(count))))


def batches(count: int) -> Iterator[list[Pair]]:
    """The pairs in an order in which few bots have to be loaded, in pieces that can run side by side."""
    ordered = sorted(all_pairs(count), key=lambda pair: (pair[0] // BLOCK, pair[1], pair[0]))
    size = max(1, min(BATCH, len(ordered) // 8))
    for start in range(0, len(ordered), size):
        yield ordered[start : start + size]


class Referee:
    """For one lane. A round depends only on the secret, the deal and the two bots, not on other rounds."""

    def __init__(self, box: Box, secret: str) -> None:
        self._box = box
        self._secret = secret
        self._players: dict[Entry, StudentsBot] = {}  # The one that played last comes last.

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        while self._players:
            await self._players.popitem()[1].close()

    async def warm_up(self, entry: Entry) -> None:
        """Two rounds that don't count, to find a bot that can't be loaded, always stalls, or thinks hard."""
        player = await self._player(entry)
        entry.facts.is_heavy = True
        rounds = await self.meet(entry, SPARRING_PARTNER, ["warm-up"])
        entry.facts.is_heavy = player.most_steps > ACTION_BUDGET.steps / 6
        if all(one.forfeit and len(one.actions) < 2 for one in rounds):
            entry.facts.never_acts = str(rounds[0].forfeit)
        # A bot that uses up its seconds in every round would hold the class up for minutes.
        if player.stalls == len(rounds):
            entry.facts.problem = str(rounds[0].forfeit)

    async def meet(self, one: Entry, other: Entry, deals: Sequence[str]) -> list[Record[Entry]]:
        if one.facts.never_acts and other.facts.never_acts:  # Whoever sat second would win without playing.
            return []
        return [await self.play(seats, deal) for deal in deals for seats in ((one, other), (other, one))]

    async def final(self, leader: Entry, runner_up: Entry) -> list[Record[Entry]]:
        """New deals, taking turns to begin, until one has won twice."""
        rounds: list[Record[Entry]] = []
        for number in range(MOST_FINAL_ROUNDS):
            seats = (runner_up, leader) if number % 2 else (leader, runner_up)
            rounds.append(await self.play(seats, f"final-{number}"))
            winners = [record.winner for record in rounds]
            if WINS_NEEDED in (winners.count(leader), winners.count(runner_up)):
                break
        return rounds

    async def play(self, seats: tuple[Entry, Entry], deal: str) -> Record[Entry]:
        """One round. The first of the `seats` has the butterflies, and begins."""
        players = {entry: await self._player(entry) for entry in seats if not entry.level}
        again = False
        while True:
            bots: dict[Entry, Seat] = {}
            for seat, entry in enumerate(seats):
                seed = self._seed_for(seats, deal, seat)
                if entry.level:
                    bots[entry] = yardstick(entry.level, seed)
                else:
                    players[entry].begin(seed, again=again)
                    bots[entry] = players[entry].act
            try:
                return await playing(bots, _dealt(f"{self._secret} {deal}"), MAX_ACTIONS)
            except PlayAgain:
                again = True
            finally:
                for player in players.values():
                    await player.end()

    def _seed_for(self, seats: tuple[Entry, Entry], deal: str, seat: int) -> int:
        """A text seed goes through SHA-512, so the number that a bot gets leads back to nothing."""
        names = [entry.level or entry.name for entry in seats]
        return random.Random(ascii((self._secret, deal, names, seat))).getrandbits(64)

    async def _player(self, entry: Entry) -> StudentsBot:
        """To make room for a new player, the one that has waited longest is closed."""
        player = self._players.pop(entry, None) or StudentsBot(entry, self._box)
        self._players[entry] = player
        if len(self._players) > BLOCK + 2:
            await self._players.pop(next(iter(self._players))).close()
        return player


@cache
def _dealt(seed: str) -> Round:
    """Thousands of records begin with the same few deals, and share them to save memory."""
    return Round.deal(seed)


class Tournament:
    """`rounds` grows toward `total` while it is played."""

    def __init__(self, field: list[Entry], seed: int, deals: int | None = None) -> None:
        self._seed = seed
        self._secret = secret_of(field, seed)
        self.field = list(field)
        random.Random(f"{self._secret} order").shuffle(self.field)  # not text
        self._deals = [str(number) for number in range(deals or default_deals(len(field)))]
        self.total = len(all_pairs(len(field))) * len(self._deals) * 2
        self.rounds: list[Record[Entry]] = []

    async def play(self, box: Box, without_bot: Mapping[str, str], on_news: Callable[[], object]) -> Results:
        students = [entry for entry in self.field if not entry.level]
        await asyncio.gather(*(box.in_turn(partial(self._warm_up, box, entry)) for entry in students))
        if all(entry.facts.never_acts for entry in self.field):
            reasons = sorted(f"{entry.name}: {entry.facts.never_acts}" for entry in self.field)
            raise CommandError(
                "\n  ".join([_("No bot can make an action, so nothing was played."), *reasons])
            )

        async def play_and_tell(batch: list[Pair]) -> list[Record[Entry]]:
            played = await box.in_turn(partial(self._play, box, batch))
            self.rounds += played
            on_news()
            return played

        in_order = await asyncio.gather(*map(play_and_tell, batches(len(self.field))))
        rounds = [record for played in in_order for record in played]
        table = table_of(self.field, rounds)
        final = await box.in_turn(partial(self._final, box, finalists(table)))
        return Results(table, rounds, final, without_bot, len(self._deals), self._seed)

    async def _warm_up(self, box: Box, entry: Entry) -> None:
        async with Referee(box, self._secret) as referee:
            await referee.warm_up(entry)

    async def _play(self, box: Box, batch: list[Pair]) -> list[Record[Entry]]:
        played = []
        async with Referee(box, self._secret) as referee:
            for one, other in batch:
                played += await referee.meet(self.field[one], self.field[other], self._deals)
        return played

    async def _final(self, box: Box, pair: list[Entry]) -> list[Record[Entry]]:
        async with Referee(box, self._secret) as referee:
            return await referee.final(*pair)
