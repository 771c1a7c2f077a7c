// Turns what a hand does on a board into what it meant: one gesture, one message to Python.
// The canvas only draws. Its own handlers would scroll the page, take any button and swallow swipes.

const DOUBLE = 500; // ms within which a second press on the same spot is part of the first
const SHAKE = { mouse: 16, touch: 30, pen: 30 }; // px that the hand may wander between the two
const SWIPE = 12; // px that a finger may slide and still tap
const SMALL = 0.72; // of its full size, below which a board's usual text can't be read
const DENSITY = 2; // as in canvas.py

const hasKeys = (board) => board.contains(document.activeElement) && document.hasFocus();

/** @param {BoardParts} parts */
function takePointer({ board, canvas, on, send }) {
  let last = { time: -Infinity, clientX: NaN, clientY: NaN, button: null };
  let isRepeat = false;
  const fingers = new Map();
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  const begin = (event) => {
    const button = event.target.closest("button, label");
    const sameSpot = apart(event, last) < (SHAKE[event.pointerType] ?? SHAKE.mouse);
    isRepeat = event.timeStamp - last.time < DOUBLE && (sameSpot || (button && button === last.button));
    if (!isRepeat) last = { time: event.timeStamp, clientX: event.clientX, clientY: event.clientY, button };
  };
  const press = (event) => {
    const box = canvas.getBoundingClientRect();
    const scale = canvas.width / DENSITY / box.width;
    const x = (event.clientX - box.left) * scale;
    const y = (event.clientY - box.top) * scale;
    if (!isRepeat) send({ event: "press", x, y, had_keys: hasKeys(board) || event.type === "pointerup" });
    canvas.focus({ preventScroll: true });
  };

  // The control takes the keys first. On a busy machine the player may have left by the time it is done.
  const takeKeysAfterClick = () => {
    const holder = document.activeElement;
    setTimeout(() => {
      const now = document.activeElement;
      const hasMovedOn = now !== holder && now !== document.body && !board.contains(now);
      if (!hasMovedOn) canvas.focus({ preventScroll: true });
    });
  };

  // A mouse acts as it goes down, since this may be a race. A finger may yet turn out to be swiping.
  on(board, "pointerdown", (event) => {
    if (event.button !== 0 || event.ctrlKey) return;
    if (event.pointerType !== "mouse" && event.target === canvas) fingers.set(event.pointerId, event);
    else begin(event);
  });
  on(board, "mousedown", (event) => {
    isRepeat ||= event.detail === 2; // the system's own idea of a double click, which may be slower
    if (event.target !== canvas) return;
    event.preventDefault();
    if (event.button === 0 && !event.ctrlKey) press(event);
  });
  on(board, "pointermove", (event) => {
    const start = fingers.get(event.pointerId);
    if (start && apart(start, event) > SWIPE) fingers.delete(event.pointerId);
  });
  on(board, "pointercancel", (event) => fingers.delete(event.pointerId));
  on(board, "contextmenu", () => fingers.clear()); // a long press is a finger's right click
  on(board, "pointerup", (event) => {
    const start = fingers.get(event.pointerId);
    if (!fingers.delete(event.pointerId)) return;
    begin(start);
    press(event);
  });
  // Or the browser would follow a tap with a mouse click.
  on(board, "touchend", (event) => {
    if (event.target === canvas && event.cancelable) event.preventDefault();
  });

  on(board, "click", (event) => {
    const byPointer = event.detail > 0;
    if (event.target.closest("select")) return;
    if (byPointer && isRepeat) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (byPointer || event.target.closest("button")) takeKeysAfterClick();
  });
  let menuByPointer = false;
  on(board, "pointerdown", () => (menuByPointer = true));
  on(board, "keydown", () => (menuByPointer = false));
  on(board, "change", () => {
    if (menuByPointer) canvas.focus({ preventScroll: true });
  });

  const keepFromCanvas = (event) => {
    if (event.target === canvas) event.stopPropagation();
  };
  const unwanted = "wheel mousedown mousemove mouseup mouseout touchstart touchmove touchend touchcancel";
  for (const type of unwanted.split(" ")) on(board, type, keepFromCanvas);
}

