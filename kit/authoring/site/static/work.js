// Which of a learner's files hold work, and what a republished lesson means for them.
import { root, site } from "./page.js";

// Packs and their manifests, hidden files and Python's caches.
const NEVER_WORK = /^packed\/|\.zip$|(^|\/)(\.|__pycache__\/|kit-pack\.json$)/i;

async function hash(text) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(digest.slice(0, 8), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const editionOf = (file) => file.content?.metadata?.kit?.edition;

/** What was typed, as one text. Running a cell, and the empty cell that it may add, are not work. */
export function typed(file) {
  const cells = file.content?.cells;
  if (!Array.isArray(cells)) return JSON.stringify(file.content);
  return cells
    .map((cell) => [cell?.source].flat().join(""))
    .filter((source) => source.trim())
    .join("\0");
}

/** Whether the file is still a lesson as it was published, then or now. */
export async function isUntouched(/** @type {StoredFile} */ file) {
  return [editionOf(file), site.editions[file.path]].includes(await hash(typed(file)));
}

/** @param {Learner} learner */
export async function workOf(learner) {
  const work = [];
  for (const file of await learner.files()) {
    if (file.type === "directory" || NEVER_WORK.test(file.path)) continue;
    if (typed(file) && !(await isUntouched(file))) work.push(file);
  }
  return work;
}

export const fingerprint = (work) => hash(JSON.stringify(work.map((file) => [file.path, typed(file)])));

/** @returns {StoredFile} */
export function model(path, content, format, saved = new Date()) {
  const isNotebook = format === "json";
  const time = saved.toISOString();
  const size = new Blob([isNotebook ? JSON.stringify(content) : content]).size;
  const kind = isNotebook
    ? { type: "notebook", mimetype: "application/json" }
    : { type: "file", mimetype: "text/plain" };
  const name = path.split("/").at(-1);
  return { name, path, content, format, size, created: time, last_modified: time, writable: true, ...kind };
}

/** "03_jump_chains (new).ipynb", then "03_jump_chains (new 2).ipynb", and so on. */
export function beside(path, word, number) {
  const label = number > 1 ? `${word} ${number}` : word;
  return path.replace(/(\.[^./]*)?$/, ` (${label})$1`);
}

/** Let new editions show where nothing was typed into the old. Returns the lessons where something was. */
export async function outdatedLessons(/** @type {Learner} */ learner) {
  const files = await learner.files();
  const outdated = [];
  for (const file of files) {
    const edition = site.editions[file.path];
    if (!edition || !editionOf(file) || editionOf(file) === edition) continue;
    if (await isUntouched(file)) await learner.change([], [file.path]);
    else if (!files.some((other) => editionOf(other) === edition)) outdated.push(file.path);
  }
  return outdated;
}

/** Put the site's lesson beside the learner's own, and return its name. */
export async function addNewEdition(/** @type {Learner} */ learner, path) {
  const notebook = await (await fetch(new URL(`files/${encodeURIComponent(path)}`, root))).json();
  const taken = new Set((await learner.files()).map((file) => file.path));
  let number = 1;
  while (taken.has(beside(path, "new", number))) number++;
  await learner.change([model(beside(path, "new", number), notebook, "json")]);
  return beside(path, "new", number);
}
