// What every feature uses: JupyterLab itself, texts in the learner's language, and elements.

/**
 * Filled in before any feature starts. `packageNamed("@jupyterlab/apputils")` fetches a package of JupyterLab's.
 * @type {Record<"app" | "notebooks" | "texts" | "NotebookActions" | "Widget" | "packageNamed", any>}
 */
export const lab = Object.create(null);

/** The shell learns of its current widget from the focus, so it has none in a window that was left while it loaded. */
export const frontPanel = ({ shell } = lab.app) =>
  shell.currentWidget ?? [...shell.widgets("main")].find((widget) => widget.isVisible);

const filled = (text, values) => text.replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);

/** As in Python, but only inside a function: no language is known yet while a module loads. */
export const _ = (text, values = {}) => filled(lab.texts.gettext(text), values);

export const ngettext = (singular, plural, n, values = {}) =>
  filled(lab.texts.ngettext(singular, plural, n), { n, ...values });

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Add a style sheet that lies beside this file. */
export function addStyles(file) {
  document.head.append(element("link", { rel: "stylesheet", href: new URL(file, import.meta.url).href }));
}
