// The extension: gives each of the kit's lessons to each feature, and leaves other notebooks alone.
import * as address from "./address.js";
import * as bar from "./bar.js";
import * as cells from "./cells.js";
import * as ending from "./ending.js";
import * as help from "./help.js";
import * as keeping from "./keeping.js";
import * as keys from "./keys.js";
import { lab } from "./lab.js";
import { Lesson } from "./lesson.js";
import * as parts from "./parts.js";
import * as predictions from "./predictions.js";
import * as printing from "./printing.js";
import * as python from "./python.js";
import * as recording from "./recording.js";
import * as running from "./running.js";
import * as scrolling from "./scrolling.js";
import * as versions from "./versions.js";

/**
 * A feature may export `start()`, called once before any notebook opens, and `attach(lesson)`.
 * @type {{start?: () => unknown, attach?: (lesson: Lesson) => unknown}[]}
 */
const FEATURES = [
  // In the order in which they get a lesson.
  python,
  parts,
  bar,
  scrolling,
  running,
  recording,
  versions,
  keeping,
  cells,
  keys,
  ending,
  address,
  printing,
  help,
  predictions,
];

/** @param {(name: string) => Promise<any>} packageNamed */
export async function plugin(packageNamed) {
  const { INotebookTracker, NotebookActions } = await packageNamed("@jupyterlab/notebook");
  const { ITranslator } = await packageNamed("@jupyterlab/translation");
  const { Widget } = await packageNamed("@lumino/widgets");
  return {
    id: "flower-banana:lessons",
    autoStart: true,
    requires: [INotebookTracker, ITranslator],
    activate(app, notebooks, translator) {
      const texts = translator.load("kit");
      Object.assign(lab, { app, notebooks, texts, NotebookActions, Widget, packageNamed });
      for (const feature of FEATURES) feature.start?.();
      notebooks.widgetAdded.connect((_tracker, panel) => open(panel));
    },
  };
}

async function open(panel) {
  await panel.context.ready;
  if (panel.isDisposed || !panel.model.getMetadata("kit")?.lesson) return;
  const lesson = new Lesson(panel);
  for (const feature of FEATURES) feature.attach?.(lesson);
}
