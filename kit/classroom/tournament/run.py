"""One run of `kit tournament`, from the paths to the files that it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from kit.classroom import PROGRESS_BAR, Say
from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.register import Register
from kit.classroom.out_folder import OutFolder, opened
from kit.classroom.run.grader import cores, open_box
from kit.classroom.tournament import entries, pages
from kit.classroom.tournament.entries import Entry, Results
from kit.classroom.tournament.players import FOR_BOTS
from kit.classroom.tournament.referee import Tournament
from kit.errors import CommandError
from kit.flower.bots.contest import ENTRY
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
    sandbox: str | None
    jobs: int | None


def hold_tournament(options: Options, say: Say) -> None:
    with opened(options.out, "tournament", options.paths) as out:
        _hold(options, out, say)


def _hold(options: Options, out: OutFolder, say: Say) -> None:
    """All that can be refused is refused before any bot runs."""
    yardsticks = entries.yardsticks(options.yardsticks)
    students, without_bot = _read(options, say)
    if not students:
        raise CommandError(_("Nobody handed in a function called my_bot. It is the extra task of lesson 09."))
    if len(students + yardsticks) < 2:
        raise CommandError(_("There is only one bot. To give it an opponent, add: --yardstick easy"))
    out.check(pages.file_names(students))
    tournament = Tournament(students + yardsticks, options.seed, options.deals)
    with (
        open_box(options.sandbox, FOR_BOTS, options.jobs or min(cores(), MOST_JOBS), say) as grader,
        tqdm(desc=_("Playing rounds"), total=tournament.total, bar_format=PROGRESS_BAR, smoothing=0) as bar,
    ):
        playing = tournament.play(grader.box, without_bot, lambda: bar.update(len(tournament.rounds) - bar.n))
        results = grader.run(playing).result()
    out.write(pages.files(results, hide_names=options.hide_names))
    _sum_up(results, options.out, say)


def _read(options: Options, say: Say) -> tuple[list[Entry], dict[str, str]]:
    """The students' entries, and for each student who has none, the reason."""
    found = collect(options.paths, [ENTRY], Register(), layout=options.layout, avoid=[options.out])
    found.refuse_if_empty(options.paths)
    students, without_bot = entries.students(found)
    for who, note in found.notes + [(file.file, file.reason) for file in found.left_out]:
        say(f"  {who}: {note}")
    for doubt in found.doubts:
        say(f"  {doubt.question}")
    if found.doubts:
        say(_("To enter these, give each learner a folder of their own, and add: --layout folders"))
    if without_bot:
        say(_("Not entered:"))
    for student, reason in without_bot.items():
        say(f"  {student}: {reason}")
    return students, without_bot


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
