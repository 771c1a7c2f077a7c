"""Moodle: `Zofia Żak_123_assignsubmission_file/x.ipynb`, or flat. Each assignment has numbers of its own."""

import re
from collections.abc import Iterator

from kit.classroom.collect.files import Claim, Folder

TITLE = "Moodle"
NAME = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+_?(?P<own>.*)")
ANONYMOUS = {"Participant", "Uczestnik", "Účastník", "Teilnehmerin"}


def recognizes(folder: Folder) -> bool:
    return any(NAME.fullmatch(child.name) for child in folder.children)


def claims(folder: Folder) -> Iterator[Claim]:
    for child in folder.children:
        if match := NAME.fullmatch(child.name):
            name, number = match["name"].strip(), match["number"] or ""
            name = f"{name} {number}" if name in ANONYMOUS else name
            yield Claim(child, name, number=number, own_name=match["own"])
