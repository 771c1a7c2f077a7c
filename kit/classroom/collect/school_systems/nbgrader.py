"""nbgrader: `submitted/zzak/03_jump_chains/03_jump_chains.ipynb`."""

from collections.abc import Iterator

from kit.classroom.collect import names, times
from kit.classroom.collect.files import Claim, Folder
from kit.language import _

TITLE = "nbgrader"
BESIDE = {"source", "release", "autograded", "feedback", "solution", "nbgrader_config.py", "gradebook.db"}


def recognizes(folder: Folder) -> bool:
    return any(map(_is_submitted, [folder, *folder.folders]))


def claims(folder: Folder) -> Iterator[Claim]:
    if not any(map(_is_submitted, folder.folders)):
        for student in folder.folders:
            stamps = [file.content() for file in student.files() if file.name == "timestamp.txt"]
            when = max((times.written(stamp.decode("ascii", "replace")) for stamp in stamps), default=0)
            yield Claim(student, student.name, id=student.name, handed_in=when)
        return
    for child in folder.children:
        if child.name in BESIDE:
            yield Claim(child, ignored=_("It is nbgrader's own: a copy, or the teacher's notebook."))


def _is_submitted(folder: Folder) -> bool:
    return folder.name == "submitted" and any(names.person(one.name) for one in folder.folders)
