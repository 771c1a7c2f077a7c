"""What a teacher has chosen for a folder of lessons, in its `kit.toml`."""

import os
import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from kit import language
from kit.language import _

EXAMPLE = '\nsolutions = false\nlanguage = "pl"'


@dataclass(frozen=True)
class Settings:
    solutions: bool = True
    language: str | None = None


def read(folder: Path = Path()) -> Settings:
    """A file with a slip in it raises ValueError, so that a setting is never ignored in silence."""
    try:
        chosen = tomllib.loads((folder / "kit.toml").read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError) as error:
        text = _(
            "kit.toml can't be read ({error}). Its lines look like these: {lines}", error=error, lines=EXAMPLE
        )
        raise ValueError(text) from None
    for name, value in chosen.items():
        if name not in (field.name for field in fields(Settings)):
            text = _(
                "kit.toml has no setting called {name}. Its lines look like these: {lines}",
                name=name,
                lines=EXAMPLE,
            )
            raise ValueError(text)
        if name == "solutions" and not isinstance(value, bool):
            text = _(
                "In kit.toml, solutions must be true or false, with no quotes, not {value}.",
                value=repr(value),
            )
            raise ValueError(text)
        if name == "language":
            check_language(value)
    return Settings(**chosen)


def check_language(code: object) -> None:
    if code not in language.known():
        known = ", ".join(language.known())
        raise ValueError(
            _("The kit has no language called {code}. It has: {known}.", code=repr(code), known=known)
        )


def remember_language(folder: Path) -> None:
    """Note the language that is being spoken in the folder's kit.toml, and keep the rest of that file."""
    file, code = folder / "kit.toml", language.spoken()
    if code == "pseudo" or code == (read(folder).language or "en"):
        return
    text = file.read_text(encoding="utf-8-sig") if file.exists() else ""
    others = re.sub(r"""(?m)^\s*["']?language["']?\s*=.*\n?""", "", text)
    draft = file.with_name(".kit.toml.draft")  # On a full disk, an empty kit.toml would turn solutions on.
    draft.write_text(f'language = "{code}"\n{others}', encoding="utf-8")
    draft.replace(file)


def solutions_allowed() -> bool:
    """False with KIT_SOLUTIONS=off, or with `solutions = false` in a kit.toml here or in a folder above."""
    if os.environ.get("KIT_SOLUTIONS", "").lower() in ("off", "0", "false", "no"):
        return False
    return all(read(folder).solutions for folder in language.folders_with_settings())
