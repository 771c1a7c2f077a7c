// Shows one part of a lesson in place of the whole JupyterLab, and switches between the two.
import { addStyles, frontPanel, lab } from "./lab.js";
import { lessonIn } from "./lesson.js";

const FULL = "kit full JupyterLab"; // Set for as long as this tab lives.

export function start() {
  addStyles("view.css");
  addStyles("bar.css");
  lab.app.shell.currentChanged?.connect(dressPage);
}

function dressPage() {
  const { shell } = lab.app;
  const front = frontPanel();
  for (const widget of shell.widgets("main")) widget.toggleClass("kit-front", widget === front);
  // Between two lessons, JupyterLab must not show for a moment.
  if (front?.context && !front.context.isReady) {
    front.context.ready.then(() => setTimeout(dressPage));
    return;
  }
  document.body.classList.toggle("kit-lesson-page", Boolean(lessonIn()));
  document.body.classList.toggle("kit-guided-page", Boolean(lessonIn()?.isGuided));
}

/** Go from the lesson view to the full JupyterLab, or back, in every open lesson. */
export function switchView() {
  if (sessionStorage.getItem(FULL)) sessionStorage.removeItem(FULL);
  else sessionStorage.setItem(FULL, "yes");
  lab.notebooks.forEach((panel) => {
    const lesson = lessonIn(panel);
    if (lesson) setMode(lesson);
  });
  // Each panel has measured itself at the size that the lesson view gave it.
  for (let widget = lessonIn()?.panel.toolbar; widget; widget = widget.parent) widget.fit();
}

function setMode(lesson) {
  // Jupyter Notebook has a page of its own, with no modes, and is left as it is.
  lesson.isGuided = "mode" in lab.app.shell && !sessionStorage.getItem(FULL);
  lesson.panel.toggleClass("kit-guided", lesson.isGuided);
  dressPage();
  lesson.tell("mode");
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const { notebook } = lesson;
  lesson.panel.addClass("kit-lesson");
  // Otherwise JupyterLab guesses the height of cells that are out of sight, and the page jumps.
  notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: "none" };

  const hideOthers = () => {
    for (const cell of lesson.cells) cell.toggleClass("kit-away", lesson.partOf(cell) !== lesson.part);
  };
  lesson.on("part", (part) => {
    hideOthers();
    if (lesson.partOf(notebook.activeCell) !== part) lesson.select(lesson.cellsOf(part)[0]);
  });
  lesson.panel.model.cells.changed.connect(hideOthers);
  notebook.activeCellChanged.connect((_notebook, cell) => {
    if (cell && lesson.partOf(cell) !== lesson.part) lesson.show(lesson.partOf(cell));
  });
  hideOthers();
  setMode(lesson);
}
