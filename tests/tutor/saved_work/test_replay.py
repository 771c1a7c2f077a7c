"""A replay leaves what a real IPython would, and changes nothing."""

import ast
import builtins
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel

import kit
from kit import banana, flower
from kit.learner_code import guard
from kit.tutor import checker
from kit.tutor.saved_work.replay import Replay

ROUNDS = int(os.environ.get("KIT_REPLAY_ROUNDS", 80))
RIGHT = "def in_bounds(cell):\n    return 0 <= cell[0] < 4 and 0 <= cell[1] < 5\n"
START = "a, b = 1, 2\nxs, ys = [[1], [2]], [[3]]\ndef g(): return 0\ndef h(): return 1"
# N and M become a number's name, X and Y a list's, G and H a function's, and K a digit.
PIECES = [
    *("N = K", "N = M + K", "N += K", "del N", "print(N)", "N = G()", "assert N > K", "1 / (N - K)"),
    *("X = [[K]]", "X = Y", "X = Y[:]", "X[0].append(K)", "X.append([N])", "X.pop()", "N = len(X)", "G()"),
    *("G = H", "G = lambda: N", "G = (lambda n: lambda: n)(N)", "[row.append(K) for row in X]", "[N := K]"),
    *(
        "import nothing_here",
        "from math import floor as G",
        "from math import *",
        "N = floor(K.5)",
        "return K",
    ),
    *("if N", "N = (", "N = ", "%time N = K", "%xdel N", "%env", "N?", "%%time"),
    *("exec('N = K')", "globals()['N'] = K", "G.count = K", "N = G.count", "raise SystemExit"),
    *("import helper", "from helper import N", "from helper import *", "%run helper.py", "%run -i helper.py"),
    *("helper.N = K", "N = helper.M", "N = int(open('n.txt').read())", "import os\nos.remove('n.txt')"),
    "with open('n.txt', 'w') as file:\n    file.write('K')",
    "from pathlib import Path\nPath('n.txt').write_text(str(N))",
    "for row in X:\n    row.append(N)",
    "for N in range(K):\n    pass",
    "try:\n    X[K]\nexcept IndexError as N:\n    M = K",
    "match X:\n    case [[N, *_], *_]:\n        pass",
    "def G():\n    return N + len(X)",
    "def G():\n    return H() + K",
    "def G():\n    global N\n    N = K\n    return K",
    "def G():\n    X.append([K])\n    return K",
    "def G(seen=[]):\n    seen.append(K)\n    return len(seen)",
    "def G(N=N):\n    return N",
    "def G():\n    N = K\n    return N",
    "def G():\n    import helper\n    return helper.N",
    "def G() -> Missing:\n    return K",
    "from __future__ import annotations",
    "from functools import cache\n@cache\ndef G():\n    return N",
    "class Box:\n    rows = X\n    def fill(self):\n        self.rows.append([K])",
    "Box().fill()",
    "todo = [G]",
    "todo[0]()",
    "from IPython import get_ipython\nget_ipython().run_line_magic('config', 'Completer.greedy = True')",
    *("get_ipython().user_ns['N'] = K", "get_ipython().run_cell('N += K')", "N = %time M + K", "%nothing"),
    *("N = len(said.stdout)", "%run other.ipynb", "%run missing.py", "%reset -f", "%env PLAYER={N}"),
    *("import os\nN = os.environ.pop('PLAYER')", "N = _", "N + K", "%precision K", "%who"),
    *("import random\nrandom.seed(K)", "N = random.randrange(99)", "random.random()"),
]
WHOLE_CELLS = [
    "import asyncio\nasync def later():\n    await asyncio.sleep(0.001)\n    return K\nN = await later()",
    "import asyncio\nN, M = await asyncio.gather(asyncio.sleep(0.002, K), asyncio.sleep(0, N))",
    *("%%writefile helper.py\nN = K\nM = K", "%%writefile -a helper.py\nN = K", "%%writefile n.txt\nK"),
    *("%%time\nN = K", "%%capture\nN = M\nX.pop()", "%%html\nN = K", ">>> N = K", "    N = K\n    M = K"),
    *("%%timeit -n1 -r1\nN = K", "%%capture said\nprint(N, X)\nM = K"),
]
ANSWERS = ["a", "xs", "g()", "(a, b)", "(ys, h())", "b"]


