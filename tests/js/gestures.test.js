import assert from "node:assert/strict";
import test from "node:test";
import gestures from "../../kit/view/templates/board/main.js";
import { holdTimers, open } from "./browser.js";

const BOARD = `<div class="jp-Cell" tabindex="0"><div class="kit-board">
  <canvas width="1200" height="800" tabindex="0"></canvas>
  <button class="undo">Undo</button><select></select><input type="checkbox">
  <div class="kit-last"><button class="kit-full-screen"></button></div>
</div></div>`;

/** A board of 600 by 400, shown at half its size, 10 from the left and 20 from the top. */
function openBoard(t) {
  const { window, one } = open(t, BOARD);
  const { document, KeyboardEvent, AbortController, matchMedia } = window;
  Object.assign(globalThis, { window, document, KeyboardEvent, AbortController, matchMedia });
  globalThis.ResizeObserver = class {
    observe() {}
    disconnect() {}
  };
  document.hasFocus = () => true;
  const canvas = one("canvas");
  canvas.getBoundingClientRect = () => ({ left: 10, top: 20, width: 300 });

  // jsdom lets no test make a trusted event, so the board's listeners get one that claims to be.
  const listen = one(".kit-board").addEventListener.bind(one(".kit-board"));
  one(".kit-board").addEventListener = (type, listener, options) =>
    listen(type, (event) => listener(withFacts(event)), options);

  const sent = [];
  const el = one(".kit-last").appendChild(document.createElement("div"));
  const end = gestures.render({ model: { get: () => "", send: (message) => sent.push(message) }, el });

  /** Send an event as a hand would, and say whether the browser may still act on it. */
  function fire(type, facts = {}, target = canvas) {
    const Kind = type === "keydown" ? KeyboardEvent : window.MouseEvent;
    const event = new Kind(type, { bubbles: true, cancelable: true, clientX: 60, clientY: 70, ...facts });
    event.facts = { isTrusted: true, timeStamp: 0, pointerType: "mouse", ...facts };
    return target.dispatchEvent(event);
  }
  function click(facts, target) {
    const answers = ["pointerdown", "mousedown", "pointerup", "click"].map((type) =>
      fire(type, { detail: 1, ...facts }, target),
    );
    return answers.at(-1);
  }
  return { window, one, canvas, sent, end, fire, click };
}

function withFacts(event) {
  const get = (_, name) => {
    const value = event.facts?.[name] ?? event[name];
    return typeof value === "function" ? value.bind(event) : value;
  };
  return new Proxy({}, { get });
}

const FINGER = { pointerType: "touch", pointerId: 1 };

test("a click is one press, in the board's own units, which says whether the board had the keys", (t) => {
  const { sent, click } = openBoard(t);
  click({ timeStamp: 0 });
  click({ timeStamp: 600 });
  assert.deepEqual(sent, [
    { event: "press", x: 100, y: 100, had_keys: false },
    { event: "press", x: 100, y: 100, had_keys: true },
  ]);
});

test("a double click is one press, but a quick click elsewhere is another", (t) => {
  const { sent, click } = openBoard(t);
  click({ timeStamp: 0 });
  click({ timeStamp: 200, clientX: 70 });
  click({ timeStamp: 300, clientX: 110 });
  click({ timeStamp: 1000, clientX: 110, detail: 2 });
  assert.deepEqual(
    sent.map(({ x }) => x),
    [100, 200],
  );
});

test("a double click works a button once", (t) => {
  const { one, click } = openBoard(t);
  assert.equal(click({ timeStamp: 0 }, one(".undo")), true);
  assert.equal(click({ timeStamp: 200, clientX: 110 }, one(".undo")), false);
});

test("the other buttons of a mouse press nothing", (t) => {
  const { sent, click } = openBoard(t);
  click({ button: 2 });
  click({ timeStamp: 600, ctrlKey: true });
  assert.deepEqual(sent, []);
});

test("a finger presses as it lifts, even if it has slid a little", (t) => {
  const { sent, fire } = openBoard(t);
  fire("pointerdown", FINGER);
  fire("pointermove", { ...FINGER, clientY: 80 });
  assert.deepEqual(sent, []);
  fire("pointerup", FINGER);
  assert.deepEqual(sent, [{ event: "press", x: 100, y: 100, had_keys: true }]);
  assert.equal(fire("touchend"), false);
});

for (const type of ["pointermove", "pointercancel", "contextmenu"]) {
  test(`a finger presses nothing after a ${type}`, (t) => {
    const { sent, fire } = openBoard(t);
    fire("pointerdown", FINGER);
    fire(type, { ...FINGER, clientY: 90 });
    fire("pointerup", FINGER);
    assert.deepEqual(sent, []);
  });
}

test("the game gets its keys, of which only arrows repeat, and the notebook gets none", (t) => {
  const { one, sent, fire } = openBoard(t);
  one(".jp-Cell").addEventListener("keydown", () => sent.push("the notebook"));
  assert.equal(fire("keydown", { key: "d" }), false);
  fire("keydown", { key: "d", repeat: true });
  fire("keydown", { key: "ArrowUp", repeat: true });
  assert.deepEqual(sent, [
    { event: "key", key: "d", code: "" },
    { event: "key", key: "ArrowUp", code: "" },
  ]);
});

test("controls and the browser keep the keys that work them", (t) => {
  const { one, sent, fire } = openBoard(t);
  assert.equal(fire("keydown", { key: " " }, one(".undo")), true);
  assert.equal(fire("keydown", { key: "ArrowDown" }, one("select")), true);
  assert.equal(fire("keydown", { key: "ArrowLeft", altKey: true }), true);
  assert.equal(fire("keydown", { key: "Tab" }), true);
  assert.deepEqual(sent, []);
});

test("Jupyter gets Ctrl+S, and a step down in place of Shift+Enter", (t) => {
  const { one, sent, fire } = openBoard(t);
  one(".jp-Cell").addEventListener("keydown", (event) => {
    sent.push(event.key);
    event.preventDefault();
  });
  assert.equal(fire("keydown", { key: "s", ctrlKey: true }), false);
  fire("keydown", { key: "Enter", shiftKey: true });
  fire("keydown", { key: "ł", ctrlKey: true, modifierAltGraph: true });
  assert.deepEqual(sent, ["s", "ArrowDown", { event: "key", key: "ł", code: "" }]);
});

test("Python hears when the keys leave the board, but not when they move within it", (t) => {
  const { one, canvas, sent } = openBoard(t);
  const timers = {};
  const runTimers = holdTimers(timers);
  t.mock.method(globalThis, "setTimeout", timers.setTimeout);
  canvas.focus();
  one(".undo").focus();
  runTimers();
  assert.deepEqual(sent, []);
  one(".jp-Cell").focus();
  runTimers();
  assert.deepEqual(sent, [{ event: "away" }]);
});

test("a board fits a low window, and says once that it has become small", (t) => {
  const { window, one, canvas, sent } = openBoard(t);
  Object.defineProperty(one(".kit-board"), "offsetWidth", { value: 800 });
  Object.defineProperty(canvas, "offsetWidth", { value: 300 });
  globalThis.innerHeight = 210;
  window.dispatchEvent(new window.Event("resize"));
  window.dispatchEvent(new window.Event("resize"));
  assert.equal(one(".kit-board").style.getPropertyValue("--kit-width"), "300px");
  assert.deepEqual(sent, [{ event: "size", small: true }]);
});

test("a board that has ended sends nothing", (t) => {
  const { sent, end, click } = openBoard(t);
  end();
  click();
  assert.deepEqual(sent, []);
});
