// What the pages share: their texts and notices, and the checks that this browser can run the course.

/** @type {Site} */
export const site = JSON.parse(document.getElementById("kit-site").textContent);
export const root = new URL("../", import.meta.url);
export const $ = document.getElementById.bind(document);

export const text = (key, values = {}) => site.texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const lessonUrl = (file) => new URL(`lab/index.html?path=${encodeURIComponent(file)}`, root).href;

/** A fault with words for the learner. */
export class Problem extends Error {
  constructor(key, values) {
    super(text(key, values));
  }
}

/** @returns {HTMLElement} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Show a notice, in place of the last one on this topic. `actions` maps a button's label to what it does. */
export function notice(topic, message, actions = {}) {
  $(`kit-notice-${topic}`)?.remove();
  if (!message) return;
  const box = element("div", { id: `kit-notice-${topic}`, className: "kit-notice" });
  box.append(element("p", {}, message));
  for (const [label, action] of Object.entries({ ...actions, [text("close")]: () => {} })) {
    const onclick = reporting(() => {
      box.remove();
      return action();
    });
    box.append(element("button", { onclick }, label));
  }
  $("kit-notices").append(box);
}

const wordsFor = (error) => (error instanceof Problem ? error.message : text("failed", { error }));

/** Make an event handler that shows a notice if the action fails. */
export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    notice("problem", wordsFor(error));
  }
};

/** Run the page once the service worker is in charge, or say why the course can't run here. */
export async function start(page) {
  if (!$("kit-cannot").hidden) return;
  try {
    await serviceWorker().catch(() => Promise.reject(new Problem("cannotKeep")));
    await page();
    warnOfSafari();
  } catch (error) {
    window.kitCannot(wordsFor(error));
  }
}

/** Every browser on an iPad or iPhone is Safari inside. Once for each tab is enough. */
function warnOfSafari() {
  if (!navigator.vendor.startsWith("Apple") || sessionStorage.getItem("kit warned")) return;
  sessionStorage.setItem("kit warned", "yes");
  notice("safari", text("safariForgets"));
}

async function serviceWorker() {
  const workers = navigator.serviceWorker;
  const url = new URL("service-worker.js?enableCache=false", root).href; // As JupyterLite spells it.
  // Unless it finds this, JupyterLite removes every service worker of the host, other sites' too.
  localStorage.setItem(`${url}-version`, site.liteVersion);
  if (workers.controller?.scriptURL === url) return;
  const { installing, active } = await workers.register(url);
  await new Promise((resolve, reject) => {
    const look = () => {
      if (workers.controller?.scriptURL === url) resolve(undefined);
      else if (installing?.state === "redundant") reject();
    };
    workers.addEventListener("controllerchange", look);
    installing?.addEventListener("statechange", look);
    active?.postMessage({ claim: true }); // After a hard reload.
    look();
  });
}

/** Fetch the site's files that match, so that the service worker keeps them. Reports the share done. */
export async function keep(pattern, report = (_share) => {}) {
  const { files } = await (await fetch(new URL("kit-site.json", root))).json();
  const names = Object.keys(files).filter((name) => pattern.test(name));
  if (!names.length) throw new Problem("blocked", { file: "kit-site.json" });
  const total = names.reduce((sum, name) => sum + files[name][1], 0);
  let done = 0;
  await Promise.all(
    names.map(async (name) => {
      const answer = await fetch(new URL(name.split("/").map(encodeURIComponent).join("/"), root));
      if (!answer.ok) throw new Problem("blocked", { file: name });
      await answer.body?.cancel();
      done += files[name][1];
      report(done / total);
    }),
  );
}

// The pieces of JupyterLab that a lesson loads. All of them would be 3 MB more. test_site_traps.py holds the list.
const LAB_CHUNKS = `114 137 256 290 447 644 723 953 981 1104 1164 1359 1459 1495 1664 2282 2368 2436 2585
  2762 2819 2982 3003 3058 3429 3594 3653 3703 3732 3776 3805 3826 3896 4117 4121 4164 4228 4275 4286
  4402 4641 4858 5017 5058 5079 5244 5283 5353 5538 5593 5655 5751 5754 5876 6136 6656 6757 6920 7006
  7051 7387 7766 8037 8068 8070 8150 8179 8198 8262 8470 8522 8985 9128 9283 9641 9650 9713 9784 9855`.split(
  /\s+/,
);
const FOR_OFFLINE = new RegExp(
  [
    "^((index|games)\\.html|config-utils|jupyter-lite\\.|kit/|lab/|files/|python/|api/)",
    "^extensions/.*\\.(js|css)$",
    `^build/(lab/bundle|jlab_core|schemas/all|themes/.*\\.css|(${LAB_CHUNKS.join("|")})\\.)`,
  ].join("|"),
);

/** Fetch all that the lessons need, so that they open without a network. */
export async function keepForOffline() {
  await keep(FOR_OFFLINE);
  document.body.dataset.offline = "ready";
}
