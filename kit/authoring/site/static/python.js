// Starts the site's Python in a worker: for a lesson's kernel, or for the games page.
import { loadPyodide } from "../python/pyodide.mjs";
import { unzipSync, zipSync } from "./fflate.js";

export const LIBRARY = "/lib/python3.14";

export async function fetched(name) {
  const answer = await fetch(new URL(`../${name}`, import.meta.url));
  if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
  return answer;
}

/** Python trusts what it has compiled only while its source keeps its date, so each file gets a fixed one. */
export function writeFile(FS, path, content, time = 0) {
  FS.mkdirTree(path.replace(/\/[^/]*$/, ""));
  if (path.endsWith("/")) return;
  FS.writeFile(path, content);
  FS.utime(path, time, time);
}

export async function unpack(FS, /** @type {Response} */ zip, folder) {
  const files = unzipSync(new Uint8Array(await zip.arrayBuffer()));
  for (const [path, content] of Object.entries(files)) writeFile(FS, `${folder}/${path}`, content);
}

/** @returns {{path: string, time: number}[]} Each file below the folder, by its path from there. */
export function filesIn(FS, folder) {
  const names = FS.readdir(folder).filter((name) => name !== "." && name !== "..");
  return names.flatMap((name) => {
    const { mode, mtime } = FS.stat(`${folder}/${name}`);
    if (!FS.isDir(mode)) return [{ path: name, time: Number(mtime) }];
    return filesIn(FS, `${folder}/${name}`).map((file) => ({ ...file, path: `${name}/${file.path}` }));
  });
}

/** `fail` hears of errors after which Pyodide would wait for ever. `prepare(FS)` may add files. */
export async function startPython(fail, moreEnv = {}, prepare = async (_FS) => {}) {
  const settings = (await (await fetched("jupyter-lite.json")).json())["jupyter-config-data"]
    .litePluginSettings;
  const { packages, env } = settings["@jupyterlite/pyodide-kernel-extension:kernel"].loadPyodideOptions;
  // Python compiles each module of a zip twice, so it gets folders.
  const install = async (FS, name, folder) => unpack(FS, await fetched(`python/${name}.zip`), folder);
  const fsInit = (FS) =>
    Promise.all([
      install(FS, "python_stdlib", LIBRARY),
      ...packages.map((name) => install(FS, name, `${LIBRARY}/site-packages`)),
      prepare(FS),
    ]).catch(fail);
  const stdLibURL = URL.createObjectURL(new Blob([zipSync({})]));
  // Pyodide only logs that its WebAssembly can't be compiled.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(fail);
  return loadPyodide({ env: { ...env, ...moreEnv, PYTHONPATH: LIBRARY }, stdLibURL, fsInit });
}

/** The key of the text that says why Python did not start. */
export const whyNot = (error) => (error instanceof WebAssembly.CompileError ? "tooOld" : "noPython");
