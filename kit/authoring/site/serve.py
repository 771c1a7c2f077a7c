"""A preview of the site on this computer alone, compressed as a web host would send it."""

import gzip
import io
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

from kit.language import _

# Named here, since Windows may call a script plain text, which browsers refuse to run.
COMPRESSED = {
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

    def handle(self) -> None:
        with suppress(ConnectionError):  # A tab was closed.
            super().handle()

    def guess_type(self, path: Any) -> str:
        return COMPRESSED.get(Path(path).suffix) or super().guess_type(path)

    def send_head(self) -> BinaryIO | None:
        path = Path(self.translate_path(self.path))
        if not (
            path.suffix in COMPRESSED and path.is_file() and "gzip" in self.headers.get("Accept-Encoding", "")
        ):
            return super().send_head()
        body = _compressed(path, path.stat().st_mtime_ns)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)

    def log_message(self, format: str, *args: Any) -> None:
        """A visit is over a hundred requests, which nobody wants to read."""


@lru_cache(maxsize=1000)
def _compressed(path: Path, modified: int) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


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
        say(
            _(
                "Open {address} in your browser. Ctrl+C stops the preview.",
                address=f"http://127.0.0.1:{listening.server_port}/",
            )
        )
        listening.serve_forever()
