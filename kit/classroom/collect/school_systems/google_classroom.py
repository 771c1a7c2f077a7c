"""Google Classroom's folder in Drive: `Zofia Żak - x.ipynb`, and uploads that name nobody, `x(1).ipynb`."""

import re
from collections import Counter
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import File, FileIndex, Folder
from kit.classroom.collect.students import Claim

TITLE = "Google Classroom"  # not text
COPY = re.compile(r"(.*\S)\((\d+)\)")  # Drive puts no space before the number, as most browsers do.


def recognizes(folder: Folder, index: FileIndex) -> bool:
    labels = [names.label(file) for file in _notebooks(folder, index)]
    titled = [label for label in labels if " - " in names.COPY_MARKS.sub("", label)]
    return any(map(COPY.fullmatch, labels)) or 2 * len(titled) > max(len(labels), 2)


def claims(folder: Folder, index: FileIndex) -> Iterator[Claim]:
    """The title is the side of the dash that classmates share. A copy's number keeps namesakes apart."""
    labels = {file: names.label(file) for file in _notebooks(folder, index)}
    sides = {file: names.COPY_MARKS.sub("", label).split(" - ") for file, label in labels.items()}
    uses = Counter(side for its_sides in {tuple(its) for its in sides.values()} for side in its_sides)
    copied = {copy[1] for label in labels.values() if (copy := COPY.fullmatch(label))}
    for file, label in labels.items():
        first, last = sides[file][0], sides[file][-1]
        name = min(
            first,
            last,
            key=lambda side: (names.names_the_work(side), not names.is_full_name(side), uses[side]),
        )
        copy = COPY.fullmatch(label)
        if not names.names_the_work(name) and (first != last or copy or label in copied):
            original = "0" if label in copied else ""
            yield Claim(file, names.person(name), number=copy[2] if copy else original)


def _notebooks(folder: Folder, index: FileIndex) -> list[File]:
    return [child for child in folder.children if isinstance(child, File) and index.is_work(child)]
