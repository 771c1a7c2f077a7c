// Which of a learner's files hold work, and their bytes.
import { strFromU8, strToU8 } from "./fflate.js";
import { site } from "./page.js";

// Packs, what the kit keeps for itself, hidden files and Python's caches.
const NEVER_WORK = /^(packed|replaced)\/|(^|\/)(\.|__pycache__\/|kit-(pack|learner)\.json$|kit\.toml$)/i;
const MAX_OTHER_BYTES = 50 * 2 ** 20;
const MAX_OUTPUT_BYTES = 5 * 2 ** 20;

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
  if (file.content?.metadata?.kit_history) return false;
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

export const fingerprint = (work, name) =>
  hash(JSON.stringify([name, work.map((file) => [file.path, typed(file)]).sort()]));

/** A pack takes each notebook, without huge outputs, and the files that are named in what it takes. */
export function sortOut(/** @type {StoredFile[]} */ work) {
  const notebooks = work.filter((file) => Array.isArray(file.content?.cells));
  const cleared = notebooks.filter((file) => file.size > MAX_OUTPUT_BYTES);
  const used = notebooks.map((file) => (cleared.includes(file) ? withoutHugeOutputs(file) : file));
  const unused = work.filter((file) => !notebooks.includes(file));
  let room = MAX_OTHER_BYTES;
  for (const user of used) {
    const code = user.content?.cells?.filter((cell) => cell.cell_type === "code").map((cell) => cell.source);
    const words = code?.flat().join("\n") ?? (user.name.endsWith(".py") ? String(user.content) : "");
    const isImported = (name) =>
      words
        .match(/^\s*(from|import) .*/gm)
        ?.join(" ")
        .split(/\W+/)
        .includes(name);
    const isNamed = ({ name }) => words.includes(name) || isImported(name.replace(/\.py$/, ""));
    for (const file of unused.filter((one) => isNamed(one) || one.name === "__init__.py")) {
      if (file.size > room) continue;
      room -= file.size;
      used.push(...unused.splice(unused.indexOf(file), 1));
    }
  }
  return { used, unused, cleared };
}

function withoutHugeOutputs(file) {
  const { cells, metadata } = file.content;
  const isHuge = (cell) => JSON.stringify(cell.outputs ?? []).length > MAX_OUTPUT_BYTES / cells.length;
  const small = cells.map((cell) => (isHuge(cell) ? { ...cell, outputs: [] } : cell));
  return {
    ...file,
    content: { ...file.content, cells: small, metadata: { ...metadata, widgets: undefined } },
  };
}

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

export function foldersAbove(path) {
  const paths = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return paths.map((folder) => ({ ...model(folder, null, "json"), type: "directory", size: 0 }));
}

export function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return strToU8(format === "json" ? `${JSON.stringify(content, null, 1)}\n` : content);
}

/** As a worker writes it into Python's own file system. */
export function forPython(/** @type {StoredFile} */ file) {
  return { path: file.path, bytes: bytesOf(file), time: Date.parse(file.last_modified) };
}

/** A notebook if it is one, or else text, or else bytes. */
export function fileOf(path, bytes, saved) {
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (/\.ipynb$/i.test(path)) return model(path, JSON.parse(text), "json", saved);
  } catch {
    if (text === undefined) return model(path, btoa(strFromU8(bytes, true)), "base64", saved);
  }
  return model(path, text, "text", saved);
}
