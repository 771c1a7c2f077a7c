// Fits a board to the room that it has, and tells Python how large it is shown.

const SMALL = 0.72; // of its full size, below which a board's usual text can't be read

/** In a lesson, a board is never larger than its scene, nor taller than the notebook's window. */
function fitLesson(/** @type {BoardParts} */ { board, scene }, scroller) {
  const { width, height } = scene();
  const room = (!board.popover && scroller?.clientHeight) || innerHeight;
  const widest = Math.max(((room - 10) * width) / height, width / 3);
  board.style.setProperty("--kit-width", `${Math.floor(Math.min(width, widest))}px`);
}

/** @param {BoardParts} parts */
export function fitScreen(parts) {
  const { board, canvas, on, send, signal, scene, onScene, isForPlayers } = parts;
  const scroller = board.closest(".jp-WindowedPanel-outer");
  let told;
  const fit = () => {
    const { width, height } = scene();
    board.dataset.scene = `${width} ${height}`;
    if (!board.offsetWidth) return;
    const upright = isForPlayers && board.offsetHeight > board.offsetWidth;
    board.toggleAttribute("data-upright", upright);
    if (isForPlayers) board.style.setProperty("--kit-ratio", `${width / height}`);
    else fitLesson(parts, scroller);
    const small = canvas.offsetWidth < SMALL * width;
    board.toggleAttribute("data-small", small);
    const density = Math.ceil((canvas.offsetWidth * devicePixelRatio) / width);
    const size = { small, upright, density };
    if (JSON.stringify(size) !== told) send({ event: "size", ...size });
    told = JSON.stringify(size);
  };
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  sizes.observe(board);
  if (scroller) sizes.observe(scroller);
  on(window, "resize", fit);
  onScene(() => {
    if (board.dataset.scene !== `${scene().width} ${scene().height}`) fit();
  });

  // A new size wipes the canvas, perhaps after the frame that was drawn for it.
  const wipes = new MutationObserver(() => send({ event: "blank" }));
  wipes.observe(canvas, { attributeFilter: ["width", "height"] });
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    wipes.disconnect();
  });
  if (!isForPlayers) offerFullScreen(parts, fit);
  fit();
}

/** A popover gets out of Jupyter's frames, and unlike true full screen it works on an iPhone too. */
function offerFullScreen(/** @type {BoardParts} */ { board, signal }, fit) {
  const button = board.querySelector(".kit-full-screen");
  if (!board.showPopover) button.remove();
  const toggle = () => {
    board.popover = board.popover ? null : "manual";
    if (board.popover) board.showPopover();
    else board.scrollIntoView({ block: "start" });
    board.scrollTop = 0;
    fit();
  };
  button.addEventListener("click", toggle, { signal });
}
