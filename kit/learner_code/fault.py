"""How a learner's code went wrong, where, and the words for it."""

import linecache
import os
import re
import sysconfig
from dataclasses import dataclass, field
from functools import lru_cache
from types import FrameType
from typing import Literal

Kind = Literal["unsolved", "exception", "endless", "memory", "recursion", "sleep", "input", "exit", "slow"]

KIT_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
# Python's own files may go by another path than the one it reports, as under Homebrew or in a zip.
_STANDARD = {
    sysconfig.get_path("stdlib"),
    os.path.dirname(re.compile.__code__.co_filename).removesuffix(os.sep + "re"),
}
_LIBRARIES = (
    KIT_FOLDER,
    "<frozen ",
    *(path + os.sep for known in _STANDARD for path in (known, os.path.realpath(known))),
)
_WORDS: dict[Kind, str] = {
    "unsolved": "is not written yet",
    "exception": "stopped with an error",
    "endless": "never finishes, so it was stopped",
    "memory": "keeps using more and more memory, so it was stopped",
    "recursion": "keeps calling itself and never comes back, so it was stopped",
    "slow": "is so slow that the check had to stop before it had tried every case",
    "sleep": "waits with sleep() instead of answering, so it was stopped",
    "input": "calls input(), but nobody is there to type",
    "exit": "tries to exit Python instead of returning an answer",
}


@lru_cache(maxsize=4096)
def is_library(filename: str) -> bool:
    return filename.startswith(_LIBRARIES) or "site-packages" in filename or "dist-packages" in filename


def is_learners(frame: FrameType) -> bool:
    """Is this frame running code that is neither the kit's nor a library's?"""
    filename = frame.f_code.co_filename
    if filename == "<string>":  # Named tuples and data classes generate their methods under this name.
        return not str(frame.f_globals.get("__name__")).startswith(("kit.", "namedtuple_"))
    return not is_library(filename)


def shorten(text: str, limit: int = 200) -> str:
    """The text, cut to the limit and without memory addresses, which differ from run to run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limit * 2])
    return text if len(text) <= limit else text[: limit - 3] + "..."


@dataclass(frozen=True)
class Place:
    """A line of a learner's code."""

    function: str
    number: int
    source: str

    @classmethod
    def of(cls, frame: FrameType, number: int) -> "Place":
        source = linecache.getline(frame.f_code.co_filename, number, frame.f_globals).strip()
        return cls(frame.f_code.co_qualname.partition(".<locals>.<")[0], number, shorten(source, 120))

    def __str__(self) -> str:
        where = f"line {self.number}" + ("" if self.function.startswith("<") else f", in {self.function}")
        return f"{where}: {self.source}" if self.source else where


@dataclass(frozen=True)
class Fault:
    """Why a call gave no answer."""

    kind: Kind
    place: Place | None = None
    error: BaseException | None = field(default=None, compare=False)

    @property
    def error_text(self) -> str:
        try:
            detail = shorten(str(self.error))
        except Exception:  # A learner's own exception class may fail even at this.
            detail = ""
        return type(self.error).__name__ + (f": {detail}" if detail else "")

    @property
    def words(self) -> str:
        """What happened, to follow "Your function"."""
        return _WORDS[self.kind] + (f" ({self.error_text})" if self.kind == "exception" else "")

    def describe(self, name: str) -> str:
        """A sentence or two about the learner's function of this name."""
        look = f" Look at {self.place}" if self.place and self.kind != "unsolved" else ""
        return f"Your {name} {self.words}.{look}"
