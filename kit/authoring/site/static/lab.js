// The page that holds JupyterLab: starts it on this learner's files, saves as they type, and makes Stop work.
import { keepSaved, saveAll } from "#lab/saving.js";
import { switchLearner, whoIsHere } from "./learners.js";
import { keeperFor, offerPacks, renewLessons } from "./packs.js";
import { $, element, keep, lessonUrl, notice, site, start, text } from "./page.js";

const RESTART_AFTER = 4000;
const FOR_OFFLINE =
  /^(index\.html|(kit|lab|files|api\/contents)\/|extensions\/.*\.js$|build\/.*MathJax.*\.woff$)/;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const watched = new WeakSet();
const progress = $("kit-loading").querySelector("progress");
const RELOAD = { [text("reload")]: () => saveAll().then(() => location.reload()) };

function creep() {
  if (!$("kit-loading").hidden) progress.value += (1 - progress.value) / 12;
}

start(async () => {
  // Half of the bar is the download. How long the start takes is not known, so the rest fills ever more slowly.
  keep(/^python\//, (share) => (progress.value = share / 2)).then(
    () => setInterval(creep, 1000),
    () => notice("python", text("noPython"), RELOAD),
  );
  const learner = await whoIsHere();
  await renewLessons(learner);
  const menu = () => [element("button", { onclick: () => switchLearner(learner) }, text("switchLearner"))];
  globalThis.kitKeeper = { ...keeperFor(learner), menu };
  if (!new URLSearchParams(location.search).has("path")) {
    history.replaceState(null, "", lessonUrl(learner.facts.lesson ?? site.first));
  }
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
    if (path?.endsWith(".ipynb") && path !== site.games) learner.note({ lesson: path });
  };
  app.shell.currentChanged.connect(look);
  app.shell.layoutModified.connect(look);
  look();
  // With no notebook there is no Python to wait for.
  await pause(3000);
  if (!document.querySelector(".jp-NotebookPanel")) $("kit-loading").hidden = true;
});

function watchNewPanels(app) {
  for (const panel of app.shell.widgets("main")) {
    if (!panel.context || watched.has(panel.context)) continue;
    watched.add(panel.context);
    keepSaved(panel);
    if (panel.content.widgets) watchPython(app, panel);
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

async function watchPython(app, panel) {
  const session = panel.sessionContext;
  const attach = async () => {
    const kernel = session.session?.kernel;
    if (!kernel) return;
    makeStoppable(kernel);
    nameNotebook(kernel, panel.context);
    await showLoading(kernel);
    keep(FOR_OFFLINE).then(() => (document.body.dataset.offline = "ready"), console.warn);
  };
  await Promise.all([panel.context.ready, session.ready]);
  session.kernelChanged.connect(attach);
  attach();
  if (panel.context.path === site.games) {
    panel.addClass("kit-games");
    app.shell.collapseLeft();
    await app.commands.execute("notebook:run-all-cells");
    panel.content.activeCellIndex = 0;
    panel.content.scrollToItem(0);
  }
}

async function showLoading(kernel) {
  if ($("kit-loading").hidden) progress.value = 0.1;
  $("kit-loading").hidden = false;
  const timer = setTimeout(() => notice("python", text("slowPython"), RELOAD), 120000);
  await kernel.requestKernelInfo().catch(() => {});
  clearTimeout(timer);
  notice("python");
  $("kit-loading").hidden = true;
}

// Or each check would search every file for the running notebook, and files are slow to reach here.
function nameNotebook(kernel, context) {
  const run = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, dispose, metadata) =>
    run(content, dispose, { ...metadata, notebook: context.path });
}

// Ask Python to stop (see ../stop.js). If it can't or won't, start it again: the notebook keeps its text.
function makeStoppable(kernel) {
  const cancelWaitingCells = kernel.interrupt.bind(kernel);
  let isStopping = false;
  kernel.interrupt = async () => {
    if (isStopping || kernel.status !== "busy") return cancelWaitingCells();
    isStopping = true;
    let hasStopped = false;
    const look = (_sender, status) => (hasStopped ||= status !== "busy");
    kernel.statusChanged.connect(look);
    navigator.serviceWorker.controller?.postMessage({ stop: kernel.clientId, at: Date.now() });
    await cancelWaitingCells();
    for (let waited = 0; waited < RESTART_AFTER && !hasStopped; waited += 100) await pause(100);
    kernel.statusChanged.disconnect(look);
    isStopping = false;
    if (hasStopped) return;
    notice("restart", text("restarted"));
    await kernel.restart();
    await showLoading(kernel);
  };
}
