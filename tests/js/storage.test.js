import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { DATA } from "./browser.js";
import { openSite } from "./site.js";

test("learners keep their files apart, and removing one leaves the other", async (t) => {
  const { Learner, model, readList } = await openSite(t);
  const ada = Learner.create("Ada").sitDown();
  const bo = Learner.create("Bo");
  await ada.change([model("a.py", "Ada's", "text")]);
  await bo.change([model("a.py", "Bo's", "text")]);
  await ada.remove();
  assert.deepEqual(readList(), { format: 1, current: null, learners: [{ id: bo.id, name: "Bo" }] });
  assert.deepEqual(await ada.files(), []);
  assert.equal((await bo.files())[0].content, "Bo's");
});

test("a change that fails half way changes nothing", async (t) => {
  const { Learner, model } = await openSite(t);
  const learner = Learner.create();
  const kept = model("kept.py", "1", "text");
  await learner.change([kept]);
  await assert.rejects(learner.change([model("a.py", "2", "text"), { path: undefined }], ["kept.py"]));
  assert.deepEqual(await learner.files(), [kept]);
});

test("the list of format 1 opens", async (t) => {
  const { KEY, Learner, readList } = await openSite(t);
  const { list } = JSON.parse(readFileSync(new URL("site_storage_v1.json", DATA), "utf8"));
  localStorage.setItem(KEY, JSON.stringify(list));
  assert.deepEqual(new Learner(readList().current).facts, list.learners[0]);
});

test("a damaged list is made again from this site's databases alone", async (t) => {
  const { KEY, Learner, readList, recover } = await openSite(t);
  const learner = Learner.create("Ada");
  await learner.files();
  await new Promise((resolve) => (indexedDB.open(`${KEY}other/ 1`).onsuccess = resolve));
  localStorage.setItem(KEY, "{damaged");
  await recover();
  await recover();
  assert.deepEqual(readList().learners, [{ id: learner.id, name: "" }]);
});

test("a newer format is refused, and not written over", async (t) => {
  const { KEY, Learner } = await openSite(t);
  localStorage.setItem(KEY, '{"format": 2}');
  assert.throws(() => Learner.create(), /newer version/);
  assert.equal(localStorage.getItem(KEY), '{"format": 2}');
});
