"""What the kit itself writes about a learner: in a pack, in their folder of lessons, and in a notebook."""

import json
from contextlib import suppress

from kit.classroom.collect import names
from kit.classroom.collect.files import File, Folder, Node, Parser
from kit.tutor.saved_work import versions
from kit.tutor.saved_work.versions import LAST_TIME, LEARNER_FILE, MANIFEST, Learner


def packer(node: Node) -> Learner | None:
    """Who made this pack. None if it is no pack."""
    while isinstance(node, Folder) and len(node.children) == 1 and node.folders:
        inner = node.children[0]  # Safari unzips a download, and the learner zips it again.
        if names.is_a_collection(node.name) or names.person(node.name) not in ("", names.person(inner.name)):
            return None
        node = inner
    manifest = _json_in(node, MANIFEST)
    return None if manifest is None else _tidy(versions.learner_in(manifest))


def is_one_learners(folder: Folder) -> bool:
    return packer(folder) is not None or _json_in(folder, LEARNER_FILE) is not None


def signature(node: Node, parser: Parser) -> Learner:
    """Whom this work names inside, if it names only one learner."""
    if isinstance(node, File):
        return _tidy(versions.learner_in(parser.contents(node).document))
    if own := packer(node):
        return own
    if (own_file := _json_in(node, LEARNER_FILE)) is not None:
        return _tidy(versions.learner_in(own_file))
    inside = {signature(child, parser) for child in node.children} - {Learner()}
    return max(inside) if len({one.id or one.name for one in inside}) == 1 else Learner()


def restore_times(folder: Folder) -> None:
    """A zip's own times are too coarse to tell which of two copies is newer."""
    if saved := versions.field(_json_in(folder, MANIFEST), "saved"):
        times = {names.readable(f"{folder.where}/{name}"): time for name, time in saved.items()}
        for file in folder.files():
            if isinstance(time := times.get(file.where), int | float) and 0 <= time < LAST_TIME:
                file.modified = time
    for child in folder.folders:
        restore_times(child)


def _tidy(learner: Learner) -> Learner:
    return Learner(names.readable(learner.id)[:100], names.readable(learner.name).strip()[:100])


def _json_in(node: Node, name: str) -> object:
    """None if there is no such file."""
    for child in node.children if isinstance(node, Folder) else []:
        if isinstance(child, File) and child.name == name:
            with suppress(ValueError, RecursionError):
                return json.loads(child.content()) or {}
            return {}
    return None
