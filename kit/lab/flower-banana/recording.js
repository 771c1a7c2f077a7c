// Records a version of a cell when it is run, left or removed, and before much of it is deleted.
import { bound, digest, grow, HISTORY, historiesIn, isSame } from "./history.js";
import { lab } from "./lab.js";
import { lessonIn, sourceOf, verdictsIn } from "./lesson.js";
import { keepSaved } from "./saving.js";

const MUCH = 20; // Characters. Less is a slip that is being mended.
const now = () => Math.round(Date.now() / 1000);

/** @type {WeakMap<object, Recorder>} */
const recorders = new WeakMap();

export const recorderOf = (panel) => recorders.get(panel);

export function start() {
  document.addEventListener("kit-help", (event) => {
    const { exercise, help, number } = /** @type {CustomEvent} */ (event).detail;
    recorderOf(lessonIn()?.panel)?.noteHelp(exercise, number ? `${help} ${number}` : help);
  });
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const recorder = new Recorder(lesson);
  recorders.set(lesson.panel, recorder);
  keepSaved(lesson.panel, recorder);
  const noteAll = () => recorder.noteAll();
  lesson.panel.model.cells.changed.connect(() => queueMicrotask(noteAll));
  lesson.notebook.node.addEventListener("focusout", noteAll);
  lab.NotebookActions.executionScheduled.connect((_sender, { notebook }) => {
    if (notebook === lesson.notebook) recorder.noteRun();
  }, lesson.panel);
  lesson.on("ran", ({ verdicts }) => {
    for (const { exercise, status } of verdicts) recorder.noteVerdict(exercise, status);
  });
}

class Recorder {
  /** @param {import("./lesson.js").Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.model = lesson.panel.model;
    /** By id: the cell's type, its text now, its longest since the last version, and that version's. */
    this.cells = new Map();
    /** By id: the version that Python was last given. */
    this.run = new Map();
    this.watched = new WeakSet();
    this.isPaused = false;
    this.learner = this.model.getMetadata(HISTORY)?.learner;
    this.histories = historiesIn(this.model.getMetadata(HISTORY));
    this.takeAsFound(Date.parse(lesson.panel.context.contentsModel.last_modified) / 1000);
  }

  /** Opening a lesson changes nothing, but another editor may have, when the file was saved. */
  takeAsFound(saved) {
    const isStamped = Boolean(this.model.getMetadata("kit").given);
    for (const cell of this.lesson.cells) {
      const [id, text] = [cell.model.id, sourceOf(cell)];
      this.cells.set(id, { type: cell.model.type, text, longest: text, noted: text });
      this.watch(cell);
      if (isStamped && !this.current(id)) this.add(id, text, saved);
    }
    this.store();
  }

  watch(cell) {
    const shared = cell.model.sharedModel;
    const { id } = cell.model;
    if (this.watched.has(shared)) return;
    this.watched.add(shared);
    shared.changed.connect((_cell, { sourceChange }) => {
      if (!sourceChange || this.isPaused) return;
      const [state, text] = [this.cells.get(id), shared.getSource()];
      const isBigDeletion = sourceChange.reduce((sum, step) => sum + (step.delete ?? 0), 0) > MUCH;
      if (isBigDeletion) this.note(id, state.text);
      else if (state.longest.length - text.length > 2 * MUCH) this.note(id, state.longest);
      if (text.length >= state.longest.length || state.longest === state.noted) state.longest = text;
      state.text = text;
      if (isBigDeletion) state.longest = text;
      this.store();
    });
  }

  /** A version's `source` for this text. */
  asSource(id, text) {
    const given = this.model.getMetadata("kit").given?.[id];
    return (given === undefined ? !text.trim() : given.includes(digest(text))) ? null : text;
  }

  /** The version that has the cell's last noted text. */
  current(id) {
    const { noted } = this.cells.get(id);
    const sources = [noted, this.asSource(id, noted)];
    return this.histories[id]?.versions.findLast((one) => !one.replaced && sources.includes(one.source));
  }

  add(id, text, time, evenIfUntouched = false) {
    const source = this.asSource(id, text);
    if (source === null && !this.histories[id] && !evenIfUntouched) return undefined;
    this.histories[id] ??= { versions: [] };
    this.hasNews = true;
    return grow(this.histories[id].versions, source, time, this.cells.get(id).type);
  }

  note(id, text) {
    const state = this.cells.get(id);
    if (text === state.noted) return;
    // In a lesson with no stamp, what a cell held is kept only once it changes.
    if (!this.current(id)) this.add(id, state.noted, now());
    state.noted = state.longest = text;
    this.add(id, text, now());
  }

  noteAll() {
    if (this.isPaused || this.lesson.panel.isDisposed) return;
    for (const cell of this.lesson.cells) {
      const [id, text] = [cell.model.id, sourceOf(cell)];
      this.cells.set(id, { longest: text, noted: "", ...this.cells.get(id), type: cell.model.type, text });
      this.watch(cell);
    }
    const given = this.model.getMetadata("kit").given ?? {};
    const present = new Set(this.lesson.cells.map((cell) => cell.model.id));
    for (const [id, { text }] of this.cells) {
      this.note(id, text);
      if (present.has(id) || id in given) continue;
      this.note(id, "");
      this.cells.delete(id);
    }
    this.store();
  }

  /** A check may finish after more has been typed, and its verdict is about what was there before. */
  noteRun() {
    this.noteAll();
    for (const id of Object.keys(this.histories)) this.run.set(id, this.cells.has(id) && this.current(id));
  }

  /** The cell that Python takes an exercise from: the last that defines it. */
  answerTo(exercise) {
    const defines = (cell) => `\n${sourceOf(cell)}`.includes(`\ndef ${exercise}(`);
    return this.lesson.cells.findLast((cell) => cell.model.type === "code" && defines(cell))?.model.id;
  }

  noteVerdict(exercise, verdict) {
    const version = this.run.get(this.answerTo(exercise));
    if (!version?.source || (version.exercise === exercise && version.verdict === verdict)) return;
    Object.assign(version, { exercise, verdict, checked: now() });
    this.hasNews = true;
    this.store();
  }

  noteHelp(exercise, help) {
    this.noteAll();
    const id = this.answerTo(exercise);
    if (!id) return;
    const version = this.current(id) ?? this.add(id, this.cells.get(id).text, now(), true);
    if (version) Object.assign(version, { exercise, help: [...new Set([...(version.help ?? []), help])] });
    this.hasNews = true;
    this.store();
  }

  store() {
    if (!this.hasNews) return;
    this.hasNews = false;
    bound(this.histories);
    const cells = structuredClone(this.histories);
    this.model.setMetadata(HISTORY, { format: 1, learner: this.learner ?? {}, cells });
  }

  /** Show what somebody else has written to the file. A cell whose text the file never knew stays as it is. */
  follow(notebook, saved) {
    this.noteAll();
    const theirs = historiesIn(notebook.metadata[HISTORY]);
    const isUnknown = (id) => {
      const ours = this.cells.has(id) && this.current(id);
      return ours && ours.source !== null && !theirs[id]?.versions.some((one) => isSame(one, ours));
    };
    const kept = new Set(Object.keys(this.histories).filter(isUnknown));
    for (const [id, { versions }] of Object.entries(this.histories)) {
      theirs[id] ??= { versions: [] };
      const known = theirs[id].versions;
      if (kept.has(id))
        this.setAside(
          known,
          notebook.cells.find((cell) => cell.id === id),
          saved,
        );
      known.push(...versions.filter((ours) => !known.some((one) => isSame(one, ours))));
      known.sort((a, b) => a.time - b.time);
    }
    this.isPaused = true;
    showCells(this.lesson, notebook.cells, kept);
    this.isPaused = false;
    this.model.setMetadata("kit", notebook.metadata.kit ?? this.model.getMetadata("kit"));
    this.cells.clear();
    this.histories = theirs;
    this.hasNews = Object.keys(theirs).length > 0;
    this.takeAsFound(saved);
  }

  /** The file's text for a cell gives way to the screen's, and stays in the history. */
  setAside(versions, cell, saved) {
    const source = cell && this.asSource(cell.id, [cell.source].flat().join(""));
    if (source && !versions.some((one) => one.source === source))
      grow(versions, source, saved, cell.cell_type);
    for (const one of versions) one.replaced = true;
  }
}

