"""One reader for each way in which hand-ins arrive. To add a school system, write its file and list it here.

A reader looks at the things directly inside one folder or zip. It has:

    TITLE                        the system's name, as the teacher is told it
    recognizes(folder, index)    whether this folder is one of its downloads
    claims(folder, index)        whose work each thing is. What it does not claim is read as plain folders
"""

from collections.abc import Iterable
from typing import Protocol

from kit.classroom.collect.files import FileIndex, Folder
from kit.classroom.collect.school_systems import (
    blackboard,
    brightspace,
    canvas,
    folders,
    google_classroom,
    moodle,
    nbgrader,
    packs,
    teams,
)
from kit.classroom.collect.students import Claim


class System(Protocol):
    TITLE: str

    def recognizes(self, folder: Folder, index: FileIndex) -> bool: ...
    def claims(self, folder: Folder, index: FileIndex) -> Iterable[Claim]: ...


# By their names for --layout. These leave marks that nobody makes by chance, and are found at any depth.
SCHOOL_SYSTEMS: dict[str, System] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
    "teams": teams,
    "nbgrader": nbgrader,
}
# One student's folder can look like these, so they are tried only on a folder that is known to be a class.
LAYOUTS: dict[str, System] = {
    **SCHOOL_SYSTEMS,
    "packs": packs,
    "classroom": google_classroom,
    "folders": folders,
}
