"""What the static site costs a learner: bytes, the waits beside a bare JupyterLite, and checks.

python benchmarks/site_load.py [VISITS [SITE_FOLDER]]
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from kit.authoring import lesson_files
from kit.authoring.site import downloads, runtime, write

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from browser import pages, servers, sites

LESSON = "03_jump_chains.ipynb"
# Run after the solved lessons' own functions are loaded. The best of three leaves out building the cases.
TIME_CHECKS = """
import json, time, kit
times = {}
for name, function in kit.my_rules().items():
    for attempt in range(3):
        start = time.perf_counter()
        assert kit.check(function, name)
        times[name] = min(times.get(name, 9e9), time.perf_counter() - start)
assert times
print(json.dumps(times))
"""
MICROPIP = "micropip==0.11.1"  # A bare JupyterLite imports it. Our site has none.
CHANGE_PARTS = """async () => {
    const lesson = (await import("#lab/lesson.js")).lessonIn(), seconds = [];
    for (const part of [...lesson.parts.slice(1), lesson.parts[0]]) {
        const start = performance.now();
        lesson.show(part);
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
        seconds.push((performance.now() - start) / 1000);
    }
    return Math.max(...seconds);
}"""


def bare_jupyterlite(site, folder):
    """JupyterLite's own build, on the same Pyodide and IPython, with none of our pages, widgets or kit."""
    (folder / "files").mkdir(parents=True)
    shutil.copy(site / "files" / LESSON, folder / "files")
    options = ["--ignore-sys-prefix", f"--LiteBuildConfig.federated_extensions={write._kernel_extension()}"]
    options += ["--apps=lab", "--no-sourcemaps", "--no-unused-shared-packages"]
    downloads.run([sys.executable, "-m", "jupyterlite_core", "build", *options], "JupyterLite", folder)
    shutil.copytree(site / "python", folder / "_output" / "python")
    add_installers(folder / "_output" / "python", folder)
    config = json.loads((folder / "_output" / "jupyter-lite.json").read_bytes())
    ours = json.loads((site / "jupyter-lite.json").read_bytes())["jupyter-config-data"]["litePluginSettings"]
    ours[f"{write.KERNEL}:kernel"]["pyodideUrl"] = "./python/pyodide.mjs"
    options = ours[f"{write.KERNEL}:kernel"]["loadPyodideOptions"]
    not_for_ipython = (
        "kit",
        "anywidget",
        "psygnal",
        "ipycanvas",
        "ipywidgets",
        "jupyterlab-widgets",
        "jinja2",
    )
    not_for_ipython += ("markupsafe", "lazy-loader", "tqdm", "pytest", "pluggy", "iniconfig")
    options["packages"] = [name for name in options["packages"] if name not in not_for_ipython]
    assert options.pop("env")["PYTHONSTARTUP"].endswith(runtime.STARTUP)
    config["jupyter-config-data"] |= {"litePluginSettings": ours, "exposeAppInBrowser": True}
    (folder / "_output" / "jupyter-lite.json").write_text(json.dumps(config), encoding="utf-8")


def add_installers(python, scratch):
    downloads.run(
        [sys.executable, "-m", "pip", "download", "--no-deps", "--python-version=3.14", MICROPIP],
        "pip",
        scratch,
    )
    lock = json.loads((python / "pyodide-lock.json").read_bytes())
    for name, folder in {"micropip": scratch, "piplite": write._kernel_extension()}.items():
        (wheel,) = folder.rglob(f"{name}-*.whl")
        lock["packages"][name] = runtime._package(python, name, runtime._in_wheel(wheel))
    (python / "pyodide-lock.json").write_text(json.dumps(lock), encoding="utf-8")


def open_lesson(context, url, has_work=True):
    """The tab, the seconds until Python has answered, and those until an answer could be typed."""
    start = time.perf_counter()
    tab = sites.Tab(context, f"{url}/lab/index.html?path={LESSON}")
    if has_work:
        tab.push("Work with no name")
    tab.wait_for("document.querySelector('#kit-preview textarea, .jp-Notebook .cm-line')")
    can_type = time.perf_counter() - start
    tab.wait_for(f"{pages.KERNEL}?.status === 'idle'")
    assert tab.python("print(6 * 7)") == "42"
    return tab, time.perf_counter() - start, can_type


