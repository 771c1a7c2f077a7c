"""`kit.restore`: merge packs and notebooks into a folder of lessons. The site runs the same in a worker."""

import json
import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from kit.language import _
from kit.tutor.saved_work import files, merge, versions
from kit.tutor.saved_work.files import OUTBOX, UnreadableNotebook, readable
from kit.tutor.saved_work.merge import Copy, Document
from kit.tutor.saved_work.versions import HISTORY, LEARNER_FILE, MANIFEST, Learner

PACK_FORMAT = 3
MAX_BYTES = 500_000_000  # of a zip's contents
REPLACED = "replaced"  # The folder for a file that is no notebook, when a newer one takes its place.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)
_ODD_MANIFEST = (LookupError, TypeError, AttributeError)
# What older releases, and browsers as they download, add to the name of a second copy.
_SECOND_COPY = re.compile(r"( ?\((restored|new)? ?\d*\))+(?=\.ipynb$)")  # not text


class PackedFile(NamedTuple):
    name: str  # with / between folders
    saved: float
    content: bytes


class Pack(NamedTuple):
    file: str
    learner: Learner
    files: list[PackedFile]


class Refused(ValueError):
    """Nothing was changed, and the message says why."""


class SomebodyElses(Refused):
    """The work is not known to be this learner's."""


@dataclass
class Owner:
    """What a folder remembers: whose it is, their other ids, and each history as it was last packed."""

    learner: Learner
    also: list[str] = field(default_factory=list)
    packed: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path) -> "Owner":
        try:
            data = versions.field(json.loads((folder / LEARNER_FILE).read_bytes()))
        except (OSError, ValueError):
            data = {}
        also = data["also"] if isinstance(data.get("also"), list) else []
        return cls(versions.learner_in(data), also, versions.field(data, "packed"))

    def as_file(self) -> tuple[bytes, float]:
        data = {"format": 1, **self.learner._asdict(), "also": self.also, "packed": self.packed}
        return json.dumps(data).encode(), time.time()

    def remember(self, name: str, document: Document) -> None:
        records = versions.records_in(document)
        self.packed[name] = {key: one | {"versions": one["versions"][-20:]} for key, one in records.items()}

    def copy_of(self, path: Path, name: str) -> Copy:
        """The notebook, with the history that an editor which keeps none would otherwise have lost."""
        document = files.document_in(path.read_bytes())
        records = dict(versions.records_in(document))
        # A cell with no trace of work is that of a fresh lesson, and has not grown from what was packed.
        for key in versions.field(self.packed, name).keys() & merge.histories_in(document).keys():
            record = self.packed[name][key]
            both = versions.versions_in(records.get(key)) + versions.versions_in(record)
            listed = {"versions": [one.as_json() for one in both]}
            records[key] = versions.field(record) | versions.field(records, key) | listed
        history = versions.field(document, "metadata", HISTORY) | {"cells": records}
        metadata = versions.field(document, "metadata") | {HISTORY: history}
        return Copy(document | {"metadata": metadata}, max(path.stat().st_mtime, 0))


@dataclass
class Outcome:
    lines: list[str] = field(default_factory=list)
    writes: dict[Path, tuple[bytes, float]] = field(default_factory=dict)


def bring_back(folder: Path, paths: Sequence[Path], *, mine: bool = False) -> list[str]:
    """Merge what these files hold into the folder, and say what became of it. It is all written, or none."""
    owner, packs, refusals = Owner.of(folder), [], []
    for path in paths:
        try:
            packs.append(_read(path))
        except Refused as refusal:
            refusals.append(refusal)
    is_empty = not any(map(_holds_work, files.notebooks_in(folder)))
    if is_empty and not mine and not any(owner.learner):
        _refuse_several_learners(packs)
    arriving: dict[str, list[PackedFile]] = {}
    for pack in packs:
        try:
            _welcome(owner, pack, is_empty=is_empty, mine=mine)
        except Refused as refusal:
            refusals.append(refusal)
            continue
        is_empty = False
        for file in pack.files:
            arriving.setdefault(_destination(folder, file), []).append(file)
    if len(refusals) == len(paths):
        raise type(refusals[0])("\n".join(map(str, refusals)))
    lines = _put_back(folder, owner, arriving) or [_("All of that work is here already.")]
    return [*lines, *map(str, refusals)]


