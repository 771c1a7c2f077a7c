import assert from "node:assert/strict";
import test from "node:test";
import { editionOf, notebook, openSite } from "./site.js";

const LESSON = "01_board.ipynb";
const OLD = editionOf("# The board", "pass");
const NEW = editionOf("# A better board", "pass");
const paths = (files) => files.map((file) => file.path);

/** A learner on a site that has published the lesson again, and whose copy holds these cells. */
async function withLesson(t, sources, edition = OLD) {
  const site = await openSite(t, { [LESSON]: NEW });
  const learner = site.Learner.create();
  await learner.change([site.model(LESSON, notebook(sources, edition), "json")]);
  return { ...site, learner };
}

test("empty cells, and lines kept as a list, are no work", async (t) => {
  const { learner, workOf } = await withLesson(t, [["# The ", "board"], " \n", "pass", ""]);
  assert.deepEqual(await workOf(learner), []);
});

test("packs, their manifests, hidden files and caches are no work", async (t) => {
  const { learner, model, workOf } = await withLesson(t, ["# The board", "return 1"]);
  const others = ["packed/a.py", "Ada.ZIP", "kit-pack.json", ".hidden", "a/.b/c", "a/__pycache__/b.pyc"];
  await learner.change([...others, "unpacked/a.py"].map((path) => model(path, "1", "text")));
  assert.deepEqual(paths(await workOf(learner)), [LESSON, "unpacked/a.py"]);
});

test("a fingerprint follows what is typed, and not what is run", async (t) => {
  const { fingerprint, model } = await openSite(t);
  const of = (cell) => fingerprint([model(LESSON, { cells: [cell] }, "json")]);
  assert.equal(await of({ source: "1" }), await of({ source: "1", outputs: [{ text: "1" }] }));
  assert.notEqual(await of({ source: "1" }), await of({ source: "2" }));
});

test("a copy's name keeps its folder and its ending", async (t) => {
  const { beside } = await openSite(t);
  assert.equal(beside("a.b.ipynb", "new", 1), "a.b (new).ipynb");
  assert.equal(beside("v1.0/notes", "restored", 2), "v1.0/notes (restored 2)");
});

test("an old edition that was only read makes way for the new one", async (t) => {
  const { learner, outdatedLessons } = await withLesson(t, ["# The board", "pass"]);
  assert.deepEqual(await outdatedLessons(learner), []);
  assert.deepEqual(await learner.files(), []);
});

test("work in the current edition is left alone", async (t) => {
  const { learner, outdatedLessons } = await withLesson(t, ["return 1"], NEW);
  assert.deepEqual(await outdatedLessons(learner), []);
  assert.deepEqual(paths(await learner.files()), [LESSON]);
});

test("an old edition with work stays, and the new one is offered until it lies beside it", async (t) => {
  const { learner, model, outdatedLessons, addNewEdition } = await withLesson(t, ["return 1"]);
  await learner.change([model("01_board (new).ipynb", notebook(["mine"]), "json")]);
  assert.deepEqual(await outdatedLessons(learner), [LESSON]);
  t.mock.method(globalThis, "fetch", async () => Response.json(notebook(["# A better board", "pass"], NEW)));
  assert.equal(await addNewEdition(learner, LESSON), "01_board (new 2).ipynb");
  assert.deepEqual(await outdatedLessons(learner), []);
  const firstCells = (await learner.files()).map((file) => file.content.cells[0].source);
  assert.deepEqual(firstCells, ["# A better board", "mine", "return 1"]);
});
