// The bar above a lesson: where I am, what has passed, Stop, and the menu.
import { _, element, lab } from "./lab.js";
import { tasksOf } from "./lesson.js";
import { switchView } from "./parts.js";
import { stop } from "./running.js";
import { keepInView } from "./scrolling.js";

const SAY_FOR = 4000;

/** @type {WeakMap<object, {tools: HTMLElement, menu: HTMLElement, toast: HTMLElement}>} */
const bars = new WeakMap();

/** Put an element in the bar. One with the class "kit-wide" is left out on a phone. */
export function addToBar(lesson, node) {
  bars.get(lesson)?.tools.append(node);
}

/** Add an element to the bar's menu, or a button, given its label and what it does. */
export function addToMenu(lesson, label, onclick) {
  const node = onclick ? element("button", { onclick }, label) : label;
  bars.get(lesson)?.menu.append(node);
  return node;
}

/** Say something in passing. `actions` maps a button's label to what it does, and makes the words stay. */
export function say(lesson, words, actions) {
  if (!words) return bars.get(lesson)?.toast.replaceChildren();
  const note = element("p", { onclick: () => note.remove() }, words);
  const buttons = Object.entries(actions ?? {}).map(([label, onclick]) =>
    element("button", { onclick }, label),
  );
  if (actions) note.append(...buttons, element("button", {}, _("Close")));
  else setTimeout(() => note.remove(), SAY_FOR);
  bars.get(lesson)?.toast.replaceChildren(note);
}

/** A mark for each of a part's tasks. Its words are for those who can't see it. */
export function markOf(lesson, task) {
  const status = lesson.statuses.get(task) ?? "unsolved";
  const words = { passed: _("{name}: passed!", { name: task }), unsolved: task };
  const title = words[status] ?? _("{name}: not yet.", { name: task });
  const mark = element("i", { className: "kit-mark", title });
  mark.setAttribute("role", "img");
  mark.dataset.status = status;
  return mark;
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const tools = element("div", { className: "kit-tools" });
  const menu = element("div", { className: "kit-menu-items" });
  const toast = element("div", { className: "kit-toast" });
  toast.setAttribute("role", "status");
  bars.set(lesson, { tools, menu, toast });

  const heading = lesson.cells[0]?.model.sharedModel.getSource().match(/^# (.+)/)?.[1];
  const title = element("b", { className: "kit-title" }, heading ?? lesson.name);
  const stopButton = element("button", { className: "kit-stop", onclick: () => stop(lesson) }, _("Stop"));
  const bar = element("header", { className: "kit-lesson-bar" }, title, partsOf(lesson), stopButton, tools);
  bar.append(viewSwitch(lesson), foldingMenu(menu, usualItems(lesson)));
  lesson.panel.node.prepend(bar, toast);
}

function partsOf(lesson) {
  const list = element("nav", { className: "kit-parts" });
  list.setAttribute("aria-label", _("Parts of this lesson"));
  if (lesson.parts.length < 2) return list;
  for (const part of lesson.parts) {
    const number = element("span", { className: "kit-number" }, part.id.split(".").at(-1));
    const name = element("span", { className: "kit-part-name" }, part.title);
    const marks = element("span", { className: "kit-marks" });
    const onclick = ({ target, detail }) => {
      const task = tasksOf(part)[[...marks.children].indexOf(target)];
      // Another part's button is mostly marks, and a click on it must not skip what that part teaches.
      if (!task || part !== lesson.part) goTo(lesson, part);
      else if (detail < 2) goToTask(lesson, task);
    };
    const button = element("button", { title: part.title, onclick }, number, name, marks);
    const refresh = () => {
      button.setAttribute("aria-current", part === lesson.part ? "step" : "false");
      marks.replaceChildren(...tasksOf(part).map((task) => markOf(lesson, task)));
    };
    lesson.on("part", refresh);
    lesson.on("part", (shown) => shown === part && button.scrollIntoView({ block: "nearest" }));
    lesson.on("ran", refresh);
    lesson.on("merged", refresh);
    refresh();
    list.append(button);
  }
  return list;
}

/** Go to the top of a part, as a step that the browser's Back undoes. */
export function goTo(lesson, part) {
  if (part !== lesson.part) lesson.tell("leaving");
  const [first] = lesson.cellsOf(part);
  if (!first) return;
  lesson.select(first);
  lesson.show(part);
  if (!lesson.isGuided) first.node.scrollIntoView();
}

/** Select the answer to a task, and show it with the words above it. */
export function goToTask(lesson, task) {
  const answer = lesson.answerTo(task);
  if (!answer) return;
  lesson.select(answer);
  keepInView(lesson, () => [answer.node, answer.node.previousElementSibling]);
  if (!lesson.isGuided) answer.node.scrollIntoView();
}

function viewSwitch(lesson) {
  const onclick = (event) => {
    if (event.detail > 1) return;
    switchView();
    lesson.select(lesson.notebook.activeCell);
  };
  const button = element("button", { className: "kit-switch", onclick, hidden: !("mode" in lab.app.shell) });
  const refresh = () => {
    button.textContent = lesson.isGuided ? "JupyterLab" : _("Lesson view");
  };
  lesson.on("mode", refresh);
  refresh();
  return button;
}

function usualItems(lesson) {
  const isDark = () => document.body.dataset.jpThemeLight === "false";
  const theme = () => ({ theme: isDark() ? "JupyterLab Light" : "JupyterLab Dark" });
  const item = (label, onclick, className = "") => element("button", { onclick, className }, label);
  return [
    item(_("Start Python again"), () => lesson.panel.sessionContext.restartKernel()),
    item(_("Light or dark"), () => lab.app.commands.execute("apputils:change-theme", theme())),
    item(_("Print"), () => window.print()),
    item("JupyterLab", switchView, "kit-narrow"),
  ];
}

function foldingMenu(features, usual) {
  const summary = element("summary", {}, _("Menu"));
  const items = element("div", { className: "kit-menu-list" }, features, ...usual);
  const menu = element("details", { className: "kit-menu" }, summary, items);
  // A double click would open the menu and shut it again.
  summary.addEventListener("click", (event) => event.detail === 2 && event.preventDefault());
  const shutUnless = (type, staysOpen) =>
    document.addEventListener(type, (event) => (menu.open &&= Boolean(staysOpen(event))), true);
  shutUnless("click", ({ target }) => menu.contains(target) && !target.closest("button, a"));
  shutUnless("focusin", ({ target }) => menu.contains(target) || target.contains(menu));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });
  return menu;
}
