// Saves as the learner types, lets one tab write a file at a time, and shows what others have written to it.
// JupyterLab's own saving takes a key that is typed meanwhile for saved, and meets a change with a dialog.
import { ask } from "./asking.js";
import { _, lab } from "./lab.js";

const SAVE_AFTER = 500;
const TRY_AGAIN_AFTER = 5000;

/** @type {Map<object, Saver>} By JupyterLab's context. */
const savers = new Map();
/** Fires "change" whenever something has been typed, saved, or could not be saved. */
export const saving = new EventTarget();
/** @type {BroadcastChannel} */
let otherTabs;

/** Save all that is open, and show what has been written to its files. It never fails: see `unsaved`. */
export async function saveAll() {
  await Promise.all([...savers.values()].map((saver) => saver.save()));
}

/** Tabs that share their files share a channel. */
function channel() {
  const place = globalThis.kitKeeper?.place ?? lab.app.serviceManager.serverSettings.baseUrl;
  otherTabs ??= new BroadcastChannel(`kit ${place}`);
  return otherTabs;
}

/** Have the other tabs look at their files too. */
export const announce = () => channel().postMessage({});

export const isSaving = () => [...savers.values()].some((saver) => saver.isChanged);

/** What is on the screen and could not be saved, as Jupyter's contents models. */
export const unsaved = () => [...savers.values()].filter((one) => one.hasFailed).map((one) => one.asFile());

/** Write all that is open again, since the place where it was kept has been emptied. */
export function saveAfresh() {
  for (const saver of savers.values()) saver.noteChange();
}

/** Take over the saving of an open document. A lesson comes with its recorder. */
export async function keepSaved(panel, recorder) {
  if (!channel().onmessage) listen();
  const { context } = panel;
  await context.ready;
  if (context.isDisposed) return;
  const saver = savers.get(context) ?? new Saver(context);
  saver.recorder ??= recorder;
  savers.set(context, saver);
  context.disposed.connect(() => savers.delete(context));
}

function listen() {
  channel().onmessage = ({ data }) => {
    for (const saver of savers.values()) {
      if (saver.context.path === data.taken) saver.standBack();
      else saver.save();
    }
  };
  document.addEventListener("visibilitychange", saveAll);
  addEventListener("focus", saveAll);
  lab.NotebookActions.executed.connect(() => saveAll()); // The cell may have been kit.restore().
}

class Saver {
  constructor(context) {
    this.context = context;
    /** @type {any} */
    this.recorder = undefined;
    /** The file's date when we last read or wrote it. */
    this.seen = this.context.contentsModel.last_modified;
    this.isChanged = this.hasFailed = this.isElsewhere = false;
    this.changes = 0;
    this.turn = Promise.resolve();
    this.context.save = async () => {
      await this.save();
      if (this.hasFailed) throw new Error(_("{file} is not saved.", { file: this.context.path }));
    };
    this.context.model.contentChanged.connect(() => this.noteChange());
    this.context.model.sharedModel.metadataChanged?.connect(() => this.noteChange());
    if (this.context.model.dirty) this.noteChange();
    otherTabs.postMessage({ taken: this.context.path });
  }

  noteChange() {
    this.changes++;
    this.timer ??= setTimeout(() => this.save(), SAVE_AFTER);
    if (this.isChanged) return;
    this.isChanged = true;
    saving.dispatchEvent(new Event("change"));
  }

  asFile() {
    const { path, model, contentsModel } = this.context;
    if (contentsModel.type === "notebook")
      return { path, type: "notebook", format: "json", content: model.toJSON() };
    return { path, type: "file", format: "text", content: model.toString() };
  }

  /** One save follows another, and none overlaps. */
  save() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.turn = this.turn.then(async () => {
      if (this.context.isDisposed || this.isElsewhere) return;
      try {
        await this.follow();
        await this.write();
        this.hasFailed = false;
      } catch (error) {
        console.warn(error);
        this.hasFailed = this.isChanged;
        if (this.isChanged) this.timer ??= setTimeout(() => this.save(), TRY_AGAIN_AFTER);
      }
      saving.dispatchEvent(new Event("change"));
    });
    return this.turn;
  }

  async follow() {
    const { contents } = lab.app.serviceManager;
    const { path } = this.context;
    const file = await contents.get(path, { content: false }).catch(() => null);
    if (!file) this.isChanged = true;
    if (!file || file.last_modified === this.seen) return;
    if (this.recorder) {
      const { content, last_modified } = await contents.get(path, {
        type: "notebook",
        format: "json",
        content: true,
      });
      this.recorder.follow(content, Date.parse(last_modified) / 1000);
      this.seen = last_modified;
    } else if (!this.isChanged) {
      await this.context.revert();
      this.seen = file.last_modified;
    }
  }

  async write() {
    if (!this.isChanged) return;
    const { changes, context } = this;
    // Python may write this file at any moment then, and a save could fall on top of that unseen.
    const isRestoring = (cell) =>
      cell.executionState === "running" && cell.sharedModel.source.includes("restore(");
    if ([...(context.model.cells ?? [])].some(isRestoring)) return this.noteChange();
    this.seen = (await lab.app.serviceManager.contents.save(context.path, this.asFile())).last_modified;
    this.isChanged = this.changes !== changes;
    if (!context.isDisposed) context.model.dirty = this.isChanged;
  }

  /** Another tab has opened this file. It gets what was typed here, and this tab waits. */
  async standBack() {
    if (this.isElsewhere) return;
    this.recorder?.noteAll();
    const words = _("You can go on there, or here. Your work is the same in both.");
    const heading = _("{file} is open in another tab", { file: this.context.path });
    const answered = ask(heading, words, _("Go on here"));
    await this.save();
    this.isElsewhere = !this.hasFailed;
    announce();
    await answered;
    this.isElsewhere = false;
    otherTabs.postMessage({ taken: this.context.path });
    await this.save();
  }
}
