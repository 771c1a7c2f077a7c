"""Write the site: JupyterLite, then our Python, pages and service worker on top of it."""

import errno
import hashlib
import json
import re
import shutil
import sys
import sysconfig
import zipfile
from collections.abc import Callable, Sequence
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import mistune
from jupyter_core.paths import jupyter_path
from jupyterlab_server.translation_utils import get_language_packs

from kit import lab, language, settings, templating
from kit.authoring import menus
from kit.authoring.site import choices, content, downloads, runtime
from kit.authoring.site.content import Page
from kit.authoring.start import lab_settings
from kit.errors import CommandError
from kit.games_page import choice
from kit.language import _

MANIFEST = "kit-site.json"
DRAFT = ".kit-draft"
LICENSE_FILE = re.compile(r"\.dist-info/(licenses/)?(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
STATIC = Path(__file__).with_name("static")
KERNEL = "@jupyterlite/pyodide-kernel-extension"
FRONT_ENDS = ("anywidget", "ipycanvas", "jupyterlab_widgets")  # Wheels that hold a JupyterLab extension.
WIDGET_SCRIPTS = {
    "ipywidgets": "widgetsnbextension/static/extension.js",
    "ipycanvas": "ipycanvas/nbextension/static/index.js",
    "anywidget": "anywidget/nbextension/index.js",
}
# Each page's file, its template, and the way from it to the site's root.
PAGES = [("index.html", "home", "."), ("games.html", "games", "."), ("lab/index.html", "lab", "..")]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # static/lab.js saves, and sooner.
    "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
    "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True},  # Each holds a whole Python.
}
# The first would delete a learner's work; the second makes links that show nobody else anything.
DISABLED = [f"@jupyterlite/application-extension:{name}" for name in ("clear-browser-data", "share-file")]
# These cost every visit time, and no lesson has a use for them.
UNUSED = [
    *("audio", "celltags", "console", "csvviewer", "help", "htmlviewer", "inspector", "logconsole", "lsp"),
    *("metadataform", "pdf", "running", "settingeditor", "statusbar", "terminal", "toc", "vega5", "video"),
    "workspaces",
]


def write_site(
    out: Path,
    *,
    lessons: Sequence[str] = (),
    exercise_files: Sequence[Path] | None = None,
    solutions: bool | None = None,
    say: Callable[[str], None] = print,
) -> None:
    """Write or renew the site in `out`, which stays as it was if anything fails. See `choices.choose`."""
    kernel = _kernel_extension()
    earlier = _earlier_files(out)
    chosen = choices.choose(out, lessons, exercise_files, solutions)
    pages = content.chosen_lessons(chosen.lessons, chosen.exercise_files, say)
    say(_("Fetching Python for the browser. Only the first time needs the network."))
    wheels = downloads.wheels()
    zip_library = runtime.from_tarball(downloads.FFLATE, "LICENSE", "esm/browser.js")
    with TemporaryDirectory() as folder:
        front_ends = [
            kernel,
            lab.EXTENSION,
            *(wheel for wheel in wheels if wheel.name.startswith(FRONT_ENDS)),
        ]
        site = _jupyterlite(Path(folder), pages, front_ends)
        wheels += [wheel for wheel in kernel.glob("static/pypi/*.whl") if "widgetsnb" not in wheel.name]
        untouched = {f"kit/notebooks/{page.file}": page.text.encode() for page in pages}
        packages = runtime.write(site / "python", wheels, untouched, chosen.exercise_files)
        solutions = chosen.solutions and settings.read(out).solutions
        _configure(site / "jupyter-lite.json", packages, solutions, any("$" in page.text for page in pages))
        _add_menu_language(site / "api" / "translations")
        _add_pages(site, pages)
        for_games = downloads.wheels(downloads.GAMES_WHEELS)
        _add_games(site / "kit", wheels + for_games)
        (site / "kit" / "fflate.js").write_bytes(b"/*\n%s*/\n%s" % tuple(zip_library.values()))
        desk_wheels = downloads.wheels(downloads.DESK_WHEELS)
        _add_desk(site / "teacher", pages, runtime.for_the_desk(chosen.exercise_files, desk_wheels))
        _add_licenses(site, wheels + for_games + desk_wheels)
        (site / choices.FILE).write_text(chosen.as_text(out), encoding="utf-8")
        _publish(site, out, earlier)


