"""How a learner's code went wrong, where, and the words for it."""

import linecache
import os
import re
import sysconfig
from dataclasses import dataclass, field
from functools import lru_cache
from types import FrameType
from typing import Literal

from kit.language import _

Kind = Literal["unsolved", "exception", "endless", "memory", "recursion", "sleep", "input", "exit", "slow"]

KIT_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep
# Python's own files may go by another path than the one it reports, as under Homebrew or in a zip.
_STANDARD = {
    sysconfig.get_path("stdlib"),
    os.path.dirname(re.compile.__code__.co_filename).removesuffix(os.sep + "re"),
}
_LIBRARIES = (
    KIT_FOLDER,
    "<frozen ",  # not text
    *(path + os.sep for known in _STANDARD for path in (known, os.path.realpath(known))),
)
_SENTENCES: dict[Kind, str] = {
    "unsolved": _("Your {name} is not written yet, or it still has the line raise NotImplementedError."),
    "exception": _("Your {name} stopped with an error ({error})."),
    "endless": _("Your {name} never finishes, so it was stopped."),
    "memory": _("Your {name} keeps using more and more memory, so it was stopped."),
    "recursion": _("Your {name} keeps calling itself and never comes back, so it was stopped."),
    "slow": _("Your {name} is so slow that the check had to stop before it had tried every case."),
    "sleep": _("Your {name} waits with sleep() instead of answering, so it was stopped."),
    "input": _("Your {name} calls input(), but nobody is there to type."),
    "exit": _("Your {name} tries to exit Python instead of returning an answer."),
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


def too_many_steps(name: str, steps: int) -> str:
    return _(
        "Your {name} thinks for too long, or never finishes. The limit of steps for one action is {steps}.",
        name=name,
        steps=steps,
    )


def shorten(text: str, limit: int = 200) -> str:
    """The text, cut to the limit and without memory addresses, which differ from run to run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text[: limit * 2])  # not text
    return text if len(text) <= limit else text[: limit - 3] + "..."


def error_text(error: BaseException | None) -> str:
    try:
        detail = shorten(str(error.msg if isinstance(error, SyntaxError) else error))
    except Exception:  # A learner's own exception class may fail even at this.
        detail = ""
    return type(error).__name__ + (f": {detail}" if detail else "")


@dataclass(frozen=True)
class CodeLine:
    """A line of a learner's code."""

    function: str
    number: int
    source: str
    cell: int | str | None = None

    @classmethod
    def within(
        cls, text: str, number: int, function: str = "<cell>", cell: int | str | None = None
    ) -> "CodeLine":
        source = "".join(text.splitlines()[number - 1 : number]).strip()
        return cls(function, number, shorten(source, 120), cell)

    @classmethod
    def of(cls, frame: FrameType, number: int) -> "CodeLine":
        source = linecache.getline(frame.f_code.co_filename, number, frame.f_globals).strip()
        return cls(frame.f_code.co_qualname.partition(".<locals>.<")[0], number, shorten(source, 120))

    def __str__(self) -> str:
        if self.cell:
            return self._quoting(_("line {line} of code cell {cell}", line=self.number, cell=self.cell))
        if self.function.startswith("<"):
            return self._quoting(_("line {line}", line=self.number))
        return self._quoting(_("line {line}, in {name}", line=self.number, name=self.function))

    @property
    def pointer(self) -> str:
        if self.function.startswith("<"):
            return self._quoting(_("Look at line {line}", line=self.number))
        return self._quoting(_("Look at line {line}, in {name}", line=self.number, name=self.function))

    def _quoting(self, label: str) -> str:
        return f"{label}: {self.source}" if self.source else label


@dataclass(frozen=True)
class Fault:
    """Why a call gave no answer."""

    kind: Kind
    place: CodeLine | None = None
    error: BaseException | None = field(default=None, compare=False)

    @property
    def error_text(self) -> str:
        return error_text(self.error)

    def describe(self, name: str) -> str:
        """A sentence or two about the learner's function of this name."""
        # An unwritten helper is named, rather than the function that called it.
        if self.kind == "unsolved" and self.place and self.place.function.isidentifier():
            name = self.place.function
        sentence = _SENTENCES[self.kind].format(name=name, error=self.error_text)
        if not self.place or self.kind == "unsolved":
            return sentence
        return sentence + " " + self.place.pointer
