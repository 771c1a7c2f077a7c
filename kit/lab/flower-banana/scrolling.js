// Keeps what was run in view while its output arrives, until the learner takes over.
import { lowerChecks } from "./columns.js";

const MARGIN = 8;
// What a learner must see of an output, the most important first.
const SIGHTS = [".kit-sentence", ".kit-drawn", ".kit-board canvas", ".kit-controls", ".kit-board"];

/** @type {WeakMap<object, () => (Element | null | undefined)[]>} */
const wishes = new WeakMap();

/** Scroll as little as shows these elements. Where not all fit, the earlier ones count for more. */
export function keepInView(lesson, elements) {
  wishes.set(lesson, elements);
  scroll(lesson);
}

/** The parts of a cell that has been run, and the answer that it checks, in the order that `keepInView` wants. */
export function sightsOf(cell, answer) {
  const output = cell.outputArea?.node;
  const shown = (selector) =>
    [...(output?.querySelectorAll(selector) ?? [])].filter((one) => one.clientHeight);
  const sights = SIGHTS.map((selector) => shown(selector)[0]);
  return [
    ...sights,
    answer?.node,
    answer && cell.inputArea.node,
    shown(".jp-OutputArea-child").at(-1),
    output,
    cell.node,
  ];
}

export function isInView(lesson, element) {
  const [box, frame] = [element, lesson.notebook.outerNode].map((one) => one.getBoundingClientRect());
  return box.bottom <= frame.bottom && box.bottom > frame.top;
}

function scroll(lesson) {
  if (!lesson.isGuided || !wishes.has(lesson)) return;
  const scroller = lesson.notebook.outerNode;
  const frame = scroller.getBoundingClientRect();
  // The shifts that are still allowed. Each element narrows them, as far as the earlier ones let it.
  let [least, most] = [-Infinity, Infinity];
  const allowed = (shift) => Math.min(Math.max(shift, least), most);
  for (const element of wishes.get(lesson)?.() ?? []) {
    const box = element?.getBoundingClientRect();
    if (!box?.height) continue;
    const margin = Math.min(MARGIN, Math.abs(frame.height - box.height) / 2);
    const toTop = box.top - frame.top - margin;
    const toBottom = box.bottom - frame.bottom + margin;
    [least, most] = [allowed(Math.min(toTop, toBottom)), allowed(toTop)];
  }
  scroller.scrollTo({ top: scroller.scrollTop + allowed(0) });
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const { notebook, panel } = lesson;
  const watcher = new ResizeObserver(() => {
    lowerChecks(lesson);
    scroll(lesson);
  });
  watcher.observe(notebook.outerNode);
  const watch = () => {
    // A check is as tall as the cells beside it, so its output can grow while the cell doesn't.
    for (const cell of lesson.cells) {
      watcher.observe(cell.node);
      if (cell.outputArea) watcher.observe(cell.outputArea.node);
    }
  };
  panel.model.cells.changed.connect(watch);
  panel.disposed.connect(() => watcher.disconnect());
  watch();

  // After a run JupyterLab scrolls in this way to the next cell, past what was run.
  const scrollToItem = notebook.scrollToItem.bind(notebook);
  notebook.scrollToItem = async (index, way, ...rest) => {
    if (!lesson.isGuided || way !== "smart") await scrollToItem(index, way, ...rest);
  };

  const letGo = () => wishes.delete(lesson);
  for (const type of ["wheel", "pointerdown", "beforeinput"]) {
    panel.node.addEventListener(type, letGo, { capture: true, passive: true });
  }
  panel.node.addEventListener("keydown", ({ key }) => /^(Page|Home|End|Tab| )/.test(key) && letGo(), true);
  lesson.on("part", () => {
    letGo();
    if (lesson.isGuided) notebook.outerNode.scrollTo({ top: 0, behavior: "instant" });
  });
  lesson.on("mode", () => keepInView(lesson, () => [notebook.activeCell?.node]));
}
