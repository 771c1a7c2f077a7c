// A prediction is written down before its answer shows.
import { _, element } from "./lab.js";
import { hasTag, sourceOf } from "./lesson.js";
import { moveOn } from "./running.js";

const GUESS = "kit_guess";
const holdsAnswer = (cell) => cell.model.type === "markdown" && sourceOf(cell).includes("<details>");

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  for (const cell of lesson.cells.filter((one) => hasTag(one, "prediction"))) {
    const form = guessForm(lesson, cell);
    // JupyterLab draws a text when it pleases, and anew after each change.
    const place = () => {
      const text = cell.node.querySelector(".jp-RenderedMarkdown");
      if (!text?.children.length || text.contains(form)) return;
      text.insertBefore(form, text.querySelector(":scope > details"));
    };
    new MutationObserver(place).observe(cell.node, { childList: true, subtree: true });
    place();
    cell.node.addEventListener("focus", () => form.querySelector("input")?.focus({ preventScroll: true }));
    cover(lesson, cell);
  }
}

/** Until the guess is made, hide its answer and the output of the cells before that. */
function cover(lesson, question) {
  const cells = lesson.cellsOf(lesson.partOf(question));
  const below = cells.slice(cells.indexOf(question));
  for (const cell of below.slice(0, below.findIndex(holdsAnswer) + 1)) {
    cell.toggleClass("kit-covered", !question.model.getMetadata(GUESS));
    cell.node.dataset.kitCovered = _("This shows once you have written your guess above.");
  }
}

function guessForm(lesson, cell) {
  const form = element("form", { className: "kit-guess" });
  const showGuess = (guess) =>
    form.replaceChildren(element("b", {}, _("My guess:")), element("q", {}, guess));
  const placeholder = _("A wrong guess costs nothing");
  const input = Object.assign(document.createElement("input"), { placeholder, maxLength: 300 });
  input.autocomplete = "off";
  const commit = (event) => {
    event.preventDefault();
    input.value = input.value.trim();
    if (!input.value) {
      // The browser's own bubble would cover the question.
      input.placeholder = _("Write a guess first");
      input.setAttribute("aria-invalid", "true");
      input.focus();
      return;
    }
    cell.model.setMetadata(GUESS, input.value);
    showGuess(input.value);
    cover(lesson, cell);
    lesson.select(cell);
    // To move on would pass over an answer that is in this very cell.
    if (holdsAnswer(cell)) cell.node.querySelector("details").open = true;
    else moveOn(lesson);
  };
  form.onsubmit = commit;
  input.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Enter") commit(event);
  };
  form.append(
    element("label", {}, element("b", {}, _("My guess:")), input),
    element("button", {}, _("That is my guess")),
  );
  if (cell.model.getMetadata(GUESS)) showGuess(cell.model.getMetadata(GUESS));
  return form;
}
