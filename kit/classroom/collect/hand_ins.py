"""Whose work is whose: finds the downloads in the teacher's paths, and gives each to its reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kit.classroom.collect import names
from kit.classroom.collect.files import File, FileIndex, Folder, Node
from kit.classroom.collect.reader import Reader
from kit.classroom.collect.school_systems import LAYOUTS, SCHOOL_SYSTEMS, folders, packs
from kit.classroom.collect.students import Claim, HandIn, one_each, put_in_order
from kit.errors import CommandError
from kit.language import _


@dataclass
class Collection:
    """Every file is in one hand-in, or is ignored with a reason."""

    hand_ins: list[HandIn]
    ignored: list[File]  # Noise, such as hidden files.
    left_out: list[File]  # Files that the teacher should hear of, such as a class list.
    systems: dict[str, list[str]]  # For each download, the titles of the systems that it was read as.
    weeks: list[str]  # The names of the downloads, oldest first, if they are one class's.
    index: FileIndex


def collect(
    paths: Sequence[Path],
    scratch: Path,
    *,
    layout: str | None = None,
    avoid: Iterable[Path] = (),
    index: FileIndex | None = None,
) -> Collection:
    """Find the students in `paths`. Zips are unpacked into `scratch`, and must stay there while in use."""
    if layout and layout not in LAYOUTS:
        raise CommandError(
            _("There is no layout {name}. Choose from: {names}.", name=layout, names=", ".join(LAYOUTS))
        )
    reader = Reader(scratch, avoid)
    search = _Search(index or FileIndex(), layout)
    for root in _roots(paths, reader):
        packs.restore_times(root)
        search.path(root)
    if layout and search.claims and not any(claim.system == layout for claim in search.claims):
        raise CommandError(
            _("Nothing here is laid out as --layout {name} says. Try without it.", name=layout)
        )
    hand_ins = one_each(search.claims, search.index)
    for hand_in in hand_ins:
        loose = {claim.place for claim in hand_in.claims if isinstance(claim.node, File)}
        hand_in.shared = [file for place in loose for file in search.modules[place]]
    systems: dict[str, dict[str, None]] = defaultdict(dict)
    for claim in search.claims:
        systems[claim.place.partition("/")[0]][LAYOUTS[claim.system].TITLE] = None
    titles = {download: list(its) for download, its in systems.items()}
    weeks = put_in_order(hand_ins, search.claims)
    return Collection(hand_ins, reader.ignored + search.ignored, search.left_out, titles, weeks, search.index)


def _roots(paths: Sequence[Path], reader: Reader) -> list[Folder]:
    """A folder for each path. Single files are put back together in the folder that they came from."""
    given = {path.resolve(): path for path in paths}
    outermost = [path for real, path in given.items() if given.keys().isdisjoint(real.parents)]
    shared_names = len({path.resolve().name for path in outermost}) < len(outermost)
    roots: dict[Path, Folder] = {}
    for path in outermost:
        parent = path.resolve().parent
        above = names.readable(parent.name)
        node = reader.read(path, inside=above if shared_names else "")
        if isinstance(node, Folder):
            roots[path.resolve()] = node
        elif len(outermost) == 1:
            roots[parent] = Folder(names.label(node), node.name, [node])
        else:
            roots.setdefault(parent, Folder(above, above)).children.append(node)
    return list(roots.values())


@dataclass
class _Search:
    index: FileIndex
    layout: str | None
    claims: list[Claim] = field(default_factory=list)
    ignored: list[File] = field(default_factory=list)
    left_out: list[File] = field(default_factory=list)
    modules: dict[str, list[File]] = field(default_factory=lambda: defaultdict(list))

    def path(self, root: Folder) -> None:
        # The teacher may have named one student's part of a download.
        around = Folder("", root.where, [root])
        if self._systems(around) and not self._holds_download(root):
            self._class(around)
        else:
            self._class_or_student(root, is_path=True)

    def _class_or_student(self, folder: Folder, *, is_path: bool) -> None:
        inside = folders.members(folder, self.index)
        is_class = (
            self._holds_download(folder)
            or (self.layout == "classroom" and len(inside) > 1)
            or not folders.is_one_student(folder, self.index, is_path=is_path)
        )
        if is_class or not any(map(self.index.is_work, folder.files())):
            self._class(folder)
        elif found := list(packs.claims(Folder("", "", [folder]), self.index)):
            self._add(found[0], "packs", folder.where)
        else:
            self._add(Claim(folder, folders.student_name(folder, self.index)), "folders", folder.where)

    def _class(self, folder: Folder) -> None:  # noqa: C901
        for name in self._systems(folder):
            folder = self._read(folder, name)
        inside = folders.members(folder, self.index)
        among_students = any(folders.is_plainly_a_student(child, self.index) for child in folder.folders)
        is_wrapper = len(inside) == 1 and not any(claim.place == folder.where for claim in self.claims[-1:])
        classes = set()
        for child in folder.folders:
            if self._holds_download(child) or (is_wrapper and not self._is_one(child)):
                self._class(child)
            elif self.layout != "folders" and folders.is_a_class(
                child, self.index, among_students=among_students
            ):
                self._class_or_student(child, is_path=False)
            else:
                continue
            classes.add(child)
        folder = Folder(
            folder.name, folder.where, [child for child in folder.children if child not in classes]
        )
        for name in [name for name in LAYOUTS if name not in SCHOOL_SYSTEMS]:
            is_possible = self.layout in (None, name) or name == "folders"
            if is_possible and (name == self.layout or LAYOUTS[name].recognizes(folder, self.index)):
                folder = self._read(folder, name)
        for file in folder.files():
            if file.name.endswith(".py"):
                file.ignored = _("It is a module that notebooks beside it may import.")
                self.modules[folder.where].append(file)
            else:
                file.ignored = _("It is not a notebook, and lies in no student's folder.")
            self.left_out.append(file)

    def _is_one(self, only_child: Folder) -> bool:
        is_drive = self.layout in (None, "classroom") and LAYOUTS["classroom"].recognizes(
            only_child, self.index
        )
        several = self.layout or len(folders.members(only_child, self.index)) > 2
        return not (is_drive and several) and folders.is_one_student(only_child, self.index, is_path=False)

    def _systems(self, folder: Folder) -> list[str]:
        allowed = [name for name in SCHOOL_SYSTEMS if self.layout in (None, name)]
        found = [name for name in allowed if LAYOUTS[name].recognizes(folder, self.index)]
        is_named = (
            self.layout in allowed and folder.name and not any(map(self._holds_download, folder.folders))
        )
        if not found and is_named and any(LAYOUTS[allowed[0]].claims(folder, self.index)):
            return allowed
        return found

    def _holds_download(self, folder: Folder) -> bool:
        allowed = [system for name, system in SCHOOL_SYSTEMS.items() if self.layout in (None, name)]
        is_download = any(system.recognizes(folder, self.index) for system in allowed)
        return is_download or any(map(self._holds_download, folder.folders))

    def _read(self, folder: Folder, system: str) -> Folder:
        """Have a system's reader claim what it can. Gives the folder without that."""
        claims = list(LAYOUTS[system].claims(folder, self.index))
        taken = {claim.node for claim in claims}
        for claim in claims:
            self._add(claim, system, folder.where)
        return _without(folder, taken) if taken else folder

    def _add(self, claim: Claim, system: str, place: str) -> None:
        if claim.ignored:
            self.ignored.append(File(claim.node.name, claim.node.where, ignored=claim.ignored))
            return
        claim.name, claim.system, claim.place = claim.name or claim.node.name, system, place
        for file in claim.node.files():
            file.attempt, file.handed_in = claim.attempt, claim.handed_in
        if claim.own_name and isinstance(claim.node, File):
            self.index.rename(claim.node, claim.own_name)
        self.claims.append(claim)


def _without(folder: Folder, taken: set[Node]) -> Folder:
    """A folder that is left without any file by this goes too."""
    left: list[Node] = []
    for child in folder.children:
        if child not in taken:
            rest = _without(child, taken) if isinstance(child, Folder) else child
            if any(rest.files()) or (isinstance(child, Folder) and not child.children):
                left.append(rest)
    return Folder(folder.name, folder.where, left)
