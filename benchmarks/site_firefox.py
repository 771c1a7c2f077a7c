"""The site in an installed Firefox: mark at the desk, solve lesson 03, stop a loop, download and grade.

python benchmarks/site_firefox.py [SITE_FOLDER]

It speaks WebDriver BiDi itself, since Playwright drives only its own build of Firefox.
"""

import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import websocket

from kit.authoring import handout
from kit.authoring.site.write import write_site

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import sites
from browser.servers import PATIENCE
from classroom.builders import IN_BOUNDS, SWAPPED, moodle_week, rows_of

# Firefox gives only its first tab the focus, and without that JupyterLab has no current widget.
PANEL = "[...(window.jupyterapp?.shell.widgets('main') ?? [])].find(one => one.context)"
KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"
CELLS = f"{PANEL}.content.widgets"
SHOWN = "!!document.querySelector('.kit-guided-page') && !document.querySelector('#kit-preview')"
DOWNLOAD = "[...document.querySelectorAll('button')].find(one => /Download my work/.test(one.textContent))"


class Firefox:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.send("session.new", capabilities={})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": (number := next(self.ids)), "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv())).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, url):
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="interactive")

    def js(self, code):
        target = {"context": self.tab}
        answer = self.send(
            "script.evaluate", expression=code, target=target, awaitPromise=True, userActivation=True
        )
        assert answer["type"] == "success", (code, answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def until(self, code):
        return until(lambda: self.js(code), code)

    def lesson(self, url):
        self.open(url)
        self.until(SHOWN)
        self.until(
            f"{KERNEL}?.status === 'idle' && !document.getElementById('kit-loading')?.checkVisibility()"
        )

    def start(self, index, source):
        self.js(f"{CELLS}[{index}].model.sharedModel.setSource({json.dumps(source)})")
        self.js(f"({PANEL}).content.activeCellIndex = {index}; window.ran = false")
        self.js("void jupyterapp.commands.execute('notebook:run-cell').then(() => { window.ran = true })")

    def outputs(self, index):
        self.until("window.ran")
        return json.loads(self.js(f"JSON.stringify({CELLS}[{index}].model.toJSON().outputs)"))


def until(look, what):
    deadline = time.monotonic() + 4 * PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, what
        time.sleep(0.2)
    return found


def learn(firefox, url, scratch):
    sources = f"JSON.stringify({CELLS}.map(cell => cell.model.sharedModel.source))"
    firefox.lesson(url)
    for index, cell in enumerate(handout.worked_cells(sites.SOLUTIONS / "03_jump_chains.ipynb")):
        if cell["cell_type"] == "code":
            firefox.start(last := index, cell["source"])
            errors = [output for output in firefox.outputs(index) if output["output_type"] == "error"]
            assert not errors or "raises-exception" in cell["metadata"].get("tags", ()), errors
            assert firefox.js(f"{CELLS}[{index}].model.executionCount"), f"Cell {index} did not run."
            print(".", end="", flush=True)
    firefox.until("document.querySelector('.kit-board canvas')?.width > 0")
    print(" The lesson ran, with its board.", flush=True)
    firefox.start(last, "kept = 42\nprint('started')\nwhile True:\n    pass")
    firefox.until(f"{CELLS}[{last}].node.querySelector('.jp-OutputArea').textContent.includes('started')")
    firefox.js("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    assert "KeyboardInterrupt" in firefox.outputs(last)[-1]["ename"]
    firefox.start(last, "print(kept)")
    assert "42" in firefox.outputs(last)[0]["text"]
    print("Stop kept the variables.", flush=True)
    typed = firefox.js(sources)
    time.sleep(3)
    firefox.send("browsingContext.close", context=firefox.tab)
    firefox.open(url)
    firefox.until("!!(window.me = document.querySelector('#kit-known button'))")
    firefox.js("me.click()")
    firefox.until(SHOWN)
    assert firefox.js(sources) == typed
    firefox.until(f"!!{DOWNLOAD}")
    firefox.js(f"{DOWNLOAD}.click()")
    firefox.until("!!(window.field = document.querySelector('dialog[open] input'))")
    firefox.js("field.value = 'Ada'; field.form.requestSubmit()")
    [pack] = until(
        lambda: [path for path in scratch.glob("downloads/*.zip") if path.stat().st_size], "the download"
    )
    subprocess.run(
        [sys.executable, "-m", "kit", "grade", pack, "--lesson=3", "--out", scratch / "marks"], check=True
    )
    [row] = (scratch / "marks" / "grades.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
    points, most = row.split(",")[1:3]
    assert points == most != "0", row
    print("Firefox: lesson 03 ran, Stop kept the variables, the work came back, and it got full marks.")


def teach(firefox, url, scratch):
    week = moodle_week(scratch, 1, "01_board", {"Ada Novak": [IN_BOUNDS], "Bo Lind": [SWAPPED]})
    firefox.open(url)
    firefox.until("!!document.querySelector('#which')")
    target = {"context": firefox.tab}
    expression = "document.querySelector('input[type=file]')"
    field = firefox.send("script.evaluate", expression=expression, target=target, awaitPromise=False)[
        "result"
    ]
    firefox.send(
        "input.setFiles", **target, element={"sharedId": field["sharedId"]}, files=list(map(str, week))
    )
    for button in "#suggested", "[value^='upload/Grades']":
        firefox.until(f"!!document.querySelector({button!r})")
        firefox.js(f"document.querySelector({button!r}).click()")
    sheet = scratch / "downloads" / week[1].name
    until(lambda: sheet.exists() and sheet.stat().st_size, "the sheet")
    assert [row["Grade"] for row in rows_of(sheet.read_bytes())] == ["10", "0"]
    print("Firefox: the desk marked a Moodle download, and gave its sheet back filled in.", flush=True)


def main(scratch, site=None):
    if not site:
        write_site(site := scratch / "site")
    (profile := scratch / "profile").mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(scratch / "downloads")}
    (scratch / "downloads").mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items()]
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    program = (
        shutil.which("firefox-esr") or shutil.which("firefox") or sys.exit("There is no Firefox on PATH.")
    )
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port=0"]
    log = scratch / "firefox.log"
    with (
        sites.Host(site) as host,
        log.open("wb") as file,
        subprocess.Popen(command, stdout=file, stderr=file) as process,
    ):
        try:
            address = until(lambda: re.search(rb"ws://127\S+", log.read_bytes()), "Firefox's start")[
                0
            ].decode()
            socket = websocket.create_connection(f"{address}/session", PATIENCE, suppress_origin=True)
            firefox = Firefox(socket)
            learn(firefox, f"{host.url}/lab/index.html?path=03_jump_chains.ipynb", scratch)
            teach(firefox, f"{host.url}/teacher/index.html", scratch)
        finally:
            process.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        main(Path(folder), *sys.argv[1:])
