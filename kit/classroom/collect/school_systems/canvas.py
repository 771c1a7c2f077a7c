"""Canvas: `żakzofia_LATE_3143_207797_x.ipynb`, with the user's id and then the upload's."""

import re
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import Claim, Folder
from kit.tutor.lessons import lesson_in

TITLE = "Canvas"
NAME = re.compile(
    r"(?P<name>\S*?)_(?:LATE_|late_)?"
    r"(?!20[23]\d[01]\d[0-3]\d_[0-2]\d{5}_)"  # photo_20260302_101500_1.jpg is a date and a time.
    r"(?P<id>\d+)_(?:(?P<upload>[1-9]\d*)_(?P<own>.+)|(?:text|link)\.html)"
)
ANONYMOUS = re.compile(
    r"(?:LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))_(?:(?P<upload>\d+)_(?P<own>.+)|(?:text|link)\.html)"
)


def recognizes(folder: Folder) -> bool:
    """Anybody may put numbers in a name, so it takes two people, or one with a number that is no year."""
    found = [claim for claim in claims(folder) if names.person(claim.name)]
    return any(
        (claim.upload >= 100 and not 2020 <= claim.upload < 2040)
        or (claim.name != found[0].name and claim.id != found[0].id and claim.upload != found[0].upload)
        or (claim.upload and lesson_in(claim.own_name))
        for claim in found
        if names.words(claim.name)
    )


def claims(folder: Folder) -> Iterator[Claim]:
    for child in folder.children:
        if match := ANONYMOUS.fullmatch(child.name) or NAME.fullmatch(child.name):
            # Canvas numbers uploads in order, gives every file the time of the download, and calls the
            # second upload of helper.py helper-1.py.
            own = re.sub(r"-\d+\.py$", ".py", match["own"] or "")
            upload = int((match["upload"] or "0")[:15])
            is_late = re.search(r"(^|_)late_", child.name[: match.start("id")], re.I)
            name = match["name"] or match["id"]
            yield Claim(child, name, id=match["id"], own_name=own, upload=upload, is_late=bool(is_late))
