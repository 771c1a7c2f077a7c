// Running a cell, and going on to the next.
import { leftOf } from "./columns.js";
import { lab } from "./lab.js";
import { hasTag, sourceOf } from "./lesson.js";
import { isInView, keepInView, sightsOf } from "./scrolling.js";

const CLEAR_AFTER = 1000;

/** @type {WeakMap<object, number>} How often Stop has been pressed in each lesson. */
const stops = new WeakMap();

/** @type {WeakMap<object, string>} Each cell's code when it was last run, or else when the lesson opened. */
const lastRun = new WeakMap();

export const isRunning = (cell) => cell.model.executionState === "running";

export const isChanged = (cell) => lastRun.get(cell) !== sourceOf(cell);

/** Interrupt Python. If it then has nothing to do, a cell that still seems to run has lost its reply. */
export function stop(lesson) {
  const kernel = lesson.panel.sessionContext.session?.kernel;
  const waiting = new Map(lesson.cells.filter(isRunning).map((cell) => [cell, cell.outputArea.future]));
  stops.set(lesson, (stops.get(lesson) ?? 0) + 1);
  kernel?.interrupt();
  setTimeout(() => {
    if (kernel && kernel.status !== "idle" && kernel.status !== "dead") return;
    for (const [cell, request] of waiting) {
      if (!cell.isDisposed && cell.outputArea.future === request) cell.model.executionState = "idle";
    }
  }, CLEAR_AFTER);
}

/** A kernel skips what waits behind an error. Such a cell is sent again, as if the learner had been slower. */
async function execute(lesson, cell) {
  const stopsBefore = stops.get(lesson);
  const isFine = await lab.NotebookActions.runCells(lesson.notebook, [cell], lesson.panel.sessionContext);
  if (isFine || cell.isDisposed || isRunning(cell)) return;
  const reply = await cell.outputArea?.future?.done.catch(() => undefined);
  if (reply?.content.status === "aborted" && stops.get(lesson) === stopsBefore) await execute(lesson, cell);
}

/** If the selected cell asks for a guess, the code below it that the guess is about. */
function codeToPredict(lesson) {
  const cell = lesson.notebook.activeCell;
  if (!cell || !hasTag(cell, "prediction") || sourceOf(cell).includes("<details>")) return null;
  return lesson.cells[lesson.cells.indexOf(cell) + 1]?.inputArea?.node;
}

/** Run a cell and keep its result in view. A check must not judge older code than that beside it. */
export async function run(lesson, cell) {
  const { notebook, panel } = lesson;
  const answer = lesson.answerBefore(cell);
  const check = lesson.cells.find((other) => lesson.answerBefore(other) === cell);
  const [task] = leftOf(lesson, check ?? cell);
  keepInView(lesson, () => [
    ...sightsOf(cell, answer),
    check?.inputArea?.node,
    task?.node,
    notebook.activeCell?.node,
    codeToPredict(lesson),
  ]);
  await panel.sessionContext.ready;
  if (answer && isChanged(answer)) await execute(lesson, answer);
  await execute(lesson, cell);
}

/** Select the next cell of the part, or after the last one the button that leads on. */
function selectNext(lesson) {
  const cells = lesson.cellsOf();
  const next = cells[cells.indexOf(lesson.notebook.activeCell) + 1];
  if (next) {
    lesson.select(next);
    return next.node;
  }
  const ending = lesson.panel.node.querySelector(".kit-ending-card");
  lesson.notebook.mode = "command";
  ending.querySelector(".kit-main")?.focus({ preventScroll: true });
  return ending;
}

/** Go on without running anything. Text that has not been in view yet is shown before what follows it. */
export function moveOn(lesson) {
  const left = lesson.notebook.activeCell.node;
  const wasSeen = isInView(lesson, left);
  const next = selectNext(lesson);
  const answer = lesson.answerBefore(lesson.notebook.activeCell)?.node;
  const code = codeToPredict(lesson);
  const focused = () => (next.contains(document.activeElement) ? document.activeElement : null);
  keepInView(lesson, () => (wasSeen ? [focused(), next, code, answer, left] : [left, next, code]));
}

/** What Shift+Enter does. */
export async function runAndMoveOn(lesson) {
  const cell = lesson.notebook.activeCell;
  if (cell.model.type !== "code") {
    cell.rendered = true;
    return moveOn(lesson);
  }
  selectNext(lesson);
  await run(lesson, cell);
  // After the part's last cell, JupyterLab has taken the focus back from the button.
  if (document.activeElement === cell.node && cell === lesson.cellsOf().at(-1)) selectNext(lesson);
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const note = (cell) => lastRun.set(cell, sourceOf(cell));
  lesson.cells.forEach(note);
  lab.NotebookActions.executionScheduled.connect((_sender, { cell }) => note(cell), lesson.panel);
}