def renew(folder: Path, editions: Mapping[str, str]) -> list[str]:
    """Move the answers into each lesson's new edition, and take in the copies that older releases made."""
    owner, outcome, taken_in = Owner.of(folder), Outcome(), []
    for name, text in editions.items():
        edition, path = Copy(files.document_in(text.encode())), folder / name
        seconds = [one for one in files.notebooks_in(folder) if _is_left_over(one.name, name)]
        copies = {one: copy for one in [path, *seconds] if (copy := _lesson_at(one, owner, name))}
        if path not in copies:
            continue
        if len(copies) == 1 and _is_edition(copies[path].document, edition.document):
            continue
        merged = merge.merge(edition, *copies.values(), learner=owner.learner if any(owner.learner) else None)
        outcome.writes[path] = files.as_bytes(merged.document), _date_after(copies.values())
        if merge.has_work(merged.document):
            outcome.lines.append(_("{file} is the newest edition now, with your answers in it.", file=name))
            outcome.lines += _contests(name, merged)
        taken_in += [one for one in copies if one != path]
    files.write_whole(outcome.writes)
    for path in taken_in:
        path.unlink()
    return outcome.lines


def for_page(folder: str, upload: str, name: str, saved: float, mine: bool) -> str:
    """`bring_back` for the button in the page, which has put the file in the folder, and gets JSON."""
    here = Path(folder)
    with TemporaryDirectory() as scratch:
        path = Path(shutil.move(here / upload, Path(scratch, files.safe_name(name))))
        os.utime(path, (saved, saved))
        try:
            lines = bring_back(here, [path], mine=mine)
        except SomebodyElses as doubt:
            return json.dumps({"doubt": str(doubt)})
        except (Refused, OSError) as problem:
            return json.dumps({"problem": str(problem)})
    newest_first = sorted(files.notebooks_in(here), key=lambda one: -one.stat().st_mtime)
    lesson = next((one.name for one in newest_first if _holds_work(one)), None)
    return json.dumps({"lines": lines, "lesson": lesson})


def add_published(folder: str, names: list[str]) -> None:
    """A site keeps a lesson for a learner only once it is saved, but a merge must know its edition."""
    for name, text in _published(names).items():
        if files.create(path := Path(folder, name), text.encode()):
            os.utime(path, (1, 1))


def renew_for_page(folder: str, names: list[str]) -> str:
    return json.dumps({"lines": renew(Path(folder), _published(names))})


def _published(names: list[str]) -> dict[str, str]:
    lessons = files.shipped_lessons() or Path()
    return {name: (lessons / name).read_text(encoding="utf-8") for name in names}


def zips_in(folder: Path) -> list[Path]:
    """The zips there that are ours, or too damaged to tell: those must be reported, not passed over."""

    def is_foreign(path: Path) -> bool:
        try:
            with zipfile.ZipFile(path) as archive:
                return _manifest_in(archive) is None
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return False

    zips = sorted(folder.glob("*.[zZ][iI][pP]"))
    found = [path for path in zips if path.is_file() and os.access(path, os.R_OK) and not is_foreign(path)]
    return found or (zips_in(folder / OUTBOX) if (folder / OUTBOX).is_dir() else [])


def is_same_name(one: str, other: str) -> bool:
    """ "Ada" may be "ada lovelace", but "Ada Byron" is not."""
    shorter, longer = sorted((set(name.casefold().split()) for name in (one, other)), key=len)
    return shorter <= longer


def _refuse_several_learners(packs: list[Pack]) -> None:
    learners = [pack.learner for pack in packs]
    if not all(_is_same_learner(one, other) for one in learners for other in learners):
        listed = ", ".join(f"{pack.file} ({pack.learner.name or '?'})" for pack in packs)
        raise Refused(_("These are not all one learner's: {files}. Bring back only yours.", files=listed))


def _is_same_learner(one: Learner, other: Learner) -> bool:
    """Packs of formats 1 and 2 have only a name to go by."""
    return one.id == other.id if one.id and other.id else is_same_name(one.name, other.name)


