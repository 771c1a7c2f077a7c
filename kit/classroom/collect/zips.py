"""A zip's entries, within stated limits and with their accents."""

import re
import struct
import time
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from kit.classroom.collect import code_pages
from kit.classroom.collect.files import MB
from kit.language import _

MAX_BYTES = 2048 * MB
MAX_ENTRIES = 20_000
MAX_DEPTH = 4
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError)


class Refused(Exception):
    """A zip that is past a limit."""


@dataclass
class Allowance:
    """What one zip, together with the zips inside it, may still put on the disk."""

    size: int = MAX_BYTES
    entries: int = MAX_ENTRIES

    def take(self, name: str, entries: int, size: int = 0) -> None:
        if entries > self.entries:
            raise Refused(_("{file} is past the limit of 20,000 entries.", file=name))
        if size > self.size:
            raise Refused(_("{file} unpacks to more than the limit of 2 GB.", file=name))
        self.size -= size
        self.entries -= entries


def declared_entries(path: Path) -> int:
    """The count in a zip's last record. Asking zipfile would read millions of entries first."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 66_000))
        tail = file.read()
    end = tail.rfind(b"PK\x05\x06")
    count = int.from_bytes(tail[end + 10 : end + 12], "little") if end >= 0 else 0
    if count == 0xFFFF and (end := tail.rfind(b"PK\x06\x06")) >= 0:
        count = int.from_bytes(tail[end + 32 : end + 40], "little")
    return count


def routes(archive: zipfile.ZipFile) -> list[tuple[list[str], zipfile.ZipInfo]]:
    """Each entry with the names that lead to it."""
    named = [(_name(entry), entry) for entry in archive.infolist()]
    page = code_pages.likeliest(
        [name for name, _entry in named if isinstance(name, bytes)], code_pages.IN_ZIPS
    )
    texts = [
        (name.decode(page, "replace") if isinstance(name, bytes) else name, entry) for name, entry in named
    ]
    return [([part for part in re.split(r"[/\\]", text) if part.strip(".")], entry) for text, entry in texts]


def _name(entry: zipfile.ZipInfo) -> str | bytes:
    """Many tools store UTF-8 in an extra field, or without saying so. Windows uses a code page of its own."""
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        if kind == 0x7075 and size > 5:
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    if entry.flag_bits & 0x800:
        return entry.filename
    stored = entry.filename.encode("cp437")
    try:
        return stored.decode("utf-8")
    except UnicodeError:
        return stored


def obstacle(entry: zipfile.ZipInfo, name: str) -> str:
    if entry.flag_bits & 1:
        return _("{file} is locked with a password.", file=name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on the memory that the other methods take.
        return _("{file} is compressed in an unusual way: unpack the zip first.", file=name)
    return ""


def modified(entry: zipfile.ZipInfo) -> float:
    try:
        return time.mktime((*entry.date_time, 0, 0, -1))
    except (OverflowError, ValueError):
        return 0
