// Fill the gaps and Shuffled lines, in the answer's own cell.
import { _, addStyles, element } from "./lab.js";
import { sourceOf } from "./lesson.js";
import { keepInView } from "./scrolling.js";

/**
 * The cell's metadata under this name is `{code, help, isBack}`. `code` is what is set aside: the learner's
 * own, or the help's once they have gone back. `help` is "gaps", "shuffled", or "ordered" after a pass.
 */
const OWN = "kit_own";

export function start() {
  addStyles("help.css");
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  lesson.panel.addClass("kit-takes-help");
  lesson.notebook.node.addEventListener("click", ({ target }) => {
    if (target.closest(".kit-put button")) put(lesson, target.closest(".kit-offer"));
  });
  lesson.on("ran", ({ verdicts }) => {
    for (const { exercise, status } of verdicts) {
      const cell = lesson.answerTo(exercise);
      const own = cell?.model.getMetadata(OWN);
      if (status !== "passed" || own?.help !== "shuffled" || own.isBack) continue;
      cell.model.setMetadata(OWN, { ...own, help: "ordered" });
      show(lesson, cell);
    }
  });
  for (const cell of lesson.cells) {
    if (cell.model.getMetadata(OWN)) cell.ready.then(() => show(lesson, cell));
  }
}

function put(lesson, offer) {
  const { exercise } = offer.closest(".kit-help").dataset;
  const checkCell = lesson.cells.find((one) => one.node.contains(offer));
  // A learner who has broken their def line needs this help the most.
  const cell = lesson.answerBefore(checkCell) ?? lesson.answerTo(exercise);
  if (!cell) return offer.classList.add("kit-has-no-cell");
  offer.closest(".kit-help").querySelector("[aria-expanded=true]")?.click(); // The facts come back.
  const own = cell.model.getMetadata(OWN);
  const code = own && !own.isBack ? own.code : sourceOf(cell);
  replace(lesson, cell, offer.querySelector("pre").textContent, { code, help: offer.dataset.help });
}

async function replace(lesson, cell, source, own) {
  cell.model.setMetadata(OWN, own);
  cell.model.sharedModel.setSource(source);
  lesson.select(cell);
  await cell.ready;
  show(lesson, cell);
  keepInView(lesson, () => [cell.node]);
  const line = cell.node.querySelector(".kit-puzzle li");
  if (line) return line.focus({ preventScroll: true });
  lesson.notebook.mode = "edit";
  selectNextGap(cell, 0);
}

function selectNextGap(cell, from) {
  const { editor } = cell;
  const source = sourceOf(cell);
  const gap = source.includes("___", from) ? source.indexOf("___", from) : source.indexOf("___");
  if (gap >= 0) editor.setSelection({ start: editor.getPositionAt(gap), end: editor.getPositionAt(gap + 3) });
}

/** The strip under the code, and the lines to order in place of the editor. */
function show(lesson, cell) {
  const own = cell.model.getMetadata(OWN);
  const isPuzzle = own.help === "shuffled" && !own.isBack;
  const onclick = () =>
    replace(lesson, cell, own.code, { ...own, code: sourceOf(cell), isBack: !own.isBack });
  const strip = element("div", { className: "kit-strip" });
  if (isPuzzle) {
    const how = _("Drag the lines into order, or choose one and press ↑ or ↓.");
    strip.append(element("span", {}, how, " ", _("Their indentation is already right.")));
  }
  if (own.help === "gaps" && !own.isBack) {
    const next = () => {
      lesson.notebook.mode = "edit";
      selectNextGap(cell, cell.editor.getOffsetAt(cell.editor.getSelection().end));
    };
    strip.append(element("button", { className: "kit-next-gap", onclick: next }, _("Next gap")));
  }
  strip.append(element("button", { onclick }, own.isBack ? _("Back to the help") : _("Back to my own code")));
  for (const old of cell.node.querySelectorAll(".kit-strip, .kit-puzzle")) old.remove();
  cell.toggleClass("kit-has-puzzle", isPuzzle);
  cell.inputArea.node.append(...(isPuzzle ? [puzzle(cell)] : []), strip);
}

/** Each move is written to the cell at once, so running and saving need know nothing of the puzzle. */
function puzzle(cell) {
  const lines = sourceOf(cell).split("\n");
  const head = lines.splice(0, lines.findIndex((line) => line.startsWith("def ")) + 1).join("\n");
  const list = element("ol", {}, ...lines.map((line) => element("li", { tabIndex: 0 }, line)));
  list.style.counterReset = `kit-line ${head.split("\n").length}`; // Reports name a line by its number.
  list.setAttribute("aria-label", _("Drag the lines into order, or choose one and press ↑ or ↓."));

  // The neighbor is what moves, so that the chosen line keeps the focus and the pointer.
  const step = (line, isUp) => {
    if (isUp && line.previousSibling) line.after(line.previousSibling);
    if (!isUp && line.nextSibling) line.before(line.nextSibling);
    const ordered = [...list.children].map((one) => one.textContent);
    cell.model.sharedModel.setSource([head, ...ordered].join("\n"));
  };
  for (const line of list.querySelectorAll("li")) {
    line.onkeydown = (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      event.stopPropagation();
      step(line, event.key === "ArrowUp");
    };
    line.onpointerdown = (event) => line.setPointerCapture(event.pointerId);
    line.onpointermove = ({ pointerId, clientY }) => {
      if (!line.hasPointerCapture(pointerId)) return;
      while (clientY < middleOf(line.previousElementSibling)) step(line, true);
      while (clientY > middleOf(line.nextElementSibling)) step(line, false);
    };
  }
  return element("div", { className: "kit-puzzle", translate: false }, element("pre", {}, head), list);
}

/** Past either end of the list this is NaN, which is neither above nor below the pointer. */
function middleOf(line) {
  const box = line?.getBoundingClientRect();
  return box ? box.top + box.height / 2 : Number.NaN;
}
