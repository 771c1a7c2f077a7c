// The games page's Python, with no kernel: see games_worker.py.
// Most of a start is spent on compiling modules, so the browser keeps them compiled for the next visit.
import { strToU8, zipSync } from "./fflate.js";
import { fetched, filesIn, LIBRARY, startPython, unpack, whyNot, writeFile } from "./python.js";

const COMPILED = "/compiled";
const WORK = "/work";
const QUIET = 1500; // ms after a request, when its board has been drawn
const CACHE = `kit compiled ${new URL("../", import.meta.url)}`;

/** @returns {never} */
function fail(error) {
  postMessage({ kind: "failed", content: whyNot(error) });
  throw error;
}

/** An address that changes with any file of the site's Python. */
async function editionOfPython() {
  const { files } = await (await fetched("kit-site.json")).json();
  const hashes = Object.keys(files).flatMap((name) => (name.startsWith("python/") ? files[name][0] : []));
  return new URL(`compiled?${hashes.join("")}`, import.meta.url);
}

const edition = editionOfPython();
let keptModules = 0;

async function restoreCompiled(FS) {
  writeFile(FS, `${LIBRARY}/sitecustomize.py`, strToU8("import sys; sys.dont_write_bytecode = False"));
  FS.mkdirTree(COMPILED + LIBRARY);
  try {
    const zip = await (await caches.open(CACHE)).match(await edition);
    if (zip) await unpack(FS, zip, COMPILED + LIBRARY);
  } catch {} // Then Python compiles them again.
  keptModules = filesIn(FS, COMPILED + LIBRARY).length;
}

/** Only the site's own modules, and none of a learner's. */
async function keepCompiled(FS) {
  const modules = filesIn(FS, COMPILED + LIBRARY).map(({ path }) => path);
  if (modules.length <= keptModules) return;
  keptModules = modules.length;
  const files = modules.map((path) => [path, FS.readFile(`${COMPILED}${LIBRARY}/${path}`)]);
  const zip = zipSync(Object.fromEntries(files), { level: 0 });
  await caches.delete(CACHE);
  await (await caches.open(CACHE)).put(await edition, new Response(zip));
}

async function start() {
  const env = { PYTHONPYCACHEPREFIX: COMPILED, JUPYTER_WIDGETS_ECHO: "0", HOME: WORK };
  const pyodide = await startPython(fail, env, restoreCompiled);
  pyodide._api.on_fatal = () => postMessage({ kind: "died" });
  // So that a learner's numbers.py hides no module of Python's.
  pyodide.runPython('import sys; sys.path.sort(key=lambda entry: entry == "")');
  const post = (text, buffers) => postMessage({ ...JSON.parse(text), buffers: buffers.toJs() });
  return { pyodide, hear: pyodide.pyimport("kit.authoring.site.games_worker").connect(post) };
}

function replaceWork({ FS }, files) {
  for (const { path } of filesIn(FS, WORK)) FS.unlink(`${WORK}/${path}`);
  for (const { path, bytes, time } of files) writeFile(FS, `${WORK}/${path}`, bytes, time);
}

export const started = start().catch(fail);
let keeping;

self.onmessage = async ({ data }) => {
  const { pyodide, hear } = await started;
  if (data.kind === "work") return replaceWork(pyodide, data.content);
  try {
    hear(JSON.stringify(data));
  } finally {
    if (data.receipt) postMessage({ kind: "receipt", content: data.receipt });
  }
  if (data.kind !== "stage") return;
  clearTimeout(keeping);
  keeping = setTimeout(() => keepCompiled(pyodide.FS).catch(console.warn), QUIET);
};
