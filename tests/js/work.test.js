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
  const others = [
    "packed/a.py",
    "kit.toml",
    "kit-learner.json",
    "kit-pack.json",
    ".hidden",
    "a/.b/c",
    "a/__pycache__/b.pyc",
  ];
  await learner.change([...others, "unpacked/a.py"].map((path) => model(path, "1", "text")));
  assert.deepEqual(paths(await workOf(learner)), [LESSON, "unpacked/a.py"]);
});

test("a fingerprint follows what is typed, and not what is run", async (t) => {
  const { fingerprint, model } = await openSite(t);
  const of = (cell) => fingerprint([model(LESSON, { cells: [cell] }, "json")]);
  assert.equal(await of({ source: "1" }), await of({ source: "1", outputs: [{ text: "1" }] }));
  assert.notEqual(await of({ source: "1" }), await of({ source: "2" }));
});

test("an old edition that was only read makes way for the new one", async (t) => {
  const { learner, renewLessons } = await withLesson(t, ["# The board", "pass"]);
  await renewLessons(learner);
  assert.deepEqual(await learner.files(), []);
});

test("an old edition with work stays as it is when Python can't be had", async (t) => {
  const { learner, renewLessons, workOf } = await withLesson(t, ["return 1"]);
  await renewLessons(learner);
  assert.deepEqual(paths(await workOf(learner)), [LESSON]);
});
