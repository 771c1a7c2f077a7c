// The desk's own Python, in a worker. It reads hand-ins and keeps the markbook, and never runs students' code.

import { loadPyodide } from "../python/pyodide.mjs";

const START = `
from functools import partial
from pathlib import Path
import json, sysconfig
from js import Object
from pyodide.ffi import to_js
from kit.classroom.desk.desk import Desk
from kit.classroom.run.browser import BrowserBox

def show(**news):
    post(to_js(news, dict_converter=Object.fromEntries))

def act(action, values, paths):
    return desk.act(action, json.loads(values), [Path(path) for path in paths])

own_files = sorted(Path(sysconfig.get_path("purelib")).glob("kit_exercises/*.py"))
new_box = partial(BrowserBox, tell=lambda line: show(box=line))
desk = Desk(show, new_box, lanes, dict(json.loads(lessons)), own_files)
`;

async function start({ language, lessons }) {
  const zips = ["python.zip", "desk.zip"].map(async (name) => (await fetch(name)).arrayBuffer());
  const stdLibURL = new URL("python_stdlib.zip", import.meta.url).href;
  const python = await loadPyodide({ stdLibURL, env: { KIT_LANGUAGE: language } });
  for (const zip of zips) python.unpackArchive(await zip, "zip", { extractDir: python._api.sitePackages });
  python.globals.set("post", (news) => postMessage(news));
  python.globals.set("lanes", Math.min(navigator.hardwareConcurrency, 4));
  python.globals.set("lessons", JSON.stringify(lessons));
  python.runPython(START);
  return python;
}

/** Puts dropped files where Python finds them, and gives the path of each thing that was dropped. */
async function placed(disk, files) {
  const folder = `/drops/${new Date().toISOString().replaceAll(":", ".")}`;
  for (const { path, file } of files) {
    disk.mkdirTree(`${folder}${path}`.replace(/\/[^/]*$/, ""));
    disk.writeFile(folder + path, new Uint8Array(await file.arrayBuffer()), { canOwn: true });
    disk.utime(folder + path, file.lastModified, file.lastModified);
  }
  return [...new Set(files.map(({ path }) => `${folder}/${path.split("/")[1]}`))];
}

let started;
let placing = Promise.resolve([""]);

async function obey({ site, line, action, values, files }) {
  started ??= start(site);
  const python = await started;
  if (line) python.globals.get("desk").box.hear(line);
  if (!action) return;
  // Actions begin in the order in which they were sent, however long their files take.
  const mine = placing.then(() => placed(python.FS, files));
  placing = mine.catch(() => []);
  await python.globals.get("act")(action, JSON.stringify(values), await mine);
}

globalThis.onmessage = ({ data }) => obey(data).catch((error) => postMessage({ broken: String(error) }));
