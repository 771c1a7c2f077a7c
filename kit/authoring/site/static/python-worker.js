// A kernel's worker. It starts Python at once, where JupyterLite's own would wait for a notebook to open.
// JupyterLite later takes this very module for Pyodide's, and so gets the Python that is under way.
import { loadPyodide as load } from "../python/pyodide.mjs";
import { unzipSync, zipSync } from "./fflate.js";
import "./lite-python-worker.js";

const LIBRARY = "/lib/python3.14";
// Imported while the learner reads, so that the first board and the first check come sooner.
const SOON_NEEDED = ["jinja2", "ipywidgets", "anywidget", "ipycanvas", "kit.view.board", "kit.tutor.checker"];
const STOP_EVERY = 300;
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

async function fetched(name) {
  const answer = await fetch(new URL(`../${name}`, import.meta.url));
  if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
  return answer;
}

async function unpack(FS, name, folder) {
  const zip = new Uint8Array(await (await fetched(`python/${name}.zip`)).arrayBuffer());
  for (const [path, content] of Object.entries(unzipSync(zip))) {
    FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
    if (!path.endsWith("/")) FS.writeFile(`${folder}/${path}`, content);
  }
}

async function start() {
  const settings = (await (await fetched("jupyter-lite.json")).json())["jupyter-config-data"]
    .litePluginSettings;
  const { packages, env } = settings["@jupyterlite/pyodide-kernel-extension:kernel"].loadPyodideOptions;
  // Python compiles each module of a zip twice, so it gets folders.
  const fsInit = (FS) =>
    Promise.all([
      unpack(FS, "python_stdlib", LIBRARY),
      ...packages.map((name) => unpack(FS, name, `${LIBRARY}/site-packages`)),
    ]).catch(fail);
  const stdLibURL = URL.createObjectURL(new Blob([zipSync({})]));
  // Pyodide only logs that its WebAssembly can't be compiled, and then waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
  const pyodide = await load({ env: { ...env, PYTHONPATH: LIBRARY }, stdLibURL, fsInit });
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
  tell(error instanceof WebAssembly.CompileError ? "tooOld" : "noPython");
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
