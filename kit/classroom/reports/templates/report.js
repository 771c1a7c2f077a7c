// The class report: hides names, opens a mark's code, unfolds for printing, and follows `--watch`.
const hideNames = document.getElementById("hide-names");
const version = document.currentScript?.dataset.version;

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

// With --watch, live.js says which version is current. A local page may load a script, but fetch nothing.
function keepCurrent() {
  for (const tag of document.querySelectorAll("[data-since]")) {
    const { since, text = "" } = tag.dataset;
    const minutes = Math.max(0, Math.floor((Date.now() / 1000 - Number(since)) / 60));
    tag.textContent = text.replace("{minutes}", String(minutes));
  }
  const probe = Object.assign(document.createElement("script"), { src: `live.js?${Date.now()}` });
  probe.onload = probe.onerror = () => {
    probe.remove();
    const isStale = (window.kitVersion ?? version) !== version;
    if (isStale && !document.querySelector("dialog[open]")) location.reload();
    setTimeout(keepCurrent, 500);
  };
  document.head.append(probe);
}
if (version) addEventListener("DOMContentLoaded", keepCurrent);
