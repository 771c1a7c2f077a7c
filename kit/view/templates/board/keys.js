// Keys pressed on a board go to its game, and never to the notebook round it.

export const hasKeys = (board) => board.contains(document.activeElement) && document.hasFocus();

/** @param {BoardParts} parts */
export function takeKeys({ board, canvas, on, send }) {
  const controls = () => [...board.querySelectorAll("button:enabled:not(.kit-gone), input")];
  const firstControl = () => controls().find((each) => each.offsetWidth);

  // A control keeps only the keys that work it.
  const isForGame = (key, target) => {
    if (key === "Enter" || key === " ") return target === canvas || target === board;
    return key.startsWith("Arrow") ? !target.matches("select") : key.length === 1 || key === "Dead";
  };

  // Do what the key means on a board, and say whether it meant anything.
  const use = ({ key, code, target, shiftKey, altKey, repeat }) => {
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
      if (isArrow || !repeat) send({ event: "key", key, code });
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
