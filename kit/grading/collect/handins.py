"""Whose work is whose: from trees of files, in any mix of layouts, to one hand-in for each student."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kit.grading.collect import names
from kit.grading.collect.files import File, Folder, Reader, readable
from kit.grading.collect.notebooks import Shelf
from kit.grading.collect.roster import HandIn, one_each

PACK_MANIFEST = "kit-pack.json"
MOST_VERSIONS = 4  # of one student's work under different names
CLONE_FILES = {"kit", "tests", "docs", "benchmarks", "binder", "hub", "conftest.py"}
PAPERWORK = re.compile(
    r".*\.(txt|md|csv|tsv|xlsx?|ods|json|xml|toml|ya?ml|ini|cfg|log|db)|index\.html?|[^.]*",
    re.I,
)

Node = File | Folder


@dataclass
class Collection:
    hand_ins: list[HandIn] = field(default_factory=list)
    left_out: list[File] = field(default_factory=list)  # Files that are nobody's work, such as a class list.


def collect(paths: Sequence[Path], reader: Reader, shelf: Shelf) -> Collection:
    """Find the students in `paths`. Every file ends up in one hand-in, or among those left out."""
    finder = _Finder(shelf)
    loose: dict[Path, Folder] = {}
    for path in {path.resolve(): path for path in paths}.values():
        node = _without_the_kit(reader.read(path))
        if isinstance(node, Folder):
            finder.search(node)
        elif len(paths) == 1:
            finder.search(Folder(_label(node), _label(node), [node]))
        else:
            parent = path.absolute().parent.resolve()
            name = readable(parent.name)
            loose.setdefault(parent, Folder(name, name)).children.append(node)
    for folder in loose.values():
        finder.search(folder)
    return Collection(one_each(finder.found.hand_ins, shelf), finder.found.left_out)


class _Finder:
    def __init__(self, shelf: Shelf) -> None:
        self.found = Collection()
        self._shelf = shelf

    def search(self, folder: Folder) -> None:
        """Search a folder that the teacher named: a class, unless it is plainly one student's."""
        if owner := names.from_school_system(folder.name):
            self._add_owned(owner, folder, place="")
        elif self._is_class(folder, expected=True):
            self._search_class(folder)
        elif self._has_work(folder) or self._pack_name(folder) is not None:
            self._add(self._innermost_name(folder), folder, folder.where)
        else:
            self.found.left_out += folder.files()

    def _search_class(self, folder: Folder) -> None:
        if submitted := _nbgrader_submissions(folder):
            for child in submitted.children:
                if isinstance(child, Folder):
                    self._add(child.name, child, submitted.where)
            loose = [child for child in submitted.children if isinstance(child, File)]
            others = [
                child for child in folder.children if child is not submitted and not _is_nbgraders(child)
            ]
            folder = Folder(folder.name, folder.where, [*loose, *([] if submitted is folder else others)])

        beside = [child.name for child in folder.children if "_attempt_" in child.name]
        members = self._members(folder)
        for child in folder.children:
            expected = members == [child] or names.names_a_batch(child.name)
            if owner := names.from_school_system(child.name, beside):
                self._add_owned(owner, child, folder.where)
            elif isinstance(child, Folder) and self._is_class(child, expected=expected):
                self._search_class(child)
            elif child in members:
                self._add(self._student_name(child), child, folder.where)
            else:
                self.found.left_out += _files(child)

    def _is_class(self, folder: Folder, *, expected: bool) -> bool:
        """Whether a folder holds several students' work. `expected` gives it the benefit of the doubt."""
        if self._pack_name(folder) is not None:
            return False
        if any(map(_is_from_a_system, _descendants(folder))):
            return True
        expected = expected or names.names_a_class(folder.name)
        members = self._members(folder)
        if len(members) == 1:
            (only,) = members
            if self._pack_name(only) and names.names_a_batch(folder.name):
                return True
            if isinstance(only, Folder):
                return self._is_class(only, expected=expected)
            return expected and not names.names_the_work(_label(only))
        if sum(self._pack_name(member) is not None for member in members) > 1:
            return expected or len({self._student_name(member) for member in members}) > 1
        if not expected:
            # Among the lessons that a learner was given, a few other notebooks are that learner's too.
            others = [member for member in members if not names.is_given(_label(member))]
            is_few = len(others) <= MOST_VERSIONS and all(isinstance(other, File) for other in others)
            has_lessons = any(names.lesson_in(member.name) for member in members if member not in others)
            return not (has_lessons and is_few) and self._has_rivals(folder, members)
        folders = [m.name for m in members if isinstance(m, Folder) and not names.lesson_in(m.name)]
        if len(folders) > 1 and len(set(map(names.person, folders))) == 1:
            return True  # my-lessons.zip, my-lessons (1).zip, ...
        return _mostly_people([_label(member) for member in members]) or self._has_rivals(folder, members)

    def _has_rivals(self, folder: Folder, members: list[Node]) -> bool:
        """Whether members with different people's names answer the same exercise."""
        own_words = names.words(folder.name) - names.WORK_WORDS
        # 03_jump_chains_good and 03_jump_chains_bad are versions. Many such names are a class.
        versions = [member for member in members if names.starts_with_lesson(member.name)]
        if len({names.person(_label(member)) for member in versions}) > MOST_VERSIONS:
            versions = []
        authors: dict[str, set[str]] = defaultdict(set)
        for member in members:
            if isinstance(member, Folder) and self._is_class(member, expected=False):
                return True
            name = self._student_name(member)
            is_version = member in versions or own_words & names.words(name)
            if len(name) > 1 and not is_version and not names.names_the_work(name):
                for exercise in self._shelf.exercises(_files(member)):
                    authors[exercise].add(name)
        # Two names with a word in common, such as "essay" and "essay redone", are likelier two versions.
        return any(
            len(rivals) > 2 or (len(rivals) == 2 and set.isdisjoint(*map(names.words, rivals)))
            for rivals in authors.values()
        )

    def _members(self, folder: Folder) -> list[Node]:
        """The children that could be somebody's hand-in."""
        return [child for child in folder.children if isinstance(child, Folder) or self._has_work(child)]

    def _has_work(self, node: Node) -> bool:
        return any(
            file.problem or not PAPERWORK.fullmatch(file.name) or self._shelf.is_notebook(file)
            for file in _files(node)
        )

    def _student_name(self, node: Node) -> str:
        label = _label(node)
        if isinstance(node, Folder) and (self._pack_name(node) or names.is_given(label)):
            return self._innermost_name(node)
        return label if names.is_given(label) else names.person(label)

    def _innermost_name(self, folder: Folder) -> str:
        """In `download/jiri/my-lessons/`, the student is jiri."""
        name = folder.name if names.is_given(folder.name) else names.person(folder.name)
        while not (packed := self._pack_name(folder)):
            members = self._members(folder)
            if len(members) != 1 or not isinstance(members[0], Folder):
                return name
            folder = members[0]
            if not names.names_the_work(folder.name):
                name = names.person(folder.name)
        # Two who both typed "Ana" are kept apart if the zips were renamed "Ana Li" and "Ana Ruiz".
        is_fuller = names.words(packed) < names.words(name) and not names.words(name) & names.WORK_WORDS
        return name if is_fuller else packed

    def _pack_name(self, node: Node) -> str | None:
        """The name in a zip from `kit.pack()`, which may be empty. None if this is no such zip."""
        for child in node.children if isinstance(node, Folder) else []:
            if isinstance(child, File) and child.name == PACK_MANIFEST and child.path:
                try:
                    name = json.loads(child.path.read_bytes())["name"]
                except (OSError, ValueError, KeyError, TypeError, RecursionError):
                    return ""
                return readable(name).strip()[:100] if isinstance(name, str) else ""
        return None

    def _add_owned(self, owner: names.Owner, node: Node, place: str) -> None:
        for file in _files(node):
            file.handed_in, file.attempt = owner.handed_in, owner.attempt
        self.found.hand_ins.append(HandIn(owner.name, _files(node), owner.number, place))

    def _add(self, student: str, node: Node, place: str) -> None:
        self.found.hand_ins.append(HandIn(student or "unnamed", _files(node), place=place))


