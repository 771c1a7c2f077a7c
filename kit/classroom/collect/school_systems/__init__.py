"""One reader for each school system. To add one, write its file and list it here.

A reader looks at the things directly inside one folder or zip. It has:

    TITLE                 the system's name, as the teacher is told it
    recognizes(folder)    whether this folder is one of its downloads
    claims(folder)        whose work each thing is. What it does not claim is read as plain folders
"""

from collections.abc import Iterable
from typing import Protocol

from kit.classroom.collect.files import Claim, Folder
from kit.classroom.collect.school_systems import blackboard, brightspace, canvas, moodle, nbgrader, teams


class System(Protocol):
    TITLE: str

    def recognizes(self, folder: Folder) -> bool: ...
    def claims(self, folder: Folder) -> Iterable[Claim]: ...


# By their names for --layout. These leave marks that nobody makes by chance, and are found at any depth.
SCHOOL_SYSTEMS: dict[str, System] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
    "teams": teams,
    "nbgrader": nbgrader,
}
