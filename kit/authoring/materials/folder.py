"""Writes the materials into a teacher's folder, which remembers their seed."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from pathvalidate import sanitize_filename

from kit.authoring.materials import pages, questions
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog

SEED = "seed.txt"


def write_materials(
    out: Path,
    given: Collection[str],
    *,
    seed: int | None,
    names: Sequence[str] = (),
    class_name: str = "",
    say: Callable[[str], None],
) -> None:
    """Each class's tests get a folder of their own, so that one class's key never replaces another's."""
    choice = pages.choose(given)
    seed = _seed_of(out) if seed is None else seed
    tests = "tests/" + (f"{sanitize_filename(class_name).strip('.') or '_'}/" if names else "")
    files = pages.for_parts(choice, seed) | pages.games_to_print() | pages.curriculum()
    files |= {tests + name: page for name, page in pages.tests(choice, names, seed).items()}
    files |= pages.index({*files, *(path.relative_to(out).as_posix() for path in out.rglob("*.html"))})
    for path in (out / name for name in files):
        if path.exists() and pages.GENERATOR.encode() not in path.read_bytes():
            message = _("{file} is not one of these pages, so nothing was written. Choose another folder.")
            raise CommandError(message.format(file=path))
    for name, content in {SEED: f"{seed}\n".encode(), **files}.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
    for exercise in catalog.added():
        if exercise.lesson in choice and not questions.applying(exercise):
            say(
                _("{name} gets no questions: none of its cases is small enough to print.", name=exercise.name)
            )


def _seed_of(out: Path) -> int:
    if not (out / SEED).is_file():
        return pages.secret_seed()
    try:
        return int((out / SEED).read_text(encoding="utf-8-sig"))
    except ValueError:
        raise CommandError(_("{file} should hold a number. Give one with --seed.", file=out / SEED)) from None
