"""The `kit` command. Each subcommand imports its own machinery, so that `kit --help` is quick."""

import functools
import io
import sys
from pathlib import Path
from typing import Any

import click

from kit import language, settings
from kit.classroom.command import FILE, FOLDER, grade, tournament
from kit.errors import CommandError
from kit.language import _


class Commands(click.Group):
    """Turns the faults that a user can mend into one line with no traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (CommandError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands,
    help=_("Learn Python by writing the rules of two board games, then playing on them."),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="flower-banana-kit")
def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name that the terminal cannot spell must not stop us.
        sys.stdout.reconfigure(errors="backslashreplace")


class PassesOn(click.Command):
    """Keeps what follows `--` for another program, even where an optional argument was left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        split = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:split])
        ctx.params["passed_on"] = args[split + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- JUPYTER_ARGS]"]


@main.command(
    cls=PassesOn,
    help=_(
        "Copy the lessons to DIR and open the first in JupyterLab.\n\n"
        "DIR is my-lessons unless you name another. Your own files are never written over; a lesson that "
        "you renamed or deleted comes back. Whatever follows -- goes to JupyterLab: kit start -- --port 9000"
    ),
)
@click.argument("folder", metavar="[DIR]", default="my-lessons", type=FOLDER)
@click.option("--copy-only", is_flag=True, help=_("Copy the lessons, but do not open JupyterLab."))
def start(folder: Path, copy_only: bool, passed_on: list[str]) -> None:
    from kit.authoring.start import copy_lessons, open_lab

    folder = folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    settings.remember_language(folder)
    for line in copy_lessons(folder):
        click.echo(line)
    click.echo(_("Your lessons are in {folder}", folder=click.format_filename(folder.resolve())))
    if not copy_only:
        click.echo(
            _("Keep this window open while you work. If no browser opens, copy an address from below.")
        )
        open_lab(folder, passed_on)


@main.command(
    help=_(
        "Make the learners' notebooks from their solutions.\n\n"
        "A LESSON is a number or a name, such as 3 or 03_jump_chains. The default is all of them."
    )
)
@click.argument("names", metavar="[LESSON]...", nargs=-1)
@click.option("--check", is_flag=True, help=_("Write nothing; fail if a learners' copy is out of date."))
@click.option("--execute", is_flag=True, help=_("First run each solution and save its outputs."))
@click.option("--nbgrader", "course", metavar="DIR", type=FOLDER, help=_("Write an nbgrader course instead."))
@click.option(
    "--catalogs",
    is_flag=True,
    help=_("Update and compile the translations instead. Name a language's code to add it."),
)
def build(names: tuple[str, ...], check: bool, execute: bool, course: Path | None, catalogs: bool) -> None:
    if check + execute + bool(course) + catalogs > 1:
        raise click.UsageError(_("Give only one of --check, --execute, --nbgrader and --catalogs."))
    if not course and language.spoken() != "en":
        raise click.UsageError(
            _("The repository's notebooks are in English. Another language is for --nbgrader.")
        )
    from kit.authoring import lesson_files

    checkout = lesson_files.checkout_folder()
    if course:
        _export_to_nbgrader(checkout or lesson_files.shipped_folder(), names, course)
    elif check:
        _check_build(checkout or lesson_files.shipped_folder(), names)
    elif checkout is None:
        raise click.ClickException(
            _("There is no notebooks/solutions/ here. Run this in the kit's repository.")
        )
    elif catalogs:
        from kit.authoring.catalogs import update

        update(checkout.parent, list(names) or language.known()[1:], click.echo)
    else:
        from kit.authoring.build import renew

        renew(checkout, names, execute=execute, say=click.echo)
        _check_build(checkout, names)


def _check_build(folder: Path, names: tuple[str, ...]) -> None:
    from kit.authoring.build import faults

    if found := list(faults(folder, names)):
        raise click.ClickException("\n".join(found))
    click.echo(_("The learners' copies in {folder} are up to date.", folder=click.format_filename(folder)))


def _export_to_nbgrader(folder: Path, names: tuple[str, ...], course: Path) -> None:
    from kit.authoring import lesson_files, nbgrader_course, outline

    nbgrader_course.export(outline.choose(lesson_files.lessons_in(folder / "solutions"), names), course)
    click.echo(_("The nbgrader course is in {folder}", folder=click.format_filename(course)))


