// Who is at this computer. Nobody's work is shown to the next learner, or removed, unasked.
import { $, element, Problem, root, text } from "./page.js";
import { KEY, Learner, readList, recover } from "./storage.js";
import { workOf } from "./work.js";

const SAME_VISIT = 2 * 60 * 1000; // A tab that is closed and opened again this soon needs no question.

export async function whoIsHere() {
  try {
    await recover();
    const learner = (await choose()).sitDown();
    await learner.files();
    const noteTime = () => learner.note({ seen: Date.now() });
    setInterval(() => {
      if (!document.hidden) noteTime();
    }, 20000);
    addEventListener("pagehide", noteTime);
    return learner;
  } catch (error) {
    throw error instanceof Problem ? error : new Problem("cannotKeep");
  }
}

async function choose() {
  const { current, learners } = readList();
  const last = learners.find((one) => one.id === current);
  if (last && (sessionStorage.getItem(KEY) === last.id || Date.now() - (last.seen ?? 0) < SAME_VISIT)) {
    return new Learner(last.id);
  }
  const known = [];
  for (const one of learners) {
    if (one.name || one.worked || (await workOf(new Learner(one.id))).length) known.push(one);
  }
  if (known.length) return ask(known);
  return last ? new Learner(last.id) : Learner.create();
}

/** @type {(known: LearnerFacts[]) => Promise<Learner>} */
function ask(known) {
  const dialog = $("kit-who");
  return new Promise((resolve) => {
    const answer = (learner) => {
      dialog.onclose = null;
      dialog.close();
      resolve(learner);
    };
    for (const { id, name, seen } of known.sort((a, b) => (b.seen ?? 0) - (a.seen ?? 0))) {
      const button = element("button", { type: "button", onclick: () => answer(new Learner(id)) });
      button.append(element("b", {}, name || text("noName")), element("small", {}, lastHere(seen)));
      $("kit-known").append(button);
    }
    dialog.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      answer(Learner.create($("kit-new-name").value.trim()));
    };
    dialog.onclose = () => dialog.showModal(); // Escape answers nothing.
    dialog.showModal();
  });
}

function lastHere(seen) {
  if (!seen) return "";
  const language = document.documentElement.lang;
  const time = new Date(seen).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return text("lastHere", { time });
}

/** Wire the name field and the way out. `saveAll` saves what is still open. */
export function offerToLeave(/** @type {Learner} */ learner, saveAll) {
  const leaveIfReplaced = async () => {
    if (readList().current === learner.id) return;
    await saveAll();
    location.assign(root);
  };
  $("kit-name").value = learner.facts.name ?? "";
  $("kit-name").oninput = () => learner.note({ name: $("kit-name").value.trim() });
  $("kit-switch").onclick = () => {
    learner.standUp();
    leaveIfReplaced();
  };
  // Somebody else may sit down in another tab, or come here by the Back button.
  addEventListener("storage", leaveIfReplaced);
  addEventListener("pageshow", leaveIfReplaced);
}
