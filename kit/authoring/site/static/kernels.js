// The page's side of Python: starts it early, says how that goes, and stops it or starts it again.
import { saveAll } from "#lab/saving.js";
import { $, keep, keepForOffline, notice, Problem, text } from "./page.js";

const RESTART_AFTER = 4000;
const SLOW_AFTER = 120000;
const RELOAD = { [text("reload")]: () => saveAll().then(() => location.reload()) };
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const progress = $("kit-loading").querySelector("progress");
const BrowsersWorker = window.Worker;
const kernels = new Map(); // by id
const starting = new Set(); // Workers, and JupyterLab itself.

function showStarting(what, isStarting) {
  if (isStarting && !starting.size) progress.value = 0.1;
  if (isStarting) starting.add(what);
  else starting.delete(what);
  $("kit-loading").hidden = !starting.size;
}

function complain(error) {
  if (!$("kit-notice-python"))
    notice("python", error instanceof Problem ? error.message : text("noPython"), RELOAD);
}

/** Start Python beside JupyterLab. Returns the function to call once that is up. */
export function startPython() {
  showStarting("lab", true);
  // With shared memory JupyterLite would take another worker, and only some hosts' first visits have any.
  Object.defineProperty(window, "crossOriginIsolated", { value: false });
  let spare;
  let isWanted = true;
  window.Worker = new Proxy(BrowsersWorker, {
    construct(_target, [url, options]) {
      if (!String(url).includes("comlink.worker")) return new BrowsersWorker(url, options);
      const worker = spare ?? newWorker();
      [spare, isWanted] = [undefined, false];
      return worker;
    },
  });
  // On a slow line the lesson comes first. Half of the bar is the download, and the rest fills ever more slowly.
  keep(/^build\/jlab_core/)
    .then(() => {
      if (isWanted) spare = newWorker();
      return keep(/^python\//, (share) => (progress.value = share / 2));
    })
    .then(() => setInterval(() => (progress.value += (1 - progress.value) / 12), 500), complain);
  return async () => {
    showStarting("lab", false);
    // The rest of the site waits, so that it takes no time from the start.
    do await pause(2000);
    while (starting.size);
    keepForOffline().catch((error) => error instanceof Problem && complain(error));
  };
}

function newWorker() {
  const worker = new BrowsersWorker(new URL("python-worker.js", import.meta.url), { type: "module" });
  const timer = setTimeout(() => notice("python", text("slowPython"), RELOAD), SLOW_AFTER);
  const endWait = () => {
    clearTimeout(timer);
    showStarting(worker, false);
  };
  showStarting(worker, true);
  worker.terminate = () => {
    endWait();
    BrowsersWorker.prototype.terminate.call(worker);
  };
  worker.onerror = () => starting.has(worker) && hear({ kit: "noPython" });
  worker.onmessage = ({ data }) => data.kit && hear(data);
  function hear({ kit: state, kernelId = "" }) {
    endWait();
    if (state === "died") restart(kernels.get(kernelId), "died");
    else if (state !== "ready") complain(new Problem(state));
    else notice("python");
  }
  return worker;
}

/** The notebook keeps its text, and the next cell fetches what it needs. */
function restart(kernel, why) {
  notice("restart", text(why));
  return kernel?.restart();
}

export async function watchPython(panel) {
  const session = panel.sessionContext;
  const attach = () => {
    const kernel = session.session?.kernel;
    if (!kernel) return;
    kernels.set(kernel.id, kernel);
    makeStoppable(kernel, panel);
    nameNotebook(kernel, panel.context);
    answerSkippedCells(kernel);
  };
  await Promise.all([panel.context.ready, session.ready]);
  session.kernelChanged.connect(attach);
  attach();
}

// Or each check would search every file for the running notebook, and files are slow to reach here.
function nameNotebook(kernel, context) {
  const run = kernel.requestExecute.bind(kernel);
  kernel.requestExecute = (content, dispose, metadata) =>
    run(content, dispose, { ...metadata, notebook: context.path });
}

// After an error JupyterLite drops the waiting cells without a word, and they would seem to run for ever.
// They get the reply that a native kernel gives.
function answerSkippedCells(kernel) {
  const run = kernel.requestExecute.bind(kernel);
  const waiting = new Map(); // by the request's id
  kernel.requestExecute = (content, dispose, metadata) => {
    const request = run(content, dispose, metadata);
    waiting.set(request.msg.header.msg_id, request);
    return request;
  };
  kernel.anyMessage.connect((_kernel, { msg }) => {
    if (msg.header.msg_type !== "execute_reply") return;
    waiting.delete(msg.parent_header.msg_id);
    if (msg.content.status !== "error" || msg.metadata.cause === "interrupt") return;
    for (const request of waiting.values()) if (!request.isDisposed) abort(request);
    waiting.clear();
  });
}

function abort(request) {
  const tell = (channel, type, content) => {
    const { header } = request.msg;
    const about = { channel, header: { ...header, msg_type: type }, parent_header: header, metadata: {} };
    request.handleMsg({ ...about, content });
  };
  tell("shell", "execute_reply", { status: "aborted" });
  tell("iopub", "status", { execution_state: "idle" });
}

// Ask Python to stop (see python-worker.js). If it can't or won't, start it again.
function makeStoppable(kernel, panel) {
  const cancelWaitingCells = kernel.interrupt.bind(kernel);
  let isStopping = false;
  kernel.interrupt = async () => {
    if (isStopping || starting.size || kernel.status !== "busy") return cancelWaitingCells();
    isStopping = true;
    let hasStopped = false;
    const look = (_sender, status) => (hasStopped ||= status !== "busy");
    kernel.statusChanged.connect(look);
    navigator.serviceWorker.controller?.postMessage({ stop: kernel.clientId, at: Date.now() });
    await cancelWaitingCells();
    for (let waited = 0; waited < RESTART_AFTER && !hasStopped; waited += 100) {
      // Python hears nothing while it waits in input(), so that gets an answer.
      const enter = new KeyboardEvent("keydown", { key: "Enter", keyCode: 13 });
      panel.node.querySelector(".jp-Stdin-input")?.dispatchEvent(enter);
      await pause(100);
    }
    kernel.statusChanged.disconnect(look);
    isStopping = false;
    if (!hasStopped) await restart(kernel, "restarted");
  };
}
