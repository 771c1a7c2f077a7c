"""A notebook, and the boards in it, as a person at the browser meets them."""

import ast
import secrets
import shutil
from base64 import b64decode
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

import nbformat
from browser.person import LAPTOP, Person
from browser.servers import PATIENCE
from PIL import Image, ImageChops
from playwright.sync_api import expect

expect.set_options(timeout=PATIENCE * 1000)

PANEL = "window.jupyterapp?.shell.currentWidget"
KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"


@contextmanager
def opened(browser, server, notebook, *, beside=(), run=True, **screen):
    """Open a copy of a notebook (a path, or the sources of code cells) in a folder and a window of its own.

    `beside` lists files or folders to copy next to it. `screen` goes to Playwright's `new_context`.
    """
    folder = server.folder / secrets.token_hex(4)
    folder.mkdir()
    for extra in map(Path, beside):
        (shutil.copytree if extra.is_dir() else shutil.copy)(extra, folder / extra.name)
    if isinstance(notebook, Path):
        file = Path(shutil.copy(notebook, folder))
    else:
        file = folder / "game.ipynb"
        cells = [nbformat.v4.new_code_cell(source) for source in notebook]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), file)
    path = file.relative_to(server.folder).as_posix()
    route = {"lab": f"lab/workspaces/{folder.name}/tree", "notebook": "notebooks", "voila": "voila/render"}
    with browser.new_context(**{**LAPTOP, **screen}) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = NotebookPage(context.new_page(), file)
        page.page.goto(f"{server.url}/{route[server.app]}/{path}?token={server.token}")
        if server.app == "voila":
            yield page
            return
        try:
            page.wait_until_ready()
            if run:
                page.run_all()
            yield page
        finally:
            server.end_session(path)


