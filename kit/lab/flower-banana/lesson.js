// An open lesson: its parts, the one that is shown, and what its checks have said.
import { frontPanel, lab } from "./lab.js";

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
export const lessonIn = (panel = frontPanel()) => lessons.get(panel);

export const sourceOf = (cell) => cell.model.sharedModel.getSource();

const defines = (cell, name) =>
  cell.model.type === "code" && `\n${sourceOf(cell)}`.includes(`\ndef ${name}(`);

export const hasTag = (cell, tag) => Boolean(cell.model.getMetadata("tags")?.includes(tag));

/** What a part asks of everybody, in the order of its steps and then its exercises. */
export const tasksOf = (part) => [...part.steps, ...part.exercises];

/** A text's links to notebooks. One may name a part, as in 04_scoring.ipynb#4.2. */
export const linksIn = (cell, source = sourceOf(cell)) =>
  [...source.matchAll(/\[([^\]]+)\]\(([^:)]+\.ipynb)(?:#([^)]*))?\)/g)].map(([, text, file, part]) => ({
    text: text.replace(/[*`]/g, ""),
    file: file.replaceAll("%20", " "),
    part,
  }));

/** @returns {Verdict[]} */
export const verdictsIn = (cell) =>
  (cell.model.outputs?.toJSON() ?? []).map((output) => output.metadata?.kit).filter((kit) => kit?.status);

/** Its events are "part", once another is shown; "ran", with the cell and its verdicts; and "mode". */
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
    /** False in the full JupyterLab, where a lesson is a notebook like any other. */
    this.isGuided = false;
    /** @type {Map<string, string>} What the latest check of each exercise said. */
    this.statuses = new Map(this.cells.flatMap(verdictsIn).map((one) => [one.exercise, one.status]));
    lessons.set(panel, this);

    const ran = (_sender, { notebook, cell }) => {
      if (notebook !== this.notebook || cell.isDisposed) return;
      const verdicts = verdictsIn(cell);
      for (const { exercise, status } of verdicts) this.statuses.set(exercise, status);
      this.tell("ran", { cell, verdicts });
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
    return this.cells.find((cell) => defines(cell, name));
  }

  /** Whether the learner added this cell. The introduction is in no part's list, and is the lesson's too. */
  isOwn(cell) {
    const isListed = ({ model }) => this.parts.some(({ cells }) => cells.includes(model.id));
    const start = this.cells.findIndex(isListed);
    const isIntroduction = cell.model.type === "markdown" && this.cells.indexOf(cell) < start;
    return start >= 0 && !isListed(cell) && !isIntroduction;
  }

  /** Whether this is a cell in which the lesson asks for code or for words. */
  isAnswer(cell) {
    const tasks = this.parts.flatMap((part) => [...tasksOf(part), ...part.stretch]);
    return hasTag(cell, "answer") || tasks.some((name) => defines(cell, name)); // Older lessons have no tags.
  }

  /** The exercise that a cell of the lesson checks, if it does nothing else. */
  checkedBy(cell) {
    if (cell.model.type !== "code" || this.isOwn(cell)) return undefined;
    return sourceOf(cell).match(/^kit\.check\((\w+)\)\s*$/)?.[1];
  }

  /** The answer that stands before a check. Between them may be text, and a cell that tries the answer. */
  answerBefore(check) {
    if (!this.checkedBy(check)) return undefined;
    const code = this.cells.slice(0, this.cells.indexOf(check)).filter((cell) => cell.model.type === "code");
    return code.slice(-2).findLast((cell) => this.isAnswer(cell) && !this.isOwn(cell));
  }

  /** Select a cell, and give it the keys. Its part is then shown. */
  select(cell) {
    this.notebook.deselectAll();
    this.notebook.mode = "command";
    this.notebook.activeCellIndex = this.cells.indexOf(cell);
    if (!cell.node.contains(document.activeElement)) cell.node.focus({ preventScroll: true });
  }

  /** @param {Part} part */
  show(part) {
    this.part = part;
    this.tell("part", part);
  }
}
