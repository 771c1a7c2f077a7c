"""The options of `kit grade` and `kit tournament`. Their machinery is imported only when they run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from kit.errors import CommandError
from kit.language import _

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
HAND_INS = click.Path(exists=True, path_type=Path)
sandbox = click.option(
    "--sandbox",
    type=click.Choice(["bubblewrap", "browser", "none"], case_sensitive=False),
    help=_(
        "Where students' code runs. The default is bubblewrap where it works, and else a browser. "
        "Choose none only inside a container."
    ),
)


@click.command(
    help=_(
        "Grade notebooks, folders or zips into a class's markbook, and write its reports.\n\n"
        "A PATH may be a download from the school's system, an nbgrader course, or a folder or zip with "
        "a file, a folder or a zip for each student. The hand-ins are never changed. "
        "With no PATH, the reports are made again from the markbook."
    )
)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=HAND_INS)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=FOLDER,
    help=_("The class's folder, for the whole term: its markbook, sheets and reports."),
)
@click.option(
    "--lesson",
    "lessons",
    metavar="LESSON",
    multiple=True,
    help=_(
        "Count only these lessons or parts: 3, 03_jump_chains, 3.1 or 1,2,3.1. "
        "The default is the whole course."
    ),
)
@click.option(
    "--due",
    metavar="DATE",
    help=_("When this work is due: 2027-03-01 or '2027-03-01 14:30'. Late work keeps its mark."),
)
@click.option(
    "--answer",
    "answers",
    metavar="ID=ANSWER",
    multiple=True,
    help=_("Answer a question about whose work is whose."),
)
@click.option(
    "--remove",
    "removals",
    metavar="NAME",
    multiple=True,
    help=_("Leave an assignment or a student out of the markbook, until they are graded again."),
)
@click.option(
    "--roster",
    metavar="FILE",
    type=FILE,
    help=_("A class list, Moodle's grading worksheet or Canvas's gradebook. It is filled in, in DIR/upload."),
)
@click.option("--assignment", metavar="TITLE", help=_("Which column of Canvas's gradebook gets the marks."))
@click.option(
    "--layout",
    metavar="NAME",
    type=str.lower,
    help=_(
        "What made the download, if the kit takes it for something else: moodle, canvas, blackboard, "
        "brightspace, teams, classroom, nbgrader, packs or folders."
    ),
)
@click.option("--watch", is_flag=True, help=_("Keep the report current while the files change."))
@click.option(
    "--exercises",
    "exercise_files",
    metavar="FILE",
    multiple=True,
    type=FILE,
    help=_("A Python file that adds exercises of your own."),
)
@click.option("--hide-names", is_flag=True, help=_("Have the class report open with names hidden."))
@sandbox
@click.option(
    "--time-limit",
    metavar="SECONDS",
    type=click.FloatRange(1, 3600),
    default=25,
    show_default=True,
    help=_("The most that one exercise may take. Waiting for a busy processor does not count."),
)
@click.option(
    "--jobs", metavar="N", type=click.IntRange(1), help=_("Students at once. The default is one a core.")
)
def grade(watch: bool, **chosen: Any) -> None:
    from kit.classroom.grade import Options, grade_class

    with _plain_errors():
        if watch:
            from kit.classroom.watch import watch_class

            watch_class(Options(**chosen), click.echo)
        else:
            grade_class(Options(**chosen), click.echo)


@click.command(
    help=_(
        "Let the students' bots play each other, and write a page for the projector.\n\n"
        "A PATH is whatever kit grade takes. A student's bot is their function my_bot, from lesson 09 or 10."
    )
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=HAND_INS)
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=FOLDER,
    help=_("Where to write the projector's page, the standings and the learners' pages."),
)
@click.option(
    "--seed", metavar="N", type=int, default=1, help=_("The same seed and bots give the same table.")
)
@click.option(
    "--yardstick",
    "--yardsticks",
    "yardsticks",
    metavar="LEVEL",
    multiple=True,
    help=_("Enter the kit's bots too, without a rank: easy, or random,easy,medium,hard."),
)
@click.option(
    "--deals",
    metavar="N",
    type=click.IntRange(1, 100),
    help=_("How many deals each pair plays, each from both seats. The default depends on the class's size."),
)
@click.option("--layout", metavar="NAME", type=str.lower, help=_("What made the download, as for kit grade."))
@click.option("--hide-names", is_flag=True, help=_("Have the projector's page open with names hidden."))
@sandbox
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1),
    help=_("Rounds at once. The default is one a core, up to four."),
)
def tournament(**chosen: Any) -> None:
    from kit.classroom.tournament.run import Options, hold_tournament

    with _plain_errors():
        hold_tournament(Options(**chosen), click.echo)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CommandError(
            _("The computer failed, so no results were written: {cause}", cause=error)
        ) from None
