"""`kit.pack` and `kit.restore`: carry work to another computer, or to the teacher, and bring it back.

A pack is a zip of the lessons and the files that they use. Its manifest says whose they are, and when each
was saved. Format 1 has only the notebooks of one folder, and formats 1 and 2 have no id for the learner.
"""

import itertools
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from kit import templating
from kit.language import _
from kit.learner_code import guard
from kit.tutor.lessons import lesson_in
from kit.tutor.saved_work import answers, files, isolation, kernel, merge, restoring, versions
from kit.tutor.saved_work.files import OUTBOX, UnreadableNotebook, readable
from kit.tutor.saved_work.restoring import PACK_FORMAT, Owner
from kit.tutor.saved_work.versions import LEARNER_FILE, MANIFEST, Learner

MAX_FILES = 1000
MAX_LOOKED_AT = 20_000  # The lessons may lie in a home folder.
MAX_NOTEBOOK_BYTES = 200 * 2**20  # of all notebooks together
MAX_OTHER_BYTES = 50 * 2**20
MAX_OUTPUT_BYTES = 5 * 2**20  # of one notebook


@dataclass(frozen=True, repr=False)
class Packed(os.PathLike[str]):
    """A zip of a learner's work. It serves as a path, and shows as a download link."""

    path: Path
    warnings: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()  # Sentences on what is in it, and what is not.

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        where = f"{OUTBOX}/{readable(self.path.name)}"
        done = _("Your saved work is in {file}. Download it and keep it.", file=where)
        return _printable("\n".join([done, *self.contents, *self.warnings]))

    def _repr_html_(self) -> str:
        name = readable(self.path.name)
        link = f"{OUTBOX}/{quote(name)}"
        return templating.render("tutor/templates/packed.html", name=name, link=link, packed=self)


@guard.idle_while_loading
def pack(name: str | None = None) -> Packed:
    """Zip your lessons, and the files that they use. Your name is needed only the first time."""
    _refuse_while_checking()
    if not isinstance(name, str | None):
        raise TypeError(_('Put your name in quotes, like this: kit.pack("Ada Lovelace")'))
    here = files.lessons_folder()
    owner, warnings = _owner(here, (name or "").strip())
    chosen = _Choice(here, owner)
    chosen.make()
    stem = files.safe_name(owner.learner.name[:60]).strip(". ")
    target = here / OUTBOX / f"{stem or 'my-lessons'}.zip"
    files.write_whole({here / LEARNER_FILE: owner.as_file()})
    target.parent.mkdir(exist_ok=True)
    write_zip(target, owner.learner, chosen.contents)
    contents = [_("It holds: {files}", files=_listed(chosen.contents, 40))]
    if chosen.unused:
        contents.append(_("Left out, because no lesson uses them: {files}", files=_listed(chosen.unused)))
    if chosen.too_big:
        names = _listed(chosen.too_big)
        warnings.append(_("Left out, because too big, too many or unreadable: {files}", files=names))
    if chosen.cleared:
        names = _listed(chosen.cleared)
        warnings.append(_("Packed with all its code, but without its huge outputs: {files}", files=names))
    return Packed(target, (*kernel.warnings(), *warnings), tuple(contents))


@guard.idle_while_loading
def restore(path: str | os.PathLike[str] | None = None, *, mine: bool = False) -> None:
    """Merge a zip that `pack` made, or a notebook, into your lessons. No answer is lost.

    With no path, it uses every such zip beside the lessons. `mine` takes work that is not known to be yours.
    """
    _refuse_while_checking()
    here = files.lessons_folder()
    if path is not None and not Path(path).exists():
        path = here / path
    paths = restoring.zips_in(here) if path is None else [Path(path)]
    if not paths:
        nothing = _("There is no zip from kit.pack() here. Drag yours into the list of files.")
        raise FileNotFoundError(files.out_of_sight() or nothing)
    try:
        lines = restoring.bring_back(here, paths, mine=mine)
    except restoring.SomebodyElses as doubt:
        call = f"kit.restore({readable(os.fspath(path or paths[0].name))!r}, mine=True)"
        advice = _(
            "If both it and the lessons here are yours, run {call}. If the lessons here are somebody else's, "
            "get your own with: kit start FOLDER",
            call=call,
        )
        raise ValueError(f"{doubt}\n{advice}") from None
    print(_printable("\n".join(lines)))


def for_page(name: str) -> str:
    """`pack` for the button in the page, which gets JSON."""
    try:
        packed = pack(name)
    except OSError as problem:
        return json.dumps({"problem": str(problem)})
    return json.dumps(
        {"zip": f"{OUTBOX}/{readable(packed.path.name)}", "lines": packed.contents + packed.warnings}
    )


def write_zip(target: Path, learner: Learner, contents: Mapping[Path, tuple[bytes, float]]) -> None:
    """If it fails, an earlier zip of that name stands, and no half of a new one is left."""
    named = {readable(path.as_posix()).replace("\\", "_"): content for path, content in contents.items()}
    saved = {name: min(max(when, 0), versions.LAST_TIME - 1) for name, (_content, when) in named.items()}
    manifest = {"format": PACK_FORMAT, "id": learner.id, "name": learner.name or None, "saved": saved}
    with files.replacing(target) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for name, (content, _when) in named.items():
            archive.writestr(name, content)


def _refuse_while_checking() -> None:
    if isolation.is_checking():
        raise RuntimeError(_("Notebooks are not packed or restored while your code is being checked."))


