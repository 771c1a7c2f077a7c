"""Finds the downloads in the teacher's paths, and each learner's part of them.

A school system's download says whose each file is. Elsewhere one file, zip or folder is one learner's.
Where a folder could as well be a class as one learner's, the teacher is asked.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from kit.classroom.collect import names, packs
from kit.classroom.collect.files import Claim, File, Folder, Node, Parser
from kit.classroom.collect.register import NOBODY, ONE, SEVERAL, Doubt, Register, digest
from kit.classroom.collect.school_systems import SCHOOL_SYSTEMS, google_classroom
from kit.classroom.results import FileOutcome
from kit.language import _
from kit.tutor.lessons import lesson_in

# By their names for --layout.
LAYOUTS = {name: system.TITLE for name, system in SCHOOL_SYSTEMS.items()} | {
    "packs": _("zips from kit.pack()"),
    "classroom": google_classroom.TITLE,
    "folders": _("plain folders"),
}
MOST_VERSIONS = 4  # of one answer, in one learner's folder
DRIVES_THIRD = re.compile(r"\S\(2\)\.")
OWN_COPY = re.compile(r"\(restored|-copy\d|[ _-](old|backup)\b", re.I)


@dataclass
class Search:
    parser: Parser
    register: Register
    layout: str | None
    downloads: dict[str, list[Claim]] = field(default_factory=lambda: defaultdict(list))
    doubts: list[Doubt] = field(default_factory=list)
    ignored: list[FileOutcome] = field(default_factory=list)
    left_out: list[FileOutcome] = field(default_factory=list)

    def path(self, root: Folder) -> None:
        # The teacher may have named one student's part of a download.
        around = Folder("", root.where, [root])
        if self._systems(around) and not self._holds_download(root):
            self._class(around, is_top=True)
        else:
            self._folder(root, root.where, is_top=True)

    def leave_out(self, node: Node, reason: str) -> None:
        self.left_out.append(FileOutcome(node.where, "ignored", reason))

    def _folder(self, folder: Folder, download: str, *, is_top: bool) -> None:
        """`is_top` says that the teacher named it, or that it lies alone in what they named."""
        kind = self._kind(folder, is_top=is_top) or self._ask(folder, is_top=is_top)
        if kind == SEVERAL:
            self._class(folder, is_top=is_top)
        elif kind == ONE:
            is_pack = packs.packer(folder) is not None
            self._add(Claim(folder, self._name(folder)), "packs" if is_pack else "folders", download)
        else:
            self.leave_out(folder, why_not_graded(kind))

    def _class(self, folder: Folder, *, is_top: bool) -> None:
        is_download = bool(systems := self._systems(folder))
        for name in systems:
            claims = list(SCHOOL_SYSTEMS[name].claims(folder))
            for claim in claims:
                self._add(claim, name, folder.where)
            folder = _without(folder, {claim.node for claim in claims})
        members = self._members(folder)
        has_folders = any(isinstance(member, Folder) for member in members)
        # Beside learners' folders, one without a notebook is a learner's too. Beside notebooks, it is data.
        inside = [one for one in folder.folders if one in members or (has_folders and self._name(one))]
        for child in inside:
            self._folder(
                child, folder.where, is_top=is_top and not is_download and len(inside + members) == 2
            )
        rest = [child for child in folder.children if child not in members and child not in inside]
        self._loose([member for member in members if isinstance(member, File)], rest, folder.where)

    def _loose(self, notebooks: list[File], rest: list[Node], download: str) -> None:
        from_drive = google_classroom.claims(notebooks, is_certain=self.layout == "classroom")
        titled = {claim.node: claim for claim in from_drive if self.layout != "folders"}
        shared = [file for node in rest for file in node.files()]
        for file in notebooks:
            claim = titled.get(file) or Claim(file, self._name(file))
            claim.shared = shared
            self._add(claim, "classroom" if file in titled else "folders", download)
        for node in rest:
            if any(map(self.parser.is_work, node.files())) and self._is_listed(name := self._name(node)):
                self._add(Claim(node, name), "folders", download)
            elif node.name.endswith(".py"):
                self.leave_out(node, _("It is a module that notebooks beside it may import."))
            else:
                self.leave_out(node, _("It is not a notebook, and lies in no student's folder."))

    def _add(self, claim: Claim, system: str, download: str) -> None:
        if claim.ignored:
            self.ignored.append(FileOutcome(claim.node.where, "ignored", claim.ignored))
            return
        if claim.own_name and isinstance(file := claim.node, File):
            file.name, file.problem = claim.own_name, file.problem.replace(file.name, claim.own_name)
        claim.system = system
        self.downloads[download].append(claim)

    def _systems(self, folder: Folder) -> list[str]:
        found = [name for name in self._allowed() if SCHOOL_SYSTEMS[name].recognizes(folder)]
        if found or self.layout not in SCHOOL_SYSTEMS or any(map(self._holds_download, folder.folders)):
            return found
        return [self.layout] if folder.name and any(SCHOOL_SYSTEMS[self.layout].claims(folder)) else []

    def _allowed(self) -> list[str]:
        return [name for name in SCHOOL_SYSTEMS if self.layout in (None, name)]

    def _holds_download(self, folder: Folder) -> bool:
        is_download = any(SCHOOL_SYSTEMS[name].recognizes(folder) for name in self._allowed())
        return is_download or any(map(self._holds_download, folder.folders))

    def _kind(self, folder: Folder, *, is_top: bool) -> str:
        """Whether it is ONE learner's or SEVERAL learners'. Empty, if only the teacher can say."""
        if packs.is_one_learners(folder):
            return ONE
        if self._holds_download(folder) or (is_top and self._systems(folder)):
            return SEVERAL
        members, people = self._members(folder), self._people(folder)
        if is_top or names.is_a_collection(folder.name) or (people and not names.person(folder.name)):
            return self._kind_of_collection(folder, members, people, is_top=is_top)
        if self.layout == "folders" or self._is_listed(names.person(folder.name)):
            return ONE
        if people and all(self._is_listed(self._name(member)) for member in members):
            return SEVERAL
        return "" if self._may_be_a_class(folder) else ONE

    def _kind_of_collection(
        self, folder: Folder, members: list[Node], people: set[str], *, is_top: bool
    ) -> str:
        """For a folder that should be a class, but may hold one learner's lessons."""
        is_named_so = names.is_a_collection(folder.name)
        lessons = [one for one in members if lesson_in(one.name) and not self._people_in(one)]
        if lessons:  # Beside lessons, a page that answers nothing is nobody's hand-in.
            answering = [one for one in members if isinstance(one, Folder) or self.parser.answered([one])]
            people = {name for one in answering for name in self._people_in(one)}
        if people:
            return SEVERAL if is_named_so or self.layout or len(people) > len(lessons) else ""
        if not members or (is_named_so and not is_top) or sum(map(bool, map(packs.packer, members))) > 1:
            return SEVERAL
        return self._kind_of_unnamed(members, is_expected=is_named_so or bool(self.layout))

    def _kind_of_unnamed(self, members: list[Node], *, is_expected: bool) -> str:
        """Lessons that nobody renamed are one learner's, unless some are versions of one another."""
        ids = [packs.signature(member, self.parser).id for member in members]
        if len(set(ids) - {""}) < 2 and self._most_versions(members) < 2:
            return ONE
        is_from_drive = any(DRIVES_THIRD.search(member.name) for member in members)
        return SEVERAL if is_expected or is_from_drive or len(set(ids) - {""}) == len(ids) else ""

    def _may_be_a_class(self, folder: Folder) -> bool:
        if packs.is_one_learners(folder):
            return False
        own = names.words(folder.name)
        others = {name for name in self._people(folder) if not own or own.isdisjoint(names.words(name))}
        versions = self._most_versions(self._members(folder))
        # Pages in lower case that answer different exercises are one learner's.
        may_be_people = len(others) > 1 and (versions > 1 or not all(name.islower() for name in others))
        return may_be_people or versions > MOST_VERSIONS or any(map(self._may_be_a_class, folder.folders))

    def _ask(self, folder: Folder, *, is_top: bool) -> str:
        """The teacher's answer, if there is one. For a folder in a class, it holds in later downloads too."""
        inside = [member.name for member in self._members(folder)]
        doubt = digest(folder.name, inside if is_top else [])[:8]
        choices = {
            ONE: _("One learner's"),
            SEVERAL: _("Several learners': each file or folder in it is one learner's"),
            NOBODY: _("Nobody's: leave it out"),
        }
        if (answer := self.register.answers.get(doubt, "").lower()) in choices:
            return answer
        shown = ", ".join(inside if len(inside) <= 4 else [*inside[:4], "..."])
        question = _("Does {folder} hold one learner's work, or several learners'? In it are: {files}")
        self.doubts.append(
            Doubt(doubt, folder.where, question.format(folder=folder.where, files=shown), choices)
        )
        return ""

    def _members(self, folder: Folder) -> list[Node]:
        """The children that are or hold notebooks, readable or not. A module beside them is none."""
        files = [child for child in folder.children if isinstance(child, File)]
        imported = {f"{name}.py" for file in files for name in self.parser.contents(file).imports}
        has_notebooks = any(".ipynb" in file.name.lower() for file in files)

        def counts(file: File) -> bool:
            if file.name.endswith(".py"):
                is_bare = has_notebooks and file.name.islower() and not self.parser.contents(file).defines
                return not (is_bare or file.name in imported)
            return self.parser.is_notebook(file) or file.name.lower().endswith((".zip", ".7z", ".rar"))

        return [child for child in folder.children if any(map(counts, child.files()))]

    def _people(self, folder: Folder) -> set[str]:
        return {name for member in self._members(folder) for name in self._people_in(member)}

    def _people_in(self, node: Node) -> set[str]:
        """Whom it is named after. A folder such as `week 2` is looked into."""
        if isinstance(node, Folder) and (packer := packs.packer(node)):
            return {packer.name or names.person(node.name)} - {""}
        name = names.person(names.label(node))
        return {name} if name else self._people(node) if isinstance(node, Folder) else set()

    def _name(self, node: Node) -> str:
        """A pack goes by the name in it, unless it was renamed from `Ana` to `Ana Ruiz`."""
        outside = names.person(names.label(node))
        if outside and not (isinstance(node, Folder) and packs.packer(node)):
            return outside
        inside = packs.signature(node, self.parser).name
        is_fuller = names.words(inside) < names.words(outside) and outside.istitle()
        return outside if is_fuller or not inside else inside

    def _is_listed(self, name: str) -> bool:
        """Only a roster's names count, so that the same files are read in the same way every time."""
        return names.spelled(name) in self._listed

    @cached_property
    def _listed(self) -> set[str]:
        listed = [one for one in self.register.learners.values() if one.is_listed]
        return {names.spelled(name) for one in listed for name in one.of("name")}

    def _most_versions(self, members: list[Node]) -> int:
        """Of one answer, without the copies that are plainly one learner's."""
        counted = [member for member in members if not OWN_COPY.search(member.name)]
        uses = Counter(name for member in counted for name in self.parser.answered(member.files()))
        return max(uses.values(), default=0)


def why_not_graded(answer: str) -> str:
    if answer == NOBODY:
        return _("You said that it is nobody's work.")
    return _("It is not graded until you say whose work it is.")


def _without(folder: Folder, taken: set[Node]) -> Folder:
    """A folder that is left without any file by this goes too."""
    left: list[Node] = []
    for child in folder.children:
        if child not in taken:
            rest = _without(child, taken) if isinstance(child, Folder) else child
            if any(rest.files()) or (isinstance(child, Folder) and not child.children):
                left.append(rest)
    return Folder(folder.name, folder.where, left)
