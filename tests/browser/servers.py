"""A real Jupyter server and a real Chromium, for tests and benchmarks."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from playwright.sync_api import sync_playwright

from kit import lab

PATIENCE = float(
    os.environ.get("KIT_TEST_PATIENCE", 120)
)  # seconds; reached only when something is broken or the machine is very busy
PYTHON = os.environ.get("KIT_TEST_PYTHON") or sys.executable  # the one that runs Jupyter and its kernels
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
NO_GPU = "--disable-gpu"  # or Chromium imitates one, which takes as long as running the page
SETTINGS = {"@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False}}
# An editable install holds a copy of the extension, as old as the install. Another Python must find its own.
CHECKOUT = [f"--LabApp.extra_labextensions_path={lab.EXTENSION.parent}"] if sys.executable == PYTHON else []
APPS = {
    "lab": ["jupyterlab", "--expose-app-in-browser", "--LabApp.extension_manager=readonly", *CHECKOUT],
    "notebook": ["notebook", "--expose-app-in-browser"],
    "voila": ["voila"],
    "start": ["kit", "start", "my lessons", "--", "--expose-app-in-browser"],
}


def wait_for(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def find_chromium():
    """The headless shell comes first: it builds no window, which saves a quarter of the tests' time."""
    names = [os.environ.get("KIT_TEST_BROWSER"), "chromium-headless-shell"]
    names += ["chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[*QUIET, NO_GPU])
        yield browser
        browser.close()


class Server:
    """Serves `home/files` on loopback, with its own settings."""

    def __init__(self, home, app="lab", python=None):
        self.app, self.home, self.token = app, Path(home), secrets.token_hex()
        self.python = str(python or PYTHON)
        self.folder = self.home / "files"
        self.folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        if self.app == "voila":
            options = ["--Voila.ip=127.0.0.1", f"--Voila.root_dir={self.folder}", f"--token={self.token}"]
        else:
            options = ["--ip=127.0.0.1", "--allow-root", f"--IdentityProvider.token={self.token}"]
        for name, values in SETTINGS.items():
            file = self.home / "JUPYTERLAB_SETTINGS_DIR" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        private += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        with (self.home / "server.log").open("wb") as log:
            self.process = subprocess.Popen(
                [self.python, "-m", *APPS[self.app], "--no-browser", f"--port={port}", *options],
                cwd=self.folder,
                env=os.environ | {name: str(self.home / name) for name in private},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                return self
            time.sleep(0.1)
        self.__exit__()
        raise RuntimeError(
            "Jupyter did not start:\n" + (self.home / "server.log").read_text(encoding="utf-8")
        )

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(self.process.pid)
            for process in [server, *server.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()

    def front_door(self):
        """The address that the server tells its user to open."""
        log = self.home / "server.log"
        address = wait_for(lambda: re.search(rb"(http://127\.0\.0\.1:\d+/lab\S*)\?", log.read_bytes()))
        return f"{address[1].decode()}?token={self.token}"

    def end_session(self, path):
        """Stop the kernel of one notebook."""
        for session in json.loads(self._ask("GET", "sessions")):
            if session["path"] == path:
                self._ask("DELETE", f"sessions/{session['id']}")

    def _ask(self, method, route):
        request = Request(f"{self.url}/api/{route}?token={self.token}", method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as answer:
            return answer.read()
