// A question over the page, which no stray key can answer.
import { element } from "./lab.js";

/** A modal dialog that is removed when it closes. Its heading has the focus, unless a field asks for it. */
export function dialogOf(heading, ...children) {
  const title = element("h2", { id: `kit-ask-${Date.now()}`, tabIndex: -1 }, heading);
  const made = element("dialog", { className: "kit-ask" }, title, ...children);
  const dialog = /** @type {HTMLDialogElement} */ (made);
  dialog.setAttribute("aria-labelledby", title.id);
  dialog.dataset.lmSuppressShortcuts = "true";
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  (dialog.querySelector("input") ?? title).focus();
  return dialog;
}

/** Resolves to the number of the label that was clicked, or to -1 after Escape. The first is the usual one. */
export function ask(heading, words, ...labels) {
  return new Promise((resolve) => {
    const buttons = labels.map((label, number) => {
      const onclick = (event) => {
        if (event.detail > 1) return; // It began as a double click on whatever lay here.
        resolve(number);
        dialog.close();
      };
      return element("button", { onclick, className: number ? "" : "kit-main" }, label);
    });
    const dialog = dialogOf(
      heading,
      element("p", {}, words),
      element("div", { className: "kit-ask-end" }, ...buttons),
    );
    dialog.addEventListener("close", () => resolve(-1));
  });
}

/** Resolves to what was typed, or to "" after Escape. */
export function askForText(heading, words, label) {
  return new Promise((resolve) => {
    const options = { required: true, pattern: ".*\\S.*", maxLength: 80, autocomplete: "off" };
    const field = /** @type {HTMLInputElement} */ (element("input", options));
    field.setAttribute("aria-label", heading);
    const onsubmit = () => resolve(field.value.trim());
    const button = element("button", { className: "kit-main" }, label);
    const form = element("form", { method: "dialog", onsubmit }, field, button);
    dialogOf(heading, element("p", {}, words), form).addEventListener("close", () => resolve(""));
  });
}