def _welcome(owner: Owner, pack: Pack, *, is_empty: bool, mine: bool) -> None:
    """Settle who the folder's learner is now, or refuse the pack as somebody else's."""
    here, theirs = owner.learner, pack.learner
    names_agree = is_same_name(here.name, theirs.name)
    if theirs.id:
        is_known = theirs.id in (here.id, *owner.also)
    else:
        is_known = not theirs.name or (names_agree and bool(here.name))
    if not (is_known or mine or (is_empty and names_agree)):
        if not theirs.name:
            words = _("{file} was not made from the work that is here, and has no name.")
        elif here.name and names_agree:
            words = _("{file} was begun somewhere else, by you or another {name}.")
        else:
            words = _("{file} is the work of {name}.")
        raise SomebodyElses(f"{words.format(file=pack.file, name=theirs.name)} {_('Nothing was changed.')}")
    # Under another name the id stays apart, or this learner's next hand-in would pass for the other's.
    takes_id = theirs.id and names_agree and not is_known
    owner.learner = Learner(theirs.id if takes_id else here.id or new_id(), here.name or theirs.name)
    owner.also = sorted({*map(str, owner.also), here.id, theirs.id} - {"", owner.learner.id})


def new_id() -> str:
    return os.urandom(16).hex()


def _read(path: Path) -> Pack:
    file = readable(path.name)
    if not path.is_file():
        raise FileNotFoundError(_("There is no file called {file}.", file=readable(str(path))))
    if not (zipfile.is_zipfile(path) or path.suffix.lower() == ".zip"):
        return _plain_notebook(path, file)
    try:
        with zipfile.ZipFile(path) as archive:
            return _unpacked(archive, file)
    except Refused:
        raise
    except _DAMAGE + _ODD_MANIFEST:
        damaged = _("Cannot restore {file}: it is damaged. If it is yours, upload it again.", file=file)
        raise Refused(damaged) from None


def _plain_notebook(path: Path, file: str) -> Pack:
    try:
        document = files.read_document(path)
    except UnreadableNotebook as problem:
        raise Refused(problem.about(file)) from None
    lesson = merge.about(document).get("lesson")
    name = lesson if isinstance(lesson, str) else re.sub(r"(?i)\.ipynb.*", "", file)
    name = f"{files.safe_name(name).lstrip('.')}.ipynb"
    notebook = PackedFile(name, path.stat().st_mtime, path.read_bytes())
    return Pack(file, versions.learner_in(document), [notebook])


def _manifest_in(archive: zipfile.ZipFile) -> str | None:
    """The manifest is one folder down when Safari has unzipped the download, and it was zipped again."""
    return next((name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST), None)


def _unpacked(archive: zipfile.ZipFile, file: str) -> Pack:
    if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
        size = MAX_BYTES // 10**6
        raise Refused(_("Cannot restore {file}: it unpacks to more than {size} MB.", file=file, size=size))
    if (manifest_name := _manifest_in(archive)) is None:
        raise Refused(_("Cannot restore {file}: it is not a download of your work.", file=file))
    manifest = json.loads(archive.read(manifest_name))
    if manifest["format"] not in range(1, PACK_FORMAT + 1):
        raise Refused(_("Cannot restore {file}: its format needs a newer kit.", file=file))
    inside, packed = manifest_name.removesuffix(MANIFEST), []
    for name, saved in manifest["saved"].items():
        # Any of these might land outside the folder, or be hidden in it.
        is_odd = "\\" in name or any(not part or part.startswith(".") for part in name.split("/"))
        if is_odd or not 0 <= saved < versions.LAST_TIME:
            raise Refused(
                _("Cannot restore {file}: its entry {name} is not saved work.", file=file, name=name)
            )
        if name.rpartition("/")[2].lower() not in files.NEVER_PACKED:
            packed.append(PackedFile(name, saved, archive.read(inside + name)))
    return Pack(file, versions.learner_in(manifest), packed)


def _destination(folder: Path, file: PackedFile) -> str:
    """A second copy of a lesson, or one that was packed from a folder further up, goes to the lesson."""
    parts = [files.safe_name(part) for part in file.name.split("/")]
    if (lesson := _SECOND_COPY.sub("", parts[-1]))[:2].isdigit() or (folder / lesson).is_file():
        parts[-1] = lesson
    if files.is_notebook(lesson) and (folder / lesson).is_file() and not folder.joinpath(*parts).exists():
        return lesson
    for count in range(1, len(parts)):
        while folder.joinpath(*parts[:count]).is_file():  # A file has the name of its folder.
            parts[count - 1] += "_"
    return "/".join(parts)


