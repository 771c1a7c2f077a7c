"""The Python that runs in the browser: Pyodide, with the kit and its libraries cut down for a slow line."""

import hashlib
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import kit
from kit import language
from kit.authoring.site import downloads

Files = Mapping[str, bytes]

CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
SITE_PACKAGES = "/lib/python3.14/site-packages"
STARTUP = "kit_site_startup.py"
NEVER_USED = re.compile(
    r"\.so$|\.data/|/(tests|labextension|nbextension|__pycache__)/"
    r"|^pygments/lexers/(?!(__init__|_mapping|python|diff|special)\.py)"
    r"|^IPython/(sphinxext|testing/plugin)/|\.dist-info/RECORD$"
)
# Servers, mail, and the code pages of other alphabets.
NEVER_USED_OF_PYTHON = re.compile(
    r"(dbm|wsgiref|xmlrpc)/|(ftplib|imaplib|mailbox|pickletools|poplib|smtplib)\.py"
    r"|encodings/(cp(?!125[02]|437|85[02])|iso8859_(?![12]\.)|mac_|koi8|iso2022|euc|gb|big5|shift)"
)
NOT_IN_A_BROWSER = re.compile(
    r"kit/(locale/|lab/flower-banana/|notebooks/solutions/|authoring/site/(static|templates)/)"
    r"|kit/games_page/templates/"
)
FOR_TEACHERS = ("kit/classroom/", "kit/authoring/materials/")


def write(folder: Path, wheels: Iterable[Path], extras: Files, exercise_files: Iterable[Path]) -> list[str]:
    """Fill the folder from which Pyodide loads, and return the packages that a kernel starts with."""
    folder.mkdir(parents=True)
    core = from_tarball(downloads.PYODIDE, *CORE, "pyodide-lock.json")
    lock = json.loads(core.pop("pyodide-lock.json"))
    for name, content in core.items():
        (folder / name).write_bytes(content)
    with zipfile.ZipFile(io.BytesIO(core["python_stdlib.zip"])) as library:
        used = [name for name in library.namelist() if not NEVER_USED_OF_PYTHON.match(name)]
        _package(folder, "python_stdlib", {name: library.read(name) for name in used})
    packages = {wheel.name.split("-")[0].lower().replace("_", "-"): _in_wheel(wheel) for wheel in wheels}
    for_learners = {name: data for name, data in _the_kit().items() if not name.startswith(FOR_TEACHERS)}
    packages["kit"] = {**for_learners, **extras, **_startup(list(exercise_files))}
    # The kernel insists on these names. IPython completes without Jedi, and there is nothing to install.
    packages |= {"jedi": {}, "micropip": {}, "piplite": {"piplite/piplite.py": b""}}
    lock["packages"] = {name: _package(folder, name, files) for name, files in packages.items()}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")
    return list(packages)


def for_a_box() -> Files:
    """Pyodide's own files, and the teacher's Python beside them."""
    core = from_tarball(downloads.PYODIDE, *CORE, "pyodide-lock.json")
    return {**core, "python.zip": _zipped(_teachers_python(), zipfile.ZIP_STORED)}


def for_the_desk(exercise_files: Iterable[Path], wheels: Iterable[Path]) -> Files:
    """What the desk needs beyond a learner's Python. `wheels` are those that students' code does not get."""
    notes = f"locale/{language.spoken()}/LC_MESSAGES/lessons.mo"  # The plans quote the lessons.
    catalogs = {f"kit/{notes}": path.read_bytes() for path in Path(kit.__file__).parent.glob(notes)}
    return {
        **from_tarball(downloads.PYODIDE, "python_stdlib.zip"),
        "python.zip": _zipped([*_teachers_python(), _own(exercise_files)], zipfile.ZIP_DEFLATED),
        "desk.zip": _zipped([*map(_in_wheel, wheels), catalogs], zipfile.ZIP_DEFLATED),
    }


def _teachers_python() -> list[Files]:
    return [*map(_in_wheel, downloads.wheels()), _the_kit()]


def _zipped(packages: Iterable[Files], compression: int) -> bytes:
    """The same files give the same zip, so that browsers keep it."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for files in packages:
            for name in sorted(files):
                archive.writestr(zipfile.ZipInfo(name), files[name], compression, 9)
    return buffer.getvalue()


def _own(exercise_files: Iterable[Path]) -> Files:
    return {f"kit_exercises/{path.name}": path.read_bytes() for path in exercise_files}


def from_tarball(package: downloads.NpmPackage, *names: str) -> dict[str, bytes]:
    with tarfile.open(downloads.tarball(package)) as archive:
        return {name: file.read() for name in names if (file := archive.extractfile(f"package/{name}"))}


def _in_wheel(wheel: Path) -> Files:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not NEVER_USED.search(name)}


def _the_kit() -> Files:
    """This very kit, whether it is installed or a checkout."""
    package = Path(kit.__file__).parent
    paths = {f"kit/{path.relative_to(package).as_posix()}": path for path in package.rglob("*")}
    catalog = f"kit/locale/{language.spoken()}/LC_MESSAGES/kit.mo"
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file()
        and (name == catalog or not (NEVER_USED.search(name) or NOT_IN_A_BROWSER.match(name)))
    }


def _startup(exercise_files: list[Path]) -> Files:
    """A teacher's files, where notebooks can import them, and the line that IPython runs first."""
    added = _own(exercise_files)
    paths = [f"{SITE_PACKAGES}/{name}" for name in added]
    line = f"__import__('importlib').import_module('kit.authoring.site.kernel').prepare({paths!a})"
    return {**added, STARTUP: line.encode()}


def _package(folder: Path, name: str, files: Files) -> dict[str, object]:
    """Write one zip, and return its lock entry."""
    path = folder / f"{name}.zip"
    path.write_bytes(_zipped([files], zipfile.ZIP_DEFLATED))
    return {
        "name": name,
        "version": "0",
        "file_name": path.name,
        "sha256": hashlib.sha256(path.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }
