"""A whole tournament in a box: the warm-up, the rounds of the table, and the final."""

import asyncio
import random
from collections.abc import Callable, Mapping
from functools import partial

from kit.classroom.run.box import Box
from kit.classroom.tournament.entries import Entry, secret_of
from kit.classroom.tournament.referee import Pair, Referee, all_pairs, batches, default_deals
from kit.classroom.tournament.results import Results, finalists, table_of
from kit.errors import CommandError
from kit.flower.bots.records import Record
from kit.language import _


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
