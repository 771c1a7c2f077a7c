"""The times that school systems write, in the teacher's language and time zone."""

import re
from datetime import UTC, datetime

from kit.classroom.collect import names

ISO = re.compile(r"\s*(20\d\d)-(\d\d)-(\d\d)[ T](\d\d):(\d\d)(?::(\d\d))?[.\d]*( ?UTC)?")
WRITTEN = re.compile(
    r"(?P<date>.*?20\d\d)\D+(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)(?:[:_.]\d\d)?\s*"
    r"(?:(?P<morning>a\W*m|dop)|(?P<evening>p\W*m|odp))?.*"
)
MONTHS = [
    re.compile(rf"\b({spellings})")
    for spellings in (  # English, Polish, Czech, German and Spanish
        *("jan|sty|led|ene", "feb|lut|uno", "mar(?!tes)|bre", "apr|kwi|dub|abr", "ma[yji]|kve"),
        *("jun|cze|cervn|cerven\\b", "jul|lip|cervenc", "aug|sie|srp|ago", "sep|wrz|zar", "o[ck]t|paz|rij"),
        *("nov|lis", "de[cz]|gru|pro|dic"),
    )
]


def at(*parts: int, is_utc: bool = False) -> float:
    """The seconds for a year, month, day, hour, minute and second. It is 0 if there is no such time."""
    year, month, day, hour, minute, second = parts
    try:
        return datetime(year, month, day, hour, minute, second, tzinfo=UTC if is_utc else None).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0


def written(text: str) -> float:
    """For `Mar 2, 2026 915 p. m.` or `Monday, 2 March 2026, 21:15`. It is 0 if the text is not understood."""
    if iso := ISO.match(text):
        return at(*(int(part or 0) for part in iso.groups()[:6]), is_utc=bool(iso[7]))
    text = names.plain(text)
    time = WRITTEN.fullmatch(text)
    month = next((number for number, name in enumerate(MONTHS, 1) if name.search(text)), 0)
    if not (time and month and (day := re.search(r"\b\d\d?\b", time["date"]))):
        return 0
    hour = int(time["hour"])
    if time["morning"] or time["evening"]:
        hour = hour % 12 + (12 if time["evening"] else 0)
    return at(int(time["date"][-4:]), month, int(day[0]), hour, int(time["minute"]), 0)
