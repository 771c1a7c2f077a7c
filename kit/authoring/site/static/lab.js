// The page that holds JupyterLab: starts it on this learner's files, and saves as they type.
import { keepSaved, saveAll } from "#lab/saving.js";
import { startPython, watchPython } from "./kernels.js";
import { switchLearner, whoIsHere } from "./learners.js";
import { keeperFor, offerPacks, renewLessons } from "./packs.js";
import { $, element, lessonUrl, site, start, text } from "./page.js";
import { showPreview } from "./preview.js";

const watched = new WeakSet();

start(async () => {
  const labIsUp = startPython();
  const learner = await whoIsHere();
  await renewLessons(learner);
  const menu = () => [element("button", { onclick: () => switchLearner(learner) }, text("switchLearner"))];
  globalThis.kitKeeper = { ...keeperFor(learner), menu };
  if (!new URLSearchParams(location.search).has("path")) {
    history.replaceState(null, "", lessonUrl(learner.facts.lesson ?? site.first));
  }
  const preview = showPreview(learner).catch(console.warn); // Offline there may be none.
  const app = await startJupyterLab(learner);
  offerPacks(globalThis.kitKeeper);
  $("kit-home").onclick = (event) => {
    event.preventDefault();
    saveAll().then(() => location.assign($("kit-home").href));
  };
  $("kit-bar").hidden = false;

  const look = () => {
    watchNewPanels(app);
    const path = app.shell.currentWidget?.context?.path;
    if (path?.endsWith(".ipynb")) learner.note({ lesson: path });
  };
  app.shell.currentChanged.connect(look);
  app.shell.layoutModified.connect(look);
  look();
  labIsUp();
  (await preview)?.(app);
});

function watchNewPanels(app) {
  for (const panel of app.shell.widgets("main")) {
    if (!panel.context || watched.has(panel.context)) continue;
    watched.add(panel.context);
    keepSaved(panel);
    if (panel.content.widgets) watchPython(panel);
  }
}

async function startJupyterLab(learner) {
  await import("../config-utils.js"); // Writes the configuration, and adds the script that will read it.
  const config = $("jupyter-config-data");
  const storage = { contentsStorageName: learner.database, settingsStorageName: learner.database };
  config.textContent = JSON.stringify({ ...JSON.parse(config.textContent), ...storage });
  // Caught as it is set, before it can open a notebook.
  const app = await new Promise((set) =>
    Object.defineProperty(window, "jupyterapp", { set, configurable: true }),
  );
  Object.defineProperty(window, "jupyterapp", { value: app });
  joinLinesOnOpening(app.serviceManager.contents);
  keepLessonsNames(app.serviceManager.contents);
  openEvenWhenFull(app.serviceManager.contents);
  await app.restored;
  return app;
}

// An installed Jupyter saves an output as a list of lines, and its server joins them as it opens the notebook.
// JupyterLite doesn't, and would put commas between them.
function joinLinesOnOpening(contents) {
  const get = contents.get.bind(contents);
  const join = (holder, key) => {
    if (Array.isArray(holder[key])) holder[key] = holder[key].join("");
  };
  contents.get = async (path, options) => {
    const file = await get(path, options);
    const cells = options?.type === "notebook" ? file.content?.cells : [];
    for (const output of cells?.flatMap((cell) => cell.outputs ?? []) ?? []) {
      join(output, "text");
      for (const type in output.data) if (!type.endsWith("json")) join(output.data, type);
    }
    return file;
  };
}

// JupyterLab makes a checkpoint as it opens a file, and closes the file again if there is no room for one.
function openEvenWhenFull(contents) {
  const create = contents.createCheckpoint.bind(contents);
  contents.createCheckpoint = (path) => create(path).catch(() => ({ id: "", last_modified: "" }));
}

// JupyterLite would let a file take a lesson's place unasked, and show a blank lesson in place of a renamed one.
function keepLessonsNames(contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (from, to) => {
    const isDraft = /(^|\/)\.\w+\.draft/.test(from); // This is how the kit's Python writes a file whole.
    if (isDraft) return rename(from, to);
    if (from in site.editions || to in site.editions) throw new Error(text("keepsItsName"));
    const isTaken = await contents.get(to, { content: false }).catch(() => false);
    // At this status JupyterLab asks before it overwrites.
    if (isTaken) throw Object.assign(new Error(to), { response: { status: 409 } });
    return rename(from, to);
  };
}
