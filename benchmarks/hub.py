"""Start a real JupyterHub on loopback from hub/jupyterhub_config.py, and have a class run a lesson at once.

Needs Linux, `pip install jupyterhub` and configurable-http-proxy (npm) on PATH. The recipe's log-in and
system accounts are replaced by an API token and temporary home folders. Fails unless every learner gets the
lesson, runs its solution, sees the outputs that it should give, and saves it.
"""

import argparse
import json
import os
import secrets
import socket
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import requests
import websocket

from kit.authoring import lesson_files, outline

RECIPE = Path(__file__).resolve().parent.parent / "hub" / "jupyterhub_config.py"
TOKEN = secrets.token_hex(32)
HEADERS = {"Authorization": f"token {TOKEN}"}
PATIENCE = 900


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


def api(method: str, url: str, body: object = None) -> Any:
    response = requests.request(method, url, json=body, headers=HEADERS, timeout=PATIENCE)
    response.raise_for_status()
    return response.json() if response.content else None


@contextmanager
def running_hub(folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    url, log = free_address(), folder / "hub.log"
    config = f"""{RECIPE.read_text(encoding="utf-8")}
c.JupyterHub.bind_url = {url!r}
c.JupyterHub.hub_bind_url = {free_address()!r}
c.ConfigurableHTTPProxy.api_url = {free_address()!r}
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {str(folder / "{username}")!r}
c.Spawner.args.append("--allow-root")
c.JupyterHub.services = [dict(name="benchmark", api_token={TOKEN!r})]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [dict(name="benchmark", services=["benchmark"], scopes=scopes)]
"""
    (folder / RECIPE.name).write_text(config, encoding="utf-8")
    with log.open("wb") as output:
        hub = psutil.Popen([sys.executable, "-m", "jupyterhub"], cwd=folder, stdout=output, stderr=output)
    try:
        while "JupyterHub is now running" not in log.read_text(encoding="utf-8"):
            with suppress(psutil.TimeoutExpired):
                sys.exit(f"The hub stopped with status {hub.wait(0.2)}.")
        yield url, hub
    except BaseException:
        print(log.read_text(encoding="utf-8")[-4000:], file=sys.stderr)
        raise
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [hub, *hub.children(recursive=True)]
            hub.terminate()
            for process in psutil.wait_procs(family, timeout=30)[1]:
                process.kill()


def start_server(hub: str, learner: str) -> float:
    began = time.monotonic()
    api("POST", f"{hub}/hub/api/users/{learner}")
    api("POST", f"{hub}/hub/api/users/{learner}/server")
    while not api("GET", f"{hub}/hub/api/users/{learner}")["servers"][""]["ready"]:
        time.sleep(1)
    return time.monotonic() - began


def run_cell(channel: websocket.WebSocket, code: str) -> str | None:
    """The text of the cell's result."""
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "", "version": "5.3"}
    content = {"code": code, "silent": False, "allow_stdin": False}
    channel.send(
        json.dumps(
            {"header": header, "parent_header": {}, "metadata": {}, "content": content, "channel": "shell"}
        )
    )
    result = None
    while True:
        frame = channel.recv()
        if isinstance(frame, bytes):  # A board's drawing.
            continue
        message = json.loads(frame)
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        if message["msg_type"] == "error":
            raise RuntimeError(f"{code}\n{message['content']['evalue']}")
        if message["msg_type"] == "execute_result":
            result = message["content"]["data"]["text/plain"]
        if message["content"].get("execution_state") == "idle":
            return result


def take_lesson(hub: str, learner: str, solution: Path) -> float:
    began, server, path = time.monotonic(), f"{hub}/user/{learner}/api", f"my-lessons/{solution.name}"
    notebook = api("GET", f"{server}/contents/{path}")["content"]
    session = api("POST", f"{server}/sessions", {"path": path, "type": "notebook", "kernel": {}})
    address = f"{server.replace('http', 'ws', 1)}/kernels/{session['kernel']['id']}/channels"
    with closing(websocket.create_connection(address, header=HEADERS, timeout=PATIENCE)) as channel:
        worked = {cell["id"]: cell for cell in lesson_files.read(solution)["cells"]}
        for cell in notebook["cells"]:
            solved = worked[cell["id"]]
            cell["source"] = solved["source"]
            if cell["cell_type"] == "code":
                result = run_cell(channel, cell["source"])
                is_check = cell["source"].startswith("kit.check(")
                if is_check and result != "".join(solved["outputs"][-1]["data"]["text/plain"]):
                    raise RuntimeError(f"{learner}: {cell['source']} gave {result}")
    api("PUT", f"{server}/contents/{path}", {"type": "notebook", "content": notebook})
    return time.monotonic() - began


def usage(processes: list[psutil.Process]) -> tuple[float, float, float]:
    """Megabytes with shared pages divided among their users, megabytes with them in full, and CPU seconds."""
    memory = [process.memory_full_info() for process in processes]
    cpu = sum(sum(process.cpu_times()[:4]) for process in processes)
    return sum(info.pss for info in memory) / 1e6, sum(info.rss for info in memory) / 1e6, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument("--lesson", default="03_jump_chains")
    options = parser.parse_args()
    [solution] = outline.choose(
        lesson_files.lessons_in(lesson_files.shipped_folder() / "solutions"), [options.lesson]
    )
    learners = [f"learner{number}" for number in range(options.learners)]
    with tempfile.TemporaryDirectory() as folder, running_hub(Path(folder)) as (url, hub):
        services = [hub, *hub.children(recursive=True)]
        with ThreadPoolExecutor(len(learners)) as pool:
            starts = list(pool.map(lambda learner: start_server(url, learner), learners))
            runs = list(pool.map(lambda learner: take_lesson(url, learner, solution), learners))
        servers = [process for process in hub.children() if process not in services]
        kernels = [kernel for server in servers for kernel in server.children(recursive=True)]
        print(f"{len(learners)} learners ran {solution.stem} at once, on {os.cpu_count()} cores.")
        for step, seconds in (("start a server", starts), ("run the lesson", runs)):
            print(f"Seconds to {step}: median {statistics.median(seconds):.0f}, slowest {max(seconds):.0f}")
        print(f"{'':22}{'PSS MB':>8}{'RSS MB':>8}{'CPU s':>8}")
        for name, processes, count in (
            ("a learner's server", servers, len(learners)),
            ("a learner's kernel", kernels, len(learners)),
            ("a learner in all", servers + kernels, len(learners)),
            ("hub and proxy", services, 1),
        ):
            print(f"{name:22}" + "".join(f"{figure / count:8.1f}" for figure in usage(processes)))


if __name__ == "__main__":
    main()
