// The keys of the lesson view. JupyterLab's own would cut, move or retype a cell at a single press.
import { say } from "./bar.js";
import { isLocked } from "./cells.js";
import { _ } from "./lab.js";
import { lessonIn, sourceOf } from "./lesson.js";
import { moveOn, run, runAndMoveOn } from "./running.js";
import { keepInView } from "./scrolling.js";

const STUB = /raise NotImplementedError.*|\b___\b/;

const hasCommandKey = (event) => (event.ctrlKey && !event.altKey) || event.metaKey;

const isRunKey = (event) => event.key === "Enter" && (event.shiftKey || hasCommandKey(event));
const isStep = (event) => /^Arrow(Up|Down)$/.test(event.key) && !event.altKey && !event.ctrlKey;
const isSaveKey = (event) => event.key === "s" && hasCommandKey(event);

/** With Option, AltGr or a dead key, which is how most Polish and Czech letters are typed. */
const isComposed = (event) =>
  event.key === "Dead" ||
  event.key === "Process" ||
  (event.key.length === 1 && !hasCommandKey(event) && (event.altKey || event.getModifierState("AltGraph")));

const isTyping = (event) => isComposed(event) || (/^\S$/u.test(event.key) && !hasCommandKey(event));

/** Save, undo, redo and comment; and in an editor the keys that complete a name, or leave. */
function isForJupyter(event) {
  if (hasCommandKey(event)) return /^[szy/]$/i.test(event.key);
  const isInEditor = event.target.closest(".cm-editor");
  return Boolean(isInEditor) && !event.altKey && /^(Tab|Escape|Enter|Arrow.*)$/.test(event.key);
}

export function start() {
  window.addEventListener("keydown", onKey, true);
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  // This comes after the editor and the outputs have had the key, and before JupyterLab does.
  lesson.panel.node.addEventListener("keydown", (event) => {
    if (lesson.isGuided && !isForJupyter(event)) event.stopPropagation();
  });
}

function onKey(event) {
  const lesson = lessonIn();
  const { target } = event;
  if (!lesson || !(target === document.body || lesson.notebook.node.contains(target))) return;
  if (target.closest(".cm-editor") && isComposed(event)) event.stopPropagation();
  if (lesson.isGuided) onKeyInLesson(lesson, event);
}

function onKeyInLesson(lesson, event) {
  const { target } = event;
  if (target.closest("input[type=text], input:not([type]), textarea")) {
    // Or the keyboard could not get past the box for a guess.
    if (target.closest(".kit-guess") && isStep(event)) onSelectedCell(lesson, event);
    return;
  }

  if (isRunKey(event)) {
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) onRunKey(lesson, event);
  } else if (
    target.matches("body, .jp-Notebook, .jp-WindowedPanel-outer, .jp-Cell, .kit-locked .cm-content")
  ) {
    if (!isSaveKey(event)) event.stopPropagation();
    onSelectedCell(lesson, event);
  }
}

function onRunKey(lesson, { target, shiftKey }) {
  if (target.closest(".kit-ending-card")) target.click();
  // To run a board's cell again would throw the game away.
  else if (target.closest(".kit-board, .kit-help")) moveOn(lesson);
  else if (shiftKey) runAndMoveOn(lesson);
  else run(lesson, lesson.notebook.activeCell);
}

function onSelectedCell(lesson, event) {
  const cell = lesson.notebook.activeCell;
  if (isStep(event)) {
    event.preventDefault();
    event.stopPropagation();
    const step = event.key === "ArrowUp" ? -1 : 1;
    const cells = lesson.cellsOf();
    const next = cells[cells.indexOf(cell) + step] ?? cell;
    lesson.select(next);
    keepInView(lesson, () => [next.node]);
  } else if (event.key === "Enter" && !isLocked(cell)) {
    event.preventDefault();
    edit(lesson, cell);
  } else if (isTyping(event) && (lesson.isAnswer(cell) || lesson.isOwn(cell))) {
    edit(lesson, cell); // The browser then types the key where the focus has gone.
  } else if (isTyping(event)) {
    event.preventDefault();
    say(lesson, _("To type, first click your code."));
  }
}

/** Open a cell for typing: over its placeholder, or where the cursor was left, or else at its end. */
function edit(lesson, cell) {
  const source = sourceOf(cell);
  const { editor } = cell;
  const placeholder = source.match(cell.model.type === "code" ? STUB : /^\*[^*\n]+\*$/);
  const isUnvisited = editor.getOffsetAt(editor.getCursorPosition()) === 0;
  lesson.notebook.mode = "edit";
  if (placeholder) {
    const [start, end] = [0, placeholder[0].length].map((at) => editor.getPositionAt(placeholder.index + at));
    editor.setSelection({ start, end });
  } else if (isUnvisited) {
    // What is typed must not become part of a closing comment, such as "Write your code here".
    if (/^#.*$(?!\n)/m.test(source)) cell.model.sharedModel.setSource(`${source}\n`);
    editor.setCursorPosition(editor.getPositionAt(sourceOf(cell).length));
  }
  editor.focus();
}
