// Who is at this computer. Nobody's work is shown to the next learner, or removed, unasked.
import { ask } from "#lab/asking.js";
import { saveAfresh, saveAll, saving } from "#lab/saving.js";
import { $, element, notice, Problem, root, text } from "./page.js";
import { KEY, Learner, readList, recover } from "./storage.js";
import { workOf } from "./work.js";

// After so long with no key or click, somebody else may have sat down.
const AWAY = 20 * 60 * 1000;
// A reload is no better a sign than a link: to open the link again in its own tab is a reload too.
const BETWEEN_PAGES = 60 * 1000;

export async function whoIsHere() {
  try {
    await recover();
    const learner = (await choose()).sitDown();
    await learner.files();
    await learner.rename().catch(console.warn); // Full storage can still be downloaded from.
    watchOver(learner);
    return learner;
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("cannotKeep");
  }
}

async function choose() {
  const { current, learners } = readList();
  const last = learners.find((one) => one.id === current);
  const idle = Date.now() - (last?.seen ?? 0);
  if (last && sessionStorage.getItem(KEY) === last.id && idle < BETWEEN_PAGES) {
    return new Learner(last.id);
  }
  const known = await withWork();
  if (known.length) return askWho(known);
  return last ? new Learner(last.id) : Learner.create();
}

async function withWork() {
  const known = [];
  for (const one of readList().learners) {
    if (one.name || one.worked || (await workOf(new Learner(one.id))).length) known.push(one);
  }
  return known.sort((a, b) => (b.seen ?? 0) - (a.seen ?? 0));
}

/** @type {(known: LearnerFacts[]) => Promise<Learner>} */
function askWho(known) {
  const [dialog, field] = [$("kit-who"), $("kit-new-name")];
  return new Promise((resolve) => {
    const answer = (learner) => {
      dialog.onclose = null;
      dialog.close();
      ignoreSecondClick();
      resolve(learner);
    };
    const buttons = known.map(({ id, name, seen }) => {
      const onclick = (event) => event.detail < 2 && answer(new Learner(id));
      const words = [element("b", {}, name || text("noName")), element("small", {}, lastHere(seen))];
      return element("button", { type: "button", onclick }, ...words);
    });
    $("kit-known").replaceChildren(...buttons);
    dialog.querySelector("form").onsubmit = async (event) => {
      event.preventDefault();
      const name = field.value.trim();
      const twin = known.find((one) => isLike(one.name, name));
      const labels = [text("thatIsMe"), text("newHere")];
      const choice = twin ? await ask(text("areYou", twin), lastHere(twin.seen), ...labels) : 1;
      if (choice >= 0) answer(twin && choice === 0 ? new Learner(twin.id) : Learner.create(name));
    };
    dialog.onclose = () => dialog.showModal(); // Escape answers nothing.
    field.value = "";
    dialog.showModal();
    field.focus();
  });
}

/** "zofia" may be "Zofia Żak". */
function isLike(one = "", other = "") {
  const words = (name) => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/\S+/g) ?? [];
  const [fewer, more] = [words(one), words(other)].sort((a, b) => a.length - b.length);
  return fewer.length > 0 && fewer.every((word) => more.includes(word));
}

/** It would land on whatever lies under the dialog. */
function ignoreSecondClick() {
  const until = performance.now() + 1000;
  const ignore = (event) => {
    if (event.detail < 2 || performance.now() > until) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, true);
}

function lastHere(seen) {
  if (!seen) return "";
  const language = document.documentElement.lang;
  const time = new Date(seen).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return text("lastHere", { time });
}

/** Keep making sure that it is still this learner, and that the browser still has their work. */
function watchOver(/** @type {Learner} */ learner) {
  let seen = Date.now();
  const askAgain = async () => {
    const known = await withWork();
    if ($("kit-who").open) return;
    if (known.length && (await askWho(known)).sitDown().id !== learner.id) await leave(learner);
    seen = Date.now();
  };
  const look = async () => {
    const { current, learners } = readList();
    const isForgotten = !current && !learners.some(({ id }) => id === learner.id);
    if (isForgotten && !learner.isLeaving) await startAgain(learner);
    else if (current !== learner.id) await leave(learner);
    else if (Date.now() - seen > AWAY && !$("kit-who").open) await askAgain();
  };
  const notePresence = () => {
    if (Date.now() - seen > AWAY) return void look();
    if (Date.now() - seen < 2000) return;
    seen = Date.now();
    learner.note({ seen });
  };
  for (const type of ["keydown", "pointerdown", "wheel"]) addEventListener(type, notePresence, true);
  // Somebody else may sit down in another tab, or come here by the Back button.
  addEventListener("storage", look);
  addEventListener("pageshow", look);
  setInterval(look, 2000);
}

async function leave(learner) {
  if (learner.isLeaving) return;
  learner.isLeaving = true;
  await saveAll();
  location.assign(root);
}

/** The browser has thrown the site's data away. What is open is all that is left. */
async function startAgain(/** @type {Learner} */ learner) {
  Learner.create(learner.known?.name, learner.id).sitDown();
  notice("cleared", text("storageCleared"));
  await learner.rename();
  saveAfresh();
  saving.dispatchEvent(new Event("change"));
}

export function switchLearner(/** @type {Learner} */ learner) {
  learner.standUp();
  return leave(learner);
}
