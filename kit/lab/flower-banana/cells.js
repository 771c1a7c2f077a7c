// What each cell is in the lesson view: locked or open, and with its buttons.
import { addToMenu, say } from "./bar.js";
import { pairUp } from "./columns.js";
import { _, element } from "./lab.js";
import { sourceOf } from "./lesson.js";
import { isChanged, isRunning, run, stop } from "./running.js";
import { keepInView } from "./scrolling.js";

const equipped = new WeakSet();

export const isLocked = (cell) => cell.hasClass("kit-locked");

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const { notebook, panel } = lesson;
  let isDue = false;
  const arrangeSoon = () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      if (!panel.isDisposed) arrange(lesson);
    });
  };
  panel.model.cells.changed.connect(arrangeSoon);
  lesson.on("mode", arrangeSoon);
  lesson.on("ran", ({ cell }) => makeScrollable(cell));
  arrange(lesson);
  addToMenu(lesson, _("Add a cell"), () => addCell(lesson, notebook.activeCell));

  const keepFromJupyter = (type, applies) => {
    const listener = (event) => lesson.isGuided && applies(event.target) && event.stopPropagation();
    panel.node.addEventListener(type, listener, true);
  };
  keepFromJupyter("dblclick", (target) => target.closest(".jp-MarkdownCell.kit-locked"));
  keepFromJupyter("contextmenu", () => true);
  // From these JupyterLab would drag a cell, or fold it.
  keepFromJupyter("mousedown", (target) =>
    target.closest(".jp-InputPrompt, .jp-OutputPrompt, .kit-cell-button"),
  );
  notebook.node.addEventListener("click", ({ target }) => {
    if (lesson.isGuided && target.closest(".jp-MarkdownCell.kit-answer")) notebook.mode = "edit";
  });
}

function arrange(lesson) {
  const { panel } = lesson;
  if (lesson.isGuided) mendRawCells(lesson);
  // A lesson from an older release doesn't say which of its texts are answers, so there none is locked.
  const knowsAnswers = panel.model.getMetadata("kit").format > 1;
  for (const cell of lesson.cells) {
    const [isAnswer, isOwn] = [lesson.isAnswer(cell), lesson.isOwn(cell)];
    const isText = cell.model.type === "markdown" && knowsAnswers && !isAnswer && !isOwn;
    lock(cell, lesson.isGuided && (isText || Boolean(lesson.checkedBy(cell))));
    cell.toggleClass("kit-answer", isAnswer || isOwn);
    if (lesson.isGuided) unfold(cell);
    if (equipped.has(cell)) continue;
    equipped.add(cell);
    describe(cell);
    addButtons(lesson, cell);
  }
  pairUp(lesson);
}

function lock(cell, isOn) {
  cell.toggleClass("kit-locked", isOn);
  cell.syncEditable = false; // The lock is this page's, and must not be saved.
  if (cell.model.type === "code") cell.readOnly = isOn || cell.model.getMetadata("editable") === false;
}

/** The lesson view has nothing with which to open what was folded in the full JupyterLab. */
function unfold(cell) {
  if (cell.headingCollapsed) cell.headingCollapsed = false;
  if (cell.outputHidden) cell.outputHidden = false;
  if (cell.model.type === "markdown" && !cell.hasClass("kit-answer")) cell.rendered = true;
}

/** One stray key in the full JupyterLab makes code Raw. It looks the same, and never runs. */
function mendRawCells(lesson) {
  const shared = lesson.panel.model.sharedModel;
  const isCode = (cell) => /^(def |import |from |kit\.|flower\.|banana\.)/m.test(sourceOf(cell));
  for (const cell of lesson.cells.filter((one) => one.model.type === "raw" && isCode(one))) {
    const [at, saved] = [lesson.cells.indexOf(cell), cell.model.toJSON()];
    // JupyterLab 4.4 also gives the cell a new id. The part's list says which it had.
    const listed = lesson.partOf(cell).cells;
    const id = lesson.isOwn(cell) ? listed[listed.indexOf(lesson.cells[at - 1]?.model.id) + 1] : saved.id;
    if (!id || (id !== saved.id && lesson.cell(id))) continue;
    shared.deleteCell(at);
    shared.insertCell(at, { ...saved, id, cell_type: "code" });
  }
}

/** JupyterLab leaves out what a screen reader needs to name a cell and its editor. */
async function describe(cell) {
  await cell.ready;
  cell.node.setAttribute("role", "article");
  const label = cell.model.type === "code" ? _("Python code") : _("Text");
  cell.node.querySelector(".cm-content")?.setAttribute("aria-label", label);
}

function addButtons(lesson, cell) {
  const add = (className, title, act) => {
    // The second half of a double click would stop what the first has started.
    const onclick = (event) => event.detail < 2 && act();
    const button = element("button", { className: `kit-cell-button ${className}`, title, onclick });
    cell.ready.then(() => cell.inputArea.node.append(button));
    return button;
  };
  if (lesson.isOwn(cell)) add("kit-remove", _("Remove this cell"), () => removeCell(lesson, cell));
  if (cell.model.type !== "code") return;

  const button = add("kit-run", "", () => {
    if (isRunning(cell)) return stop(lesson);
    lesson.select(cell);
    run(lesson, cell);
  });
  button.tabIndex = -1; // The keyboard has Shift+Enter, and Stop in the bar.
  const refresh = () => {
    cell.toggleClass("kit-running", isRunning(cell));
    cell.toggleClass("kit-changed-since", isChanged(cell));
    button.title = isRunning(cell) ? _("Stop") : _("Run this cell (Shift+Enter)");
    lesson.panel.toggleClass("kit-busy", lesson.cells.some(isRunning));
  };
  cell.model.sharedModel.changed.connect((_model, change) => change.outputsChange || refresh(), cell);
  cell.ready.then(() => {
    if (lesson.checkedBy(cell))
      cell.outputArea.node.dataset.kitWaiting = _("Run this check to see if your code is right.");
    refresh();
    makeScrollable(cell);
  });
}

/** A long text scrolls in a box of its own, and the keyboard must be able to reach that. */
function makeScrollable(cell) {
  for (const text of cell.outputArea?.node.querySelectorAll(".jp-RenderedText") ?? []) {
    text.translate = false;
    if (text.scrollHeight > text.clientHeight) text.tabIndex = 0;
  }
}

/** Add a cell of the learner's own below this one, but never between an answer and its check. */
export async function addCell(lesson, below) {
  const from = lesson.cells.indexOf(below);
  const at = 1 + lesson.cells.findIndex((cell, index) => index >= from && !cell.hasClass("kit-work"));
  lesson.panel.model.sharedModel.insertCell(at, { cell_type: "code", metadata: { trusted: true } });
  const cell = lesson.cells[at];
  await cell.ready;
  lesson.select(cell);
  lesson.notebook.mode = "edit";
  keepInView(lesson, () => [cell.node]);
}

function removeCell(lesson, cell) {
  const [at, saved] = [lesson.cells.indexOf(cell), cell.model.toJSON()];
  lesson.select(lesson.cells[Math.max(at - 1, 0)]);
  lesson.panel.model.sharedModel.deleteCell(at);
  const undo = () => lesson.panel.model.sharedModel.insertCell(Math.min(at, lesson.cells.length), saved);
  if (saved.source.length) say(lesson, _("Your cell is removed."), { [_("Bring it back")]: undo });
}
