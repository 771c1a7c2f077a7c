"""Brightspace: `3143-5521 - Zofia Żak - Mar 2, 2026 1015 AM - x.ipynb`, or a folder that ends at the time."""

import re
from collections.abc import Iterator

from kit.classroom.collect import times
from kit.classroom.collect.files import Claim, Folder
from kit.language import _

TITLE = "Brightspace"
NAME = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*20\d\d.*?)(?: - (?P<own>.+))?")


def recognizes(folder: Folder) -> bool:
    return any(NAME.fullmatch(child.name) for child in folder.children)


def claims(folder: Folder) -> Iterator[Claim]:
    for child in folder.children:
        if match := NAME.fullmatch(child.name):
            when = times.written(match["time"])
            unsure = _(
                "The time {time} was not understood, so the files' own times count.", time=match["time"]
            )
            note, own = "" if when else unsure, match["own"] or ""
            yield Claim(child, match["name"], id=match["id"], own_name=own, handed_in=when, note=note)
