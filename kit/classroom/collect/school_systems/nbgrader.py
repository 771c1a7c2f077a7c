"""nbgrader: `submitted/zzak/03_jump_chains/03_jump_chains.ipynb`."""

from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import FileIndex, Folder
from kit.classroom.collect.students import Claim
from kit.language import _

TITLE = "nbgrader"
BESIDE = {"source", "release", "autograded", "feedback", "solution", "nbgrader_config.py", "gradebook.db"}


def recognizes(folder: Folder, index: FileIndex) -> bool:
    return any(map(_is_submitted, [folder, *folder.folders]))


def claims(folder: Folder, index: FileIndex) -> Iterator[Claim]:
    if not any(map(_is_submitted, folder.folders)):
        yield from (Claim(student, student.name, id=student.name) for student in folder.folders)
        return
    for child in folder.children:
        if child.name in BESIDE:
            yield Claim(child, ignored=_("It is nbgrader's own: a copy, or the teacher's notebook."))


def _is_submitted(folder: Folder) -> bool:
    return folder.name == "submitted" and not all(names.names_the_work(one.name) for one in folder.folders)
