"""What a teacher has chosen for a folder of lessons, in its `kit.toml`."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from kit.language import _


@dataclass(frozen=True)
class Settings:
    solutions: bool = True


def read(folder: Path = Path()) -> Settings:
    """A file with a slip in it raises ValueError, so that a setting is never ignored in silence."""
    try:
        chosen = tomllib.loads((folder / "kit.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError) as error:
        text = _("kit.toml can't be read ({error}). It should say: solutions = false", error=error)
        raise ValueError(text) from None
    for name, value in chosen.items():
        if name not in (field.name for field in fields(Settings)):
            text = _("kit.toml has no setting called {name}. It should say: solutions = false", name=name)
            raise ValueError(text)
        if name == "solutions" and not isinstance(value, bool):
            text = _(
                "In kit.toml, solutions must be true or false, with no quotes, not {value}.",
                value=repr(value),
            )
            raise ValueError(text)
    return Settings(**chosen)


def solutions_allowed() -> bool:
    """False with KIT_SOLUTIONS=off, or with `solutions = false` in a kit.toml beside the lessons."""
    return os.environ.get("KIT_SOLUTIONS", "").lower() not in ("off", "0", "false", "no") and read().solutions
