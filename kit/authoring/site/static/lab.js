// The page that holds JupyterLab: starts it on this learner's files, saves as they type, and makes Stop work.
import { offerToLeave, whoIsHere } from "./learners.js";
import { offerPacks, showSafety } from "./packs.js";
import { $, keep, lessonUrl, notice, site, start, text } from "./page.js";
import { addNewEdition, outdatedLessons } from "./work.js";

const NEWS = "kit news"; // What a restore did, kept over the reload that shows it.
const SAVE_AFTER = 700;
const RESTART_AFTER = 4000;
const FOR_OFFLINE =
  /^(index\.html|(kit|lab|files|api\/contents)\/|extensions\/.*\.js$|build\/.*MathJax.*\.woff$)/;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const savers = new Map(); // open document -> the function that saves it now
const saveAll = () => Promise.all([...savers.values()].map((save) => save()));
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
  const outdated = await outdatedLessons(learner);
  if (!new URLSearchParams(location.search).has("path")) {
    history.replaceState(null, "", lessonUrl(learner.facts.lesson ?? site.first));
  }
  const app = await startJupyterLab(learner);
  offerToLeave(learner, saveAll);
  offerPacks(learner, saveAll, (news) => {
    sessionStorage.setItem(NEWS, news);
    location.reload();
  });
  notice("restored", sessionStorage.getItem(NEWS));
  sessionStorage.removeItem(NEWS);
  $("kit-home").onclick = (event) => {
    event.preventDefault();
    saveAll().then(() => location.assign($("kit-home").href));
  };
  document.addEventListener("visibilitychange", saveAll);
  $("kit-bar").hidden = false;

  const look = () => {
    watchNewPanels(app);
    const path = app.shell.currentWidget?.context?.path;
    if (path?.endsWith(".ipynb") && path !== site.games) learner.note({ lesson: path });
    if (!outdated.includes(path)) return;
    outdated.splice(outdated.indexOf(path), 1);
    const open = async () =>
      app.commands.execute("docmanager:open", { path: await addNewEdition(learner, path) });
    notice("edition", text("newEdition", { file: path }), { [text("openNewEdition")]: open });
  };
  app.shell.currentChanged.connect(look);
  app.shell.layoutModified.connect(look);
  // This reads every file, so it rests once more typing can't change its answer.
  app.serviceManager.contents.fileChanged.connect(
    () => $("kit-safety").dataset.state === "onlyHere" || showSafety(learner),
  );
  look();
  // With no notebook there is no Python to wait for.
  await pause(3000);
  if (!document.querySelector(".jp-NotebookPanel")) $("kit-loading").hidden = true;
});

function watchNewPanels(app) {
  for (const panel of app.shell.widgets("main")) {
    if (!panel.context || savers.has(panel.context)) continue;
    saveOneAtATime(panel.context);
    saveWhileTyping(panel.context);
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

// JupyterLab takes a save that overlaps another for somebody else's change, and offers to revert the work.
function saveOneAtATime(context) {
  const save = context.save.bind(context);
  const next = () => (context.isDisposed ? undefined : save());
  let last = Promise.resolve();
  context.save = () => (last = last.then(next, next));
}

// JupyterLab's own autosave takes a key that is typed during a save for saved.
function saveWhileTyping(context) {
  let changed = false;
  let saving = Promise.resolve();
  let timer;
  async function write() {
    if (!changed || context.isDisposed) return;
    changed = false;
    try {
      await context.save();
      notice("saving");
    } catch {
      changed = true;
      notice("saving", text("notSaved", { file: context.path }));
    }
    if (changed && !context.isDisposed) context.model.dirty = true;
  }
  function save() {
    clearTimeout(timer);
    timer = undefined;
    saving = saving.then(write);
    return saving;
  }
  savers.set(context, save);
  context.disposed.connect(() => savers.delete(context));
  context.ready.then(() => {
    const note = () => {
      changed = true;
      timer ??= setTimeout(save, SAVE_AFTER);
    };
    context.model.contentChanged.connect(note);
    if (context.model.dirty) note();
  });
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
