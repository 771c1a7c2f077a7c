// The bar above a lesson.
import { element, lab } from "./lab.js";

/** @type {WeakMap<object, {tools: HTMLElement, menu: HTMLElement}>} */
const bars = new WeakMap();

/** Put an element in the bar, always in sight. There is little room on a phone. */
export function addToBar(lesson, node) {
  bars.get(lesson)?.tools.append(node);
}

/** Add a button to the bar's menu. */
export function addToMenu(lesson, label, onclick) {
  const button = element("button", { onclick }, label);
  bars.get(lesson)?.menu.append(button);
  return button;
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const [tools, menu] = [element("span", {}), element("span", {})];
  bars.set(lesson, { tools, menu });
  const node = element("div", { className: "kit-lesson-bar" }, tools, menu);
  node.style.minHeight = "28px";
  lesson.panel.contentHeader.addWidget(new lab.Widget({ node }));
}
