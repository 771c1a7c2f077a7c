import assert from "node:assert/strict";
import test from "node:test";
import { editionOf, notebook, openSite } from "./site.js";

/** A learner with these texts as files, and the two buttons. */
async function withFiles(t, texts = {}) {
  const site = await openSite(t);
  const filesOf = (texts) => Object.entries(texts).map(([path, text]) => site.model(path, text, "text"));
  const learner = site.Learner.create();
  await learner.change(filesOf(texts));
  const nothing = async () => {};
  await site.offerPacks(learner, nothing, nothing);
  return {
    ...site,
    learner,
    filesOf,
    safety: () => site.one("#kit-safety").dataset.state,
    stored: async () => Object.fromEntries((await learner.files()).map((file) => [file.path, file.content])),
    async bringBack(files) {
      const zip = Object.assign(new Blob([site.pack(files, "Ada")]), { name: "Ada.zip" });
      await site.one("#kit-zip").onchange({ target: { files: [zip] } });
      return site.texts(".kit-notice p").join();
    },
    async download() {
      const saving = t.mock.method(site.window.HTMLAnchorElement.prototype, "click", () => {});
      await site.one("#kit-download").onclick();
      return saving.mock.calls[0]?.this.download;
    },
  };
}

test("work brought to an empty browser comes with its folders and name, and counts as copied", async (t) => {
  const site = await withFiles(t);
  assert.equal(site.safety(), "noWork");
  assert.equal(await site.bringBack(site.filesOf({ "a/b/c.py": "1" })), "a/b/c.py is back.");
  assert.deepEqual(await site.stored(), { a: null, "a/b": null, "a/b/c.py": "1" });
  assert.deepEqual([site.one("#kit-name").value, site.safety()], ["Ada", "copied"]);
});

test("other work is never covered, and the same work comes only once", async (t) => {
  const site = await withFiles(t, { "a.py": "mine", "a (restored).py": "older" });
  const files = site.filesOf({ "a.py": "packed" });
  assert.match(await site.bringBack(files), /^a\.py has other work.* is a \(restored 2\)\.py\.$/);
  assert.match(await site.bringBack(files), /here already/);
  assert.deepEqual(await site.stored(), {
    "a.py": "mine",
    "a (restored).py": "older",
    "a (restored 2).py": "packed",
  });
  assert.deepEqual([site.learner.facts.name, site.safety()], ["", "onlyHere"]);
});

test("a lesson with nothing typed into it is not brought back", async (t) => {
  const site = await withFiles(t);
  await site.bringBack([site.model("01_board.ipynb", notebook(["pass"], editionOf("pass")), "json")]);
  assert.deepEqual(await site.stored(), {});
});

test("a download is up to date until the work changes", async (t) => {
  const site = await withFiles(t, { "a.py": "1" });
  assert.equal(site.safety(), "onlyHere");
  assert.equal(await site.download(), "my-lessons.zip");
  assert.equal(site.safety(), "copied");
  await site.learner.change(site.filesOf({ "a.py": "2" }));
  await site.showSafety(site.learner);
  assert.equal(site.safety(), "onlyHere");
});

test("a download's name is one that every system allows", async (t) => {
  const site = await withFiles(t, { "a.py": "1" });
  site.learner.note({ name: '..Żak/8b:\t"Z". ' });
  assert.equal(await site.download(), "Żak_8b___Z_.zip");
});

test("no empty pack is made", async (t) => {
  const site = await withFiles(t);
  assert.equal(await site.download(), undefined);
  assert.match(site.one("#kit-notice-problem").textContent, /no work to download/);
});
