"""Runs in the browser for the games page, in place of a kernel: widgets talk straight to the page."""

import json
from collections.abc import Callable
from typing import Any

import comm
from comm.base_comm import BaseComm

from kit.games_page.stage import Stage

Post = Callable[[str, list[bytes]], object]


def connect(post: Post) -> Callable[[str], None]:
    """Open the stage. Returns what hears the page. Messages are JSON, and static/games-worker.js has both."""

    def tell(kind: str, content: object, buffers: Any = None) -> None:
        post(json.dumps({"kind": kind, "content": content}), [bytes(buffer) for buffer in buffers or ()])

    class Comm(BaseComm):
        def publish_msg(
            self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **keys: Any
        ) -> None:
            tell(msg_type, {"comm_id": self.comm_id, "data": data}, buffers)

    comm.create_comm = Comm
    stage = Stage(lambda message: tell("stage", message))
    tell("show", {"comm_id": stage.model_id})

    def hear(text: str) -> None:
        message = json.loads(text)
        if message["kind"] == "stage":
            stage.hear(message["content"])
        elif widget := comm.get_comm_manager().comms.get(message["content"]["comm_id"]):
            widget.handle_msg({"content": message["content"], "buffers": []})

    return hear
