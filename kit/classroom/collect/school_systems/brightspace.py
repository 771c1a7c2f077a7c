"""Brightspace: `3143-5521 - Zofia Żak - Mar 2, 2026 1015 AM - x.ipynb`, or a folder that ends at the time."""

import re
from collections.abc import Iterator

from kit.classroom.collect import names
from kit.classroom.collect.files import FileIndex, Folder
from kit.classroom.collect.students import Claim
from kit.language import _

TITLE = "Brightspace"
NAME = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*20\d\d.*?)(?: - (?P<own>.+))?")
TIME = re.compile(
    r"(?P<date>.*20\d\d)\D+(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?:[:_.]\d\d)?\s*(?P<half>[ap]\.?m)?.*"
)
MONTHS = [
    re.compile(rf"\b({spellings})")
    for spellings in (  # English, Polish and Czech
        *("jan|sty|led", "feb|lut|uno", "mar|bre", "apr|kwi|dub", "may|maj|kve", "jun|cze|cervn|cerven\\b"),
        *("jul|lip|cervenc", "aug|sie|srp", "sep|wrz|zar", "oct|paz|rij", "nov|lis", "dec|gru|pro"),
    )
]


def recognizes(folder: Folder, index: FileIndex) -> bool:
    return any(NAME.fullmatch(child.name) for child in folder.children)


def claims(folder: Folder, index: FileIndex) -> Iterator[Claim]:
    for child in folder.children:
        if match := NAME.fullmatch(child.name):
            attempt = _attempt(names.plain(match["time"]))
            unsure = _(
                "The time {time} was not understood, so the files' own times count.", time=match["time"]
            )
            note, own = "" if attempt else unsure, match["own"] or ""
            yield Claim(child, match["name"], id=match["id"], own_name=own, attempt=attempt, note=note)


def _attempt(text: str) -> float:
    """The time as a number that grows, or 0."""
    time = TIME.fullmatch(text)
    month = next((number for number, name in enumerate(MONTHS, 1) if name.search(text)), 0)
    if not (time and month and (day := re.search(r"\b\d\d?\b", time["date"]))):
        return 0
    hour = int(time["hour"]) % 12 + 12 * (time["half"][0] == "p") if time["half"] else int(time["hour"])
    return float(f"{time['date'][-4:]}{month:02}{int(day[0]):02}{hour:02}{time['minute']}00")
