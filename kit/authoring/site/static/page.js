// What both pages share: their texts and notices, and the checks that this browser can run the course.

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
  } catch (error) {
    window.kitCannot(wordsFor(error));
  }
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
  const total = names.reduce((sum, name) => sum + files[name][1], 0);
  let done = 0;
  await Promise.all(
    names.map(async (name) => {
      const answer = await fetch(new URL(name.split("/").map(encodeURIComponent).join("/"), root));
      if (!answer.ok) throw new Error(`${name}: ${answer.status}`);
      await answer.body?.cancel();
      done += files[name][1];
      report(done / total);
    }),
  );
}
