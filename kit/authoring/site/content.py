"""The notebooks that a site holds: the course's, the games page, and a teacher's own."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.authoring import handout, lesson_files, outline
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog

GAMES = "games.ipynb"
TITLE_AND_TEASER = re.compile(r"#+ (?:\d+ · )?(?P<title>.+)\s*(?P<teaser>(?:.+\n?)*)")


@dataclass(frozen=True)
class Page:
    """A notebook as it is published. Its edition changes whenever the text of a cell does."""

    file: str
    text: str
    edition: str
    title: str
    teaser: str

    @classmethod
    def of(cls, solution: Path, part_ids: Collection[str] = ()) -> "Page":
        notebook = json.loads(handout.learner_copy(solution, part_ids))
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
        edition = notebook["metadata"]["kit"]["edition"]
        text = json.dumps(notebook, ensure_ascii=False)
        begins_with_text = sources and notebook["cells"][0]["cell_type"] == "markdown"
        top = TITLE_AND_TEASER.match(re.sub(r"[*`]", "", sources[0])) if begins_with_text else None
        if top is None:
            return cls(solution.name, text, edition, solution.stem, "")
        return cls(solution.name, text, edition, top["title"], top["teaser"].strip())


def games_page() -> Page:
    return Page.of(lesson_files.shipped_folder().parent / "binder" / GAMES)


def chosen_lessons(
    names: Sequence[str], exercise_files: Sequence[Path], say: Callable[[str], None]
) -> list[Page]:
    """The lessons in order. A teacher's own is the notebook, beside their file, that its exercises name."""
    course = lesson_files.lessons_in(lesson_files.shipped_folder() / "solutions")
    paths = {path.stem: path for path in course}
    for file in exercise_files:
        for lesson in sorted(_lessons_named_in(file)):
            if (own := file.with_name(f"{lesson}.ipynb")).is_file():
                paths[lesson] = own
            elif lesson not in paths:
                say(_("There is no {file}, so its exercises get checks but no lesson.", file=own))
    return [Page.of(path, parts) for path, parts in outline.choose(paths.values(), names).items()]


def _lessons_named_in(file: Path) -> set[str]:
    before = {id(exercise): exercise for exercise in catalog.added()}
    catalog.add_exercises_from(file)
    if not (added := [exercise for exercise in catalog.added() if id(exercise) not in before]):
        raise CommandError(_("{file} adds no exercise. It should call kit.add_exercise.", file=file))
    return {exercise.lesson for exercise in added}