def checks_in_a_native_kernel(folder):
    shutil.copytree(sites.SOLUTIONS, folder)
    notebook = nbformat.read(folder / LESSON, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(TIME_CHECKS))
    client = NotebookClient(notebook, allow_errors=True)
    client.execute(cwd=folder, env=os.environ | {"JPY_SESSION_NAME": LESSON})
    return json.loads("".join(output.text for output in notebook.cells[-1].outputs))


def compare(there, here, where):
    ratios = {name: there[name] / here[name] for name in here}
    worst = max(ratios, key=ratios.get)
    total, native = sum(there.values()), sum(here.values())
    print(
        f"{len(here)} checks: {total:.2f} s, and {native:.2f} s {where}: {total / native:.1f}x;"
        f" median {statistics.median(ratios.values()):.1f}x, at most {ratios[worst]:.1f}x ({worst})"
    )


def one_learner(browser, host, scratch):
    with sites.computer(browser) as context:
        host.sent.clear()
        home = sites.Tab(context, f"{host.url}/site/")
        home.bring_back(sites.pack_of(lesson_files.lessons_in(sites.SOLUTIONS), scratch / "solved.zip"))
        home.page.locator("#kit-notice-work", has_text="is back").wait_for()
        tab = open_lesson(context, f"{host.url}/site")[0]
        assert sites.faults_in(tab.wait_until_ready(), Path(LESSON).stem)[0] == []
        print(f"a part changes in at most {tab.ask(CHANGE_PARTS):.2f} s")
        tab.page.locator("body[data-offline]").wait_for(state="attached")
        print(f"first visit, through lesson 03: {megabytes(host)} in {len(host.sent)} requests")
        there = json.loads(tab.python(TIME_CHECKS))
        compare(there, checks_in_a_native_kernel(scratch / "native"), "in a native kernel")
        alone = subprocess.check_output([sys.executable, "-c", TIME_CHECKS], cwd=sites.SOLUTIONS)
        compare(there, json.loads(alone), "in a script, with no notebook to read")
        tab.page.close()
        host.sent.clear()
        tab, seconds, _can_type = open_lesson(context, f"{host.url}/site")
        print(f"second visit: {megabytes(host)}, ready in {seconds:.1f} s")
        start = time.perf_counter()
        tab.wait_for_notebook().page.evaluate(
            f"void {pages.KERNEL}.requestExecute({{code: 'sum(range(10**15))'}})"
        )
        tab.wait_for(f"{pages.KERNEL}.status === 'busy'")
        tab.command("notebook:interrupt-kernel")
        assert tab.python("print(6 * 7)") == "42"
        print(f"Stop, where Python must start again: {time.perf_counter() - start:.1f} s")
        tab.page.close()
        host.is_down = True
        tab, seconds, _can_type = open_lesson(context, f"{host.url}/site")
        print(f"offline: ready in {seconds:.1f} s, {len(sites.faults_in(tab, Path(LESSON).stem)[0])} faults")
        host.is_down = False


def megabytes(host):
    return f"{sum(size for path, size in host.sent) / 1e6:.2f} MB"


def main(scratch, visits=3, site=None):
    if site:
        shutil.copytree(site, scratch / "site")
    else:
        write.write_site(scratch / "site")
    bare_jupyterlite(scratch / "site", scratch / "bare")
    with sites.Host(scratch) as host, servers.chromium() as browser:
        one_learner(browser, host, scratch)
        seconds = {"site": [], "bare/_output": []}
        for name in [*seconds] * int(visits):
            with sites.computer(browser) as context:
                seconds[name].append(open_lesson(context, f"{host.url}/{name}", has_work=False)[1:])
                print("    {}: Python {:.1f} s, typing {:.1f} s".format(name, *seconds[name][-1]))
        (ours, typing), (bare, _typing) = (
            map(statistics.median, zip(*one, strict=True)) for one in seconds.values()
        )
        print(
            f"first visit, Python answers in {ours:.1f} s; bare JupyterLite {bare:.1f} s; {ours / bare:.2f}x"
        )
        print(f"first visit, the lesson can be read and typed in after {typing:.1f} s: {typing / bare:.2f}x")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
