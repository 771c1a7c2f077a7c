import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate } from "node:timers/promises";
import { openSite } from "./site.js";

/** A new tab, some minutes after Ada's was closed. */
async function afterAda(t, minutes, name = "Ada") {
  const site = await openSite(t);
  t.mock.method(globalThis, "setInterval", () => {});
  const ada = site.Learner.create(name).sitDown();
  ada.note({ seen: Date.now() - minutes * 60000 });
  sessionStorage.clear();
  return { ...site, ada };
}

async function question({ one }) {
  for (let turn = 0; turn < 1000 && !one("dialog").open; turn++) await setImmediate();
  assert.equal(one("dialog").open, true);
}

test("the next page in the same tab asks nothing", async (t) => {
  const { ada, whoIsHere } = await afterAda(t, 0);
  ada.sitDown();
  assert.equal((await whoIsHere()).id, ada.id);
});

test("nobody is asked about a visitor with no name and no work", async (t) => {
  const { ada, whoIsHere } = await afterAda(t, 60, "");
  assert.equal((await whoIsHere()).id, ada.id);
});

test("work with no name is offered to a later visitor", async (t) => {
  const site = await afterAda(t, 3, "");
  await site.ada.change([site.model("a.py", "1", "text")]);
  const here = site.whoIsHere();
  await question(site);
  assert.deepEqual(site.texts("#kit-known b"), ["Work with no name"]);
  site.one("#kit-known button").click();
  assert.equal((await here).id, site.ada.id);
});

test("a newcomer starts clean, and Escape is no answer", async (t) => {
  const site = await afterAda(t, 0);
  const here = site.whoIsHere();
  await question(site);
  site.one("dialog").close();
  site.one("dialog").dispatchEvent(new site.window.Event("close"));
  assert.equal(site.one("dialog").open, true);
  site.one("#kit-new-name").value = " Bo ";
  site.one("dialog form button").click();
  const bo = await here;
  assert.deepEqual([bo.facts.name, site.ada.facts.name, site.readList().current], ["Bo", "Ada", bo.id]);
  assert.equal(site.one("dialog").open, false);
});

test("a tab leaves once somebody else sits down", async (t) => {
  const { ada, Learner, whoIsHere, window } = await afterAda(t, 0);
  const done = [];
  globalThis.location = { assign: () => done.push("left") };
  ada.sitDown();
  await whoIsHere();
  window.dispatchEvent(new window.Event("storage"));
  await setImmediate();
  assert.deepEqual(done, []);
  Learner.create("Bo").sitDown();
  window.dispatchEvent(new window.Event("storage"));
  await setImmediate();
  assert.deepEqual(done, ["left"]);
});
