"""JupyterLab's own texts: its language pack, with the kit's catalogs laid over what that lacks."""

import gettext
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from babel.messages import Catalog, pofile

from kit import language


def locale() -> str | None:
    """JupyterLab's name for the spoken language, such as "pl_PL", if its language pack is installed."""
    names = sorted(entry_points(group="jupyterlab.languagepack").names)
    return next((name for name in names if language.spoken() in (name, name.partition("_")[0])), None)


def language_pack(name: str) -> tuple[dict[str, Any], str]:
    """As JupyterLab's `get_language_pack`: the texts of each domain, and what went wrong."""
    from jupyterlab_server.translation_utils import get_language_pack  # Slow, and copying needs none.

    domains, problem = get_language_pack(name)
    if name == locale():
        folder = language.CATALOGS / language.spoken() / "LC_MESSAGES"
        for path in folder.glob("jupyter*.po"):
            domains[path.stem] = _laid_over(domains.get(path.stem, {}), _read(path))
        for path in folder.glob("kit.po"):
            domains["kit"] = _laid_over({}, _for_the_extension(_read(path)))
    return domains, problem


def _load_jupyter_server_extension(server: object) -> None:
    """Have a Jupyter server speak the kit's language, unless its user has chosen another."""
    from jupyterlab_server import translations_handler

    # JupyterLab reads packs only from installed packages, and has no setting for adding to one.
    vars(translations_handler)["get_language_pack"] = language_pack
    if name := locale():
        vars(translations_handler)["SYS_LOCALE"] = name


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file, domain=path.stem)


def _for_the_extension(catalog: Catalog) -> Catalog:
    for message in list(catalog)[1:]:
        if not any(file.endswith(".js") for file, _line in message.locations):
            catalog.delete(message.id, message.context)
    return catalog


def _laid_over(pack: dict[str, Any], catalog: Catalog) -> dict[str, Any]:
    header = {"domain": catalog.domain, "language": language.spoken(), "plural_forms": catalog.plural_forms}
    texts: dict[str, Any] = {"": header} | pack
    # A domain has one rule for plurals, and a pack may number its forms differently from us.
    theirs = gettext.c2py(texts[""]["plural_forms"].partition("plural=")[2].rstrip("; "))
    ours = gettext.c2py(catalog.plural_expr)
    our_form = {theirs(n): ours(n) for n in range(200)}
    for message in list(catalog)[1:]:
        english, forms = message.id, [message.string]
        if not isinstance(english, str):
            english = english[0]
            forms = [(message.string or ())[our_form.get(n, -1)] for n in range(max(our_form) + 1)]
        if all(forms) and not message.fuzzy:
            texts[f"{message.context}\x04{english}" if message.context else english] = forms
    return texts
