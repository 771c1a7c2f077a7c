// A worker that runs the kit's own merge on a copy of a learner's files, and gives back what has changed.
import { loadPyodide } from "../python/pyodide.mjs";
import { filesIn, writeFile } from "./python.js";

const FOLDER = "/work";

const starting = (async () => {
  const python = new URL("../python/", location.href).href;
  const env = { KIT_LANGUAGE: new URLSearchParams(location.search).get("language") };
  const pyodide = await loadPyodide({ indexURL: python, packages: ["kit", "lazy-loader"], env });
  return { pyodide, restoring: pyodide.pyimport("kit.tutor.saved_work.restoring") };
})();

self.onmessage = async ({ data: { files, lessons, upload, isMine } }) => {
  try {
    const { pyodide, restoring } = await starting;
    const { FS } = pyodide;
    pyodide.runPython(`import shutil; shutil.rmtree("${FOLDER}", ignore_errors=True)`);
    FS.mkdirTree(FOLDER);
    for (const { path, bytes, time } of files) writeFile(FS, `${FOLDER}/${path}`, bytes, time);
    restoring.add_published(FOLDER, pyodide.toPy(lessons));
    const before = new Map(filesIn(FS, FOLDER).map(({ path, time }) => [path, time]));
    if (upload) FS.writeFile(`${FOLDER}/kit-upload`, upload.bytes);
    const answer = upload
      ? restoring.for_page(FOLDER, "kit-upload", upload.name, upload.time / 1000, isMine)
      : restoring.renew_for_page(FOLDER, pyodide.toPy(lessons));
    const after = filesIn(FS, FOLDER);
    const changed = after.filter(({ path, time }) => before.get(path) !== time);
    const removed = [...before.keys()].filter((path) => !after.some((file) => file.path === path));
    const written = changed.map((file) => ({ ...file, bytes: FS.readFile(`${FOLDER}/${file.path}`) }));
    postMessage({ ...JSON.parse(answer), written, removed });
  } catch (error) {
    postMessage({ error: String(error).trim().split("\n").at(-1) });
  }
};