def _mostly_people(labels: list[str]) -> bool:
    """False for a learner's own folder: the lessons, and perhaps a few files with names of their choice."""
    lessons = {lesson for label in labels if names.is_given(label) and (lesson := names.lesson_in(label))}
    chosen = [label for label in labels if not names.is_given(label)]
    if lessons:
        chosen = [
            label for label in chosen if not (names.names_the_work(label) or names.starts_with_lesson(label))
        ]
    return len(set(map(names.person, chosen))) >= max(1, len(lessons))


def _without_the_kit(node: Node) -> Node:
    """Takes out the solutions that are not the student's: a clone's, and a teacher's own exercises."""
    if isinstance(node, Folder):
        children = {child.name: child for child in node.children}
        if {"kit", "pyproject.toml"} <= children.keys() and isinstance(
            copies := children.get("notebooks"), Folder
        ):
            node.children = [child for child in node.children if child.name not in CLONE_FILES]
            copies.children = [child for child in copies.children if child.name != "solutions"]
        node.children = [_without_the_kit(child) for child in node.children if not _adds_exercises(child)]
    return node


def _adds_exercises(node: Node) -> bool:
    if isinstance(node, File) and node.path and not node.problem and node.name.endswith(".py"):
        with suppress(OSError):
            return b"add_exercise(" in node.path.read_bytes()
    return False


def _nbgrader_submissions(folder: Folder) -> Folder | None:
    for node in [folder, *folder.children]:
        if isinstance(node, Folder) and node.name == "submitted":
            return node
    return None


def _is_nbgraders(node: Node) -> bool:
    """Whether this stands beside `submitted` in a course, and holds copies or the teacher's own notebooks."""
    return node.name in ("source", "release", "autograded", "feedback", "solution", "nbgrader_config.py")


def _is_from_a_system(node: Node) -> bool:
    if isinstance(node, Folder) and node.name == "submitted":
        return any(isinstance(child, Folder) and not names.is_given(child.name) for child in node.children)
    return names.from_school_system(node.name) is not None


def _descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children if isinstance(node, Folder) else []:
        yield from _descendants(child)


def _files(node: Node) -> list[File]:
    return list(node.files()) if isinstance(node, Folder) else [node]


def _label(node: Node) -> str:
    return node.name if isinstance(node, Folder) else names.stem(node.name)