def assembled(seed):
    chance = random.Random(seed)

    def filled(piece):
        numbers, lists, functions = (chance.sample(names, 2) for names in ("ab", ["xs", "ys"], "gh"))
        words = dict(zip("NMXYGHK", [*numbers, *lists, *functions, str(chance.randrange(5))], strict=True))
        return re.sub(r"\b[NMXYGHK]\b", lambda letter: words[letter[0]], piece)

    def cell():
        whole = chance.random() < 0.2
        pieces = [chance.choice(WHOLE_CELLS)] if whole else chance.sample(PIECES, chance.randint(1, 3))
        return "\n".join(map(filled, pieces))

    cells = [cell() for _ in range(chance.randint(4, 12))]
    cells.insert(chance.randrange(len(cells)), f"def answer():\n    return {chance.choice(ANSWERS)}")
    return ["import random\nrandom.seed(0)", START, *cells]


OUTCOME = """
def outcome(variables):
    try:
        return repr(variables["answer"]())
    except Exception as error:
        return type(error).__name__
"""
AFRESH = """
import importlib, os, sys
os.chdir({folder!r})
os.environ.pop("PLAYER", None)
sys.modules.pop("helper", None)
sys.dont_write_bytecode = True
sys.path_importer_cache.clear()
get_ipython().compile.reset_compiler_flags()
get_ipython().reset()
_ = ""
"""


