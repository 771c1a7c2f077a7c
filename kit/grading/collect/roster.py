"""One row for each student: joins the parts of their work, and tells namesakes apart."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from kit.grading.collect import names
from kit.grading.collect.files import File
from kit.grading.collect.notebooks import Shelf


@dataclass(eq=False)
class HandIn:
    """`number` is the student's in the school's system, and `place` the folder they were found in."""

    student: str
    files: list[File]
    number: str = ""
    place: str = ""

    @property
    def folder(self) -> str:
        return self.place.rpartition("/")[2].removesuffix(".zip")


def one_each(parts: list[HandIn], shelf: Shelf) -> list[HandIn]:
    parts = _joined_in_place(parts)
    in_place = Counter((part.student, part.place) for part in parts)
    by_name: dict[str, list[HandIn]] = defaultdict(list)
    for part in parts:
        for earlier in by_name[part.student]:
            has_namesake = any(in_place[one.student, one.place] > 1 for one in (earlier, part))
            if _is_one_student(earlier, part, shelf, has_namesake=has_namesake):
                earlier.files += part.files
                earlier.number = earlier.number or part.number
                break
        else:
            by_name[part.student].append(part)
    _tell_apart(by_name)
    everybody = [hand_in for namesakes in by_name.values() for hand_in in namesakes]
    return sorted(everybody, key=lambda hand_in: names.alphabetical(hand_in.student))


def _joined_in_place(parts: list[HandIn]) -> list[HandIn]:
    """`Ana draft` and `Ana final` are Ana. Without the other, either is left as the name that was given."""
    versions = Counter((names.without_version(part.student), part.place) for part in parts)
    joined: dict[tuple[str, str], HandIn] = {}
    for part in parts:
        if not part.number and versions[names.without_version(part.student), part.place] > 1:
            part.student = names.without_version(part.student)
        first = joined.setdefault((part.student, part.number or part.place), part)
        if first is not part:
            first.files += part.files
    return list(joined.values())


def _is_one_student(one: HandIn, other: HandIn, shelf: Shelf, *, has_namesake: bool) -> bool:
    """For two parts under one name."""
    if names.names_a_group(one.folder) and names.names_a_group(other.folder):
        return False
    if one.number and other.number:  # Moodle numbers its students afresh for each assignment.
        return not has_namesake and shelf.exercises(one.files).isdisjoint(shelf.exercises(other.files))
    if names.names_a_batch(one.folder) and names.names_a_batch(other.folder):
        return not names.is_given(one.student)
    return shelf.answered(one.files).isdisjoint(shelf.answered(other.files))


def _tell_apart(by_name: dict[str, list[HandIn]]) -> None:
    taken = {name for name, namesakes in by_name.items() if len(namesakes) == 1}
    for name, namesakes in by_name.items():
        folders = [hand_in.folder for hand_in in namesakes]
        for hand_in in namesakes if len(namesakes) > 1 else []:
            where = hand_in.folder if folders.count(hand_in.folder) == 1 else hand_in.place
            hand_in.student = f"{name} ({hand_in.number or where})"
            while hand_in.student in taken:
                hand_in.student += "+"
            taken.add(hand_in.student)
