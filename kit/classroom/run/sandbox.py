"""How a student's process is started: a clean environment, and bubblewrap where it works."""

import os
import shutil
import site
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import kit
from kit.errors import CommandError
from kit.language import VARIABLE, _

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


@dataclass(frozen=True)
class Sandbox:
    """`bubblewrap` is the program's path. Without it, `reason` says why."""

    bubblewrap: str | None
    reason: str = ""

    @classmethod
    def best(cls, *, required: bool = False) -> "Sandbox":
        sandbox = cls._try_bubblewrap()
        if required and not sandbox.bubblewrap:
            raise CommandError(_("There is no sandbox. {reason}", reason=sandbox.reason))
        return sandbox

    @classmethod
    def _try_bubblewrap(cls) -> "Sandbox":
        """Bubblewrap if it really starts a worker here: containers and some distributions forbid it."""
        if sys.platform != "linux":
            return cls(None, _("Bubblewrap runs only on Linux."))
        if not (program := shutil.which("bwrap")):
            return cls(None, _("Bubblewrap is not installed."))
        with tempfile.TemporaryDirectory(prefix="kit-grade-") as name:
            folder = Path(name).resolve()
            command = cls(program).command(folder, "import kit.language")  # not text
            try:
                trial = subprocess.run(
                    command,
                    env=environment(folder),
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=120,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                return cls(None, _("Bubblewrap does not work here: {cause}.", cause=error))
        if trial.returncode == 0:
            return cls(program)
        complaint = trial.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        return cls(None, _("Bubblewrap does not work here: {cause}.", cause=complaint.rstrip(".")))

    def __str__(self) -> str:
        if self.bubblewrap:
            return _(
                "Protection: bubblewrap sandbox. Students' code has limits on time, memory and output, "
                "no network, and no way to your files or to each other's work."
            )
        return _(
            "Protection: limits only, no sandbox. {reason} Students' code has limits on time, "
            "memory and output, but it CAN reach the network, your files and other students' work.",
            reason=self.reason,
        )

    def command(self, folder: Path, code: str, *arguments: str, readable: Path | None = None) -> list[str]:
        """The command that runs Python code. In bubblewrap it can write only in `folder`."""
        # Packages come after the standard library, as they do for the teacher: one may have a module's name.
        own = [] if str(KIT_FOLDER.parent) in _package_folders() else [str(KIT_FOLDER.parent)]
        paths = f"import sys; sys.path[:] = {own!r} + sys.path + {_package_folders()!r}"  # not text
        python = [*PYTHON, "-c", f"{paths}\n{code}", *arguments]
        if not self.bubblewrap:
            return python
        command = [self.bubblewrap, "--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]
        for path in dict.fromkeys([*SYSTEM_PATHS, *_python_paths(), *([str(readable)] if readable else [])]):
            command += ["--ro-bind-try", path, path]
        command += ["--proc", "/proc", "--dev", "/dev", "--bind", str(folder), str(folder)]
        for path in ("/proc", "/dev", "/"):
            command += ["--remount-ro", path]
        return [*command, "--chdir", str(folder), "--", *python]


def environment(folder: Path) -> dict[str, str]:
    """All the environment variables that a student's process gets."""
    variables = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(folder))
    variables |= {
        "PYTHONHASHSEED": "0",  # So that an answer which depends on a set's order gets one grade.
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
    }
    # Python can't start on Windows without SYSTEMROOT.
    return variables | {name: os.environ[name] for name in (VARIABLE, "SYSTEMROOT") if name in os.environ}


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
