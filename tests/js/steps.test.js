import assert from "node:assert/strict";
import test from "node:test";
import { markup, open, source } from "./browser.js";

// Four steps through `main`, of which the second and third are inside `helper`.
const SHARED = [
  [
    [1, "def main():"],
    [2, "    x = helper()"],
    [3, "    return x"],
  ],
  [
    [7, "def helper():"],
    [8, "    return 5"],
  ],
  "A story.",
  "main",
  [],
  [6],
  ["x", "<b>5</b>", true],
  ["A circle", 0],
  ["A square on a circle", 0, 1],
];
const RECORDING = {
  shared: SHARED,
  pages: [
    [0, 2, 0, 0, 2, 3, 4, 0, 7, 0],
    [1, 7, 2, 1, 2, 3, 4, 1, 7, 0],
    [1, 8, 8, 1, 2, 3, 4, 2, 7, 0],
    [0, 3, 2, 0, 2, 3, 5, 2, 8, 1],
  ],
  printed: "🍌ab",
  loop: [2, 3],
  art: "<svg><title></title><defs></defs><circle></circle><rect></rect></svg>",
};

function openSteps(t, changes = {}) {
  const html = markup("tutor/help/templates/steps.html", {
    "data|tojson": JSON.stringify({ ...RECORDING, ...changes }),
    "data.pages|length": "4",
    "steps.js": source("tutor/help/templates/steps.js"),
  });
  const page = open(t, html);
  const step = () => Number(page.one("input").value);
  const after = (key) => {
    page.press(key, { on: page.one(".kit-steps") });
    return step();
  };
  return { ...page, step, after };
}

test("the arrows step, and stop at both ends", (t) => {
  const keys = ["ArrowLeft", "ArrowRight", "End", "ArrowRight", "ArrowLeft", "Home"];
  assert.deepEqual(keys.map(openSteps(t).after), [1, 2, 4, 4, 3, 1]);
});

test("down and up skip a call, but not the lines of the function that they are in", (t) => {
  assert.deepEqual(["ArrowDown", "ArrowUp", "ArrowRight", "ArrowDown"].map(openSteps(t).after), [4, 1, 2, 3]);
});

test("the buttons and the slider move too, and a button that leads nowhere says so", (t) => {
  const { one, texts, choose, step } = openSteps(t);
  assert.deepEqual(texts("[aria-disabled=true]"), ["◀ Back"]);
  const steps = ["over", "back", "back", "next", "end"].map((go) => {
    one(`[data-go=${go}]`).click();
    return step();
  });
  assert.deepEqual(steps, [4, 3, 2, 3, 4]);
  assert.deepEqual(texts("[aria-disabled=true]"), ["Next ▶", "Skip the call", "To the end"]);
  choose("input", "2", "input");
  assert.deepEqual(texts(".kit-count, [aria-disabled=true]"), ["2 / 4"]);
});

test("a step marks its line, the last one, a loop and what changed, all as plain text", (t) => {
  const { one, texts, after } = openSteps(t);
  assert.deepEqual([texts(".kit-loop"), one(".kit-ending").style.display], [[], "none"]);
  after("End");
  assert.deepEqual(texts(".kit-now"), ["3    return x"]);
  assert.deepEqual(texts(".kit-last"), ["2    x = helper()"]);
  assert.equal(texts(".kit-loop").length, 2);
  assert.deepEqual(texts(".kit-changed"), ["x = <b>5</b>changed"]);
  assert.equal(one(".kit-ending").style.display, "");
  after("ArrowLeft");
  assert.deepEqual([texts(".kit-now"), texts(".kit-last")], [["8    return 5"], []]);
});

test("output grows by characters as Python counts them, and is whole at the end", (t) => {
  const { one, after } = openSteps(t);
  const outputs = ["Home", "ArrowRight", "ArrowRight", "End"].map((key) => {
    after(key);
    return one(".kit-output").textContent;
  });
  assert.deepEqual(outputs, ["", "🍌", "🍌a", "🍌ab"]);
});

test("each step picks its shapes from the one picture", (t) => {
  const { one, after } = openSteps(t);
  const shapes = () => [...one(".kit-picture").shadowRoot.firstChild.children].map((shape) => shape.tagName);
  assert.deepEqual(shapes(), ["defs", "circle"]);
  after("End");
  assert.deepEqual(shapes(), ["defs", "circle", "rect"]);
  assert.equal(one(".kit-picture").getAttribute("aria-label"), "A square on a circle");
});

test("with no picture and no output the code has the whole width", (t) => {
  const { one, after } = openSteps(t, { art: "", printed: "" });
  assert.deepEqual([one(".kit-right"), after("End")], [null, 4]);
});

test("a long listing keeps the keys that scroll it, and the browser its shortcuts", (t) => {
  const { one, press, step } = openSteps(t);
  const on = one(".kit-code");
  Object.defineProperty(on, "scrollHeight", { value: 900 });
  assert.deepEqual(
    [press("ArrowDown", { on }), press("ArrowRight", { on, altKey: true }), step()],
    [false, false, 1],
  );
  assert.deepEqual([press("ArrowRight", { on }), step()], [true, 2]);
});
