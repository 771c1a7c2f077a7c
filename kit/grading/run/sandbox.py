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
    def best(cls) -> "Sandbox":
        """Bubblewrap if it really starts a worker here: containers and some distributions forbid it."""
        if sys.platform != "linux":
            return cls(None, "bubblewrap runs only on Linux")
        if not (program := shutil.which("bwrap")):
            return cls(None, "bubblewrap is not installed")
        with tempfile.TemporaryDirectory(prefix="kit-grade-") as name:
            folder = Path(name).resolve()
            command = cls(program).command(folder, "-c", "import kit.grading.run.worker")
            try:
                trial = subprocess.run(
                    command,
                    env=environment(folder),
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=120,
                )
            except (OSError, subprocess.TimeoutExpired) as error:
                return cls(None, f"bubblewrap does not work here: {error}")
        if trial.returncode == 0:
            return cls(program)
        complaint = trial.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        return cls(None, f"bubblewrap does not work here: {complaint}")

    def __str__(self) -> str:
        if self.bubblewrap:
            return (
                "Protection: bubblewrap sandbox. Students' code has limits on time, memory and output, "
                "no network, and no way to your files or to each other's work."
            )
        return (
            f"Protection: limits only, no sandbox ({self.reason}). Students' code has limits on time, "
            "memory and output, but it CAN reach the network, your files and other students' work."
        )

    def command(self, folder: Path, *arguments: str) -> list[str]:
        """The command that runs Python with `arguments`. In bubblewrap it can write only in `folder`."""
        if not self.bubblewrap:
            return [*PYTHON, *arguments]
        command = [self.bubblewrap, "--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]
        for path in dict.fromkeys([*SYSTEM_PATHS, *_python_paths()]):
            command += ["--ro-bind-try", path, path]
        command += ["--proc", "/proc", "--dev", "/dev", "--bind", str(folder), str(folder)]
        for path in ("/proc", "/dev", "/"):
            command += ["--remount-ro", path]
        return [*command, "--chdir", str(folder), "--", *PYTHON, *arguments]


def environment(folder: Path) -> dict[str, str]:
    """All the environment variables that a student's process gets."""
    variables = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(folder))
    variables |= {
        "PYTHONPATH": os.pathsep.join(dict.fromkeys([str(KIT_FOLDER.parent), *_package_folders()])),
        "PYTHONHASHSEED": "0",  # So that an answer which depends on a set's order gets one grade.
        "MPLBACKEND": "agg",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if sys.platform == "win32":  # Python can't start without it.
        variables["SYSTEMROOT"] = os.environ.get("SYSTEMROOT", r"C:\Windows")
    return variables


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
