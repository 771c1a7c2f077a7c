"""A box whose workers evaluate what they are sent, without the loader, which has refusals of its own."""

from contextlib import contextmanager

from kit.classroom.run.box import Limits, Purpose, as_text
from kit.classroom.run.grader import open_box

PROBE = b"""if True:
    import os, socket, subprocess, sys
    seen = []
    def prepare(shared):
        print("A teacher's file may print.")
    def begin(order, send):
        def converse(message):
            while True:
                try:
                    send(value=eval(message["code"]))
                except OSError:
                    send(value="denied")
                message = yield
        return converse
"""


def probing(box, seconds=60, lanes=1):
    return open_box(box, Purpose("probe", Limits(seconds), {"probe.py": PROBE}), lanes, print)


@contextmanager
def started(pool, files):
    starting = pool.box.start({"files": as_text(files)})
    worker = pool.run(starting.__aenter__()).result()
    try:
        yield pool, worker
    finally:
        pool.run(starting.__aexit__(None, None, None)).result()


def ask(started_worker, code):
    pool, worker = started_worker

    async def asking():
        worker.send(code=code)
        return (await worker.receive())["value"]

    return pool.run(asking()).result()
