// Who is at this computer. Nobody's work is shown to the next learner, or removed, unasked.
import { $, Problem, element, root, text } from "./page.js";
import { KEY, Learner, readList, recover } from "./storage.js";
import { workOf } from "./work.js";

const SAME_VISIT = 2 * 60 * 1000; // A tab that is closed and opened again this soon needs no question.

export async function whoIsHere() {
  try {
    await recover();
    const learner = (await choose()).sitDown();
    await learner.files();
    const stillHere = () => document.hidden || learner.note({ seen: Date.now() });
    setInterval(stillHere, 20000);
    addEventListener("pagehide", () => learner.note({ seen: Date.now() }));
    return learner;
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("cannotKeep");
  }
}

async function choose() {
  const { current, learners } = readList();
  const last = learners.find((one) => one.id === current);
  if (last && (sessionStorage.getItem(KEY) === current || Date.now() - last.seen < SAME_VISIT)) {
    return new Learner(current);
  }
  const known = [];
  for (const one of learners) {
    if (one.name || one.worked || (await workOf(new Learner(one.id))).length) known.push(one);
  }
  if (known.length) return ask(known);
  return last ? new Learner(current) : Learner.create();
}

function ask(known) {
  const dialog = $("kit-who");
  return new Promise((resolve) => {
    let chosen;
    const choose = (learner) => ((chosen = learner), dialog.close(), resolve(learner));
    for (const { id, name, seen } of known.sort((a, b) => (b.seen ?? 0) - (a.seen ?? 0))) {
      const options = { dateStyle: "medium", timeStyle: "short" };
      const when = seen ? text("lastHere", { time: new Date(seen).toLocaleString(document.documentElement.lang, options) }) : "";
      const label = [element("b", {}, name || text("noName")), element("small", {}, when)];
      $("kit-known").append(element("button", { type: "button", onclick: () => choose(new Learner(id)) }, ...label));
    }
    dialog.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      const learner = Learner.create();
      learner.note({ name: $("kit-new-name").value.trim() });
      choose(learner);
    };
    dialog.onclose = () => chosen || dialog.showModal(); // Escape answers nothing.
    dialog.showModal();
  });
}

/** Wire the name field and the way out. `settle` saves what is still open. */
export function offerToLeave(learner, settle) {
  const leave = async () => (await settle(), location.assign(root));
  $("kit-name").value = learner.facts.name;
  $("kit-name").oninput = (event) => learner.note({ name: event.target.value.trim() });
  $("kit-switch").onclick = () => (learner.standUp(), leave());
  // Also when somebody else sits down in another tab, or comes here by the Back button.
  const look = () => readList().current === learner.id || leave();
  addEventListener("storage", look);
  addEventListener("pageshow", look);
}
