import assert from "node:assert/strict";
import test from "node:test";
import gestures from "../../kit/view/templates/board/main.js";
import { holdTimers, open } from "./browser.js";

const BOARD = `<div class="jp-Cell" tabindex="0"><div class="kit-board">
  <canvas width="1200" height="800" tabindex="0"></canvas>
  <button class="undo">Undo</button><select></select><input type="checkbox">
  <div class="kit-last"><button class="kit-full-screen"></button><button class="kit-mute"></button></div>
</div></div>`;
// On the screen, the insect lies round (160, 120) and its one target round (260, 120).
const INSECT = { box: [250, 150, 100, 100], image: 0, targets: [[450, 150, 100, 100]] };
const SCENE = { width: 600, height: 400, images: [{ box: [-40, -40, 80, 80], svg: "" }], drags: [INSECT] };

/** A board of 600 by 400, shown at half its size, 10 from the left and 20 from the top. */
function openBoard(t, { scene = SCENE, forPlayers = false, storage } = {}) {
  const { window, one } = open(t, BOARD);
  const { document, KeyboardEvent, AbortController, matchMedia } = window;
  Object.assign(globalThis, { window, document, KeyboardEvent, AbortController, matchMedia });
  const localStorage = { value: storage ?? window.localStorage, configurable: true };
  Object.defineProperty(globalThis, "localStorage", localStorage);
  globalThis.devicePixelRatio = 2;
  globalThis.navigator ??= window.navigator;
  globalThis.ResizeObserver = globalThis.MutationObserver = class {
    observe() {}
    disconnect() {}
  };
  document.hasFocus = () => true;
  const canvas = one("canvas");
  canvas.getBoundingClientRect = () => ({ left: 10, top: 20, width: 300 });
  canvas.setPointerCapture = () => {};

  // jsdom lets no test make a trusted event, so the board's listeners get one that claims to be.
  const listen = one(".kit-board").addEventListener.bind(one(".kit-board"));
  one(".kit-board").addEventListener = (type, listener, options) =>
    listen(type, (event) => listener(withFacts(event)), options);

  const sent = [];
  const el = one(".kit-last").appendChild(document.createElement("div"));
  const state = { layout_of_scene: scene, for_players: forPlayers };
  const listeners = [];
  const model = {
    get: (name) => state[name] ?? "",
    send: (message) => sent.push(message),
    on: (type, listener) => type === "msg:custom" && listeners.push(listener),
    off() {},
  };
  const tell = (message) => listeners.map((listener) => listener(message));
  const end = gestures.render({ model, el });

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
  return { window, one, canvas, sent, end, fire, click, state, tell };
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

test("the second half of a double click says so, but a quick click elsewhere is a press", (t) => {
  const { sent, click } = openBoard(t);
  click({ timeStamp: 0 });
  click({ timeStamp: 200, clientX: 70 });
  click({ timeStamp: 300, clientX: 110 });
  click({ timeStamp: 1000, clientX: 110, detail: 2 });
  assert.deepEqual(
    sent.map(({ event, x }) => `${event} ${x}`),
    ["press 100", "second_press 120", "press 200", "second_press 200"],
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

test("in a race, each finger presses as it lands", (t) => {
  const { sent, fire } = openBoard(t, { scene: { ...SCENE, drags: [], is_race: true } });
  fire("pointerdown", FINGER);
  fire("pointerdown", { ...FINGER, pointerId: 2, clientX: 260 });
  assert.deepEqual(
    sent.map(({ x }) => x),
    [100, 500],
  );
});

const at = (clientX) => ({ clientX, clientY: 120, pointerId: 1 });

/** Take the insect, and carry it across the screen through these places. */
function carry({ fire }, ...way) {
  fire("pointerdown", at(160));
  fire("mousedown", at(160));
  for (const x of way) fire("pointermove", at(x));
}

test("a dragged insect follows the pointer, and Python hears only of its lift and its drop", (t) => {
  const board = openBoard(t);
  carry(board, 170, 200, 230);
  assert.match(board.one(".kit-drag image").style.transform, /^translate\(440px, 200px\)/);
  board.fire("pointerup", at(250));
  const [lift, { id, ...drop }, ...others] = board.sent;
  assert.deepEqual(lift, { event: "lift", start: [300, 200] });
  assert.deepEqual([drop, others], [{ event: "drop", start: [300, 200], end: [500, 200] }, []]);

  globalThis.matchMedia = () => ({ matches: true }); // With reduced motion, it leaves at once.
  board.tell({ event: "dropped", id: "another view's", is_taken: true });
  assert.ok(board.one(".kit-drag"));
  board.tell({ event: "dropped", id, is_taken: true });
  assert.equal(board.one(".kit-drag"), null);
});

const NO_DROPS = {
  "beside every target": (board) => board.fire("pointerup", at(60)),
  "when the browser takes the pointer": (board) => board.fire("pointercancel", at(260)),
  "when the game has moved on": (board) => {
    board.state.layout_of_scene = { ...SCENE, drags: [] };
    board.fire("pointerup", at(260));
  },
};
for (const [when, finish] of Object.entries(NO_DROPS)) {
  test(`an insect goes back ${when}`, (t) => {
    const board = openBoard(t);
    carry(board, 260);
    finish(board);
    assert.deepEqual(
      board.sent.map(({ event, end }) => [event, end]),
      [
        ["lift", undefined],
        ["drop", null],
      ],
    );
  });
}

test("an unsteady click on an insect is still a press", (t) => {
  const board = openBoard(t);
  carry(board, 170);
  board.fire("pointerup", at(170));
  assert.deepEqual(
    board.sent.map(({ event }) => event),
    ["lift", "drop", "press"],
  );
});

/** Web Audio that only counts the notes that are begun. */
function listen(window) {
  const heard = { notes: 0 };
  const ramp = new Proxy({}, { get: () => () => ramp });
  const node = { frequency: ramp, gain: ramp, connect: () => node, start: () => heard.notes++, stop() {} };
  const always = (value) => new Proxy(class {}, { construct: () => value });
  globalThis.OscillatorNode = globalThis.GainNode = always(node);
  globalThis.AudioContext = window.AudioContext = always({ state: "running", currentTime: 0 });
  return heard;
}

test("a lesson's board is silent, and a player's is too once it is muted, also at the next visit", (t) => {
  const notesOf = (board) => {
    const heard = listen(board.window);
    board.click();
    board.tell({ event: "sounds", names: ["win"] });
    return heard.notes;
  };
  assert.equal(notesOf(openBoard(t)), 0);
  const first = openBoard(t, { forPlayers: true });
  assert.equal(notesOf(first), 6);
  first.one(".kit-mute").click();
  assert.equal(notesOf(first), 0);
  const next = openBoard(t, { forPlayers: true, storage: first.window.localStorage });
  assert.equal(notesOf(next), 0);
  assert.equal(next.one(".kit-mute").getAttribute("aria-pressed"), "true");
});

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
  assert.deepEqual(sent, [{ event: "size", small: true, upright: false, density: 1 }]);
});

test("a board that has ended sends nothing", (t) => {
  const { sent, end, click } = openBoard(t);
  end();
  click();
  assert.deepEqual(sent, []);
});
