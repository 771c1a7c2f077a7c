// An open lesson: its parts, the one that is shown, and what its checks have said.
import { lab } from "./lab.js";

/**
 * @typedef {object} Part As in kit/tutor/lessons.py.
 * @property {string} id
 * @property {string} title
 * @property {string[]} cells
 * @property {string | null} setup
 * @property {string[]} builds_on
 * @property {string[]} exercises
 * @property {string[]} steps
 * @property {string[]} stretch
 *
 * @typedef {{exercise: string, status: "passed" | "failed" | "error" | "timeout" | "unsolved"}} Verdict
 */

/** @type {Part} The only part of a lesson that names none. */
const WHOLE = {
  id: "",
  title: "",
  cells: [],
  setup: null,
  builds_on: [],
  exercises: [],
  steps: [],
  stretch: [],
};

/** @type {WeakMap<object, Lesson>} */
const lessons = new WeakMap();

/** The lesson in a notebook's panel, by default the one in front. Other notebooks have none. */
export const lessonIn = (panel = lab.app.shell.currentWidget) => lessons.get(panel);

export const sourceOf = (cell) => cell.model.sharedModel.getSource();

/** @returns {Verdict[]} */
export const verdictsIn = (cell) =>
  (cell.model.outputs?.toJSON() ?? []).map((output) => output.metadata?.kit).filter((kit) => kit?.status);

/** Its events are "part", after another is shown, and "ran", with the cell and its verdicts. */
export class Lesson extends EventTarget {
  constructor(panel) {
    super();
    this.panel = panel;
    this.notebook = panel.content;
    const about = panel.model.getMetadata("kit");
    /** @type {string} Such as "03_jump_chains", whatever the file is called. */
    this.name = about.lesson;
    /** @type {Part[]} */
    this.parts = about.parts?.length ? about.parts : [WHOLE];
    this.part = this.parts[0];
    lessons.set(panel, this);

    const ran = (_sender, { notebook, cell }) => {
      if (notebook === this.notebook) this.tell("ran", { cell, verdicts: verdictsIn(cell) });
    };
    lab.NotebookActions.executed.connect(ran, panel);
  }

  /** @param {(detail: any) => unknown} listener */
  on(name, listener) {
    this.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** @returns {any[]} JupyterLab's widgets. */
  get cells() {
    return this.notebook.widgets;
  }

  cell(id) {
    return this.cells.find((cell) => cell.model.id === id);
  }

  /** A learner's own cell belongs to the part above it, and the introduction to the first part. */
  partOf(cell) {
    for (let at = this.cells.indexOf(cell); at >= 0; at--) {
      const part = this.parts.find(({ cells }) => cells.includes(this.cells[at].model.id));
      if (part) return part;
    }
    return this.parts[0];
  }

  cellsOf(part = this.part) {
    return this.cells.filter((cell) => this.partOf(cell) === part);
  }

  /** The cell in which the learner writes this function: the first that defines it. */
  answerTo(name) {
    const defines = (cell) => `\n${sourceOf(cell)}`.includes(`\ndef ${name}(`);
    return this.cells.find((cell) => cell.model.type === "code" && defines(cell));
  }

  /** @param {Part} part */
  show(part) {
    this.part = part;
    this.tell("part", part);
  }
}
