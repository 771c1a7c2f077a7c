// Turns what a hand does on a board into what it meant: one gesture, one message to Python.
// script.py joins these modules into one, so no two may define the same name.

import { prefersCalm } from "./drag.js";
import { takeKeys } from "./keys.js";
import { takePointer } from "./pointer.js";
import { fitScreen } from "./screen.js";
import { playSounds } from "./sounds.js";

function speak(/** @type {BoardParts} */ { board, canvas }, label) {
  canvas.setAttribute("role", "application");
  canvas.setAttribute("aria-label", label);
  // A screen reader announces changes only inside a live region that itself stays on the page.
  for (const region of board.querySelectorAll(".kit-live")) {
    region.setAttribute("role", "status");
    region.setAttribute("aria-live", "polite");
  }
  // Whoever has asked their system for less motion starts with the first switch, Animation, off.
  const animation = board.querySelector("input[type=checkbox]");
  if (animation.checked && prefersCalm()) animation.click();
}

function render({ model, el }) {
  el.innerHTML = model.get("html");
  el.classList.add("kit-own-controls");
  const ending = new AbortController();
  const { signal } = ending;
  const on = (target, type, listener) =>
    target.addEventListener(type, listener, { capture: true, passive: false, signal });
  const onModel = (type, listener) => {
    model.on(type, listener);
    signal.addEventListener("abort", () => model.off(type, listener));
  };

  // The parts of a board join the page one by one.
  const start = () => {
    if (signal.aborted) return;
    const board = el.closest(".kit-board");
    const canvas = board?.querySelector("canvas");
    const isWhole = canvas && board.querySelector("input") && board.querySelector(".kit-last");
    if (!isWhole || !board.isConnected) return setTimeout(start, 30);
    /** @type {BoardParts} */
    const parts = {
      board,
      canvas,
      on,
      signal,
      isForPlayers: model.get("for_players"),
      scene: () => model.get("layout_of_scene"),
      onScene: (listener) => onModel("change:layout_of_scene", listener),
      send: (message) => model.send(message),
      hear: (event, listener) => onModel("msg:custom", (told) => told.event === event && listener(told)),
    };
    takePointer(parts);
    takeKeys(parts);
    fitScreen(parts);
    speak(parts, model.get("label"));
    if (parts.isForPlayers) {
      playSounds(parts);
      canvas.focus({ preventScroll: true });
    }
    board.tabIndex = -1; // or a click on its words would give the keys to the cell
    board.dataset.ready = "";
  };
  start();
  return () => ending.abort();
}

export default { render };