@pytest.fixture
def real_kernel(tmp_path, monkeypatch):
    """Runs cells in one real kernel, which is reset each time, and gives the outcome of `answer()`."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    arguments = ["--InteractiveShell.xmode=Minimal", "--HistoryManager.enabled=False"]
    manager, client = start_new_kernel(
        startup_timeout=180, extra_arguments=arguments, stderr=subprocess.DEVNULL
    )

    def run(folder, cells):
        for cell in [AFRESH.format(folder=str(folder)), *cells]:
            client.execute(cell, stop_on_error=False, reply=True, timeout=120)
        asked = {"outcome": "outcome(globals())"}
        reply = client.execute(OUTCOME, user_expressions=asked, reply=True, timeout=120)
        return ast.literal_eval(reply["content"]["user_expressions"]["outcome"]["data"]["text/plain"])

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.filterwarnings("ignore:coroutine")
@pytest.mark.slow
def test_a_replay_agrees_with_a_real_kernel(real_kernel, tmp_path, monkeypatch):
    exec(OUTCOME, here := {})
    outcomes = set()
    for seed in range(ROUNDS):
        cells = assembled(seed)
        (folder := tmp_path / str(seed)).mkdir()
        (folder / "helper.py").write_text("a, b = 7, 8\n")
        other = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("a += 10")])
        nbformat.write(other, folder / "other.ipynb")
        monkeypatch.chdir(folder)
        replay = Replay(cells, ["answer"])
        with replay.entered():
            replayed = here["outcome"](replay.notebook.variables)
        assert replayed == real_kernel(folder, cells), f"seed {seed}:\n" + "\n# --\n".join(cells)
        outcomes.add(replayed)
    assert len(outcomes) > 15


HARM = [
    *("os.remove(FILE)", "os.rename(FILE, 'moved')", "os.replace(made(), FILE)", "os.truncate(FILE, 0)"),
    *("open(FILE, 'w')", "open(FILE, 'a').write('x')", "open(FILE, 'r+').truncate()", "os.chmod(FILE, 0)"),
    *("os.utime(FILE, (1, 1))", "os.open(FILE, os.O_WRONLY | os.O_TRUNC)", "os.mkdir(FOLDER + '/new')"),
    *("shutil.rmtree(FOLDER)", "shutil.move(FILE, 'moved')", "shutil.copy(made(), FILE)"),
    *("shutil.make_archive(FILE, 'zip', FOLDER)", "Path(FILE).unlink()", "Path(FILE).write_text('x')"),
    *(
        "Path(FILE + '2').touch()",
        "os.chdir(FOLDER); os.remove('diary.txt')",
        "%cd {FOLDER}\nos.remove(FILE)",
    ),
    "os.symlink(FILE, 'link'); open('link', 'w')",
    "os.link(FILE, 'link'); open('link', 'w')",
    "os.unlink('diary.txt', dir_fd=os.open(FOLDER, os.O_RDONLY))",
    "sqlite3.connect(FILE + '.db').execute('create table t (x)')",
    *("os.system('rm ' + FILE)", "subprocess.run(['rm', FILE])", "!rm {FILE}", "%rm {FILE}"),
    "thread = threading.Thread(target=os.remove, args=[FILE]); thread.start(); thread.join()",
    "import logging; logging.FileHandler(FILE, 'w')",
    "import kit; kit.pack()",
]


def state(folder):
    return {
        p: (p.is_file() and p.read_bytes(), p.stat().st_mode, p.stat().st_mtime) for p in folder.rglob("*")
    }


@pytest.mark.parametrize("absolute", [False, True], ids=["relative", "absolute"])
@pytest.mark.parametrize("harm", HARM)
def test_reading_changes_no_file(harm, absolute, folder, save):
    where = str(folder / "notes") if absolute else "notes"
    start = (
        "import os, shutil, sqlite3, subprocess, threading\nfrom pathlib import Path\n"
        f"FOLDER = {where!r}\nFILE = FOLDER + '/diary.txt'\n"
        "def made():\n    open('made', 'w')\n    return 'made'"
    )
    # The answer depends on the files, so the harmful line has to be run.
    save(folder / "01_board.ipynb", start, harm, RIGHT.replace("return", "return os.sep and"))
    save(folder / "notes" / "diary.txt")
    before = state(folder)
    assert kit.progress()["in_bounds"] == "passed" and "in_bounds" in kit.my_rules()
    assert state(folder) == before and Path.cwd() == folder


def test_an_answer_that_keeps_a_log_writes_none_for_progress_or_pack(folder, save, ipython):
    answer = RIGHT.replace("return", "print(cell, file=open('log.txt', 'a'))\n    return")
    save(folder / "01_board.ipynb", "import kit", answer)
    assert kit.progress()["in_bounds"] == "passed"
    assert ipython().run("import kit", answer, "kit.pack()", "kit.progress()")["in_bounds"] == "passed"
    assert not (folder / "log.txt").exists()


def test_reading_leaves_a_table_that_nobody_has_asked_for_yet_as_it_was(folder, save):
    meddling = "from kit import banana\nbanana.TRUE_COLOR.clear()\nWIDTH = 5 + len(banana.TRUE_COLOR)"
    save(folder / "01_board.ipynb", meddling, RIGHT.replace("5", "WIDTH"))
    script = "import kit\nprint(kit.progress()['in_bounds'], len(kit.banana.TRUE_COLOR))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split() == [
        "passed",
        "8",
    ]


def test_reading_leaves_the_running_python_as_it_was(folder, save, monkeypatch):
    (folder / "sizes.py").write_text("HEIGHT = 3")
    monkeypatch.syspath_prepend(folder)
    stale = __import__("sizes")
    monkeypatch.setitem(sys.modules, "sizes", sys.modules.pop("sizes"))
    (folder / "sizes.py").write_text("HEIGHT = 2 + 2")
    meddling = (
        "import builtins, math, os, random, sys, kit, sizes\nfrom kit import banana, flower\n"
        "builtins.WIDTH = 5; math.pi = 3; flower.ROWS = 9; banana.TRUE_COLOR.clear(); kit.check = print\n"
        "os.environ['PLAYER'] = 'Ada'; random.seed(1); sys.path.append('x'); sys.setrecursionlimit(5000)\n"
        "sys.modules['json'] = None; sys.stdout = None"
    )
    save(folder / "01_board.ipynb", meddling, RIGHT.replace("4", "sizes.HEIGHT").replace("5", "WIDTH"))

    def python():
        tables = dict(os.environ), dict(banana.TRUE_COLOR), sys.path[:], random.getstate(), tempfile.tempdir
        modules = sys.modules["sizes"], sys.modules["json"], sys.modules["__main__"], sys.stdout
        return (
            tables,
            modules,
            hasattr(builtins, "WIDTH"),
            math.pi,
            flower.ROWS,
            kit.check,
            sys.getrecursionlimit(),
        )

    before = python()
    assert kit.progress()["in_bounds"] == "passed"
    assert python() == before and stale.HEIGHT == 3


@pytest.mark.parametrize(
    "name",
    [
        *(
            "flower.play",
            "flower.draw",
            "flower.replay",
            "flower.watch_search",
            "flower.arena",
            "flower.try_bot",
        ),
        *("banana.play", "banana.draw", "hint", "solution", "gaps", "step_through", "progress", "run_pytest"),
        *("pack", "restore", "add_exercise"),
    ],
)
def test_what_shows_or_changes_something_idles(name, folder):
    replay = Replay([f"import kit\nmade = kit.{name}()"], ["made"])
    assert type(replay.notebook.variables["made"]) is guard.Dummy


def test_a_check_is_made_once_its_result_is_looked_at(folder):
    cell = f"import kit\n{RIGHT}\npassed = bool(kit.check(in_bounds))"
    assert Replay([cell], ["passed"]).notebook.variables["passed"] is True


def test_boards_and_checks_above_an_answer_are_not_made(folder, monkeypatch):
    monkeypatch.setattr(checker, "_check", lambda *args: pytest.fail("It was made."))
    above = "import kit\nfrom kit.flower import play\nb = play()\nkit.flower.arena().x\nkit.check(len)\n"
    replay = Replay([above + RIGHT], ["in_bounds"])
    assert replay.notebook.cells[0].error is None and "in_bounds" in replay.notebook.variables


def test_reading_a_notebook_imports_no_widgets_even_where_a_needed_statement_opens_a_board(folder, save):
    opened = [
        "flower.play(using=[in_bounds])",
        "banana.play()",
        "flower.replay('round.json')",
        "flower.watch_search(None, (0, 0))",
        "kit.check(in_bounds).require()",
    ]
    needed = f"WIDTH = len([{', '.join(opened)}])"
    save(
        folder / "01_board.ipynb",
        "import kit\nfrom kit import banana, flower",
        RIGHT,
        needed,
        RIGHT.replace("5", "WIDTH"),
    )
    script = "import kit, sys\nprint(kit.progress()['in_bounds'], *{'ipywidgets'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True).split() == [
        "passed"
    ]


@pytest.mark.parametrize(("compare", "runs_on"), [("<", True), ("<=", False)])
def test_a_saved_check_gives_its_verdict_and_seeks_no_mend(compare, runs_on, monkeypatch):
    """An edit that loops would use up the whole statement's time."""
    benches = []
    monkeypatch.setattr("kit.tutor.diagnosis.claims.Bench", benches.append)
    answer = RIGHT.replace("< 4", f"{compare} 4")
    replay = Replay(["import kit", answer, "kit.check(in_bounds).require()\nafter = 1"], ["after"])
    assert ("after" in replay.notebook.variables) is runs_on
    assert not benches