@main.command(
    help=_(
        "Write the course as a static site, which runs in the browser alone.\n\n"
        "Put the folder OUT on any web host with an https:// address. Run this again to renew it: "
        "what you don't name stays as it was."
    )
)
@click.argument("out", type=FOLDER)
@click.option(
    "--lesson",
    "names",
    metavar="LESSON",
    multiple=True,
    help=_("Only these lessons or parts: 3, 03_jump_chains, 3.1 or 1,2,3.1. At first it is all."),
)
@click.option(
    "--exercises",
    "files",
    metavar="FILE",
    multiple=True,
    type=FILE,
    help=_("A Python file that adds exercises of your own. Their notebooks lie beside it."),
)
@click.option("--no-exercises", is_flag=True, help=_("Take your own exercises out of the site."))
@click.option(
    "--solutions/--no-solutions",
    default=None,
    help=_("Whether learners may open the solutions. At first they may."),
)
@click.option("--serve", is_flag=True, help=_("Then preview the site on this computer."))
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    help=_("The port for --serve. The default is 8000."),
)
def site(
    out: Path,
    names: tuple[str, ...],
    files: tuple[Path, ...],
    no_exercises: bool,
    solutions: bool | None,
    serve: bool,
    port: int,
) -> None:
    from kit.authoring.site.serve import preview
    from kit.authoring.site.write import write_site

    out = out.expanduser()
    own = files if files or no_exercises else None
    write_site(out, lessons=names, exercise_files=own, solutions=solutions, say=click.echo)
    click.echo(_("The site is in {folder}", folder=click.format_filename(out.resolve())))
    if serve:
        preview(out, port, click.echo)


@main.command(
    help=_(
        "Write plans, worksheets, tests and both games, as pages to print.\n\n"
        "Then open OUT/index.html. The folder holds the keys, so keep it from the class."
    )
)
@click.argument("out", type=FOLDER)
@click.option(
    "--lesson",
    "given",
    metavar="LESSON",
    multiple=True,
    help=_("Only these lessons or parts: 3, 03_jump_chains, 3.1 or 1,2,3.1. At first it is all."),
)
@click.option(
    "--roster", metavar="FILE", type=FILE, help=_("A class list. Each name gets its own test paper.")
)
@click.option(
    "--seed",
    metavar="N",
    type=int,
    help=_("Another number gives other questions. At first it is random, and the folder remembers it."),
)
@click.option(
    "--exercises",
    "files",
    metavar="FILE",
    multiple=True,
    type=FILE,
    help=_("A Python file that adds exercises of your own."),
)
def materials(
    out: Path, given: tuple[str, ...], roster: Path | None, seed: int | None, files: tuple[Path, ...]
) -> None:
    from kit.authoring.materials.folder import write_materials
    from kit.tutor import catalog

    for file in files:
        catalog.add_exercises_from(file)
    out, names = out.expanduser(), _names_in(roster) if roster else []
    write_materials(
        out, given, seed=seed, names=names, class_name=roster.stem if roster else "", say=click.echo
    )
    click.echo(_("The materials begin at {file}", file=click.format_filename(out.resolve() / "index.html")))


def _names_in(file: Path) -> list[str]:
    from kit.classroom.roster import upload

    roster = upload.read(file.name, file.read_bytes())
    for note in roster.notes:
        click.echo(note)
    return [person.name for person in roster.people]


main.add_command(grade)
main.add_command(tournament)


def _add_language_option(command: click.Command, folder_option: str) -> None:
    """The command speaks the language that it is told, or else the one that its folder remembers."""
    run = command.callback
    assert run

    @functools.wraps(run)
    def speaking(code: str | None, **options: Any) -> None:
        folder = options[folder_option].expanduser() if options[folder_option] else None
        try:
            if code is not None:
                settings.check_language(code)
            remembered = settings.read(folder).language if folder else None
        except ValueError as error:
            raise click.ClickException(str(error)) from None
        with language.speaking(code or remembered or language.spoken()):
            run(**options)
            if folder and folder.is_dir():
                settings.remember_language(folder)

    text = _(
        "The language of all that is written: {codes}. The folder remembers it.",
        codes=", ".join(language.known()),
    )
    command.params.append(click.Option(["--language", "code"], metavar="CODE", help=text))
    command.callback = speaking


_add_language_option(start, folder_option="folder")
_add_language_option(build, folder_option="course")
_add_language_option(site, folder_option="out")
_add_language_option(materials, folder_option="out")
_add_language_option(grade, folder_option="out")
_add_language_option(tournament, folder_option="out")
