"""A zip's entries, within stated limits and with their accents."""

import re
import struct
import time
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import chardet

from kit.classroom.collect.files import MB
from kit.language import _

MAX_BYTES = 2048 * MB
MAX_ENTRIES = 20_000
MAX_DEPTH = 4
UTF8_FLAG = 0x800
UTF8_FIELD = 0x7075
# Many tools write UTF-8 without saying so. Windows uses the code page of its language.
ENCODINGS = ["utf-8", "cp852", "cp850", "cp1250"]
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
    names = {entry: _name(entry) for entry in archive.infolist()}
    unmarked = b"/".join(name for name in names.values() if isinstance(name, bytes))
    # Endings and the lessons' names would make every class look English.
    accented = sorted({part for part in re.split(rb"[/\\._]", unmarked) if not part.isascii()})
    guess = chardet.detect(b" ".join(accented), include_encodings=ENCODINGS, no_match_encoding=None)
    encoding = guess["encoding"] or "utf-8"
    found = []
    for entry, name in names.items():
        path = name.decode(encoding, "replace") if isinstance(name, bytes) else name
        found.append(([part for part in re.split(r"[/\\]", path) if part.strip(".")], entry))
    return found


def _name(entry: zipfile.ZipInfo) -> str | bytes:
    """Text if the zip says that the name is UTF-8, by a flag or in an extra field. Otherwise its bytes."""
    extra = entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        if kind == UTF8_FIELD and size > 5:
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    return entry.filename if entry.flag_bits & UTF8_FLAG else entry.filename.encode("cp437")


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
