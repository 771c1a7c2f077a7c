// What ipycanvas and ipywidgets can't do from Python. It runs as the load handler of the board's
// style sheet (`this`), each time the board joins a page. The boards play without it, less politely.
const board = this.closest(".kit-board");
if (!board || board.kitReady) return;
board.kitReady = true;

const canvas = () => board.querySelector("canvas");
const onCanvas = (event) => event.target === canvas();

// A screen reader announces changes only inside a live region that itself stays on the page.
const label = () => {
  canvas()?.setAttribute("role", "application");
  canvas()?.setAttribute("aria-label", this.dataset.label);
  for (const region of board.querySelectorAll(".kit-live:not([role])")) {
    region.setAttribute("role", "status");
    region.setAttribute("aria-live", "polite");
  }
};
new MutationObserver(label).observe(board, { childList: true, subtree: true });
label();

// Whoever has asked their system for less motion starts with the first switch, Animation, off.
const calm = () => {
  const animation = board.querySelector("input[type=checkbox]");
  if (!animation) return;
  watcher.disconnect();
  if (animation.checked && matchMedia("(prefers-reduced-motion: reduce)").matches) animation.click();
};
const watcher = new MutationObserver(calm);
watcher.observe(board, { childList: true, subtree: true });
calm();

// Keep from the canvas what it would swallow (the wheel, Tab, Ctrl+S) or send for nothing.
for (const type of ["wheel", "mousemove", "mouseup", "mouseout"]) {
  board.addEventListener(type, (event) => onCanvas(event) && event.stopPropagation(), true);
}
board.addEventListener("keydown", (event) => {
  if (!onCanvas(event)) return;
  const command = event.ctrlKey || event.metaKey;
  const browsers = command || /^(Tab|F\d+)$/.test(event.key);
  const held = event.repeat && !event.key.startsWith("Arrow");
  const runCell = event.key === "Enter" && event.shiftKey;
  if (browsers || held || runCell) event.stopPropagation();
  // Jupyter gets a copy of Ctrl+S and the like, and says whether the browser should still act on it.
  const taken = command && !board.dispatchEvent(new KeyboardEvent("keydown", event));
  if (taken || (held && !browsers)) event.preventDefault();
}, true);

// A key pressed anywhere on the board must never reach the notebook, where "d d" deletes a cell.
// Notebook 7 sees keys before the board does, and would take the arrows for itself.
board.addEventListener("focusin", (event) => (event.target.dataset.lmSuppressShortcuts = "true"));
board.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" && !event.ctrlKey && !event.metaKey) event.stopPropagation();
});
for (const type of ["click", "touchstart"]) {
  board.addEventListener(type, (event) => {
    if (!event.target.closest("select, input, label")) canvas()?.focus({ preventScroll: true });
  }, true);
}
