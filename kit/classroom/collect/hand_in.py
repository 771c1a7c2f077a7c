"""One learner's work in one download: which files count, as for `kit.progress()`, and what each needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import pathvalidate

from kit.classroom.collect import packs
from kit.classroom.collect.files import MB, Claim, File, Parser
from kit.classroom.results import FileOutcome, Mark
from kit.classroom.run.jobs import Checked, Job
from kit.flower.bots.contest import ENTRY
from kit.language import _
from kit.tutor import catalog, loader
from kit.tutor.lessons import lesson_in
from kit.tutor.loader import Saved
from kit.tutor.saved_work.answers import calls_a_stub
from kit.tutor.saved_work.versions import LEARNER_FILE, MANIFEST

# What a hand-in's time is: when it was handed in, when it was last saved, or only when it was downloaded.
Clock = Literal["system", "file", "download"]

# What a pack can hold, so that nothing that a learner could hand in is missing when it is run.
MAX_BESIDE, MAX_BYTES_BESIDE = 1000, 50 * MB
SMALL = 2 * MB  # A larger file goes along only if the code names it.
DOCUMENT = re.compile(r".*\.(pdf|png|jpe?g|gif|heic|mp4|mov|docx?|pptx?|odt|html?)", re.I | re.S)
SEQUEL = "10_search"  # A bot in this lesson is an improvement on the one in its own.


@dataclass(frozen=True)
class Answer:
    """The version of one exercise that counts."""

    job: Job
    file: str
    saved: float
    is_written: bool  # A stub is not.
    has_rivals: bool = False  # Another file has this exercise too.
    withheld: str = ""  # Why a file that its notebook names is not in the job.


@dataclass(eq=False)
class HandIn:
    """Ready to be run and marked."""

    learner: str  # The key in the register.
    name: str
    download: str
    when: float = 0
    clock: Clock = "file"
    is_late: bool | None = None  # Only Canvas says.
    source: str = ""  # Such as "moodle:202". Moodle numbers its students anew for each assignment.
    answers: dict[str, Answer] = field(default_factory=dict)
    mended: dict[str, Answer] = field(default_factory=dict)  # To exercises that were set before.
    lost: dict[str, str] = field(default_factory=dict)  # Exercises whose file can't be read, with the cause.
    answered: set[str] = field(default_factory=set)  # All that is written, whether it was asked for or not.
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)  # By `Answer.file`.
    is_readable: bool = True  # If nothing is, it says nothing about what they can do.
    problems: list[str] = field(default_factory=list)  # Why a file could not be read.
    notes: list[str] = field(default_factory=list)  # Such as which of two versions counts.
    files: list[FileOutcome] = field(default_factory=list)

    @property
    def jobs(self) -> list[Job]:
        return list(dict.fromkeys(answer.job for answer in (self.answers | self.mended).values()))

    def marks(self, checked: Mapping[str, Checked]) -> dict[str, Mark]:
        """A mark for each answer. `checked` is by the jobs' keys."""
        answers = self.answers | self.mended
        return {name: _mark(one, checked[one.job.key].marks[name]) for name, one in answers.items()}

    def skipped(self, checked: Mapping[str, Checked]) -> list[str]:
        """Notes on code that had to be left out when it was run."""
        files = {answer.job.key: answer.file for answer in self.answers.values()}
        return [
            _("Code outside the functions of {file} was skipped. {cause}", file=file, cause=cause)
            for key, file in files.items()
            for cause in dict.fromkeys(checked[key].skipped)
        ]


def _mark(answer: Answer, mark: Mark) -> Mark:
    if answer.withheld and mark.status == "error":
        mark = Mark("unmarked", answer.withheld, code=mark.code)
    if answer.has_rivals:
        mark = replace(mark, message=_("{message} (Graded: {file})", message=mark.message, file=answer.file))
    return replace(mark, file=answer.file, saved=answer.saved)


