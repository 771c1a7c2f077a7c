const hideNames = document.getElementById("hide-names");
const version = document.currentScript.dataset.version;
const all = (selector) => [...document.querySelectorAll(selector)];

// The choice is kept in the address as well, since a browser may give a local file no storage.
const KEY = "kit-hide-names:" + location.pathname;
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

const copyOf = (id) => document.getElementById(id).content.cloneNode(true);
addEventListener("click", (event) => {
  const mark = event.target.closest("[data-opens]");
  const dialog = document.querySelector("dialog");
  if (mark) {
    dialog.lastElementChild.replaceChildren(copyOf(mark.dataset.opens));
    all("dialog [data-picture]").forEach((place) => place.append(copyOf(place.dataset.picture)));
    dialog.showModal();
  }
});

let folded = [];
addEventListener("beforeprint", () => (folded = all("details:not([open])")).forEach((one) => (one.open = true)));
addEventListener("afterprint", () => folded.forEach((one) => (one.open = false)));

// With --watch, live.js says which version is current. A local page may load a script, but fetch nothing.
function keepCurrent() {
  for (const tag of all("[data-since]")) {
    const minutes = Math.max(0, Math.floor((Date.now() / 1000 - tag.dataset.since) / 60));
    tag.textContent = tag.dataset.text.replace("{minutes}", minutes);
  }
  const probe = Object.assign(document.createElement("script"), { src: "live.js?" + Date.now() });
  probe.onload = probe.onerror = () => {
    probe.remove();
    if ((window.kitVersion ?? version) !== version && !document.querySelector("dialog[open]")) location.reload();
    setTimeout(keepCurrent, 500);
  };
  document.head.append(probe);
}
if (version) addEventListener("DOMContentLoaded", keepCurrent);
