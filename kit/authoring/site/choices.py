"""What a teacher has chosen for a site. The site remembers it, so that renewing it changes nothing else."""

import json
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.errors import CommandError
from kit.language import _

FILE = "kit-settings.json"
FORMAT = 1
FIRST_LESSONS = 13  # What the whole course was, when sites did not yet remember.


@dataclass(frozen=True)
class Choices:
    """No `lessons` means all of them."""

    lessons: Sequence[str] = ()
    exercise_files: Sequence[Path] = ()
    solutions: bool = True

    def as_text(self, out: Path) -> str:
        """The file is published, so a path in it says no more than the way from the site's folder."""
        files = [_from(out, path) for path in self.exercise_files]
        chosen = {"lessons": list(self.lessons), "exercises": files, "solutions": self.solutions}
        return json.dumps({"format": FORMAT, **chosen}, indent=1) + "\n"


def choose(
    out: Path, lessons: Sequence[str], exercise_files: Sequence[Path] | None, solutions: bool | None
) -> Choices:
    """What is given, and for the rest what the site in `out` has."""
    before = _remembered(out)
    if [word.strip().lower() for word in lessons] == ["all"]:
        lessons = ()
    elif not lessons:
        lessons = before.lessons
    if exercise_files is None:
        exercise_files = before.exercise_files
        for lost in (path for path in exercise_files if not path.is_file()):
            raise CommandError(
                _(
                    "This site has your exercises from {file}, which was not found. Name the file with "
                    "--exercises, or take them out with --no-exercises.",
                    file=lost.name,
                )
            )
    return Choices(lessons, exercise_files, before.solutions if solutions is None else solutions)


def _remembered(out: Path) -> Choices:
    try:
        if not (out / FILE).exists():
            return _read_off_the_site(out) if (out / "python" / "kit.zip").exists() else Choices()
        chosen = json.loads((out / FILE).read_bytes())
        if chosen["format"] != FORMAT:
            raise CommandError(_("A newer kit wrote {file}. Upgrade this one.", file=out / FILE))
        files = [Path(os.path.normpath(out.resolve() / path)) for path in chosen["exercises"]]
        return Choices([str(word) for word in chosen["lessons"]], files, chosen["solutions"] is True)
    except (ValueError, LookupError, TypeError, zipfile.BadZipFile):
        raise CommandError(
            _("The settings of the site in {folder} can't be read. Choose a new folder.", folder=out)
        ) from None


def _read_off_the_site(out: Path) -> Choices:
    """A site of an earlier release has no such file, but shows what was chosen."""
    with zipfile.ZipFile(out / "python" / "kit.zip") as kit:
        files = [Path(Path(name).name) for name in kit.namelist() if name.startswith("kit_exercises/")]
    lessons = sorted(path.stem for path in out.glob("files/*.ipynb") if path.stem != "games")
    is_whole = len([lesson for lesson in lessons if lesson[:2].isdigit()]) >= FIRST_LESSONS
    config = (out / "jupyter-lite.json").read_text(encoding="utf-8")
    return Choices([] if is_whole else lessons, files, '"KIT_SOLUTIONS": "off"' not in config)  # not text


def _from(out: Path, path: Path) -> str:
    if path.resolve().drive != out.resolve().drive:
        return path.name
    return Path(os.path.relpath(path.resolve(), out.resolve())).as_posix()