def _kernel_extension() -> Path:
    found = [path for folder in jupyter_path("labextensions") if (path := Path(folder, KERNEL)).is_dir()]
    if not (found and find_spec("jupyterlite_core")):
        raise CommandError(
            _('kit site needs the extra "site". In the kit\'s folder, run: pip install ".[site]"')
        )
    return found[0]


def _earlier_files(out: Path) -> list[str]:
    """What `kit site` wrote here before. Nothing else in the folder is ever replaced or deleted."""
    try:
        return list(json.loads((out / MANIFEST).read_text(encoding="utf-8"))["files"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        if any(
            not path.name.startswith(".") and path.name not in ("CNAME", "kit.toml", choices.FILE)
            for path in out.glob("*")
        ):
            raise CommandError(
                _("{folder} holds other files. Choose a new or empty folder.", folder=out)
            ) from None
        return []


def _jupyterlite(folder: Path, pages: Sequence[Page], front_ends: Sequence[Path]) -> Path:
    (folder / "files").mkdir()
    for page in pages:
        (folder / "files" / page.file).write_text(page.text, encoding="utf-8")
    options = {
        "apps": ["lab"],
        "output_dir": "site",
        "federated_extensions": [str(path.resolve()) for path in front_ends],
        "ignore_sys_prefix": True,  # Or whatever the teacher has installed would be published too.
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # So long ago that an untouched lesson never counts as newer than a learner's work.
        "source_date_epoch": 946684800,
    }
    (folder / "jupyter_lite_config.json").write_text(
        json.dumps({"LiteBuildConfig": options}), encoding="utf-8"
    )
    downloads.run([sys.executable, "-m", "jupyterlite_core", "build"], "JupyterLite", folder)
    return folder / "site"


def _configure(path: Path, packages: list[str], solutions: bool, has_math: bool) -> None:
    usual = lab_settings()
    unused = UNUSED if has_math else [*UNUSED, "mathjax"]
    environment = {
        "PYTHONSTARTUP": f"{runtime.SITE_PACKAGES}/{runtime.STARTUP}",
        "KIT_SOLUTIONS": "on" if solutions else "off",
        language.VARIABLE: language.spoken(),
    }
    kernel = {
        "pyodideUrl": "./kit/python-worker.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": packages, "env": environment},
    }
    config = json.loads(path.read_text(encoding="utf-8"))
    config["jupyter-config-data"] |= {
        "appName": "Flower & Banana",
        "faviconUrl": "./kit/flower.svg",
        "exposeAppInBrowser": True,
        "disabledExtensions": DISABLED + [f"@jupyterlab/{name}-extension" for name in unused],
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "settingsOverrides": {
            name: usual.get(name, {}) | SETTINGS.get(name, {}) for name in usual | SETTINGS
        },
        # Open tabs are forgotten, since each would start a Python of its own at the next visit.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "contentsStorageDrivers": ["asyncStorage"],
    }
    path.write_text(json.dumps(config), encoding="utf-8")


def _add_menu_language(folder: Path) -> None:
    if locale := menus.locale():
        names = {code: names for code, names in get_language_packs()[0].items() if code in ("en", locale)}
        for name, data in {"all": names, locale: menus.language_pack(locale)[0]}.items():
            (folder / f"{name}.json").write_text(json.dumps({"data": data, "message": ""}), encoding="utf-8")


def _add_pages(site: Path, pages: Sequence[Page]) -> None:
    shutil.copytree(STATIC, site / "kit")
    (site / "service-worker.js").rename(site / "kit" / "lite-service-worker.js")
    (site / "kit" / "service-worker.js").rename(site / "service-worker.js")
    (worker,) = (site / "extensions" / KERNEL / "static").glob("comlink.worker.*.js")
    worker.rename(site / "kit" / "lite-python-worker.js")
    (site / "lab" / "favicon.ico").unlink()  # 300 KB
    (site / ".nojekyll").touch()  # Or GitHub Pages would drop the names that begin with "_".
    config = json.loads((site / "jupyter-lite.json").read_text(encoding="utf-8"))["jupyter-config-data"]
    values = {
        "lessons": pages,
        "choice": choice.html(lessons_link="./"),
        "editions": {page.file: page.edition for page in pages},
        "lite_version": config["appVersion"],
        "language": language.spoken(),
        "lab_texts": menus.language_pack(locale)[0]["kit"] if (locale := menus.locale()) else {},
    }
    for name, template, root in PAGES:
        text = templating.render(f"authoring/site/templates/{template}.html", root=root, **values)
        (site / name).write_text(text, encoding="utf-8")
    (site / "previews").mkdir()
    for page in pages:  # For static/preview.js.
        cells = [cell for cell in json.loads(page.text)["cells"] if cell["cell_type"] == "markdown"]
        texts = {cell["id"]: mistune.html("".join(cell["source"])) for cell in cells}
        (site / "previews" / f"{page.file}.json").write_text(json.dumps(texts), encoding="utf-8")
    for name, picture in choice.covers().items():
        (site / "kit" / f"{name}.svg").write_text(picture, encoding="utf-8")


def _add_desk(folder: Path, pages: Sequence[Page], python: runtime.Files) -> None:
    classroom = Path(templating.__file__).with_name("classroom")
    shutil.copytree(classroom / "desk" / "static", folder)
    for name in "box.js", "frame.js", "worker.js":
        shutil.copyfile(classroom / "run" / "static" / name, folder / name)
    for name, data in python.items():
        (folder / name).write_bytes(data)
    abouts = [json.loads(page.text)["metadata"]["kit"] for page in pages]
    lessons = {about["lesson"]: [part["id"] for part in about.get("parts", ())] for about in abouts}
    values = {"lessons": lessons, "language": language.spoken()}
    page = templating.render("classroom/desk/templates/index.html", **values)
    (folder / "index.html").write_text(page, encoding="utf-8")


def _add_licenses(site: Path, wheels: Sequence[Path]) -> None:
    texts = {"Flower & Banana": metadata.distribution("flower-banana-kit").read_text("licenses/LICENSE")}
    for python in Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"):
        if python.is_file():
            texts["CPython"] = python.read_text(encoding="utf-8")
    for wheel in sorted(wheels, key=lambda wheel: wheel.name.lower()):
        with zipfile.ZipFile(wheel) as archive:
            found = [archive.read(name) for name in archive.namelist() if LICENSE_FILE.search(name)]
        if found:
            texts[" ".join(wheel.name.split("-")[:2])] = b"\n".join(found).decode(errors="replace")
    values = {"texts": texts, "pyodide": downloads.PYODIDE.version, "language": language.spoken()}
    page = templating.render("authoring/site/templates/licenses.html", **values)
    (site / "licenses.html").write_text(page, encoding="utf-8")


def _add_games(folder: Path, wheels: Sequence[Path]) -> None:
    """The games page's script, and the front ends with which static/widgets.js shows a board."""
    shutil.copytree(
        Path(choice.__file__).with_name("templates"),
        folder / "games",
        ignore=lambda _folder, names: [name for name in names if not name.startswith("games.")],
    )
    (folder / "widgets").mkdir()
    for name, file in WIDGET_SCRIPTS.items():
        (wheel,) = (wheel for wheel in wheels if wheel.name.startswith(f"{file.split('/')[0]}-"))
        with zipfile.ZipFile(wheel) as archive:
            (folder / "widgets" / f"{name}.js").write_bytes(archive.read(file))


def _publish(site: Path, out: Path, earlier: list[str]) -> None:
    """Copy the site, with the hash and size of each file, by which browsers tell what they have already."""
    files = {
        path.relative_to(site).as_posix(): [
            hashlib.sha256(path.read_bytes()).hexdigest()[:16],
            path.stat().st_size,
        ]
        for path in sorted(site.rglob("*"))
        if path.is_file()
    }
    (site / MANIFEST).write_text(json.dumps({"files": files}, separators=(",", ":")), encoding="utf-8")
    draft = out / DRAFT
    try:
        # All that needs room on the disk is done before anything is replaced.
        for name in [MANIFEST, *files]:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(site / name, draft / name)
        for name in set(earlier) - files.keys():
            if (out / name).resolve().is_relative_to(out.resolve()):
                (out / name).unlink(missing_ok=True)
        for name in [MANIFEST, *files]:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(out / name)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise CommandError(_("The disk is full, so {folder} stays as it was.", folder=out)) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
