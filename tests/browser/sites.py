"""The static site on a plain web host, and a learner's tab on it, for tests and benchmarks."""

import gzip
import io
import json
import threading
import time
import zipfile
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from browser.pages import KERNEL, PANEL, NotebookPage
from browser.person import LAPTOP
from browser.servers import PATIENCE
from playwright.sync_api import expect

from kit.authoring import lesson_files
from kit.authoring.site import serve
from kit.tutor import catalog

SOLUTIONS = lesson_files.shipped_folder() / "solutions"


@lru_cache(maxsize=1000)
def compressed(path, modified):
    return gzip.compress(path.read_bytes(), 6)


class Compressing(serve.Handler):
    """Sends text and WebAssembly as a web host does, so that a visit has its true size."""

    def send_head(self):
        path = Path(self.translate_path(self.path))
        takes_gzip = "gzip" in self.headers.get("Accept-Encoding", "")
        if not (takes_gzip and path.suffix in serve.TYPES and path.is_file()):
            return super().send_head()
        body = compressed(path, path.stat().st_mtime_ns)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return io.BytesIO(body)


class Host:
    """Serves a folder on loopback. `sent` lists the path and size of each answer."""

    def __init__(self, folder):
        self.folder, self.sent, self.is_down = Path(folder), [], False
        self.headers, self.unknown_types, self.filtered, self.held_back = {}, (), (), ()
        host = self

        class Counting(Compressing):
            def guess_type(self, path):
                is_unknown = str(path).endswith(host.unknown_types)
                return "application/octet-stream" if is_unknown else super().guess_type(path)

            def translate_path(self, path):
                """A school's filter answers with a page of its own, and status 200."""
                is_filtered = path.partition("?")[0].endswith(host.filtered)
                return str(host.folder / "filter.html") if is_filtered else super().translate_path(path)

            def end_headers(self):
                for header in host.headers.items():
                    self.send_header(*header)
                super().end_headers()

            def send_head(self):
                while self.path.partition("?")[0].endswith(host.held_back):
                    time.sleep(0.1)
                self.close_connection |= host.is_down
                return None if host.is_down else super().send_head()

            def send_header(self, name, value):
                if name == "Content-Length":
                    host.sent.append((self.path, int(value)))
                super().send_header(name, value)

        self.server = serve.server(self.folder, 0, Counting)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


@contextmanager
def computer(browser, **screen):
    """A browser profile that has never seen the site."""
    with browser.new_context(**{**LAPTOP, **screen}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context


class Tab(NotebookPage):
    def __init__(self, context, url):
        super().__init__(context.new_page(), None)
        self.page.goto(url)

    def wait_for(self, condition):
        """Not at every frame, which would take the processor from the Python that is starting."""
        self.page.wait_for_function(condition, polling=100)

    def wait_for_notebook(self):
        self.wait_for(f"{PANEL}?.context?.isReady && !document.getElementById('kit-bar')?.hidden")
        expect(self.page.locator("#jupyterlab-splash, #kit-preview")).to_have_count(0)
        return self

    def wait_until_ready(self):
        self.wait_for_notebook()
        self.wait_for(f"{KERNEL}?.status === 'idle'")
        expect(self.page.locator("#kit-loading")).to_be_hidden()
        return self

    def push(self, label):
        self.person.click(self.page.get_by_role("button", name=label))

    def index_of(self, text):
        """The first code cell that holds this text."""
        holds = "({model}) => model.type === 'code' && model.sharedModel.source.includes(text)"
        index = self.page.evaluate(f"text => {PANEL}.content.widgets.findIndex({holds})", text)
        assert index >= 0, text
        return index

    def python(self, code):
        """What the kernel prints for this code."""
        script = f"""async (code) => {{
            const run = {KERNEL}.requestExecute({{code}});
            let printed = "";
            run.onIOPub = ({{content}}) => {{ printed += content.text ?? content.evalue ?? "" }};
            await run.done;
            return printed;
        }}"""
        return self.ask(script, code).strip()

    @property
    def safety(self):
        """The words that say how safe the work is."""
        return self.page.locator("#kit-mine .kit-safety, .kit-lesson-bar:visible .kit-safety")

    def choose(self, label):
        """A button, which in a lesson may be in the menu."""
        self.page.locator("#kit-mine:visible, .kit-lesson-bar:visible, #kit-bar:visible").first.wait_for()
        if not self.page.get_by_role("button", name=label).count():
            self.person.click(self.page.locator(".kit-menu > summary:visible"))
        self.push(label)

    def download(self, folder, name=None):
        """`name` is typed when the page asks for it."""
        with self.page.expect_download() as started:
            self.choose("Download my work")
            if name:
                expect(self.page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
                self.page.keyboard.type(f"{name}\n")
        path = Path(folder) / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def bring_back(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.choose("Bring work back")
        chooser.value.set_files(path)

    def run_every_cell(self):
        """Run the code cells in order, past any error, and return each with its seconds."""
        runs = []
        for index, kind in enumerate(self.page.evaluate(f"{PANEL}.content.widgets.map(c => c.model.type)")):
            if kind == "code":
                runs.append(self.run_one(index))
        return runs

    def run_one(self, index):
        script = f"""(index) => {{
            const start = performance.now(), notebook = {PANEL}.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            window.ran = null;
            jupyterapp.commands.execute("notebook:run-cell").then(() => {{
                const seconds = (performance.now() - start) / 1000;
                ran = {{...notebook.widgets[index].model.toJSON(), seconds}};
            }});
        }}"""
        self.page.evaluate(script, index)
        self.wait_for("ran")
        return self.page.evaluate("ran")


def pack_of(paths, target, name=None):
    """A learner's zip, as `kit.pack()` would write it."""
    with zipfile.ZipFile(target, "w") as archive:
        saved = {path.name: time.time() for path in paths}
        archive.writestr("kit-pack.json", json.dumps({"format": 2, "name": name, "saved": saved}))
        for path in paths:
            archive.write(path, path.name)
    return target


def faults_in(tab, lesson):
    """Run a solved lesson in this tab: its unplanned errors, and the exercises that it leaves unpassed."""
    runs = tab.run_every_cell()
    faults = [
        f"{run['source'][:60]!r}: {output.get('evalue') or output.get('text')}"
        for run in runs
        for output in run["outputs"]
        if output["output_type"] == "error" or output.get("name") == "stderr"
        if "raises-exception" not in run["metadata"].get("tags", ())
    ]
    code = "".join(run["source"] for run in runs)
    for name, exercise in catalog.everything().items():
        is_due = exercise.lesson == lesson and (not exercise.extra or f"def {name}(" in code)
        if is_due and (status := tab.python(f"print(kit.check({name}).status)")) != "passed":
            faults.append(f"{name}: {status}")
    return faults, runs
