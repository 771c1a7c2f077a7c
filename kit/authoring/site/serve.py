"""A preview of the site on this computer alone."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from kit.language import _

# Named here, since Windows may call a script plain text, which browsers refuse to run.
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".ipynb": "application/json",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    extensions_map = TYPES

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab was closed.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """A visit is over a hundred requests, which nobody wants to read."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128


def server(folder: Path, port: int, handler: type[Handler] = Handler) -> Server:
    return Server(("127.0.0.1", port), partial(handler, directory=str(folder)))


def preview(folder: Path, port: int, say: Callable[[str], None]) -> None:
    try:
        listening = server(folder, port)
    except OSError:  # Another program has that port, so take any.
        listening = server(folder, 0)
    with listening, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listening.server_port}/"
        say(_("Open {address} in your browser. Ctrl+C stops the preview.", address=address))
        listening.serve_forever()
