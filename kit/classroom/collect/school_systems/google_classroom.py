"""Google Classroom's folder in Drive: `Zofia Żak - x.ipynb`, and uploads that name nobody, `x(1).ipynb`.

One student's folder can look like that, so this is tried only on the files that lie loose in a class.
"""

from collections import Counter
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import Claim, File
from kit.tutor.lessons import without_marks

TITLE = "Google Classroom"  # not text


def claims(files: list[File], *, is_certain: bool) -> Iterator[Claim]:
    """The title is the side of the dash that classmates share."""
    sides = {file: tuple(without_marks(names.label(file)).split(" - ")) for file in files}
    copies = Counter(sides.values())
    uses = Counter(side for its in copies for side in its)
    for file, its in sides.items():
        name, title = sorted(
            (its[0], its[-1]),
            key=lambda side: (not names.person(side), not (side.istitle() and " " in side), uses[side]),
        )
        is_a_title = is_certain or uses[title] > 1 or not names.person(title)
        if name != title and names.person(name) and is_a_title:
            yield Claim(file, names.person(name))
        elif name == title and copies[its] > (1 if is_certain else 2) and _has_drives_copies(files, name):
            yield Claim(file)


def _has_drives_copies(files: list[File], name: str) -> bool:
    """Drive puts no space before the number, as most browsers do."""
    return any(file.name.startswith(f"{name}(") for file in files)