def _put_back(folder: Path, owner: Owner, arriving: dict[str, list[PackedFile]]) -> list[str]:
    outcome = Outcome()
    for name, packed in sorted(arriving.items()):
        copies = [Copy(found, one.saved) for one in packed if (found := _notebook_in(one))]
        if copies:
            _merge_notebook(folder, name, copies, owner, outcome)
        elif files.is_notebook(name) and (folder / name).exists():
            outcome.lines.append(_("{file} was damaged before it was packed, so yours stays.", file=name))
        else:
            _take_newest(folder, name, max(packed, key=lambda one: (one.saved, one.content)), outcome)
    files.write_whole(outcome.writes | {folder / LEARNER_FILE: owner.as_file()})
    return outcome.lines


def _notebook_in(file: PackedFile) -> Document | None:
    with suppress(UnreadableNotebook):
        return files.document_in(file.content) if files.is_notebook(file.name) else None
    return None


def _merge_notebook(folder: Path, name: str, copies: list[Copy], owner: Owner, outcome: Outcome) -> None:
    path, before = folder / name, None
    if here := _lesson_at(path, owner, name):
        before = merge.merge(Copy(files.document_in(path.read_bytes()), here.saved)).document
        copies = [here, *copies]
    else:
        _set_aside(folder, name, outcome)
        copies = sorted(copies, key=lambda copy: -copy.saved)
    merged = merge.merge(*copies, learner=owner.learner)
    if before and _work_in(before) == _work_in(merged.document):
        return
    outcome.writes[path] = files.as_bytes(merged.document), _date_after(copies)
    owner.packed.pop(name, None)
    if not before or _sources(before) != _sources(merged.document):
        outcome.lines.append(_("{file} is back.", file=readable(name)))
    outcome.lines += _contests(name, merged)


def _date_after(copies: Iterable[Copy]) -> float:
    """When the work was done, and a moment more, so that an open lesson sees that its file has changed."""
    return max(copy.saved for copy in copies) + 0.005


def _take_newest(folder: Path, name: str, file: PackedFile, outcome: Outcome) -> None:
    """A file that is no notebook has no history, so its date must do."""
    path = folder / name
    if path.is_file() and path.read_bytes() == file.content:
        return
    if path.is_dir() or (path.is_file() and path.stat().st_mtime > file.saved):
        outcome.lines.append(_("{file} is newer here, so it stays.", file=readable(name)))
        return
    outcome.lines.append(_("{file} is back.", file=readable(name)))
    _set_aside(folder, name, outcome)
    outcome.writes[path] = file.content, file.saved


def _set_aside(folder: Path, name: str, outcome: Outcome) -> None:
    if (path := folder / name).is_file() and (content := path.read_bytes()):
        kept = f"{REPLACED}/{zlib.crc32(content):08x}/{name}"
        outcome.writes[folder / kept] = content, path.stat().st_mtime
        words = _("The {file} that was here is now {copy}.", file=readable(name), copy=readable(kept))
        outcome.lines.append(words)


def _contests(name: str, merged: merge.Merged) -> Iterable[str]:
    for cell in merged.contested:
        yield _(
            "{file}: {cell} was changed in two places. You see the one that passed, or else the newer. "
            "The other is in My versions.",
            file=readable(name),
            cell=cell,
        )


def _lesson_at(path: Path, owner: Owner, name: str) -> Copy | None:
    with suppress(UnreadableNotebook, FileNotFoundError, IsADirectoryError):
        return owner.copy_of(path, name if path.name == Path(name).name else "")
    return None


def _is_left_over(file_name: str, lesson: str) -> bool:
    return file_name != lesson and re.sub(r"( \((restored|new)( \d+)?\))+", "", file_name) == lesson


def _is_edition(document: Document, edition: Document) -> bool:
    return all(merge.about(document).get(key) == merge.about(edition)[key] for key in ("format", "edition"))


def _holds_work(path: Path) -> bool:
    with suppress(UnreadableNotebook):
        document = files.read_document(path)
        return bool(merge.about(document)) and merge.has_work(document)
    return False


def _sources(document: Document) -> list[str]:
    return [cell["source"] for cell in document["cells"]]


def _work_in(document: Document) -> object:
    return _sources(document), {key: one["versions"] for key, one in versions.records_in(document).items()}
