"""A zip's entries, within stated limits and with their accents."""

import io
import re
import struct
import time
import zipfile
import zlib
from dataclasses import dataclass

import chardet

from kit.classroom.collect.files import MB, File, Unreadable
from kit.language import _

MAX_BYTES = 2048 * MB
MAX_ENTRIES = 20_000
MAX_DEPTH = 4
UTF8_FLAG = 0x800
UTF8_FIELD = 0x7075
# Many tools write UTF-8 without saying so. Windows uses the code page of its language.
ENCODINGS = ["utf-8", "cp852", "cp850", "cp866", "cp1250"]
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, NotImplementedError)


@dataclass
class Allowance:
    """What one zip, together with the zips inside it, may still unpack to."""

    size: int = MAX_BYTES
    entries: int = MAX_ENTRIES

    def take(self, name: str, entries: int, size: int = 0) -> None:
        if entries > self.entries:
            raise Unreadable(_("{file} is past the limit of 20,000 entries.", file=name))
        if size > self.size:
            raise Unreadable(_("{file} unpacks to more than the limit of 2 GB.", file=name))
        self.size -= size
        self.entries -= entries


def opened(file: File, allowance: Allowance, depth: int) -> zipfile.ZipFile:
    if depth > MAX_DEPTH:
        raise Unreadable(_("{file} is past the limit of 4 zips inside one another.", file=file.name))
    content = file.read()
    Allowance().take(file.name, _declared_entries(content))
    archive = zipfile.ZipFile(io.BytesIO(content))
    allowance.take(file.name, len(archive.infolist()), sum(entry.file_size for entry in archive.infolist()))
    return archive


def _declared_entries(content: bytes) -> int:
    """The count in a zip's last record. Asking zipfile would read millions of entries first."""
    tail = content[-66_000:]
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
    if entry.flag_bits & UTF8_FLAG:
        return entry.orig_filename
    name, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        kind, size = struct.unpack("<HH", extra[:4])
        # A tool that renames an entry may leave this field as it was. Its checksum shows that.
        if kind == UTF8_FIELD and size > 5 and extra[5:9] == struct.pack("<I", zlib.crc32(name)):
            return extra[9 : 4 + size].decode("utf-8", "replace")
        extra = extra[4 + size :]
    return name


def read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bytes:
    try:
        with archive.open(entry) as packed:
            return packed.read(entry.file_size + 1)  # Without a size, a lying entry is unpacked whole.
    except (*DAMAGE, OSError):
        raise Unreadable(_("{file} is damaged inside its zip.", file=name)) from None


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
