// The first page: where the learner left off, and what they have passed.
import { lab } from "#lab/lab.js";
import { tasksOf } from "#lab/lesson.js";
import { saving } from "#lab/saving.js";
import { switchLearner, whoIsHere } from "./learners.js";
import { keeperFor, offerPacks, renewLessons } from "./packs.js";
import { $, element, keepForOffline, lessonUrl, notice, reporting, site, start, text } from "./page.js";
import { workOf } from "./work.js";

start(async () => {
  // The lessons and Python download while the learner reads. If that fails, a lesson's page says so.
  keepForOffline().catch(console.warn);
  const learner = await whoIsHere();
  await renewLessons(learner);
  lab.texts = { gettext: (english) => site.labTexts[english]?.[0] ?? english };
  globalThis.kitKeeper = keeperFor(learner, () => showLessons(learner));
  offerPacks(globalThis.kitKeeper);
  offerName(learner);
  $("kit-switch").onclick = () => switchLearner(learner);
  $("kit-remove").onclick = reporting(async () => {
    const { name } = learner.facts;
    if (!confirm(name ? text("reallyRemove", { name }) : text("reallyRemoveNameless"))) return;
    notice("remove", text("removing"));
    await learner.remove();
    location.reload();
  });
  await showLessons(learner);
  $("kit-mine").hidden = false;
});

/** @param {Learner} learner */
function offerName(learner) {
  const field = $("kit-name");
  const show = async () => {
    if (document.activeElement !== field) field.value = (await learner.identity()).name;
  };
  field.oninput = reporting(async () => {
    await learner.rename(field.value.trim());
    saving.dispatchEvent(new Event("change"));
  });
  saving.addEventListener("change", show);
  show();
}

/** @param {Learner} learner */
async function showLessons(learner) {
  const files = new Map((await learner.files()).map((file) => [file.path, file.content]));
  const work = (await workOf(learner)).sort((a, b) => a.last_modified.localeCompare(b.last_modified));
  const last = learner.facts.lesson ?? work.findLast((file) => file.type === "notebook")?.path;
  for (const link of document.querySelectorAll("[data-lesson]")) {
    const { lesson = "" } = link.dataset;
    const isStarted = work.some((file) => file.path === lesson);
    link.querySelector(".kit-state").replaceChildren(...(isStarted ? progressOf(files.get(lesson)) : []));
    link.classList.toggle("kit-last", lesson === last);
  }
  if (!last) return;
  const title = document.querySelector(".kit-last h3")?.textContent ?? last;
  const part = files.get(last)?.metadata?.kit?.place?.part?.split(".")[1];
  $("kit-go-on").href = lessonUrl(last);
  $("kit-go-on").textContent = text(part ? "goOnAtPart" : "goOn", { lesson: title, part });
}

/** What the saved checks say, in words and as a dot for each task. An older release saved no verdicts. */
function progressOf(notebook) {
  const outputs = notebook.cells?.flatMap((cell) => cell.outputs ?? []) ?? [];
  const verdicts = outputs.map((output) => output.metadata?.kit).filter((kit) => kit?.status);
  const statuses = new Map(verdicts.map(({ exercise, status }) => [exercise, status]));
  const parts = (notebook.metadata?.kit?.parts ?? []).map(tasksOf).filter((tasks) => tasks.length);
  if (!statuses.size || !parts.length) return [text("started")];
  const isPassed = (task) => statuses.get(task) === "passed";
  const dot = (task) => element("i", { className: isPassed(task) ? "passed" : "" });
  const words = text("passedOf", {
    passed: parts.flat().filter(isPassed).length,
    total: parts.flat().length,
  });
  return [element("b", {}, words), ...parts.map((tasks) => element("span", {}, ...tasks.map(dot)))];
}
