// Carrying work out of this browser, which needs no Python, and merging it back in, which does.
import { bringingBack, downloading, offer, showSafety } from "#lab/carrying.js";
import { strToU8, zipSync } from "./fflate.js";
import { $, notice, site, text } from "./page.js";
import {
  bytesOf,
  fileOf,
  fingerprint,
  foldersAbove,
  forPython,
  isUntouched,
  model,
  sortOut,
  workOf,
} from "./work.js";

const MAX_BYTES = 500e6;

/** @returns {import("#lab/carrying.js").Keeper} */
export function keeperFor(/** @type {Learner} */ learner, afterMerge = () => {}) {
  return {
    place: learner.database,
    learner: () => learner.identity(),
    state: () => stateOf(learner),
    tell: (words) => notice("work", words),
    prepare: worker,
    download: (name, unsaved) => download(learner, name, unsaved),
    async bringBack(file, isMine) {
      if (file.size > MAX_BYTES) return { problem: text("packTooLarge", { file: file.name }) };
      const upload = {
        name: file.name,
        time: file.lastModified,
        bytes: new Uint8Array(await file.arrayBuffer()),
      };
      const wasEmpty = !(await workOf(learner)).length;
      const answer = await merge(learner, { upload, isMine });
      if (answer.lesson) learner.note({ lesson: answer.lesson });
      if (answer.lines && wasEmpty && /\.zip$/i.test(file.name))
        await noteAsCopied(learner, await workOf(learner));
      afterMerge();
      return answer;
    },
  };
}

/** Wire the page's own buttons. A lesson has its own, in its bar. */
export function offerPacks(keeper) {
  $("kit-download").onclick = downloading(keeper);
  $("kit-restore").onclick = bringingBack(keeper);
  return showSafety(keeper, $("kit-safety"));
}

async function noteAsCopied(learner, work) {
  learner.note({ downloaded: await fingerprint(sortOut(work).used, (await learner.identity()).name) });
}

/** @type {string | undefined} The learner's last download, once that is known to be out of date. */
let outOfDate;

async function stateOf(/** @type {Learner} */ learner) {
  // This reads every file, so it rests while more typing can't change its answer.
  const { downloaded = "" } = learner.facts;
  if (outOfDate === downloaded && learner.facts.worked) return "onlyHere";
  const work = await workOf(learner);
  if (!work.length) return "noWork";
  if (!learner.facts.worked) {
    learner.note({ worked: true });
    navigator.storage?.persist?.(); // Or the browser may drop the files when its disk fills up.
  }
  const now = await fingerprint(sortOut(work).used, (await learner.identity()).name);
  outOfDate = now === downloaded ? undefined : downloaded;
  return now === downloaded ? "copied" : "onlyHere";
}

/** The pack, in format 3, as `kit.pack()` writes it. */
async function download(/** @type {Learner} */ learner, name, unsaved) {
  const onScreen = unsaved.map(({ path, content, format }) => model(path, content, format));
  const stored = await workOf(learner).catch(() => []);
  const work = [...stored.filter(({ path }) => !unsaved.some((file) => file.path === path)), ...onScreen];
  const { used, unused, cleared } = sortOut(work);
  await learner.rename(name).catch(console.warn); // Full storage must not stop a download.
  const { id } = await learner.identity();
  const saved = Object.fromEntries(used.map((file) => [file.path, Date.parse(file.last_modified) / 1000]));
  const manifest = strToU8(JSON.stringify({ format: 3, id, name, saved }, null, 1));
  const contents = Object.fromEntries(used.map((file) => [file.path, bytesOf(file)]));
  const zip = new Blob([zipSync({ "kit-pack.json": manifest, ...contents })], { type: "application/zip" });
  const stem = name
    .replace(/[<>:"/\\|?*\p{Cc}]/gu, "_")
    .slice(0, 60)
    .replace(/^[. ]+|[. ]+$/g, "");
  offer(URL.createObjectURL(zip), `${stem || "my-lessons"}.zip`);
  await noteAsCopied(learner, work).catch(console.warn);
  const lists = Object.entries({ holds: used, leftOut: unused, cleared }).filter(([, files]) => files.length);
  return {
    lines: lists.map(([key, files]) => text(key, { files: files.map(({ path }) => path).join(", ") })),
  };
}

/** Give the learner each lesson's newest edition, with their answers in it. */
export async function renewLessons(/** @type {Learner} */ learner) {
  let hasAnswersToMove = false;
  for (const file of await learner.files()) {
    const lesson = file.path.replace(/( \((restored|new)( \d+)?\))+/, "");
    const about = file.content?.metadata?.kit;
    if (!site.editions[lesson] || file.format !== "json") continue;
    if (lesson === file.path && about?.given && about.edition === site.editions[lesson]) continue;
    if (await isUntouched(file)) await learner.change([], [file.path]);
    else hasAnswersToMove = true;
  }
  if (!hasAnswersToMove) return;
  notice("work", text("renewing"));
  // With no Python, the learner goes on in the edition that they have.
  const { lines = [] } = await merge(learner, {}).catch(() => ({}));
  notice("work", lines.join("\n"));
}

/** @type {Worker | undefined} */
let started;

function worker() {
  const url = new URL(`merging.js?language=${document.documentElement.lang}`, import.meta.url);
  started ??= new Worker(url, { type: "module" });
  return started;
}

async function merge(/** @type {Learner} */ learner, task) {
  const stored = (await learner.files()).filter(({ type }) => type !== "directory");
  const files = stored.map(forPython);
  const lessons = Object.keys(site.editions);
  const { error, written, removed, ...answer } = await new Promise((resolve) => {
    worker().onmessage = ({ data }) => resolve(data);
    worker().onerror = () => resolve({ error: text("noPython") });
    worker().postMessage({ files, lessons, ...task });
  });
  if (!answer.doubt) {
    started?.terminate(); // It holds a whole Python.
    started = undefined;
  }
  if (error) throw new Error(error);
  const models = written.flatMap(({ path, bytes, time }) => [
    ...foldersAbove(path),
    fileOf(path, bytes, new Date(time)),
  ]);
  await learner.change(models, removed);
  return answer;
}
