// The desk's page. Each form is an action of desk.py, which runs in a worker and sends back what to show.

import { Box } from "./box.js";
import { openKeeping } from "./keeping.js";

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
const here = (path) => new URL(path, location.href);
const shown = new Map();
let python;
let keeping;
let isUnsaved = false;
/** A browser opens a tab only during a click, so it is opened then and filled later. */
let newTab;
let markReady;
const ready = new Promise((resolve) => {
  markReady = resolve;
});

/** @param {{path: string, file: File}[]} files */
async function act(action, values = {}, files = []) {
  byId("waiting").hidden = shown.size > 0;
  await ready;
  python.postMessage({ action, values, files });
}

function drop(files, isForTournament) {
  if (!files.length) return;
  if (isForTournament) return act("tournament", byId("hide-names").checked ? { hide_names: "1" } : {}, files);
  byId("dialog").close();
  document.querySelector("nav input")?.dispatchEvent(new MouseEvent("click"));
  ready.then(() => keeping.keepDrop(files)).catch(sayNotKept);
  act("drop", {}, files);
}

function showRegions({ regions, has_results, is_unsaved }) {
  const focused = document.activeElement?.id;
  for (const [id, html] of Object.entries(regions)) {
    // What the teacher is typing into stays as it is.
    const isInUse = focused === "due" && id === "work";
    if (shown.get(id) === html || isInUse) continue;
    shown.set(id, html);
    byId(id).innerHTML = html;
  }
  if (focused && document.activeElement === document.body) byId(focused)?.focus({ preventScroll: true });
  isUnsaved = is_unsaved;
  byId("waiting").hidden = true;
  byId("results").disabled = !has_results;
  byId("unsaved").hidden = !is_unsaved;
}

function showDialog(html) {
  byId("dialog").innerHTML = html;
  if (!byId("dialog").open) byId("dialog").showModal();
  byId("dialog").querySelector("[autofocus], [data-closes]")?.focus();
}

function save([name, content]) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function hear(news, box) {
  if (news.box) box.obey(news.box);
  if (news.regions) showRegions(news);
  if (news.state) keeping.keep(news.state).catch(sayNotKept);
  if (news.dialog) showDialog(news.dialog);
  if (news.file) save(news.file);
  if (news.page && newTab)
    newTab.location = URL.createObjectURL(new Blob([news.page], { type: "text/html" }));
  if (news.broken) sayBroken(news.broken);
}

function sayNotKept() {
  byId("not-kept").hidden = false;
}

function sayBroken(error) {
  byId("waiting").hidden = true;
  console.error(error);
  byId("broken").hidden = false;
  byId("broken").querySelector("code").textContent = String(error).trim().split("\n").pop();
}

/** The files in whatever was dropped, a folder too, each with its path. */
async function filesIn(entry) {
  if (entry.isFile) return [{ path: entry.fullPath, file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const more = await new Promise(reader.readEntries.bind(reader));
    if (!more.length) return found;
    for (const inner of more) found.push(...(await filesIn(inner)));
  }
}

/** The site's service worker keeps what passes through it, so the desk's files are sent through once. */
async function keepForOffline() {
  // Spelled as the lessons spell it, or each would replace the other's.
  await navigator.serviceWorker.register("../service-worker.js?enableCache=false");
  const { active } = await navigator.serviceWorker.ready;
  if (!navigator.serviceWorker.controller) {
    active?.postMessage({ claim: true });
    await new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
  }
  const { files } = await (await fetch("../kit-site.json")).json();
  const needed = Object.keys(files).filter((name) => /^(teacher\/|python\/pyodide|kit\/\w+\.svg)/.test(name));
  await Promise.all(needed.map(async (name) => (await fetch(`../${name}`)).blob()));
}

async function begin() {
  // The desk works without that, as long as the network does, so it waits only so long.
  const patience = new Promise((resolve) => setTimeout(resolve, 15_000));
  await Promise.race([keepForOffline().catch(console.warn), patience]);
  const waiting = setTimeout(() => byId("elsewhere").removeAttribute("hidden"), 1000);
  await new Promise((resolve) =>
    navigator.locks.request(here(".").href, () => new Promise(() => resolve(0))),
  );
  clearTimeout(waiting);
  byId("elsewhere").hidden = true;
  keeping = await openKeeping(here(".").href);
  byId("mine").checked = keeping.isMine;
  python = new Worker("python.js", { type: "module" });
  const box = new Box(here("../python/"), here("."), (line) => python.postMessage({ line }));
  python.onmessage = ({ data }) => hear(data, box);
  python.onerror = (event) => sayBroken(event.message ?? "python.js");
  python.postMessage({ site: JSON.parse(byId("site").textContent) });
  python.postMessage({ action: "begin", values: { kept: keeping.state }, files: keeping.drop });
  markReady();
}

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "dialog") event.preventDefault();
  if (event.submitter?.hasAttribute("data-new-tab")) newTab = open();
  act(form.dataset.action, Object.fromEntries(new FormData(form, event.submitter)));
});

addEventListener("change", (event) => {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (field.form?.hasAttribute("data-on-change") && field.checkValidity()) field.form.requestSubmit();
  if (field.id === "mine") ready.then(() => keeping.setMine(field.checked));
  if (field.files) {
    const files = [...field.files].map((file) => ({ path: `/${file.name}`, file }));
    field.value = "";
    drop(files, field.id === "bots");
  }
});

addEventListener("click", async (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const { picks, link, done, closes } = target.dataset;
  if (event.detail > 1 && target.closest("button")) return event.preventDefault();
  if (picks) byId(picks).click();
  if (closes === "") byId(target.closest("dialog")?.id ?? "").close();
  if (target.id === "new-class") byId("naming").showModal();
  if (!target.closest("button")) byId(target.closest("tr")?.dataset.opens ?? "")?.click();
  if (link) {
    await navigator.clipboard.writeText(here(link).href);
    target.textContent = done ?? "";
    shown.delete("work");
  }
});

addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [{ path: `/${file?.name}`, file }];
  });
  drop((await Promise.all(found)).flat(), byId("tournament").checkVisibility());
});

addEventListener("beforeunload", (event) => {
  if (isUnsaved && !keeping.isMine) event.preventDefault();
});

begin().catch(sayBroken);
