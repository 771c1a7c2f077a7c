"""What the site needs from pip's and npm's registries: pinned, checked by hash, and downloaded once."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from platformdirs import user_cache_path

from kit.errors import CommandError
from kit.language import _

WHEELS = Path(__file__).with_name("wheels.txt")
DESK_WHEELS = WHEELS.with_name("desk_wheels.txt")
GAMES_WHEELS = WHEELS.with_name("games_wheels.txt")
FOR_THE_BROWSER = ["--only-binary=:all:", "--python-version=3.14", "--platform=manylinux2014_x86_64"]


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha512: str


# The version that jupyterlite-pyodide-kernel was made for.
PYODIDE = NpmPackage(
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
# Reads and writes zips.
FFLATE = NpmPackage(
    "fflate",
    "0.8.4",
    "31zLjOeUJqsPvFbeH42HtJbWsD1yuoqmx8qkBr34rC7FbWbN8R8wdFydoXLcT2zM+LjOdXZxUQ6e7lcub5vuoQ==",
)


def cache_folder() -> Path:
    folder = Path(os.environ.get("KIT_CACHE") or user_cache_path("flower-banana-kit"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def wheels(pins: Path = WHEELS) -> list[Path]:
    """The wheels of a requirements file, each known by its hash. pip fetches those that the cache lacks."""
    wanted = re.findall(r"^(\S+ --hash=sha256:(\w+))$", pins.read_text(encoding="utf-8"), re.MULTILINE)
    cached = _by_hash(cache_folder())
    if missing := [line for line, digest in wanted if digest not in cached]:
        with TemporaryDirectory(dir=cache_folder()) as folder:
            Path(folder, "pins.txt").write_text("\n".join(missing), encoding="utf-8")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
            run([*pip, *FOR_THE_BROWSER, "--dest", folder, "-r", str(Path(folder, "pins.txt"))], "pip")
            for digest, path in _by_hash(Path(folder)).items():
                cached[digest] = path.replace(cache_folder() / path.name)
    return [cached[digest] for line, digest in wanted]


def _by_hash(folder: Path) -> dict[str, Path]:
    return {hashlib.sha256(path.read_bytes()).hexdigest(): path for path in folder.glob("*.whl")}


def tarball(package: NpmPackage) -> Path:
    """The package's archive, from the cache or else from the npm registry."""
    file = f"{package.name}-{package.version}.tgz"
    kept = cache_folder() / file
    if kept.is_file() and hashlib.sha512(kept.read_bytes()).digest() == base64.b64decode(package.sha512):
        return kept
    import pooch  # Importing it and asking for the registry take a second, which most runs are spared.

    address = f"{_registry().rstrip('/')}/{package.name}/-/{file}"
    digest = f"sha512:{base64.b64decode(package.sha512).hex()}"
    downloader = pooch.HTTPDownloader(timeout=120)
    pooch.get_logger().setLevel("WARNING")
    try:
        path = pooch.retrieve(address, digest, file, cache_folder(), downloader=downloader)
    except OSError as error:
        raise CommandError(
            _(
                "{address} could not be downloaded ({error}). npm_config_registry names another registry.",
                address=address,
                error=_first_cause(error),
            )
        ) from None
    except ValueError:
        raise CommandError(
            _("The registry sent a {file} with the wrong hash. It was not used.", file=file)
        ) from None
    return Path(path)


def _registry() -> str:
    """The one that the variable names, or that npm is set to, or else the one that JupyterLab uses."""
    from jupyterlab.commands import YARN_DEFAULT_REGISTRY

    if named := os.environ.get("npm_config_registry") or os.environ.get("NPM_CONFIG_REGISTRY"):  # noqa: SIM112
        return named
    if npm := shutil.which("npm"):
        return run([npm, "config", "get", "registry"], "npm").strip()
    return str(YARN_DEFAULT_REGISTRY)


def _first_cause(error: BaseException) -> BaseException:
    """Such as "Connection refused", which the libraries wrap in several lines of their own."""
    return _first_cause(error.__context__) if error.__context__ else error


def run(command: list[str], program: str, folder: Path | None = None) -> str:
    """Run a program, and return its output. The user sees that only if it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = "\n".join((done.stdout + done.stderr).strip().splitlines()[-15:])
        raise CommandError(_("{program} failed, so nothing was written:\n{said}", program=program, said=said))
    return done.stdout
