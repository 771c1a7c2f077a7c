// The card under a part: what has passed, and the ways on and back.
import { goTo, goToTask, markOf } from "./bar.js";
import { addCell } from "./cells.js";
import { _, element } from "./lab.js";
import { linksIn, sourceOf, tasksOf } from "./lesson.js";

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const tasks = element("div", { className: "kit-tasks" });
  const ways = element("div", { className: "kit-ways" });
  const card = element("footer", { className: "kit-ending-card" }, tasks, ways);
  // At any key, even Shift, the notebook would take the focus back to its cell.
  card.addEventListener("keydown", (event) => event.key === "s" || event.stopPropagation());
  lesson.notebook.outerNode.append(card);
  const showTasks = () => tasks.replaceChildren(...tasksOf(lesson.part).map((task) => wayTo(lesson, task)));
  const showAll = () => {
    showTasks();
    ways.replaceChildren(...waysOn(lesson));
  };
  lesson.on("part", showAll);
  lesson.on("ran", showTasks);
  lesson.on("merged", showTasks);
  showAll();
}

function button(label, act, className = "") {
  // The second half of a double click would land on the next part.
  return element("button", { className, onclick: (event) => event.detail < 2 && act() }, ...label);
}

function wayTo(lesson, task) {
  const label = [markOf(lesson, task), element("code", { translate: false }, task)];
  return button(label, () => goToTask(lesson, task));
}

/** The first link of the last paragraph that has any. Those after it are other ways. */
function nextLessonIn(cell) {
  const paragraphs = sourceOf(cell).split("\n\n");
  return paragraphs.map((paragraph) => linksIn(cell, paragraph)[0]).findLast(Boolean);
}

function* waysOn(lesson) {
  const at = lesson.parts.indexOf(lesson.part);
  const [before, after] = [lesson.parts[at - 1], lesson.parts[at + 1]];
  if (before) yield button([`← ${before.title}`], () => goTo(lesson, before));
  yield button(["+ ", _("Add a cell")], () => addCell(lesson, lesson.cellsOf().at(-1)), "kit-add");
  const given = lesson.cells.findLast((cell) => cell.model.type === "markdown" && !lesson.isOwn(cell));
  const link = given && nextLessonIn(given);
  if (after) {
    yield button(
      [_("Next part: {title}", { title: after.title }), " →"],
      () => goTo(lesson, after),
      "kit-main",
    );
  } else if (link) {
    yield button(
      [_("Next lesson: {title}", { title: link.text }), " →"],
      () => lesson.tell("link", link),
      "kit-main",
    );
  }
}
