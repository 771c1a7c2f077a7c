"""Zips from `kit.pack("Zofia")`, which hold the learner's name and the time at which each file was saved."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kit.classroom.collect import names
from kit.classroom.collect.files import File, FileIndex, Folder, Node
from kit.classroom.collect.students import Claim
from kit.language import _
from kit.tutor.saved_work.versions import MANIFEST

TITLE = _("zips from kit.pack()")


def recognizes(folder: Folder, index: FileIndex) -> bool:
    return any(map(typed_name, folder.children))


def claims(folder: Folder, index: FileIndex) -> Iterator[Claim]:
    for child in folder.children:
        if typed := typed_name(child):
            # Two who both typed "Ana" are kept apart if the zips were renamed "Ana Li" and "Ana Ruiz".
            outside = names.person(child.name)
            is_fuller = (
                names.words(typed) < names.words(outside) and not names.words(outside) & names.WORK_WORDS
            )
            yield Claim(child, outside if is_fuller else typed)


def typed_name(node: Node) -> str | None:
    """The name in a pack, which may be empty. None if this is no pack."""
    while isinstance(node, Folder) and len(node.children) == 1 and node.folders:
        inner = node.children[0]  # Safari unzips a download, and the learner zips it again.
        is_wrapper = names.names_the_work(node.name) and not names.names_a_batch(node.name)
        if not (is_wrapper or names.person(inner.name) == names.person(node.name)):
            return None
        node = inner
    if (manifest := _manifest(node)) is None:
        return None
    name = manifest.get("name")
    return names.readable(name).strip()[:100] if isinstance(name, str) else ""


def restore_times(folder: Folder) -> None:
    """A zip's own times are too coarse to tell which of two copies is newer."""
    if isinstance(saved := (_manifest(folder) or {}).get("saved"), dict):
        times = {names.readable(f"{folder.where}/{name}"): time for name, time in saved.items()}
        for file in folder.files():
            if isinstance(time := times.get(file.where), int | float) and 0 <= time < 2**33:
                file.modified = time
    for child in folder.folders:
        restore_times(child)


def _manifest(node: Node) -> dict[str, Any] | None:
    if isinstance(node, File):
        return None
    for child in node.children:
        if isinstance(child, File) and child.name == MANIFEST and child.path:
            with suppress(ValueError, RecursionError, PermissionError):
                if isinstance(manifest := json.loads(child.path.read_bytes()), dict):
                    return manifest
            return {}
    return None
