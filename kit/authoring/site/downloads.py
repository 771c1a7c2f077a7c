"""What the site needs from pip's and npm's registries: pinned, checked by hash, and downloaded once."""

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import Request, urlopen

from platformdirs import user_cache_path

from kit.authoring.errors import SiteError
from kit.language import _

WHEELS = Path(__file__).with_name("wheels.txt")
FOR_THE_BROWSER = ["--only-binary=:all:", "--python-version=3.14", "--platform=manylinux2014_x86_64"]


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha512: str


PYODIDE = NpmPackage(  # The version that jupyterlite-pyodide-kernel was made for.
    "pyodide",
    "314.0.8",
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
)
FFLATE = NpmPackage(  # Reads and writes zips.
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
    """The package's archive. npm fetches it if it is installed, since it knows every setting of its own."""
    cached = cache_folder() / f"{package.name}-{package.version}.tgz"
    if cached.is_file() and _sha512(cached) == package.sha512:
        return cached
    with TemporaryDirectory(dir=cache_folder()) as folder:
        new = Path(folder, cached.name)
        if npm := shutil.which("npm"):
            run([npm, "pack", f"{package.name}@{package.version}", "--pack-destination", folder], "npm")
        else:
            new.write_bytes(_without_npm(package))
        if _sha512(new) != package.sha512:
            raise SiteError(
                _("The registry sent a {file} with the wrong hash. It was not used.", file=new.name)
            )
        return new.replace(cached)


def _sha512(path: Path) -> str:
    return base64.b64encode(hashlib.sha512(path.read_bytes()).digest()).decode()


def _without_npm(package: NpmPackage) -> bytes:
    from jupyterlab.commands import YARN_DEFAULT_REGISTRY  # Slow to import, and seldom needed.

    settings = _npm_settings()
    registry = settings.get("registry", YARN_DEFAULT_REGISTRY).rstrip("/")
    request = Request(f"{registry}/{package.name}/-/{package.name}-{package.version}.tgz")
    if token := settings.get(f"{registry.partition(':')[2]}/:_authToken".lower()):
        request.add_unredirected_header("Authorization", f"Bearer {token}")  # not text
    try:
        with urlopen(request, timeout=120) as answer:
            return bytes(answer.read())
    except (OSError, HTTPException) as error:
        raise SiteError(
            _(
                "{address} could not be downloaded ({error}). npm_config_registry names another registry.",
                address=request.full_url,
                error=error,
            )
        ) from None


def _npm_settings() -> dict[str, str]:
    """As npm ranks them: the environment, then this folder's .npmrc, then the user's."""
    variables = {name.lower(): value for name, value in os.environ.items() if value}
    settings = {}
    for path in (Path(variables.get("npm_config_userconfig") or Path.home() / ".npmrc"), Path(".npmrc")):
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
        for key, value in re.findall(r"^\s*([^#;=\s]+)\s*=\s*(\S+)", text, re.MULTILINE):
            settings[key.lower()] = os.path.expandvars(value.strip("\"'"))
    if "npm_config_registry" in variables:
        settings["registry"] = variables["npm_config_registry"]
    return settings


def run(command: list[str], program: str, folder: Path | None = None) -> None:
    """Run a program, and show what it said only if it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        said = "\n".join((done.stdout + done.stderr).strip().splitlines()[-15:])
        raise SiteError(
            _("{program} failed, so the site was not written:\n{said}", program=program, said=said)
        )
