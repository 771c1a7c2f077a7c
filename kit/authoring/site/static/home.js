// The first page: where the learner left off, and which lessons they have started.
import { offerToLeave, whoIsHere } from "./learners.js";
import { offerPacks } from "./packs.js";
import { $, keep, lessonUrl, notice, reporting, start, text } from "./page.js";
import { outdatedLessons, workOf } from "./work.js";

start(async () => {
  // Python downloads while the learner reads. If that fails, the lesson's page tries again and says so.
  keep(/^(index\.html|(kit|python)\/)/).catch(console.warn);
  const learner = await whoIsHere();
  const nothingOpen = async () => {};
  offerToLeave(learner, nothingOpen);
  offerPacks(learner, nothingOpen, () => showLessons(learner));
  $("kit-remove").onclick = reporting(async () => {
    if (!confirm(text("reallyRemove"))) return;
    notice("remove", text("removing"));
    await learner.remove();
    location.reload();
  });
  await showLessons(learner);
  $("kit-mine").hidden = false;
});

/** @param {Learner} learner */
async function showLessons(learner) {
  const outdated = await outdatedLessons(learner);
  const work = (await workOf(learner)).sort((a, b) => a.last_modified.localeCompare(b.last_modified));
  const last = learner.facts.lesson ?? work.findLast((file) => file.type === "notebook")?.path;
  for (const link of document.querySelectorAll("[data-lesson]")) {
    const { lesson = "" } = link.dataset;
    let state = "";
    if (outdated.includes(lesson)) state = text("renewed");
    else if (work.some((file) => file.path === lesson)) state = text("started");
    link.querySelector(".kit-state").textContent = state;
    link.classList.toggle("kit-last", lesson === last);
  }
  if (!last) return;
  const title = document.querySelector(".kit-last h3")?.textContent ?? last;
  $("kit-go-on").href = lessonUrl(last);
  $("kit-go-on").textContent = text("goOn", { lesson: title });
}
