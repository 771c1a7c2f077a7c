// A kernel's worker. It starts Python at once, where JupyterLite's own would wait for a notebook to open.
// JupyterLite later takes this very module for Pyodide's, and so gets the Python that is under way.
import { startPython, whyNot } from "./python.js";
import "./lite-python-worker.js";

// Imported while the learner reads, so that the first board and the first check come sooner.
const SOON_NEEDED = ["jinja2", "ipywidgets", "anywidget", "kit.view.board", "kit.tutor.checker"];
const STOP_EVERY = 300;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

async function start() {
  const pyodide = await startPython(fail);
  pyodide.runPython("import pyodide_kernel");
  // JupyterLite would put its own in place, which tells nobody.
  Object.defineProperty(pyodide._api, "on_fatal", { get: () => () => tell("died"), set() {} });
  return pyodide;
}

let kernelId;
const tell = (state) => postMessage({ kit: state, kernelId });
addEventListener("message", ({ data }) => {
  kernelId ??= data.argumentList?.[0]?.value?.kernelId;
});

/** @returns {never} */
function fail(error) {
  tell(whyNot(error));
  throw error;
}

const started = start();
started.then(() => tell("ready"), fail);

export function loadPyodide() {
  started.then(async (pyodide) => {
    await pause(1000);
    for (const name of SOON_NEEDED) {
      pyodide.pyimport(name).destroy();
      await pause(50);
    }
  });
  return started;
}

// Pyodide reads [0] of its interrupt buffer as Python runs, and raises KeyboardInterrupt if it finds 2.
// Shared memory would need headers that plain hosts don't send, so this buffer asks the service worker.
globalThis.kitInterruptBuffer = (session) => {
  const since = Date.now();
  let next = since + STOP_EVERY;
  return {
    get 0() {
      if (Date.now() < next) return 0;
      const request = new XMLHttpRequest();
      request.open("GET", `kit-stop?session=${session}&since=${since}`, false);
      try {
        request.send();
      } finally {
        next = Date.now() + STOP_EVERY;
      }
      return request.responseText === "stop" ? 2 : 0;
    },
    set 0(_signal) {},
  };
};
