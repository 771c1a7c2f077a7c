"""Notices that learners have saved, on this computer's disks and on network drives."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import watchfiles

from kit.classroom.collect.files import MAX_FOLDER_DEPTH
from kit.classroom.collect.noise import HIDDEN
from kit.classroom.run.process import UNSEEN

NETWORK = ("nfs", "cifs", "smb", "afp", "9p", "fuse", "webdav", "davfs", "ceph", "lustre", "vbox", "virtiofs")
TICK_SECONDS = 0.15
POLL_SECONDS = 1


def follow(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    """Several times a second: has anything changed in these paths, apart from the results in `out`?"""
    paths, out = [path.resolve() for path in paths], out.resolve()
    is_polled = os.environ.get("WATCHFILES_FORCE_POLLING") == "1" or is_on_a_network(paths)
    return (_poll if is_polled else _listen)(paths, out, stop)


def _listen(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    def matters(change: watchfiles.Change, name: str) -> bool:
        steps = [Path(name).relative_to(path).parts for path in paths if Path(name).is_relative_to(path)]
        return not Path(name).is_relative_to(out) and any(
            not any(map(HIDDEN.fullmatch, its)) for its in steps
        )

    changes = watchfiles.watch(
        *{path if path.is_dir() else path.parent for path in paths},
        watch_filter=matters,
        debounce=500,
        rust_timeout=round(1000 * TICK_SECONDS),
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    return map(bool, changes)


def _poll(paths: Sequence[Path], out: Path, stop: threading.Event) -> Iterator[bool]:
    """watchfiles' own polling misses a save in the same second as the last, or from a clock that is slow."""
    seen, when = set(_stamps(paths, out)), time.monotonic()
    while not stop.wait(TICK_SECONDS):
        before = seen
        if time.monotonic() - when >= POLL_SECONDS:
            seen, when = set(_stamps(paths, out)), time.monotonic()
        yield seen != before


def _stamps(paths: Sequence[Path], out: Path, depth: int = 0) -> Iterator[tuple[Path, int, int]]:
    for path in paths:
        with suppress(OSError):  # It may be gone by now, or somebody else's.
            status = path.lstat()
            if path.is_symlink() or not path.is_dir() or depth > MAX_FOLDER_DEPTH:
                yield path, status.st_mtime_ns, status.st_size
            else:
                yield path, 0, 0  # A folder's own date also changes with its hidden files.
                inside = [one for one in path.iterdir() if one != out and not HIDDEN.fullmatch(one.name)]
                yield from _stamps(inside, out, depth + 1)


def is_on_a_network(paths: Sequence[Path]) -> bool:
    """There the system does not hear of what other computers save, so the folders must be polled."""
    mounts = []
    with suppress(*UNSEEN):
        mounts = psutil.disk_partitions(all=True)
    remote = [
        Path(one.mountpoint)
        for one in mounts
        if one.fstype.lower().startswith(NETWORK) or "remote" in one.opts.split(",")
    ]
    return any(
        str(path).startswith("\\\\")
        or any(path.is_relative_to(one) or one.is_relative_to(path) for one in remote)
        for path in paths
    )
