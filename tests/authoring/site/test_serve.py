"""The preview's server."""

import mimetypes
import threading
from http.client import HTTPConnection

from kit.authoring.site import serve


def test_a_script_is_sent_as_it_is_and_as_a_script_whatever_the_system_calls_it(tmp_path, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    (tmp_path / "page.js").write_bytes(b"start();")
    with serve.server(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        connection = HTTPConnection("127.0.0.1", server.server_port)
        connection.request("GET", "/page.js", headers={"Accept-Encoding": "gzip"})
        answer = connection.getresponse()
        sent = answer.getheader("Content-Type"), answer.read()
        connection.close()
        server.shutdown()
    assert sent == ("text/javascript", b"start();")