/** Change only what differs, so that boards stay alive and the page stays where it is. */
function showCells(lesson, cells, kept) {
  const active = lesson.notebook.activeCell?.model.id;
  const answersBefore = new Map([...lesson.statuses.keys()].map((name) => [name, answerIn(lesson, name)]));
  arrange(lesson, cells, kept);
  for (const { id, source, metadata } of cells.filter((cell) => !kept.has(cell.id))) {
    showText(lesson.cell(id), [source].flat().join(""), metadata);
  }
  const isOutdated = ({ exercise }) => answersBefore.get(exercise) !== answerIn(lesson, exercise);
  for (const { id, outputs = [] } of cells) {
    const cell = lesson.cell(id);
    const isChecked = outputs.some((output) => output.metadata?.kit?.status);
    if (verdictsIn(cell).length ? !verdictsIn(cell).some(isOutdated) : !isChecked) continue;
    cell.model.trusted = false; // These come from a file.
    cell.model.outputs?.fromJSON(outputs);
  }
  lesson.statuses = new Map(lesson.cells.flatMap(verdictsIn).map((one) => [one.exercise, one.status]));
  if (lesson.cell(active)) lesson.notebook.activeCellIndex = lesson.cells.indexOf(lesson.cell(active));
  lesson.tell("merged");
}

const answerIn = (lesson, exercise) => lesson.answerTo(exercise)?.model.sharedModel.getSource();

/** Have these cells in this order, and of the others only those that are kept. */
function arrange(lesson, cells, kept) {
  const shared = lesson.panel.model.sharedModel;
  const isListed = (cell) => cells.some(({ id }) => id === cell.model.id);
  const gone = lesson.cells.filter((cell) => !isListed(cell) && !kept.has(cell.model.id));
  for (const cell of gone) shared.deleteCell(lesson.cells.indexOf(cell));
  let at = 0;
  for (const cell of cells) {
    while (lesson.cells[at] && !isListed(lesson.cells[at])) at++;
    const from = lesson.cells.indexOf(lesson.cell(cell.id));
    if (from < 0) shared.insertCell(at, { ...cell, metadata: { ...cell.metadata, trusted: false } });
    else if (from > at) shared.moveCell(from, at);
    at++;
  }
}

function showText(cell, source, metadata) {
  const guess = metadata?.kit_guess;
  if (guess && !cell.model.getMetadata("kit_guess")) cell.model.setMetadata("kit_guess", guess);
  if (sourceOf(cell) === source) return;
  cell.model.sharedModel.setSource(source);
  cell.model.deleteMetadata("kit_own");
}
