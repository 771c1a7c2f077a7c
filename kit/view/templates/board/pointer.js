// Clicks, taps and drags. The canvas only draws: its own handlers would take any button and swallow swipes.

import { dragsOf } from "./drag.js";
import { hasKeys } from "./keys.js";

const DOUBLE = 500; // ms within which a second press on the same spot is part of the first
const SHAKE = { mouse: 16, touch: 30, pen: 30 }; // px that the hand may wander between the two
const SLIDE = { mouse: 5, touch: 12, pen: 12 }; // px that it may slide, and still be pressing

const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
const isMainButton = (event) => event.button === 0 && !event.ctrlKey;

/** A function that is told of each press in turn, and says whether it repeats the last. */
function repeatFinder() {
  let last = { timeStamp: -Infinity, clientX: NaN, clientY: NaN, control: null };
  return ({ timeStamp, clientX, clientY, pointerType, target }) => {
    const press = { timeStamp, clientX, clientY, control: target.closest("button, label") };
    const isSameSpot = apart(press, last) < (SHAKE[pointerType] ?? SHAKE.mouse);
    const isSameControl = press.control !== null && press.control === last.control;
    if (timeStamp - last.timeStamp < DOUBLE && (isSameSpot || isSameControl)) return true;
    last = press;
    return false;
  };
}

/** @param {BoardParts} parts */
export function takePointer(parts) {
  const repeats = repeatFinder(); // one for both, since a control may lie right beside the picture
  takeCanvas(parts, repeats);
  takeControls(parts, repeats);
}

/** @param {BoardParts} parts */
function takeCanvas(parts, repeats) {
  const { board, canvas, on, send, scene } = parts;
  const drags = dragsOf(parts);
  const hands = new Map(); // by pointer: those that are down, and have yet to act
  let mouse; // from its pointerdown to its mousedown

  const pointOf = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const scale = scene().width / box.width;
    return [(clientX - box.left) * scale, (clientY - box.top) * scale];
  };
  const press = ({ down, hadKeys, isDouble = false }) => {
    const [x, y] = pointOf(down);
    if (repeats(down) || isDouble) send({ event: "second_press", x, y });
    else send({ event: "press", x, y, had_keys: hadKeys });
    canvas.focus({ preventScroll: true });
  };
  const letGo = (pointer) => {
    hands.get(pointer)?.drag?.cancel();
    hands.delete(pointer);
  };

  // A press acts as it goes down, unless it may yet turn out to be a drag or a swipe.
  on(board, "pointerdown", (down) => {
    mouse = undefined;
    if (down.target !== canvas || !isMainButton(down)) return;
    letGo(down.pointerId);
    const isMouse = down.pointerType === "mouse";
    const hand = { down, hadKeys: !isMouse || hasKeys(board), drag: drags.take(pointOf(down)) };
    if (isMouse) mouse = hand;
    if (hand.drag) {
      hands.set(down.pointerId, hand);
      canvas.setPointerCapture(down.pointerId);
      canvas.focus({ preventScroll: true });
    } else if (!isMouse) {
      if (scene().is_race) press(hand);
      else hands.set(down.pointerId, hand);
    }
  });
  on(board, "mousedown", (event) => {
    if (event.target !== canvas) return;
    event.preventDefault();
    if (!mouse || !isMainButton(event)) return;
    mouse.isDouble = event.detail === 2; // the system's own idea of a double click, which may be slower
    if (!mouse.drag) press(mouse);
  });
  on(board, "pointermove", (event) => {
    const hand = hands.get(event.pointerId);
    if (!hand) return canvas.toggleAttribute("data-can-drag", drags.isAt(pointOf(event)));
    hand.hasSlid ||= apart(hand.down, event) > (SLIDE[event.pointerType] ?? SLIDE.mouse);
    if (!hand.hasSlid) return;
    if (hand.drag) hand.drag.moveTo(pointOf(event));
    else letGo(event.pointerId);
  });
  on(board, "pointerup", (event) => {
    const hand = hands.get(event.pointerId);
    if (!hand) return;
    hands.delete(event.pointerId);
    const hasTravelled = hand.drag?.dropAt(pointOf(event));
    if (!hasTravelled) press(hand);
  });
  on(board, "pointercancel", (event) => letGo(event.pointerId));
  // A long press is a finger's right click.
  on(board, "contextmenu", () => [...hands.keys()].forEach(letGo));

  // The page scrolls under any finger but one that drags or races.
  on(board, "touchstart", (event) => {
    const isPlaying = scene().is_race || [...hands.values()].some((hand) => hand.drag);
    if (event.target === canvas && isPlaying && event.cancelable) event.preventDefault();
  });
  // Or the browser would follow a tap with a mouse click.
  on(board, "touchend", (event) => {
    if (event.target === canvas && event.cancelable) event.preventDefault();
  });

  const keepFromCanvas = (event) => {
    if (event.target === canvas) event.stopPropagation();
  };
  const unwanted = "wheel mousedown mousemove mouseup mouseout touchstart touchmove touchend touchcancel";
  for (const type of unwanted.split(" ")) on(board, type, keepFromCanvas);
}

/** @param {BoardParts} parts */
function takeControls({ board, canvas, on }, repeats) {
  let isRepeat = false;
  let menuByPointer = false;

  // The control takes the keys first. On a busy machine the player may have left by the time it is done.
  const takeKeysAfterClick = () => {
    const holder = document.activeElement;
    setTimeout(() => {
      const now = document.activeElement;
      const hasMovedOn = now !== holder && now !== document.body && !board.contains(now);
      if (!hasMovedOn) canvas.focus({ preventScroll: true });
    });
  };

  on(board, "pointerdown", (event) => {
    menuByPointer = true;
    isRepeat = event.target !== canvas && isMainButton(event) && repeats(event);
  });
  on(board, "click", (event) => {
    const byPointer = event.detail > 0;
    if (event.target.closest("select")) return;
    if (byPointer && (isRepeat || event.detail === 2) && !event.target.closest(".kit-repeats")) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (byPointer || event.target.closest("button")) takeKeysAfterClick();
  });
  on(board, "keydown", () => (menuByPointer = false));
  on(board, "change", () => {
    if (menuByPointer) canvas.focus({ preventScroll: true });
  });
}
