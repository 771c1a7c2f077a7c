// A page without a browser: the kit's own templates and scripts, in jsdom.
import { readFileSync } from "node:fs";
import { JSDOM, VirtualConsole } from "jsdom";

export const KIT = new URL("../../kit/", import.meta.url);
export const DATA = new URL("../data/", import.meta.url);

export const source = (path) => readFileSync(new URL(path, KIT), "utf8");

/** A template's markup with its English texts. `parts` gives what stands for a Jinja tag that holds the key. */
export function markup(path, parts = {}) {
  return source(path).replace(/\{\{.*?\}\}(?!\})|\{%.*?%\}|\{#.*?#\}/gs, (tag) => {
    const key = Object.keys(parts).find((words) => tag.includes(words));
    return key ? parts[key] : (tag.match(/^\{\{ _\(["'](.*)["']\) \}\}$/)?.[1] ?? "");
  });
}

/** The table of English texts that a template hands to its scripts. */
export function textsIn(path) {
  const [, table] = source(path).match(/\{\{ (\{.*\})\|tojson \}\}/s);
  const last = (...words) => words.at(-1);
  return new Function("_", "pgettext", `return ${table}`)(last, last);
}

/** Load a page and run its scripts. An error in one of them fails the test. */
export function open(test, html, { url = "https://school.test/", prepare = () => {} } = {}) {
  const errors = [];
  const virtualConsole = new VirtualConsole().on("jsdomError", (error) => errors.push(error.detail ?? error));
  const beforeParse = (window) => {
    window.matchMedia = () => ({ matches: false });
    window.Element.prototype.animate = () => ({});
    window.Element.prototype.scrollIntoView = () => {};
    prepare(window);
  };
  const { window } = new JSDOM(html, { url, runScripts: "dangerously", virtualConsole, beforeParse });
  test.after(() => {
    window.close();
    if (errors.length) throw errors[0];
  });
  const one = (selector) => window.document.querySelector(selector);
  return {
    window,
    one,
    texts: (selector) => [...window.document.querySelectorAll(selector)].map((each) => each.textContent),
    /** Press a key, and say whether the page used it. */
    press(key, { on = window.document.body, ...options } = {}) {
      const event = new window.KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...options });
      return !on.dispatchEvent(event);
    },
    choose(selector, value, type = "change") {
      one(selector).value = value;
      one(selector).dispatchEvent(new window.Event(type));
    },
  };
}

/** Give a window timers that wait for the test. The function returned runs those that are set. */
export function holdTimers(window) {
  const timers = new Map();
  let count = 0;
  window.setTimeout = (action) => {
    timers.set(++count, action);
    return count;
  };
  window.clearTimeout = (id) => timers.delete(id);
  return () => {
    const due = [...timers.values()];
    timers.clear();
    for (const action of due) action();
  };
}