/** @param {BoardParts} parts */
function takeKeys({ board, canvas, on, send }) {
  const firstControl = () => [...board.querySelectorAll("button, input")].find((each) => each.offsetWidth);

  // A control keeps only the keys that work it.
  const isForGame = (key, target) => {
    if (key === "Enter" || key === " ") return target === canvas || target === board;
    return key.startsWith("Arrow") ? !target.matches("select") : key.length === 1;
  };

  // Do what the key means on a board, and say whether it meant anything.
  const use = ({ key, target, shiftKey, altKey, repeat }) => {
    const isArrow = key.startsWith("Arrow");
    if (altKey && isArrow) return false; // the browser's Back and Forward
    if (key === "Enter" && shiftKey) {
      // On through the lesson. To run this cell again would throw the game away.
      const cell = board.closest(".jp-Cell");
      cell?.focus({ preventScroll: true });
      cell?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", keyCode: 40, bubbles: true }));
    } else if (key === "Escape") {
      firstControl()?.focus();
    } else if (isForGame(key, target)) {
      canvas.focus({ preventScroll: true });
      if (isArrow || !repeat) send({ event: "key", key });
    } else {
      return false;
    }
    return true;
  };

  // A key pressed anywhere on the board must never reach the notebook, where "d d" deletes a cell.
  // Notebook 7 sees keys before the board does, and would take the arrows for itself.
  on(board, "focusin", (event) => (event.target.dataset.lmSuppressShortcuts = "true"));
  on(board, "keydown", (event) => {
    if (!event.isTrusted || (event.key === "Escape" && event.target !== canvas)) return;
    event.stopPropagation();
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    // Jupyter gets a copy of Ctrl+S and the like, and says whether the browser should still act on it.
    const isUsed = isShortcut ? !board.dispatchEvent(new KeyboardEvent("keydown", event)) : use(event);
    if (isUsed) event.preventDefault();
  });

  // A button that vanishes under the focus hands it on a moment later.
  const tellIfAway = () => {
    if (!hasKeys(board)) send({ event: "away" });
  };
  on(board, "focusout", () => setTimeout(tellIfAway, 50));
}

/** @param {BoardParts} parts */
function fitScreen({ board, canvas, on, send, signal }) {
  const scroller = board.closest(".jp-WindowedPanel-outer");
  const full = canvas.width / DENSITY;
  let wasSmall;
  const fit = () => {
    if (!board.offsetWidth) return;
    const room = (!board.popover && scroller?.clientHeight) || innerHeight;
    const widest = Math.max(((room - 10) * canvas.width) / canvas.height, full / 3);
    board.style.setProperty("--kit-width", `${Math.floor(Math.min(full, widest))}px`);
    const small = canvas.offsetWidth < SMALL * full;
    board.toggleAttribute("data-small", small);
    if (small !== wasSmall) send({ event: "size", small });
    wasSmall = small;
  };
  const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
  watcher.observe(board);
  if (scroller) watcher.observe(scroller);
  signal.addEventListener("abort", () => watcher.disconnect());
  on(window, "resize", fit);

  // A popover gets out of Jupyter's frames, and unlike true full screen it works on an iPhone too.
  const button = board.querySelector(".kit-full-screen");
  if (!board.showPopover) button.remove();
  const toggleFullScreen = () => {
    board.popover = board.popover ? null : "manual";
    if (board.popover) board.showPopover();
    else board.scrollIntoView({ block: "start" });
    board.scrollTop = 0;
    fit();
  };
  button.addEventListener("click", toggleFullScreen, { signal });
}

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
  if (animation.checked && matchMedia("(prefers-reduced-motion: reduce)").matches) animation.click();
}

function render({ model, el }) {
  el.innerHTML = model.get("html");
  const ending = new AbortController();
  const { signal } = ending;
  const on = (target, type, listener) => target.addEventListener(type, listener, { capture: true, signal });

  // The parts of a board join the page one by one.
  const start = () => {
    if (signal.aborted) return;
    const board = el.closest(".kit-board");
    const canvas = board?.querySelector("canvas");
    const isWhole = canvas && board.querySelector("input") && board.querySelector(".kit-last");
    if (!isWhole || !board.isConnected) return setTimeout(start, 30);
    const parts = { board, canvas, on, signal, send: (message) => model.send(message) };
    takePointer(parts);
    takeKeys(parts);
    fitScreen(parts);
    speak(parts, model.get("label"));
    board.tabIndex = -1; // or a click on its words would give the keys to the cell
    board.dataset.ready = "";
  };
  start();
  return () => ending.abort();
}

export default { render };
