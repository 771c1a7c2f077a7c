"""The box on Linux: a process and a folder for each student, watched from outside. See server.py."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from kit.classroom.run import sandbox
from kit.classroom.run.box import (
    MB,
    Box,
    Cause,
    Limits,
    Message,
    Purpose,
    Stopped,
    Worker,
    as_text,
    failed_to_start,
    read_message,
)
from kit.classroom.run.inside import write_files
from kit.errors import CommandError
from kit.language import _

LOOK_EVERY = 0.2  # seconds
MAX_PROCESSES = 16
MAX_FILES = 2000
START = "from kit.classroom.run.server import main; main()"  # not text


class ProcessBox(Box):
    """`bubblewrap` is that program's path. Without it, only the limits hold."""

    def __init__(self, purpose: Purpose, lanes: int, bubblewrap: str | None) -> None:
        super().__init__(purpose, lanes)
        self.bubblewrap = bubblewrap
        self._scratch = tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True)
        self.shared = Path(self._scratch.name).resolve() / "shared"
        self._idle: list[_Server] = []

    async def open(self) -> None:
        self.shared.mkdir()
        write_files(self.shared, as_text(self.purpose.shared))

    @asynccontextmanager
    async def start(self, order: Message) -> AsyncIterator[Worker]:
        server = self._idle.pop() if self._idle else _Server(self)
        is_clean = False
        try:
            reader, writer = await server.fork()
            try:
                process = _Process(reader, writer, server, self.limits)
                process.send(**order)
                yield process
            finally:
                writer.transport.abort()
            # Without a sandbox the folder is on a disk, and the code may have failed for want of room.
            if not self.bubblewrap and shutil.disk_usage(self.shared).free < MB:
                raise CommandError(_("The disk that holds {folder} is full.", folder=tempfile.gettempdir()))
            is_clean = await server.clear()
        finally:
            if is_clean:
                self._idle.append(server)
            else:
                server.close()

    async def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._scratch.cleanup()


class _Server:
    """The teacher's side of a server, which serves one student after another."""

    def __init__(self, box: ProcessBox) -> None:
        self._is_sandboxed = bool(box.bubblewrap)
        self._folder = Path(tempfile.mkdtemp(dir=box.shared.parent))
        self._log = self._folder.with_suffix(".log")
        self._has_started = False
        self._control, theirs = socket.socketpair()
        self._control.setblocking(False)
        arguments = [box.purpose.module, str(box.shared), json.dumps(asdict(box.limits))]
        with theirs, self._log.open("wb") as log:
            self._popen = subprocess.Popen(
                sandbox.command(box.bubblewrap, self._folder, START, *arguments, readable=box.shared),
                cwd=self._folder,
                env=sandbox.environment(self._folder),
                stdin=theirs.fileno(),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    async def fork(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if not (self._has_started or await self._is_ready()):
            raise failed_to_start(self._log.read_text(encoding="utf-8", errors="replace"))
        self._has_started = True
        ours, theirs = socket.socketpair()
        with theirs, suppress(OSError):
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        return await asyncio.open_connection(sock=ours, limit=Limits.message)

    async def clear(self) -> bool:
        """Have the server clear the student away. False if anything may be left."""
        with suppress(OSError):
            self._control.send(b"-")
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY):
                    return await self._is_ready()
            kill(self.students_processes())  # The server waits for them all.

    def close(self) -> None:
        kill(self._descendants())
        # A sandbox ends by itself, once nothing at all is left inside it.
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(timeout=5 if self._is_sandboxed else 0)
        self._popen.kill()
        self._popen.wait()
        self._control.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def students_processes(self) -> list[psutil.Process]:
        return self._descendants()[1:] if self._is_sandboxed else self._descendants()

    def file_sizes(self) -> Iterator[int]:
        """A sandbox has its folder in memory, where only its first process leads to it."""
        waiting = [str(self._folder)]
        if self._is_sandboxed:
            waiting = [f"/proc/{server.pid}/cwd" for server in self._descendants()[:1]]
        while waiting:
            with suppress(OSError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    yield entry.stat(follow_symlinks=False).st_size

    async def _is_ready(self) -> bool:
        with suppress(OSError):
            return await asyncio.get_running_loop().sock_recv(self._control, 1) == b"+"
        return False

    def _descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return psutil.Process(self._popen.pid).children(recursive=True)
        return []


class _Process:
    """One student's process, which writes a line whenever it starts or ends a step."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, server: _Server, limits: Limits
    ) -> None:
        self._reader, self._writer, self._server, self._limits = reader, writer, server, limits
        self._cpu: dict[psutil.Process, float] = {}  # Every process seen so far, and its processor time then.
        self._looked = self._measured = time.monotonic()
        self._spent = self._spent_before = 0.0
        self._breach: Cause | None = None

    def send(self, **message: object) -> None:
        # Waiting for us is not charged. But after 1 s a look is due, or quick steps would add up to one.
        if time.monotonic() - self._measured < 1:
            self._looked = time.monotonic()
        self._writer.write(json.dumps(message).encode() + b"\n")

    async def receive(self) -> Message:
        line = None
        is_silent = False
        while line is None:
            if not self._breach and time.monotonic() - self._looked >= LOOK_EVERY:
                self._look(is_silent)
            line = await self._line()
            is_silent = True
        if not line:
            raise Stopped(self._breach or "crash", self._limits)
        self._spent_before = self._spent
        return read_message(line, self._limits)

    async def _line(self) -> bytes | None:
        """The next line, an empty one if there will be no more, or None if it has not come yet."""
        try:
            # After a breach, what was sent before it is still read, to find the step that is to blame.
            async with asyncio.timeout(2 if self._breach else LOOK_EVERY):
                return await self._reader.readline()
        except TimeoutError:
            return b"" if self._breach else None
        except ConnectionError:
            return b""
        except ValueError:
            raise Stopped("garbled", self._limits) from None

    def _look(self, is_silent: bool) -> None:
        """Running out of time raises at once. Any other breach ends the processes."""
        family, limits = self._server.students_processes(), self._limits
        memory = self._measure(family, is_silent)
        is_slow = self._spent - self._spent_before > limits.seconds
        if is_slow or self._spent > limits.slow_steps * limits.seconds:
            raise Stopped("time", limits)
        if memory > limits.memory:
            self._breach = "memory"
        elif len(family) > MAX_PROCESSES:
            self._breach = "processes"
        elif self._has_written_too_much():
            self._breach = "disk"
        if self._breach:
            kill(family)

    def _measure(self, family: list[psutil.Process], is_silent: bool) -> int:
        """Charge working and sleeping, but not waiting for a busy processor. Gives the memory used."""
        memory, cpu, is_asleep = 0, 0.0, is_silent
        for member in family:
            with suppress(psutil.Error), member.oneshot():
                used = sum(member.cpu_times()[:2])
                cpu += used - self._cpu.get(member, 0)
                self._cpu[member] = used
                memory += member.memory_info().rss
                if member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
                    is_asleep = False
        now = time.monotonic()
        slept = min(now - self._looked, 2 * LOOK_EVERY) if is_asleep else 0
        self._spent += max(cpu, slept)
        self._looked = self._measured = now
        return memory

    def _has_written_too_much(self) -> bool:
        written = 0
        for count, size in enumerate(self._server.file_sizes()):
            written += size
            if written > self._limits.disk or count > MAX_FILES:
                return True
        return False


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
