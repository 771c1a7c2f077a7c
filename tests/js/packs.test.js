import assert from "node:assert/strict";
import { resolveObjectURL } from "node:buffer";
import test from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { notebook, openSite } from "./site.js";

/** A learner with a lesson of this code, and these texts as files. */
async function withFiles(t, code, texts = {}) {
  const site = await openSite(t);
  const learner = site.Learner.create();
  const write = (source) => learner.change([site.model("01.ipynb", notebook([source]), "json")]);
  await write(code);
  await learner.change(Object.entries(texts).map(([path, text]) => site.model(path, text, "text")));
  const keeper = site.keeperFor(learner);
  async function download(name = "Ada", unsaved = []) {
    const click = t.mock.method(site.window.HTMLAnchorElement.prototype, "click", () => {});
    const { lines } = await keeper.download(name, unsaved);
    const link = click.mock.calls.at(-1).this;
    const entries = unzipSync(new Uint8Array(await resolveObjectURL(link.href).arrayBuffer()));
    return { lines, file: link.download, entries, manifest: JSON.parse(strFromU8(entries["kit-pack.json"])) };
  }
  return { ...site, learner, keeper, write, download };
}

test("a pack has the learner's id, and a name that every system allows", async (t) => {
  const { learner, download } = await withFiles(t, "1");
  const { file, manifest } = await download('..Żak/8b:\t"Z". ');
  assert.deepEqual([file, manifest.format, manifest.id], ["Żak_8b___Z_.zip", 3, learner.id]);
});

test("a pack holds the files that its notebooks use, and names the others", async (t) => {
  const texts = { "a.py": "open('d/sizes.txt')", "d/sizes.txt": "4", "me.jpg": "x", "b.py": "1" };
  const { lines, manifest } = await (await withFiles(t, "import a\nb = 1", texts)).download();
  assert.deepEqual(Object.keys(manifest.saved), ["01.ipynb", "a.py", "d/sizes.txt"]);
  assert.match(lines.join("\n"), /holds: 01.ipynb, a.py, d\/sizes.txt\nLeft out.*: b.py, me.jpg$/);
});

test("huge outputs are dropped, and the code is not", async (t) => {
  const content = { cells: [{ source: "mine", outputs: [{ text: "x".repeat(6e6) }] }] };
  const { download } = await withFiles(t, "1");
  const { entries, lines } = await download("Ada", [{ path: "01.ipynb", format: "json", content }]);
  assert.deepEqual(JSON.parse(strFromU8(entries["01.ipynb"])).cells, [{ source: "mine", outputs: [] }]);
  assert.match(lines[1], /huge outputs: 01.ipynb/);
});

test("a download is up to date until the work or the name changes", async (t) => {
  const { keeper, learner, download, write } = await withFiles(t, "1");
  for (const change of [() => write("2"), () => learner.rename("Bo")]) {
    assert.equal(await keeper.state(), "onlyHere");
    await download();
    assert.equal(await keeper.state(), "copied");
    await change();
  }
  assert.equal(await keeper.state(), "onlyHere");
});

test("a lesson that Python has written is packed as any other", async (t) => {
  const { learner, model, download } = await withFiles(t, "1");
  await learner.change([model("02.ipynb", btoa(JSON.stringify(notebook(["mine"]))), "base64")]);
  assert.deepEqual(Object.keys((await download()).manifest.saved), ["01.ipynb", "02.ipynb"]);
});
