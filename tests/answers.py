"""Learners' answers for the tests: from source text, or from the model-labelled files in tests/data."""

import linecache
import re
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple


def defined(source, name=None, **variables):
    """The last function that the source defines, or the named one, as if it had been run in a cell."""
    source = dedent(source)
    filename = f"<answer {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "__main__", **variables}
    exec(compile(source, filename, "exec"), namespace)
    return namespace[name or re.findall(r"^def (\w+)", source, re.MULTILINE)[-1]]


class Answer(NamedTuple):
    exercise: str
    expect: str
    kind: str
    source: str

    def function(self):
        return defined(self.source, self.exercise)


def read_answers(filename):
    text = (Path(__file__).parent / "data" / filename).read_text(encoding="utf-8")
    blocks = re.findall(
        r"^# %% exercise=(\w+) expect=(\w+) kind=(\S+).*?\n(.*?)(?=^# %%|\Z)", text, re.S | re.M
    )
    return [Answer(*block) for block in blocks]