def _owner(here: Path, name: str) -> tuple[Owner, list[str]]:
    owner, warnings = Owner.of(here), []
    before = owner.learner
    if not restoring.is_same_name(name, before.name):
        # Under the old id, this would take the place of the other learner's hand-in.
        warnings.append(_("The work in this folder was packed as that of {name} before.", name=before.name))
        before = Learner()
    owner.learner = Learner(before.id or restoring.new_id(), name or before.name)
    if not owner.learner.name:
        warnings.append(_('It has no name. For your teacher, give yours: kit.pack("Ada Lovelace")'))
    return owner, warnings


@dataclass
class _Choice:
    """What goes into a pack, and what does not. Paths are from the lessons' folder."""

    here: Path
    owner: Owner
    contents: dict[Path, tuple[bytes, float]] = field(default_factory=dict)
    unused: list[Path] = field(default_factory=list)
    too_big: list[Path] = field(default_factory=list)
    cleared: list[Path] = field(default_factory=list)

    def make(self) -> None:
        found = itertools.islice(files.work_in(self.here, zips=True), MAX_LOOKED_AT)
        rest = [path.relative_to(self.here) for path in found if path.name not in files.NEVER_PACKED]
        used = [place for place in rest if self._is_lesson(place)]
        if not used:
            nothing = _("There is no saved notebook in {folder} to pack.", folder=self.here)
            raise FileNotFoundError(files.out_of_sight() or nothing)
        while used:  # A helper may use another.
            rest = sorted(set(rest) - set(used), key=lambda place: (len(place.parts), place))
            is_named = _Names("\n".join([self._add(place) for place in used]))
            used = [place for place in rest if is_named(place)]
        own_packs = restoring.zips_in(self.here)
        self.unused = [place for place in rest if self.here / place not in own_packs]

    def _is_lesson(self, place: Path) -> bool:
        """One of the course's notebooks, or any other with an answer in it."""
        if not files.is_notebook(place.name) or place.parts[0] in ("solutions", restoring.REPLACED):
            return False
        if len(place.parts) == 1 and lesson_in(place.name):
            return True
        try:
            document = files.read_document(self.here / place)
        except UnreadableNotebook:
            return False
        whose = versions.learner_in(document).id
        if len(place.parts) > 1 and whose not in ("", self.owner.learner.id, *self.owner.also):
            return False
        return bool(merge.about(document) or answers.written_in(_code_of(document)))

    def _add(self, place: Path) -> str:
        """Pack one file if there is room, and give its code."""
        path, is_notebook = self.here / place, files.is_notebook(place.name)
        alike = [
            content
            for one, (content, _when) in self.contents.items()
            if files.is_notebook(one.name) == is_notebook
        ]
        room = (MAX_NOTEBOOK_BYTES if is_notebook else MAX_OTHER_BYTES) - sum(map(len, alike))
        content, code = None, ""
        with suppress(OSError):
            if is_notebook:
                content, code = self._notebook(place)
            elif path.stat().st_size <= room:
                content = path.read_bytes()
                code = content.decode(errors="replace") if path.suffix == ".py" else ""
        if content is None or len(content) > min(room, files.MAX_BYTES) or len(alike) >= MAX_FILES:
            self.too_big.append(place)
        else:
            self.contents[place] = content, path.stat().st_mtime
        return code

    def _notebook(self, place: Path) -> tuple[bytes, str]:
        """With its history brought up to date, which the folder remembers in case the editor doesn't."""
        name = place.as_posix()
        try:
            copy = self.owner.copy_of(self.here / place, name)
        except UnreadableNotebook:
            return (self.here / place).read_bytes(), ""
        document = merge.merge(copy, learner=self.owner.learner).document
        self.owner.remember(name, document)
        if len(content := files.as_bytes(document)) > MAX_OUTPUT_BYTES:
            document["metadata"].pop("widgets", None)
            for cell in document["cells"]:
                if len(str(cell.get("outputs"))) > MAX_OUTPUT_BYTES / len(document["cells"]):
                    cell["outputs"] = []
            if len(content) > len(content := files.as_bytes(document)):
                self.cleared.append(place)
        return content, "\n".join(_code_of(document))


def _code_of(document: merge.Document) -> list[str]:
    return [cell["source"] for cell in document["cells"] if cell.get("cell_type", "code") == "code"]


class _Names:
    """Whether some code names a file: as a module, in a text or in a magic. site/static/work.js agrees."""

    def __init__(self, code: str) -> None:
        imports = " ".join(re.findall(r"(?m)^\s*(?:from|import) .*", code))
        self.modules = set(re.findall(r"\w+", imports))
        texts = [text for _quote, text in re.findall(r"""(["'])(.*?)\1""", code)]
        self.texts = {text.replace("\\", "/").removeprefix("./") for text in texts}
        self.texts |= {word for line in re.findall(r"(?m)^\s*[%!].*", code) for word in line.split()}

    def __call__(self, place: Path) -> bool:
        name = readable(place.as_posix())
        if name.endswith(".py"):
            module = name.removesuffix(".py").removesuffix("/__init__")
            if self.modules.issuperset(module.split("/")):
                return True
        return name in self.texts or self.texts.issuperset(name.split("/"))


def _listed(places: Iterable[Path], most: int = 10) -> str:
    names = [readable(place.as_posix()) for place in places]
    return ", ".join(names[:most]) + (f", ... ({len(names)})" if len(names) > most else "")


def _printable(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)
