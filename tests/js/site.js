// The site's modules, laid out as `kit site` writes them, on the first page of a browser with empty storage.
import { createHash, webcrypto } from "node:crypto";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { IDBFactory } from "fake-indexeddb";
import { KIT, markup, open, textsIn } from "./browser.js";

globalThis.crypto ??= webcrypto; // Node 18 has no such global.

/** As `stamp` in merge.py works it out. */
export const editionOf = (...sources) =>
  createHash("sha256").update(sources.join("\0")).digest("hex").slice(0, 16);

export function notebook(sources, edition) {
  return { cells: sources.map((source) => ({ source, cell_type: "code" })), metadata: { kit: { edition } } };
}

export async function openSite(test, editions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "kit-site-"));
  test.after(() => rmSync(folder, { recursive: true }));
  cpSync(new URL("authoring/site/static", KIT), join(folder, "kit"), { recursive: true });
  cpSync(new URL("../node_modules/fflate/esm/browser.js", KIT), join(folder, "kit", "fflate.js"));
  cpSync(new URL("lab/flower-banana", KIT), join(folder, "lab"), { recursive: true });
  rmSync(join(folder, "lab", "package.json"));
  writeFileSync(join(folder, "package.json"), '{"type": "module", "imports": {"#lab/*": "./lab/*"}}');

  const templates = "authoring/site/templates";
  const content = markup(`${templates}/home.html`);
  const page = open(test, markup(`${templates}/page.html`, { "block content": content, language: "en" }));
  page.one("#kit-site").textContent = JSON.stringify({ editions, texts: textsIn(`${templates}/texts.html`) });
  page.one("dialog").showModal = () => page.one("dialog").setAttribute("open", "");
  page.one("dialog").close = () => page.one("dialog").removeAttribute("open");
  for (const name of ["document", "localStorage", "sessionStorage", "navigator"]) {
    Object.defineProperty(globalThis, name, { value: page.window[name], configurable: true });
  }
  globalThis.addEventListener = page.window.addEventListener;
  globalThis.indexedDB = new IDBFactory();

  const names = ["page", "storage", "work", "packs", "learners"];
  const modules = await Promise.all(
    names.map((name) => import(pathToFileURL(join(folder, "kit", `${name}.js`)))),
  );
  return Object.assign(page, ...modules);
}
