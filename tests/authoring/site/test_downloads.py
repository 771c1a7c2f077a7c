"""Downloads, against registries of our own on this machine."""

import base64
import hashlib
import json
import os
import re
import shutil
import threading
import tomllib
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest
from jupyterlab import commands
from jupyterlite_pyodide_kernel import constants
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from kit.authoring.site import downloads, runtime, serve
from kit.errors import CommandError

NPM = shutil.which("npm")
PACKAGE = downloads.NpmPackage(
    "sample", "1.0.0", base64.b64encode(hashlib.sha512(b"right").digest()).decode()
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KIT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """The one file of a school's own npm registry."""
    file = tmp_path / "npm" / "sample" / "-" / "sample-1.0.0.tgz"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"right")
    for name in [name for name in os.environ if name.lower().startswith("npm_config")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(downloads.shutil, "which", lambda program: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serve.server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr("jupyterlab.commands.YARN_DEFAULT_REGISTRY", f"{address}/default")
        monkeypatch.setenv("npm_config_registry", f"{address}/npm/")
        yield file
        server.shutdown()


def test_a_download_comes_from_the_users_registry_once(registry, capfd):
    assert downloads.tarball(PACKAGE).read_bytes() == b"right"
    registry.unlink()
    assert downloads.tarball(PACKAGE).read_bytes() == b"right"
    assert capfd.readouterr() == ("", "")


def test_with_no_settings_the_registry_is_jupyterlabs(registry, tmp_path, monkeypatch):
    monkeypatch.delenv("npm_config_registry")
    (tmp_path / "npm").rename(tmp_path / "default")
    assert downloads.tarball(PACKAGE).read_bytes() == b"right"


@pytest.mark.skipif(NPM is None, reason="needs npm")
def test_with_no_variable_the_registry_is_the_one_that_npm_is_set_to(registry, tmp_path, monkeypatch):
    (tmp_path / "npmrc").write_text(f"registry={os.environ.pop('npm_config_registry')}\n", encoding="utf-8")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
    monkeypatch.setattr(downloads.shutil, "which", lambda program: NPM)
    assert downloads.tarball(PACKAGE).read_bytes() == b"right"


def test_the_variable_may_be_in_capitals_and_a_failure_names_the_address(registry, monkeypatch):
    monkeypatch.delenv("npm_config_registry")
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", commands.YARN_DEFAULT_REGISTRY.replace("default", "elsewhere"))
    with pytest.raises(CommandError, match=r"/elsewhere/sample/.* could not be downloaded"):
        downloads.tarball(PACKAGE)


def test_a_registry_that_is_down_or_misspelled_gets_a_short_reason(registry, monkeypatch, tmp_path):
    with serve.server(tmp_path, 0) as closed:
        down = f"127.0.0.1:{closed.server_port}"
    for address, reason in {f"http://{down}": "refused", down: "No connection adapters"}.items():
        monkeypatch.setenv("npm_config_registry", address)
        with pytest.raises(
            CommandError, match=rf"could not be downloaded \([^()]*{reason}[^()]*\)\. npm_config"
        ):
            downloads.tarball(PACKAGE)


def test_a_wrong_file_is_refused_and_a_damaged_cache_is_mended(registry, cache):
    registry.write_bytes(b"wrong")
    with pytest.raises(CommandError, match="wrong hash"):
        downloads.tarball(PACKAGE)
    assert list(cache.iterdir()) == []
    registry.write_bytes(b"right")
    downloads.tarball(PACKAGE).write_bytes(b"rig")
    assert downloads.tarball(PACKAGE).read_bytes() == b"right"


def test_wheels_come_through_pips_settings_and_only_with_the_right_hash(tmp_path, monkeypatch):
    wheel, pins = tmp_path / "sample-1-py3-none-any.whl", tmp_path / "pins.txt"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("sample-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1\n")
        archive.writestr("sample-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": str(tmp_path), "CONFIG_FILE": os.devnull}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    pins.write_text(f"sample==1 --hash=sha256:{'0' * 64}\n", encoding="utf-8")
    with pytest.raises(CommandError, match="DO NOT MATCH THE HASHES"):
        downloads.wheels(pins)
    content = wheel.read_bytes()
    pins.write_text(f"sample==1 --hash=sha256:{hashlib.sha256(content).hexdigest()}\n", encoding="utf-8")
    assert downloads.wheels(pins)[0].read_bytes() == content
    wheel.unlink()
    assert downloads.wheels(pins)[0].read_bytes() == content


def test_the_javascript_is_tested_with_the_sites_own_zip_library():
    tools = json.loads((Path(__file__).parents[3] / "package.json").read_bytes())["devDependencies"]
    assert tools["fflate"] == downloads.FFLATE.version


def test_the_pins_suit_the_kernel_and_the_kit():
    assert downloads.PYODIDE.version == constants.PYODIDE_VERSION, version("jupyterlite-pyodide-kernel")
    assert f"python{constants.PYODIDE_PYTHON_VERSION}/" in runtime.SITE_PACKAGES
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))
    pinned = re.findall(r"^(\w+)==(\S+)", downloads.WHEELS.read_text(encoding="utf-8"), re.MULTILINE)
    pins = {canonicalize_name(name): number for name, number in pinned}
    shared = [need for need in map(Requirement, project["project"]["dependencies"]) if need.name in pins]
    assert {"ipycanvas", "ipywidgets", "jinja2"} <= {need.name for need in shared}
    assert [need for need in shared if pins[need.name] not in need.specifier] == []
