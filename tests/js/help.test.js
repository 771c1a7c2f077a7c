import assert from "node:assert/strict";
import test from "node:test";
import { open, source } from "./browser.js";

const HELP = `<div class="jp-Cell"><div class="kit-help"><div class="kit-ladder"><div class="kit-rungs"></div>
  <details class="kit-rung"><summary>Hint 1</summary><div class="hint"><div>Look.</div></div></details>
  <details class="kit-rung"><summary>Hint 2</summary><div class="hint">Look again.</div></details>
</div><script>${source("tutor/help/templates/help.js")}</script></div></div>`;

test("one hint is open at a time, and a double click leaves it open", (t) => {
  const { window, one, texts } = open(t, HELP);
  const shownAfter = (selector, detail = 1) => {
    one(selector).dispatchEvent(new window.MouseEvent("click", { detail }));
    return texts(".hint:not([hidden]), [aria-expanded=true]");
  };
  assert.deepEqual(texts("details, .hint:not([hidden])"), []);
  assert.deepEqual(shownAfter("button"), ["Hint 1", "Look."]);
  assert.deepEqual(shownAfter("button", 2), ["Hint 1", "Look."]);
  assert.deepEqual(shownAfter("button + button"), ["Hint 2", "Look again."]);
  assert.deepEqual(shownAfter("button + button"), []);
});

test("the notebook gets only its shortcuts", (t) => {
  const { one, press } = open(t, HELP);
  const heard = [];
  one(".jp-Cell").addEventListener("keydown", (event) => heard.push(event.key));
  const on = one("button");
  for (const key of ["d", "ArrowDown", "Enter", "Escape"]) press(key, { on });
  press("s", { on, ctrlKey: true });
  press("Enter", { on, shiftKey: true });
  assert.deepEqual(heard, ["Escape", "s", "Enter"]);
});
