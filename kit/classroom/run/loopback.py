"""Lends a browser to a command: it serves the box's page on this computer alone, and opens it."""

import asyncio
import os
import secrets
import shutil
import subprocess
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from tornado import httpserver, netutil, web, websocket

from kit import language, templating
from kit.authoring.site import runtime
from kit.authoring.site.serve import TYPES
from kit.classroom import Say
from kit.classroom.run.box import MB, Purpose
from kit.classroom.run.browser import BrowserBox
from kit.classroom.run.processes import kill
from kit.errors import CommandError
from kit.language import _

STATIC = Path(__file__).with_name("static")
SECONDS_TO_CONNECT = 90
PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"]
ON_WINDOWS = [r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe"]
ON_MACOS = ["Google Chrome", "Microsoft Edge", "Chromium"]
QUIETLY = [
    "--headless",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-sync",
]


class LoopbackBox(BrowserBox):
    def __init__(self, purpose: Purpose, lanes: int, say: Say) -> None:
        super().__init__(purpose, lanes, self._send)
        self._say = say
        self.token = secrets.token_urlsafe()
        self.page: _Socket | None = None
        self.has_connected = asyncio.Event()
        self._server: httpserver.HTTPServer | None = None
        self._browser: subprocess.Popen[bytes] | None = None
        self._profile = tempfile.TemporaryDirectory(prefix="kit-browser-", ignore_cleanup_errors=True)
        say(_("Fetching Python for the browser. Only the first time needs the network."))
        page = templating.render("classroom/run/templates/loopback.html", language=language.spoken())
        scripts = {path.name: path.read_bytes() for path in STATIC.iterdir()}
        self.files = {"index.html": page.encode(), **scripts, **runtime.for_a_box()}

    async def ask_for_a_frame(self) -> None:
        if not self.page:
            self.has_connected.clear()
            self._open_the_page()
            try:
                await asyncio.wait_for(self.has_connected.wait(), SECONDS_TO_CONNECT)
            except TimeoutError:
                raise _no_box() from None
        await super().ask_for_a_frame()

    async def close(self) -> None:
        if self.page:
            self.page.close()
        if self._server:
            self._server.stop()
            await self._server.close_all_connections()
        self._end_the_browser()
        self._profile.cleanup()

    def _send(self, text: str) -> None:
        if self.page:
            with suppress(websocket.WebSocketClosedError):
                self.page.write_message(text)

    def _open_the_page(self) -> None:
        if not self._server:
            routes: Any = [("/box", _Socket, {"box": self}), ("/(.*)", _File, {"box": self})]
            app = web.Application(
                routes, log_function=lambda handler: None, websocket_max_message_size=16 * MB
            )
            sockets = netutil.bind_sockets(0, "127.0.0.1")
            self._port = sockets[0].getsockname()[1]
            self._server = httpserver.HTTPServer(app)
            self._server.add_sockets(sockets)
        address = f"http://127.0.0.1:{self._port}/index.html#{self.token}"
        self._end_the_browser()
        if program := _chrome():
            # Chrome refuses to start as root with its own sandbox on. The frame's holds all the same.
            as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
            command = [program, *QUIETLY, *as_root, f"--user-data-dir={self._profile.name}", address]
            nowhere = subprocess.DEVNULL
            self._browser = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
        elif webbrowser.open(address):
            self._say(
                _("Leave your browser's new tab open. If none has opened, open {address}", address=address)
            )
        else:
            raise _no_box()

    def _end_the_browser(self) -> None:
        if self._browser:
            with suppress(psutil.Error):
                kill(psutil.Process(self._browser.pid).children(recursive=True))
            self._browser.kill()
            self._browser.wait()
            self._browser = None


class _File(web.RequestHandler):
    """Python and the kit are no secret. Students' work goes only through the socket."""

    def initialize(self, box: LoopbackBox) -> None:
        self._files = box.files

    def get(self, name: str) -> None:
        if name not in self._files:
            return self.set_status(404)
        self.set_header("Content-Type", TYPES.get(Path(name).suffix, "application/octet-stream"))
        self.write(self._files[name])


class _Socket(websocket.WebSocketHandler):
    def initialize(self, box: LoopbackBox) -> None:
        self._box = box

    def open(self, *args: str, **kwargs: str) -> None:
        box = self._box
        if box.page or not secrets.compare_digest(
            self.get_argument("token", "").encode(), box.token.encode()
        ):
            return self.close()
        self.set_nodelay(True)
        box.token = secrets.token_urlsafe()
        box.page = self
        self.write_message(box.token)
        box.has_connected.set()

    def on_message(self, message: str | bytes) -> None:
        if self._box.page is self:
            self._box.hear(str(message))

    def on_close(self) -> None:
        if self._box.page is self:
            self._box.page = None
            self._box.hear('{"collapsed": true}')


def _chrome() -> str | None:
    """Chrome, Edge or Chromium, which can run without a window."""
    roots = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")]
    places = [
        *PROGRAMS,
        *(os.path.join(root, path) for root in roots if root for path in ON_WINDOWS),
        *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ON_MACOS),
    ]
    return next(filter(None, map(shutil.which, places)), None)


def _no_box() -> CommandError:
    return CommandError(
        _(
            "No browser answered, so students' code has no safe place to run, and nothing was run. "
            "Install Chrome, Edge or Chromium, or on Linux bubblewrap. You can also use the teacher's desk "
            "of your site. Only inside a container, add --sandbox none."
        )
    )
