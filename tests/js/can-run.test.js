import assert from "node:assert/strict";
import test from "node:test";
import { parse } from "acorn";
import { open, source } from "./browser.js";

const SCRIPT = source("authoring/site/static/can-run.js");

test("the script that turns old browsers away is one that they can read", () => {
  assert.doesNotThrow(() => parse(SCRIPT, { ecmaVersion: 5 }));
});

for (const [url, lacks, expected] of [
  ["https://school.test/", {}, ""],
  ["file:///site/index.html", {}, "fromFile"],
  ["http://school.test/", { isSecureContext: false }, "insecure"],
  ["https://school.test/", { isSecureContext: false }, "cannotKeep"],
  ["https://school.test/", { Response: {} }, "tooOld"],
  ["https://school.test/", { CSS: { supports: () => false } }, "tooOld"],
]) {
  test(`${url} with ${JSON.stringify(lacks)} gets "${expected}"`, (t) => {
    const texts = { fromFile: "fromFile", insecure: "insecure", cannotKeep: "cannotKeep", tooOld: "tooOld" };
    const html = `<script id="kit-site" type="application/json">${JSON.stringify({ texts })}</script>
      <div id="kit-cannot" hidden><p></p></div><script>${SCRIPT}</script>`;
    const prepare = (window) =>
      Object.assign(window, { isSecureContext: true, Response, CSS: { supports: () => true } }, lacks);
    const box = open(t, html, { url, prepare }).one("#kit-cannot");
    assert.deepEqual([box.textContent, box.hidden], [expected, expected === ""]);
  });
}
