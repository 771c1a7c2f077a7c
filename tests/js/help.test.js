import assert from "node:assert/strict";
import test from "node:test";
import { open, source } from "./browser.js";

const rung = (help, label, text) =>
  `<details class="kit-rung" data-help="${help}"><summary>${label}</summary><div>${text}</div></details>`;
const HELP = `<div class="jp-Cell"><div class="kit-help" data-exercise="flip">
  <div class="kit-case"><div class="kit-drawn">Picture</div><div class="kit-facts">Facts</div></div>
  <div class="kit-rungs"></div>
  ${rung("hint", "Hint 1", "Look.")}${rung("hint", "Hint 2", "Look again.")}${rung("solution", "Solution", "So.")}
<script>${source("tutor/help/templates/help.js")}</script></div></div>`;

test("the solution is offered only after the hints, and each opening is told", (t) => {
  const { window, one, texts } = open(t, HELP);
  const told = [];
  window.addEventListener("kit-help", ({ detail }) => told.push(`${detail.exercise} ${detail.help}`));
  assert.deepEqual(texts("button:not([hidden])"), ["Hint 1"]);
  one("button").click();
  assert.deepEqual(texts("button:not([hidden])"), ["Hint 1", "Hint 2"]);
  one("button + button").click();
  assert.deepEqual(texts("button:not([hidden])"), ["Hint 1", "Hint 2", "Solution"]);
  assert.deepEqual(told, ["flip hint", "flip hint"]);
});

test("one hint is open at a time, in place of the facts, and a double click leaves it open", (t) => {
  const { window, one, texts } = open(t, HELP);
  const shownAfter = (selector, detail = 1) => {
    one(selector).dispatchEvent(new window.MouseEvent("click", { detail }));
    return texts(".kit-case > :not([hidden]), [aria-expanded=true]");
  };
  assert.deepEqual(texts("details, .kit-opened:not([hidden])"), []);
  assert.deepEqual(shownAfter("button"), ["Hint 1", "Picture", "Look."]);
  assert.deepEqual(shownAfter("button", 2), ["Hint 1", "Picture", "Look."]);
  assert.deepEqual(shownAfter("button + button"), ["Hint 2", "Picture", "Look again."]);
  assert.deepEqual(shownAfter("button + button"), ["Picture", "Facts"]);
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
