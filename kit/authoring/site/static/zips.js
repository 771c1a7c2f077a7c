// The pack, as `kit.pack()` writes it and `kit grade` reads it: format 2, and the older format 1.
import { strFromU8, strToU8, unzipSync, zipSync } from "./fflate.js";
import { Problem } from "./page.js";
import { model } from "./work.js";

const FORMAT = 2;
const MANIFEST = "kit-pack.json";
const MAX_BYTES = 500e6;

export function pack(files, name) {
  const saved = Object.fromEntries(files.map((file) => [file.path, Date.parse(file.last_modified) / 1000]));
  const manifest = strToU8(JSON.stringify({ format: FORMAT, name: name || null, saved }, null, 1));
  return zipSync({ [MANIFEST]: manifest, ...Object.fromEntries(files.map((file) => [file.path, bytesOf(file)])) });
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
      if ((total += originalSize) > MAX_BYTES) throw new Problem("packTooLarge", { file });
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
      if (!content || /(^|\/)(\.|\/|$)|\\/.test(path)) throw new RangeError(path);
      if (!isIntact(content, bytes)) throw new RangeError(path);
      return model(path, ...contentOf(path, content), new Date(seconds * 1000));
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

function contentOf(path, bytes) {
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return /\.ipynb$/i.test(path) ? [JSON.parse(text), "json"] : [text, "text"];
  } catch {
    return text === undefined ? [btoa(strFromU8(bytes, true)), "base64"] : [text, "text"];
  }
}