class LearnersFiles:
    """The files that one learner has in one download."""

    def __init__(self, claims: Sequence[Claim], parser: Parser, exercises: Sequence[str]) -> None:
        self._claims, self._parser, self._exercises = claims, parser, exercises
        self._all = {file: claim for claim in claims for file in claim.node.files()}
        ages = {
            file: (claim.upload, file.modified) for file, claim in self._all.items() if not file.superseded_by
        }
        self._files = sorted(ages, key=lambda file: (self._all[file].handed_in, ages[file]))
        ranks = {age: rank for rank, age in enumerate(sorted(set(ages.values())))}
        uses = Counter(file.name for file in ages)
        self._notebooks: dict[Saved, File] = {}
        for file in filter(parser.is_work, ages):
            contents = parser.contents(file)
            name = file.name if uses[file.name] == 1 else _telling_name(file, self._files)
            attempt = self._all[file].handed_in
            notebook = Saved(name, ranks[ages[file]], contents.defines, [], contents.problem or None, attempt)
            self._notebooks[notebook] = file

    def fill(self, hand_in: HandIn) -> None:
        notebooks = self._sort_out(hand_in)
        chosen = self._choose(notebooks)
        # An extra that was not tried is left out, unless extras are all that is asked for.
        counted = list(filter(_may_earn_a_mark, self._exercises)) or self._exercises
        to_check: dict[Saved, list[str]] = defaultdict(list)
        for name in self._exercises:
            counts, is_written = name in counted, name in chosen and chosen[name].defines[name]
            if not is_written and (lost := loader.report_on(name, None, notebooks)).status == "error":
                if counts:
                    hand_in.lost[name] = lost.message
            elif is_written or (name in chosen and counts):
                to_check[chosen[name]].append(name)
        for notebook, its in to_check.items():
            self._answer(hand_in, notebook, its)
        if all(notebook.problem for notebook in notebooks):
            hand_in.is_readable = False
            hand_in.problems = hand_in.problems or [_("No notebook was handed in.")]
            hand_in.lost |= dict.fromkeys(counted, " ".join(hand_in.problems[:5]))
        elif not chosen:
            hand_in.notes.append(_("The hand-in has none of the exercises' functions. Were they renamed?"))
        hand_in.answered = self._parser.answered(self._files)
        hand_in.files = [self._outcome(file, chosen) for file in self._all]

    def _sort_out(self, hand_in: HandIn) -> list[Saved]:
        """The notebooks that count, readable or not. What is wrong with any file is added to `hand_in`."""
        lessons = {catalog.find(name).lesson for name in self._exercises}
        covered = {catalog.find(name).lesson for notebook in self._notebooks for name in notebook.defines}
        has_readable = any(not notebook.problem for notebook in self._notebooks)
        notebooks = []
        for notebook, file in self._notebooks.items():
            lesson = lesson_in(file.name)
            if notebook.problem and has_readable:
                if lesson not in (None, *lessons):
                    continue
                is_printout = not (file.problem or self._parser.is_notebook(file))
                if is_printout and lesson in (None, *covered):
                    hand_in.notes.append(notebook.problem)
                    continue
            if notebook.problem:
                hand_in.problems.append(notebook.problem)
            notebooks.append(notebook)
        return notebooks

    def _choose(self, notebooks: list[Saved]) -> dict[str, Saved]:
        """A notebook that has a classmate's id counts only for what the learner's own leave unwritten."""
        own = {packs.signature(claim.node, self._parser).id for claim in self._claims} - {""}
        mine = [
            one for one in notebooks if packs.signature(self._notebooks[one], self._parser).id in (*own, "")
        ]
        chosen = loader.choose(notebooks)
        if own and len(mine) < len(notebooks):
            chosen |= {name: one for name, one in loader.choose(mine).items() if one.defines[name]}
        if list(self._exercises) == [ENTRY]:  # For a tournament.
            usual = chosen.get(ENTRY)
            sequels = [one for one in notebooks if one.is_lesson(SEQUEL) and one.defines.get(ENTRY)]
            if usual and usual.defines[ENTRY]:
                cells = {one: self._parser.contents(self._notebooks[one]).cells for one in sequels}
                sequels = [one for one in sequels if not calls_a_stub(cells[one], ENTRY)]
            chosen |= loader.choose(one for one in sequels if usual and one.attempt >= usual.attempt)
        return chosen

    def _answer(self, hand_in: HandIn, notebook: Saved, exercises: list[str]) -> None:
        file = self._notebooks[notebook]
        contents = self._parser.contents(file)
        beside, withheld = self._beside(file)
        job = Job(contents.cells, exercises, beside)
        hand_in.notebooks[notebook.name] = contents.document
        beaten: dict[str, list[str]] = defaultdict(list)
        for name in exercises:
            rivals = [
                other.name
                for other in self._notebooks
                if other is not notebook
                and name in other.defines
                and lesson_in(other.name) in (None, catalog.find(name).lesson)
            ]
            hand_in.answers[name] = Answer(
                job, notebook.name, file.modified, notebook.defines[name], bool(rivals), withheld
            )
            if rivals:
                beaten[", ".join(rivals[:5])].append(name)
        for others, its in beaten.items():
            note = _("Graded {file}, not {others}, for {names}.")
            hand_in.notes.append(note.format(file=notebook.name, others=others, names=", ".join(its)))

    def _beside(self, notebook: File) -> tuple[dict[str, bytes], str]:
        """The files for a notebook's job, and why one that its code names is not among them."""
        files = self._paths_from(notebook)
        modules = [file for name, file in files.items() if name.endswith(".py")]
        code = "\n".join(cell for file in [notebook, *modules] for cell in self._parser.contents(file).cells)
        named = {name for name, file in files.items() if file.name.rsplit(".", 1)[0] in code}
        found: dict[str, bytes] = {}
        room, withheld = MAX_BYTES_BESIDE, ""
        for name in sorted(
            files, key=lambda name: (not name.endswith(".py"), name not in named, files[name].size)
        ):
            file = files[name]
            if name not in named and (file.size > SMALL or DOCUMENT.fullmatch(name)):
                continue
            if file.size <= room and len(found) < MAX_BESIDE:
                found[name], room = file.content(), room - file.size
            elif file.name in code:
                withheld = _(
                    "{file} is past the limit for the files beside a notebook: 1,000 files, of 50 MB in all.",
                    file=name,
                )
        return found, withheld

    def _paths_from(self, notebook: File) -> dict[str, File]:
        """Modules and data, by their paths from the notebook. A module from elsewhere lands beside it."""
        home = notebook.where.rpartition("/")[0] + "/"
        near: dict[str, File] = {}
        far: dict[str, File] = {}
        code = "\n".join(self._parser.contents(notebook).cells)
        # A class list may lie beside the class's notebooks too.
        shared = [
            file for file in self._all[notebook].shared if file.name.endswith(".py") or file.name in code
        ]
        for file in shared + self._files:
            folder = file.where.rpartition("/")[0] + "/"
            if folder.startswith(home):
                near[folder.removeprefix(home) + file.name] = file
            elif file.name.endswith(".py"):
                far[file.name] = file
        run = "\n".join(re.findall(r"%run .*", code))  # Another notebook matters only to `%run`.
        paths = {
            name: file for name, file in (far | near).items() if ".ipynb" not in name.lower() or name in run
        }
        folders = {name[: slash.start()].lower() for name in paths for slash in re.finditer("/", name)}
        unfit = folders | {MANIFEST, LEARNER_FILE}
        return {name: file for name, file in paths.items() if _is_safe(name) and name.lower() not in unfit}

    def _outcome(self, file: File, chosen: dict[str, Saved]) -> FileOutcome:
        if file.superseded_by:
            return FileOutcome(file.where, "superseded", file.superseded_by.where)
        contents = self._parser.contents(file)
        winners = [
            self._notebooks[chosen[name]]
            for name in self._exercises
            if name in contents.defines and name in chosen
        ]
        if file in winners:
            return FileOutcome(file.where, "graded")
        imports = (self._parser.contents(one).imports for one in self._notebooks.values())
        if file.name.endswith(".py") and any(file.name[:-3] in its for its in imports):
            return FileOutcome(file.where, "helper")
        if winners:
            return FileOutcome(file.where, "superseded", winners[0].where)
        if not self._parser.is_work(file):
            return FileOutcome(file.where, "ignored", _("It is not a notebook."))
        if contents.problem:
            return FileOutcome(file.where, "unreadable", contents.problem)
        return FileOutcome(file.where, "ignored", _("It holds none of the exercises that were graded."))


def _may_earn_a_mark(name: str) -> bool:
    exercise = catalog.find(name)
    return exercise.own_marks or not exercise.extra


def _is_safe(path: str) -> bool:
    """Whether every file system takes this path, and it stays inside its folder."""
    return len(path) < 120 and all(
        pathvalidate.is_valid_filename(step) and not step.startswith(".") for step in path.split("/")
    )


def _telling_name(file: File, files: list[File]) -> str:
    """The end of the file's path, long enough to tell it from others of its name."""
    twins = [other.where.split("/") for other in files if other.name == file.name and other is not file]
    route = file.where.split("/")
    length = next((n for n in range(1, len(route)) if all(twin[-n:] != route[-n:] for twin in twins)), 0)
    return "/".join(route[-length:])
