// The pack, as `kit.pack()` writes it and `kit grade` reads it: format 2, and the older format 1.
import { strFromU8, strToU8, unzipSync, zipSync } from "./fflate.js";
import { Problem } from "./page.js";
import { model } from "./work.js";

const FORMAT = 2;
const MANIFEST = "kit-pack.json";
const MAX_BYTES = 500e6;
// A part that is empty or begins with a dot, or a backslash, could lead out of the learner's folder.
const BAD_PATH = /(^|\/)(\.|\/|$)|\\/;

export function pack(/** @type {StoredFile[]} */ files, name) {
  const saved = Object.fromEntries(files.map((file) => [file.path, Date.parse(file.last_modified) / 1000]));
  const manifest = strToU8(JSON.stringify({ format: FORMAT, name: name || null, saved }, null, 1));
  const contents = Object.fromEntries(files.map((file) => [file.path, bytesOf(file)]));
  return zipSync({ [MANIFEST]: manifest, ...contents });
}

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return strToU8(format === "json" ? `${JSON.stringify(content, null, 1)}\n` : content);
}

/** The learner's name and files. All are read before any is returned. */
export function unpack(bytes, file) {
  try {
    let total = 0;
    const filter = ({ originalSize }) => {
      total += originalSize;
      if (total > MAX_BYTES) throw new Problem("packTooLarge", { file });
      return true;
    };
    const entries = unzipSync(bytes, { filter });
    // It is one folder down when Safari has unzipped the download and the learner has zipped it again.
    const manifest = Object.keys(entries).find((path) => path.split("/").at(-1) === MANIFEST);
    if (!manifest) throw new Problem("notAPack", { file });
    const { format, name, saved } = JSON.parse(strFromU8(entries[manifest]));
    if (format > FORMAT) throw new Problem("newerPack", { file });
    const files = Object.entries(saved).map(([path, seconds]) => {
      const content = entries[manifest.slice(0, -MANIFEST.length) + path];
      if (!content || BAD_PATH.test(path) || !isIntact(content, bytes)) throw new RangeError(path);
      return fileOf(path, content, new Date(seconds * 1000));
    });
    return { name: typeof name === "string" ? name : "", files };
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("notAPack", { file });
  }
}

// fflate checks no checksum as it reads. So have it write one, which the zip must hold too.
function isIntact(content, zip) {
  const checksum = zipSync({ content }, { level: 0 }).slice(14, 18);
  return zip.some((byte, at) => byte === checksum[0] && checksum.every((one, n) => zip[at + n] === one));
}

/** A notebook if it is one, or else text, or else bytes. */
function fileOf(path, bytes, saved) {
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (/\.ipynb$/i.test(path)) return model(path, JSON.parse(text), "json", saved);
  } catch {
    if (text === undefined) return model(path, btoa(strFromU8(bytes, true)), "base64", saved);
  }
  return model(path, text, "text", saved);
}
