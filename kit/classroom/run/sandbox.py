"""How a student's process is started on Linux: a clean environment, and bubblewrap where it works."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from pathlib import Path

import kit
from kit import language
from kit.errors import CommandError
from kit.language import _

KIT_FOLDER = Path(kit.__file__).resolve().parent
PYTHON = [sys.executable, "-B", "-P", "-X", "utf8"]
SYSTEM_PATHS = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/etc/ld.so.cache",
    "/nix/store",
]


def working_bubblewrap() -> str:
    """The program's path, if it really starts Python here: containers and some distributions forbid it."""
    if sys.platform != "linux":
        raise CommandError(_("Bubblewrap runs only on Linux."))
    if not (program := shutil.which("bwrap")):
        raise CommandError(_("Bubblewrap is not installed."))
    with tempfile.TemporaryDirectory(prefix="kit-grade-") as name:
        folder = Path(name).resolve()
        try:
            trial = subprocess.run(
                command(program, folder, "import kit.language"),  # not text
                env=environment(folder),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise CommandError(_("Bubblewrap does not work here: {cause}.", cause=error)) from None
    if trial.returncode:
        complaint = trial.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        raise CommandError(_("Bubblewrap does not work here: {cause}.", cause=complaint.rstrip(".")))
    return program


def command(
    bubblewrap: str | None, folder: Path, code: str, *arguments: str, readable: Path | None = None
) -> list[str]:
    """The command that runs Python code. In bubblewrap it can write only in `folder`, which is in memory."""
    # Packages come after the standard library, as they do for the teacher: one may have a module's name.
    own = [] if str(KIT_FOLDER.parent) in _package_folders() else [str(KIT_FOLDER.parent)]
    paths = f"import sys; sys.path[:] = {own!r} + sys.path + {_package_folders()!r}"  # not text
    python = [*PYTHON, "-c", f"{paths}\n{code}", *arguments]
    if not bubblewrap:
        return python
    words = [bubblewrap, "--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]
    for path in dict.fromkeys([*SYSTEM_PATHS, *_python_paths(), *([str(readable)] if readable else [])]):
        words += ["--ro-bind-try", path, path]
    words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", str(folder)]
    for path in ("/proc", "/dev", "/"):
        words += ["--remount-ro", path]
    return [*words, "--chdir", str(folder), "--", *python]


def environment(folder: Path) -> dict[str, str]:
    """All the environment variables that a student's process gets."""
    return {
        "HOME": str(folder),
        "TMPDIR": str(folder),
        "PYTHONHASHSEED": "0",  # So that an answer which depends on a set's order gets one grade.
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
        language.VARIABLE: language.spoken(),
    }


def _package_folders() -> list[str]:
    named = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
    return [*named, *site.getsitepackages()]


def _python_paths() -> list[str]:
    """Python and its packages, but not whole prefixes: a teacher's own folder may be one."""
    prefixes = [Path(sys.base_prefix), Path(sys.base_prefix).resolve(), Path(sys.prefix)]
    parts = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    program = Path(sys.executable)
    parts.append(program.parent)
    while program.is_symlink():  # A virtual environment's Python is a chain of links.
        program = Path(os.path.normpath(program.parent / program.readlink()))
        parts.append(program.parent)
    return [*map(str, parts), *_package_folders(), str(KIT_FOLDER)]
