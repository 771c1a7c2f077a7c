"""One run of `kit tournament`, from the paths to the files that it writes."""

import random
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from kit.classroom import PROGRESS_BAR, Say
from kit.classroom.collect.hand_ins import collect
from kit.classroom.out_folder import OutFolder
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import cores
from kit.classroom.tournament import entries, pages
from kit.classroom.tournament.entries import Entry
from kit.classroom.tournament.players import workers_for_bots
from kit.classroom.tournament.referee import Pair, Referee, all_pairs, batches, default_deals
from kit.classroom.tournament.results import Results, finalists, table_of
from kit.errors import CommandError
from kit.flower.bots.records import Record
from kit.language import _, ngettext

MOST_JOBS = 4  # Each keeps up to seven bots in memory.


@dataclass(frozen=True)
class Options:
    paths: Sequence[Path]
    out: Path
    seed: int
    yardsticks: Sequence[str]
    deals: int | None
    layout: str | None
    hide_names: bool
    require_sandbox: bool
    jobs: int | None


def hold_tournament(options: Options, say: Say) -> None:
    """All that can be refused is refused before any bot runs."""
    yardsticks = entries.yardsticks(options.yardsticks)
    out = OutFolder(options.out, "tournament", hand_ins=options.paths)
    students, without_bot = _read(options, say)
    if not students:
        raise CommandError(_("Nobody handed in a function called my_bot. It is the extra task of lesson 09."))
    if len(students + yardsticks) < 2:
        raise CommandError(_("There is only one bot. To give it an opponent, add: --yardstick easy"))
    out.check(pages.file_names(students))
    sandbox = Sandbox.best(required=options.require_sandbox)
    say(str(sandbox))
    results = _play(students + yardsticks, without_bot, options, sandbox)
    with out.draft() as folder:
        pages.write(folder, results, hide_names=options.hide_names)
    _sum_up(results, options.out, say)


def _read(options: Options, say: Say) -> tuple[list[Entry], dict[str, str]]:
    """The students' entries, and for each student who has none, the reason."""
    with tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True) as scratch:
        found = collect(options.paths, Path(scratch), layout=options.layout, avoid=[options.out])
        if not found.hand_ins:
            raise CommandError(
                _("There are no hand-ins in {paths}.", paths=", ".join(map(str, options.paths)))
            )
        students, without_bot = entries.students(found)
    notes = [(hand_in.student, note) for hand_in in found.hand_ins for note in hand_in.notes]
    for who, note in notes + [(file.where, file.ignored) for file in found.left_out]:
        say(f"  {who}: {note}")
    if without_bot:
        say(_("Not entered:"))
    for student, reason in without_bot.items():
        say(f"  {student}: {reason}")
    return students, without_bot


def _play(field: list[Entry], without_bot: Mapping[str, str], options: Options, sandbox: Sandbox) -> Results:
    """The warm-up, the rounds of the table, and the final, between the entries in `field`."""
    secret = entries.secret_of(field, options.seed)
    random.Random(f"{secret} order").shuffle(field)  # not text
    students = [entry for entry in field if not entry.level]
    deals = [str(number) for number in range(options.deals or default_deals(len(field)))]
    total = len(all_pairs(len(field))) * len(deals) * 2
    jobs = options.jobs or min(cores(), MOST_JOBS)
    with workers_for_bots(sandbox) as workers, workers.threads(jobs) as pool:

        def warm_up(entry: Entry) -> None:
            with Referee(workers, secret) as referee:
                referee.warm_up(entry)

        def play(batch: list[Pair]) -> list[Record[Entry]]:
            played = []
            with Referee(workers, secret) as referee:
                for one, other in batch:
                    played += referee.meet(field[one], field[other], deals)
                    bar.update(2 * len(deals))
            return played

        list(tqdm(pool.map(warm_up, students), _("Loading the bots"), len(students), bar_format=PROGRESS_BAR))
        with tqdm(desc=_("Playing rounds"), total=total, bar_format=PROGRESS_BAR, smoothing=0) as bar:
            rounds = [record for batch in pool.map(play, batches(len(field))) for record in batch]
        table = table_of(field, rounds)
        with Referee(workers, secret) as referee:
            final = referee.final(*finalists(table))
    return Results(table, rounds, final, without_bot, len(deals), options.seed)


def _sum_up(results: Results, out: Path, say: Say) -> None:
    """The terminal may be on the projector, so this gives away no winner."""
    for row in sorted(results.table, key=lambda row: row.entry.name):
        if forfeits := row.forfeits:
            told = ngettext("{n} round forfeited.", "{n} rounds forfeited.", forfeits.total())
            say(f"  {row.entry.name}: {told} {forfeits.most_common(1)[0][0]}")
        if row.entry.facts.borrows:
            say(f"  {row.entry.name}: {pages.borrowing()}")
    say(_("Bots: {bots}. Rounds: {rounds}.", bots=len(results.table), rounds=len(results.rounds)))
    say(_("Open {file}. Beside it are standings.csv and the learners' pages.", file=out / pages.PROJECTOR))
