// The class report: hides names, opens a mark's code, unfolds for printing, and follows `--watch`.
const hideNames = document.getElementById("hide-names");

// The choice is kept in the address as well, since a browser may give a local file no storage.
const KEY = `kit-hide-names:${location.pathname}`;
function remember() {
  history.replaceState(null, "", hideNames.checked ? "#hide-names" : "#");
  try {
    localStorage.setItem(KEY, hideNames.checked ? "yes" : "");
  } catch {}
}
try {
  hideNames.checked ||= location.hash === "#hide-names" || Boolean(localStorage.getItem(KEY));
} catch {}
hideNames.addEventListener("change", remember);

const copyOf = (id) =>
  /** @type {HTMLTemplateElement} */ (document.getElementById(id)).content.cloneNode(true);
addEventListener("click", (event) => {
  const mark = /** @type {HTMLElement} */ (event.target).closest("[data-opens]");
  if (!mark) return;
  const dialog = document.querySelector("dialog");
  dialog.querySelector(":scope > div").replaceChildren(copyOf(mark.dataset.opens));
  for (const place of dialog.querySelectorAll("[data-picture]")) place.append(copyOf(place.dataset.picture));
  dialog.showModal();
});

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const details of folded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of folded) details.open = false;
});

// With --watch, live.js says that the command still runs, and which version live-page.js holds.
// A local page may load a script, but fetch nothing.
const SILENT_SECONDS = 10;
let shown = "";
let heard = { beat: 0, when: Date.now() };

/** @param {string} name */
function load(name) {
  const script = Object.assign(document.createElement("script"), { src: `.kit-draft/${name}?${Date.now()}` });
  document.head.append(script);
  return new Promise((done) => {
    script.onload = script.onerror = done;
  }).then(() => script.remove());
}

/** What is unfolded, scrolled to or in focus stays so. @param {string} html */
function update(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const open of document.querySelectorAll("details[open]")) {
    fresh.getElementById(open.id)?.setAttribute("open", "");
  }
  const focused = document.activeElement ?? document.body;
  const focus = focused.matches("summary")
    ? `#${CSS.escape(focused.parentElement?.id ?? "")} > summary`
    : `[data-opens="${focused.getAttribute("data-opens")}"]`;
  const sheets = [...document.querySelectorAll(".sheet")].map((sheet) => sheet.scrollLeft);
  const top = scrollY;
  document.getElementById("page").replaceWith(fresh.getElementById("page"));
  for (const [number, sheet] of [...document.querySelectorAll(".sheet")].entries()) {
    sheet.scrollLeft = sheets[number];
  }
  /** @type {HTMLElement} */ (document.querySelector(focus))?.focus({ preventScroll: true });
  return Promise.allSettled([...document.images].map((image) => image.decode())).then(() => scrollTo(0, top));
}

async function keepCurrent() {
  window.kitLive = undefined;
  await load("live.js");
  const { beat = heard.beat, version = shown } = window.kitLive ?? {};
  if (beat !== heard.beat) heard = { beat, when: Date.now() };
  if (version && version !== shown) {
    await load("live-page.js");
    if (window.kitPage) await update(window.kitPage);
    shown = version;
  }
  // The file is gone once the command has ended, and grows old if that was killed.
  const isStopped = !window.kitLive || Date.now() - heard.when > 1000 * SILENT_SECONDS;
  document.body.classList.toggle("is-stopped", isStopped);
  for (const tag of isStopped ? [] : document.querySelectorAll("[data-since]")) {
    const { since, text = "" } = tag.dataset;
    const minutes = Math.max(0, Math.floor((Date.now() / 1000 - Number(since)) / 60));
    tag.textContent = text.replace("{minutes}", String(minutes));
  }
  setTimeout(keepCurrent, 500);
}
if (document.currentScript?.hasAttribute("data-live")) addEventListener("DOMContentLoaded", keepCurrent);