class NotebookPage:
    def __init__(self, page, file):
        self.page, self.file, self.person = page, file, Person(page)

    def ask(self, function, argument=None):
        """What a JavaScript function promises. Playwright's own `evaluate` would wait for it for ever."""
        script = f"""(argument) => new Promise((done, fail) => {{
            const giveUp = () => fail(new Error(`No answer in time. The kernel is ${{{KERNEL}?.status}}.`));
            const timer = setTimeout(giveUp, {PATIENCE * 1000});
            Promise.resolve(({function})(argument)).then(done, fail).finally(() => clearTimeout(timer));
        }})"""
        return self.page.evaluate(script, argument)

    def wait_until_ready(self):
        self.page.wait_for_function(f"{KERNEL}?.connectionStatus === 'connected' && {PANEL}.context.isReady")
        self.ask(f"() => Promise.all([jupyterapp.restored, {KERNEL}.info]).then(() => null)")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        self.ask("([n, a]) => jupyterapp.commands.execute(n, a).then(() => null)", [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def start_over(self, sources):
        """Put these code cells in place of all others, and run them in the same kernel."""
        script = f"""(sources) => {{
            const notebook = {PANEL}.content.model.sharedModel, old = notebook.cells.length;
            const cell = (source) => ({{cell_type: "code", source, metadata: {{trusted: true}}}});
            notebook.insertCells(old, sources.map(cell));
            notebook.deleteCellRange(0, old);
        }}"""
        self.page.evaluate(script, sources)
        self.run_all()
        return self

    def run_cell(self, index):
        """Select the cell and press Shift+Enter, which leaves the page wherever Jupyter scrolls it."""
        self.select(index)
        self.shift_enter()

    def select(self, index):
        self.cell(index)
        self.page.evaluate(f"() => {{ {PANEL}.content.activeCell.node.focus({{preventScroll: true}}) }}")

    def shift_enter(self):
        """Run the cell that is selected, and wait until it has finished."""
        cell = self.page.evaluate_handle(f"{PANEL}.content.activeCell.model")
        runs = cell.evaluate("c => c.type === 'code' && !!c.sharedModel.source.trim()")
        if runs:
            cell.evaluate("c => { c.executionCount = null }")
        self.page.keyboard.press("Shift+Enter")
        if runs:
            self.page.wait_for_function("c => c.executionCount !== null", arg=cell)

    def cell(self, index):
        """Select a cell and scroll to it: JupyterLab doesn't draw cells that are far out of sight."""
        script = f"""async (index) => {{
            const notebook = {PANEL}.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            await notebook.scrollToItem(index);
            notebook.widgets[index].node.dataset.cell = notebook.widgets[index].model.id;
            return notebook.widgets[index].model.id;
        }}"""
        return self.page.locator(f"[data-cell='{self.ask(script, index)}']")

    def cell_as_it_lies(self, index):
        """The cell, neither selected nor scrolled to, unless it is so far away that it isn't drawn."""
        script = f"""(index) => {{
            const cell = {PANEL}.content.widgets[index];
            return cell.node.offsetHeight && (cell.node.dataset.cell = cell.model.id);
        }}"""
        drawn = self.page.evaluate(script, index)
        return self.page.locator(f"[data-cell='{drawn}']") if drawn else self.cell(index)

    def output(self, index):
        return self.cell(index).locator(".jp-OutputArea")

    def type_into(self, index, source):
        # Late output can move the cell from under the pointer, and then a person clicks again.
        for _click in range(5):
            self.person.click((cell := self.cell(index)).locator(".cm-line").first)
            if cell.locator(".cm-content:focus").count():
                break
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def sources(self):
        return self.page.evaluate(f"{PANEL}.content.widgets.map(cell => cell.model.sharedModel.getSource())")

    def value(self, expression):
        """Ask the kernel for a value made of plain literals."""
        script = f"""async (value) => {{
            const request = {{code: "", silent: true, user_expressions: {{value}}}};
            return (await {KERNEL}.requestExecute(request).done).content.user_expressions.value;
        }}"""
        self.ask("() => new Promise(requestAnimationFrame)")  # a gesture's message goes first
        answer = self.ask(script, f"repr(({expression}))")
        assert answer["status"] == "ok", answer
        return ast.literal_eval(ast.literal_eval(answer["data"]["text/plain"]))

    def save(self):
        """Fails with the words of any dialog, which would otherwise wait for an answer for ever."""
        script = """async () => {
            let done = false;
            jupyterapp.commands.execute("docmanager:save").finally(() => (done = true));
            while (!done && !document.querySelector(".jp-Dialog")) await new Promise(requestAnimationFrame);
            return document.querySelector(".jp-Dialog")?.innerText;
        }"""
        assert (dialog := self.ask(script)) is None, dialog

    def reload(self):
        self.save()
        self.page.reload()
        self.wait_until_ready()

    def board(self, cell=None, *, nth=0):
        """The board under a cell, or the nth on the page, once it is drawn."""
        area = self.page if cell is None else self.cell_as_it_lies(cell)
        board = BoardOnPage(self.person, area.locator(".kit-board").nth(nth))
        board.wait_until_drawn()
        return board


class BoardOnPage:
    """Points are in the scene's units, at whatever size the board is shown."""

    def __init__(self, person, root):
        self.person, self.page, self.root = person, person.page, root
        self.canvas = root.locator("canvas")
        self.message = root.locator(".kit-message")
        self.notice = root.locator(".kit-notice")
        self.text = root.locator(".kit-text")

    def wait_until_drawn(self):
        expect(self.root).to_have_attribute("data-ready", "")
        drawn = "c => c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data[3] > 0"
        self.page.wait_for_function(drawn, arg=self.canvas.element_handle())

    def spot(self, x, y):
        """A point of the scene, as the arguments of a Person's gesture."""
        width, height = map(float, self.root.get_attribute("data-scene").split())
        return self.canvas, (x / width, y / height)

    def click(self, x, y):
        self.person.click(*self.spot(x, y))

    def tap(self, x, y):
        self.person.tap(*self.spot(x, y))

    def drag(self, start, end, *, finger=False, on_the_way=lambda: None):
        self.person.drag(*self.spot(*start), self.spot(*end)[1], finger=finger, on_the_way=on_the_way)

    def touch(self, *points):
        """A finger on each point, all down together."""
        self.person.touch(self.canvas, [self.spot(*point)[1] for point in points])

    def push(self, label):
        expect(self.button(label)).to_be_enabled()
        self.person.click(self.button(label))

    def box(self):
        return self.canvas.bounding_box()

    def button(self, label):
        return self.root.get_by_role("button", name=label)

    def pixel(self, x, y):
        script = "(c, [x, y]) => [...c.getContext('2d').getImageData(x * c.width, y * c.height, 1, 1).data]"
        return tuple(self.canvas.evaluate(script, list(self.spot(x, y)[1])))

    def image(self):
        return self.canvas.evaluate("canvas => canvas.toDataURL()")

    def difference_from(self, image):
        """The share of pixels that plainly differ from an earlier `image()`."""
        old, new = (Image.open(BytesIO(b64decode(url.partition(",")[2]))) for url in (image, self.image()))
        shades = ImageChops.difference(old.convert("RGB"), new.convert("RGB")).convert("L").histogram()
        return sum(shades[24:]) / sum(shades)

    def accessibility_faults(self):
        """What axe-core finds against WCAG 2.2 AA in this board."""
        from axe_playwright_python.sync_playwright import Axe

        self.page.evaluate(Axe().axe_script)
        tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
        found = self.root.evaluate("(board, tags) => axe.run(board, {runOnly: tags})", tags)
        assert found["passes"], "axe-core checked nothing"
        return [(fault["id"], node["html"]) for fault in found["violations"] for node in fault["nodes"]]
