"""What students' code can't reach in the browser's box, and that both boxes give the same marks."""

import asyncio
import json
import socket
from types import SimpleNamespace

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, grade, in_bounds_that, notebook, write
from classroom.probe import ask, probing, started
from tutor.saved_work.test_odd_notebooks import CASES

from kit.classroom.run import checker, loopback
from kit.classroom.run.box import Limits, Purpose
from kit.classroom.run.browser import BrowserBox
from kit.classroom.run.grader import open_grader
from kit.classroom.run.jobs import Job

slow = pytest.mark.slow
JAVASCRIPT = "__import__('pyodide.code').code.run_js({!r})"


@pytest.fixture(scope="module")
def pool():
    with probing("browser") as opened:
        yield opened


def grading(box, seconds=25):
    options = SimpleNamespace(sandbox=box, time_limit=seconds, jobs=2, exercise_files=[])
    return open_grader(options, ["in_bounds", "neighbors"], print)


def outcome_of(worker, script):
    """What an asynchronous script in the worker comes to."""
    ending = ".then(() => 'reached', () => 'refused').then(word => self.outcome = word)"
    ask(worker, JAVASCRIPT.format(f"(async () => {{ {script} }})(){ending}; self.outcome = 0"))
    while not (outcome := ask(worker, JAVASCRIPT.format("self.outcome"))):
        pass
    return outcome


@slow
def test_no_file_no_network_and_no_storage_can_be_reached(pool, tmp_path):
    write(tmp_path, {"exam.txt": b"questions"})
    with socket.create_server(("127.0.0.1", 0)) as listener, started(pool, {}) as ana:
        address = f"//127.0.0.1:{listener.getsockname()[1]}/x.js"
        wait = "s.onopen = a; s.onerror = b"
        scripts = [
            f"await WorkerGlobalScope.prototype.fetch.call(self, 'http:{address}', {{mode: 'no-cors'}})",
            f"const r = new XMLHttpRequest(); r.open('GET', 'http:{address}', false); r.send()",
            f"await import('http:{address}')",
            f"const s = new WebSocket('ws:{address}'); await new Promise((a, b) => {{ {wait} }})",
            f"await WorkerGlobalScope.prototype.fetch.call(self, {(tmp_path / 'exam.txt').as_uri()!r})",
            "indexedDB.open('notes')",
            "await caches.open('notes')",
            "await navigator.storage.getDirectory()",
        ]
        assert outcome_of(ana, "await WorkerGlobalScope.prototype.fetch.name.length") == "reached"
        assert [outcome_of(ana, script) for script in scripts] == ["refused"] * len(scripts)
        assert ask(ana, f"open({str(tmp_path / 'exam.txt')!r}).read()") == "denied"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@slow
def test_the_next_student_finds_nothing_of_the_last(pool):
    with started(pool, {"ana.txt": b""}) as ana:
        assert ask(ana, "[seen.append('Ana'), os.makedirs('/tmp/a'), seen][-1]") == ["Ana"]
        assert ask(ana, JAVASCRIPT.format("self.note = 1")) == 1
    with started(pool, {"bo.txt": b""}) as bo:
        assert ask(bo, "[seen, os.listdir(), os.path.exists('/tmp/a')]") == [[], ["bo.txt"], False]
        assert ask(bo, JAVASCRIPT.format("typeof self.note")) == "undefined"


@slow
def test_a_used_token_and_a_second_page_are_turned_away(pool):
    from tornado.websocket import websocket_connect

    async def knock(token):
        connection = await websocket_connect(f"ws://127.0.0.1:{pool.box._port}/box?token={token}")
        return await connection.read_message()

    assert [pool.run(knock(token)).result() for token in ("", "guess", pool.box.token)] == [None] * 3


@slow
def test_what_runs_away_costs_that_students_exercise_and_the_class_goes_on():
    runaways = {
        "a loop that prints": (["while True: print('x' * 1000)"], "timeout"),
        "a loop in C": (["sum(range(10**15))"], "timeout"),
        "memory": (["big = bytearray(1500 * 2**20)"], "timeout"),
        "recursion in C": (["def deep(n): return max([n], key=deep)", "deep(0)"], "error"),
        "messages": ([JAVASCRIPT.format("for (;;) postMessage('{}')")], "error"),
        "the disk": (["open('x', 'wb').write(bytes(100 * 2**20))"], "error"),
    }
    both = ["in_bounds", "neighbors"]
    jobs = {Job([in_bounds_that(*lines), NEIGHBORS], both): name for name, (lines, _) in runaways.items()}
    with grading("browser", seconds=10) as grader:
        found = {
            jobs[job]: [mark.status for mark in checked.marks.values()] for job, checked in grader.check(jobs)
        }
    assert found == {name: [status, "passed"] for name, (_, status) in runaways.items()}


def test_a_student_who_brings_the_whole_frame_down_costs_the_others_nothing():
    """A page of our own stands in, since using up a real browser's memory takes minutes."""

    def page(text):
        message, later = json.loads(text), asyncio.get_running_loop().call_later
        number = message.get("worker")
        if "purpose" in message:
            later(0, box.hear, '{"prepared": true}')
        elif "start" in message:
            later(0, box.hear, json.dumps({"worker": message["start"], "line": "{}"}))
        elif "hog" in message.get("line", ""):
            later(0.01, box.hear, '{"collapsed": true}')
        elif number:
            for at, said in enumerate([{"loaded": True}, {"checking": "in_bounds"}, {"status": "passed"}]):
                later(0.05 + at / 100, box.hear, json.dumps({"worker": number, "line": json.dumps(said)}))

    async def statuses():
        jobs = [Job([code], ["in_bounds"]) for code in ("ana", "hog", "bo", "cy")]
        results = await asyncio.gather(*(checker.check(box, job) for job in jobs))
        return [checked.marks["in_bounds"].status for checked in results]

    box = BrowserBox(Purpose("none", Limits(60)), 3, page)
    assert asyncio.run(statuses()) == ["passed", "error", "passed", "passed"]


@slow
def test_both_boxes_give_the_odd_notebooks_the_same_marks():
    jobs = {Job(["import kit", *case["cells"]], [case["exercise"]]): name for name, case in CASES.items()}

    def marks(box):
        with grading(box) as grader:
            return {
                jobs[job]: [(mark.status, mark.mistake) for mark in checked.marks.values()]
                for job, checked in grader.check(jobs)
            }

    assert marks("browser") == marks("bubblewrap")


def test_with_no_box_the_command_stops_and_says_what_to_do(tmp_path, monkeypatch):
    write(tmp_path, {"Ana.ipynb": notebook(IN_BOUNDS)})
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(loopback.webbrowser, "open", lambda address: False)
    monkeypatch.setattr(loopback.runtime, "for_a_box", dict)
    refused = grade(tmp_path / "Ana.ipynb", tmp_path / "out")
    assert (refused.code, (refused.out / "grades.csv").exists()) == (1, False)
    assert "Install Chrome, Edge or Chromium" in refused.said
