"""The notebooks that a site holds: the course's, and a teacher's own."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kit.authoring import handout, lesson_files, outline
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog, loader
from kit.tutor.saved_work import merge

TITLE_AND_TEASER = re.compile(r"#+ (?:\d+[a-z]? · )?(?P<title>.+)\s*(?P<teaser>(?:.+\n?)*)")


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


def chosen_lessons(
    names: Sequence[str], exercise_files: Sequence[Path], say: Callable[[str], None]
) -> list[Page]:
    """The lessons in order. A teacher's own is the notebook, beside their file, that its exercises name."""
    folder = lesson_files.checkout_folder() or lesson_files.shipped_folder()
    course = {path.stem: path for path in lesson_files.lessons_in(folder / "solutions")}
    own = dict(_own_lessons(exercise_files, course, say))
    chosen = outline.choose((course | own).values(), names)
    # A choice among the course's lessons says nothing against the teacher's own.
    additions = [path for lesson, path in own.items() if lesson not in course]
    if not any(path in chosen for path in additions):
        chosen |= dict.fromkeys(additions, ())
    for path in chosen:
        if path in own.values():
            _refuse_worked_answers(path)
        elif (folder / path.name).is_file():
            _refuse_edits_to_the_copy(folder / path.name, path)
    return [Page.of(path, parts) for path, parts in chosen.items()]


def _own_lessons(
    files: Sequence[Path], course: Collection[str], say: Callable[[str], None]
) -> Iterator[tuple[str, Path]]:
    for file in files:
        for lesson in sorted(_lessons_named_in(file)):
            if (own := file.with_name(f"{lesson}.ipynb")).is_file():
                yield lesson, own
            elif lesson not in course:
                say(_("There is no {file}, so its exercises get checks but no lesson.", file=own))
        say(
            _("The checks need {file}, so whoever has the link can read the solutions in it.", file=file.name)
        )


def _refuse_worked_answers(notebook: Path) -> None:
    handed_out = json.loads(handout.learner_copy(notebook))["cells"]
    cells = ["".join(cell["source"]) for cell in handed_out if cell["cell_type"] == "code"]
    written = [name for name, is_written in loader.definitions(cells).items() if is_written]
    own = [exercise.name for exercise in catalog.added() if exercise.name in written]
    work = loader.load(cells, own)
    if answered := [name for name in own if work.report(name)]:
        raise CommandError(
            _(
                "{file} would publish your answer to {names}. Put the line {begin} above each answer, and "
                "{end} below it.",
                file=notebook.name,
                names=", ".join(answered),
                begin=lesson_files.BEGIN,
                end=lesson_files.END,
            )
        )


def _refuse_edits_to_the_copy(copy: Path, solution: Path) -> None:
    """Trying the answers in it is no edit."""
    notebook = lesson_files.read(copy)
    given = merge.about(notebook).get("given", {})
    texts = [
        cell
        for cell in notebook["cells"]
        if cell["source"].strip() and "answer" not in cell["metadata"].get("tags", ())
    ]
    if given and any(given.get(cell["id"]) != merge.digest(cell["source"]) for cell in texts):
        raise CommandError(
            _(
                "{copy} was edited, but a site is made from {solution}. Make your change there, and run: "
                "kit build",
                copy=copy,
                solution=solution,
            )
        )


def _lessons_named_in(file: Path) -> set[str]:
    before = {id(exercise): exercise for exercise in catalog.added()}
    catalog.add_exercises_from(file)
    if not (added := [exercise for exercise in catalog.added() if id(exercise) not in before]):
        raise CommandError(_("{file} adds no exercise. It should call kit.add_exercise.", file=file))
    return {exercise.lesson for exercise in added}
