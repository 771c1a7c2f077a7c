"""The options of `kit tournament`. Its machinery is imported only when it runs."""

from typing import Any

import click

from kit.classroom.command import FOLDER, hand_ins, plain_errors, sandbox
from kit.language import _


@click.command(
    help=_(
        "Let the students' bots play each other, and write a page for the projector.\n\n"
        "A PATH is whatever kit grade takes. A student's bot is their function my_bot, from lesson 09 or 10."
    )
)
@hand_ins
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

    with plain_errors():
        hold_tournament(Options(**chosen), click.echo)
