"""What runs inside a worker of either box, around the module that says what the box is for.

That module has `prepare(shared)`, for all that is the same for every student, and `begin(order, send)`, which
loads one student's code. `begin` may return a generator function, which then holds one conversation after
another: it is called with the first message, and `yield` gives it the next. After each conversation the box
puts the worker's memory back as it was after `begin`.
"""

import json
import os
import random
import sys
from base64 import b64decode
from collections.abc import Callable, Generator, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

Send = Callable[..., None]
Conversation = Generator[None, dict[str, Any], None]

_chance = random.Random(0)


class Host:
    def __init__(self, module: str, shared: Path) -> None:
        sys.path.append(str(shared))
        self._module = import_module(module)
        self._module.prepare(shared)
        self._conversation: Conversation | None = None

    def begin(self, order: dict[str, Any], send: Send) -> None:
        write_files(Path.cwd(), order.get("files", {}))
        sys.path.append(os.getcwd())  # As in a kernel, a notebook can import the student's own modules.
        _tame_chance()
        self._send = send
        self._converse = self._module.begin(order, send)
        self._files = _files_here()

    def hear(self, message: dict[str, Any]) -> bool:
        """Pass a message on. False once the conversation is over."""
        try:
            if self._conversation:
                self._conversation.send(message)
            else:
                self._conversation = conversation = self._converse(message)
                next(conversation)
        except StopIteration:
            return False
        return True

    def say_whether_fresh(self) -> None:
        """Files are not put back, so a worker whose folder has changed must be replaced."""
        self._send(fresh=_files_here() == self._files)


class BrowserHost(Host):
    """What static/worker.js calls. Messages come and go as text."""

    def __init__(self, purpose_file: str) -> None:
        purpose = json.loads(Path(purpose_file).read_bytes())
        shared = Path("/shared")
        shared.mkdir()
        write_files(shared, purpose["shared"])
        super().__init__(purpose["module"], shared)

    def begin_with(self, line: str, post: Callable[[str], None]) -> None:
        self.begin(json.loads(line), lambda **message: post(json.dumps(message)))

    def hear_line(self, line: str) -> bool:
        return self.hear(json.loads(line))


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b64decode(content))


def seed_chance(seed: int) -> None:
    _chance.seed(seed)
    random.seed()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(_chance.getrandbits(32))


def _tame_chance() -> None:
    """Have `random.Random()`, `random.seed()`, `secrets` and `uuid` follow `seed_chance` too."""
    usual = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, _chance.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = partial(seed, vars(random)["_inst"])
    vars(os)["urandom"] = vars(random)["_urandom"] = _chance.randbytes
    seed_chance(0)


def _files_here() -> list[tuple[str, int, int]]:
    paths = [os.path.join(folder, name) for folder, _inner, names in os.walk(".") for name in (".", *names)]
    return [(path, os.lstat(path).st_ctime_ns, os.lstat(path).st_size) for path in paths]
