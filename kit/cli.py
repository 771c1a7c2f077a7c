"""The `kit` command. Each subcommand imports its own machinery, so that `kit --help` is quick."""


import click

from kit.classroom import build as copies
from kit.classroom import lessons


class Commands(click.Group):
    """Turns the faults that a user can mend into one line with no traceback."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (lessons.LessonError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="flower-banana-kit")
def main() -> None:
    """Learn Python by writing the rules of two board games, then playing on them."""


@main.command()
@click.argument("names", metavar="[LESSON]...", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a learners' copy is out of date.")
@click.option("--execute", is_flag=True, help="First run each solution and save its outputs.")
def build(names: tuple[str, ...], check: bool, execute: bool) -> None:
    """Make the learners' notebooks from notebooks/solutions/.

    A LESSON is a number or a name, such as 3 or 03_jump_chains. The default is all of them.
    """
    if check and execute:
        raise click.UsageError("Give only one of --check and --execute.")
    folder = lessons.checkout_folder()
    if folder is None:
        raise click.ClickException("There is no notebooks/solutions/ here. Run this in the kit's repository.")
    solutions = lessons.lessons_in(folder / "solutions", names)
    for solution in solutions:
        if execute:
            from kit.classroom.execute import executed

            lessons.write(solution, executed(solution))
            click.echo(f"Ran {solution.name}")
        if not check and not copies.is_current(solution):
            lessons.write(copies.copy_of(solution), copies.learner_copy(solution))
            click.echo(f"Wrote {copies.copy_of(solution)}")
    faults = [
        f"{path.name} is out of date: run `kit build`." for path in solutions if not copies.is_current(path)
    ]
    if not names:
        faults += [f"{path} has no solution: delete it, or add one." for path in copies.orphans(folder)]
    if faults:
        raise click.ClickException("\n".join(faults))
    click.echo("The learners' copies are up to date.")
