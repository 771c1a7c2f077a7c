// The first page: where the learner left off, and which lessons they have started.
import { lab } from "#lab/lab.js";
import { saving } from "#lab/saving.js";
import { switchLearner, whoIsHere } from "./learners.js";
import { keeperFor, offerPacks, renewLessons } from "./packs.js";
import { $, keep, lessonUrl, notice, reporting, site, start, text } from "./page.js";
import { workOf } from "./work.js";

start(async () => {
  // Python downloads while the learner reads. If that fails, the lesson's page tries again and says so.
  keep(/^(index\.html|(kit|python|extensions\/flower-banana)\/)/).catch(console.warn);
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
  const work = (await workOf(learner)).sort((a, b) => a.last_modified.localeCompare(b.last_modified));
  const last = learner.facts.lesson ?? work.findLast((file) => file.type === "notebook")?.path;
  for (const link of document.querySelectorAll("[data-lesson]")) {
    const { lesson = "" } = link.dataset;
    const state = work.some((file) => file.path === lesson) ? text("started") : "";
    link.querySelector(".kit-state").textContent = state;
    link.classList.toggle("kit-last", lesson === last);
  }
  if (!last) return;
  const title = document.querySelector(".kit-last h3")?.textContent ?? last;
  $("kit-go-on").href = lessonUrl(last);
  $("kit-go-on").textContent = text("goOn", { lesson: title });
}
