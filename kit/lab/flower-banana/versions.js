// "My versions": all that a learner has had in each cell, and a click that brings any of it back.
import { dialogOf } from "./asking.js";
import { addToMenu } from "./bar.js";
import { _, element } from "./lab.js";
import { sourceOf } from "./lesson.js";
import { recorderOf } from "./recording.js";
import { keepInView } from "./scrolling.js";

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  addToMenu(lesson, _("My versions"), () => show(lesson));
}

function show(lesson) {
  const recorder = recorderOf(lesson.panel);
  recorder?.noteAll();
  const place = (id) => (lesson.cell(id) ? lesson.cells.indexOf(lesson.cell(id)) : lesson.cells.length);
  const records = Object.entries(recorder?.histories ?? {})
    .filter(([, { versions }]) => versions.some((one) => one.source || one.help))
    .sort(([one], [other]) => place(one) - place(other));
  const active = lesson.cells.indexOf(lesson.notebook.activeCell);
  const [nearest] = records.findLast(([id]) => place(id) <= active) ?? records[0] ?? [];

  const close = () => dialog.close();
  const [tabs, list] = [element("nav", { ariaLabel: _("My versions") }), element("ol", { tabIndex: 0 })];
  for (const [id, { versions }] of records) {
    const onclick = () => {
      for (const other of tabs.children) other.setAttribute("aria-current", String(other === tab));
      const shown = versions.filter((one) => one.source || one.help).reverse();
      list.replaceChildren(...shown.map((version) => entry(lesson, id, version, close)));
    };
    const tab = element("button", { onclick, translate: false }, labelOf(versions));
    if (!lesson.cell(id)) tab.append(element("small", {}, _("removed")));
    tabs.append(tab);
    if (id === nearest) onclick();
  }
  const words = records.length
    ? _("They go with your download, so your teacher can see them too.")
    : _(
        "There are none yet. A version is kept each time that you run or leave a cell that you have changed.",
      );
  const footer = element(
    "div",
    { className: "kit-ask-end" },
    element("p", {}, words),
    element("button", { onclick: close }, _("Close")),
  );
  const body = records.length ? [element("div", { className: "kit-versions" }, tabs, list)] : [];
  const dialog = dialogOf(_("My versions"), ...body, footer);
}

function labelOf(versions) {
  const { source = "", exercise } = versions.findLast((one) => one.source) ?? versions[0];
  return exercise ?? source.match(/^def +(\w+)/m)?.[1] ?? source.trim().split("\n")[0].slice(0, 40);
}

/** @param {import("./history.js").Version} version */
function entry(lesson, id, version, close) {
  const { time = 0, source, verdict, help = [] } = version;
  const language = document.documentElement.lang || undefined;
  const when = new Date(time * 1000).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const head = element("div", {}, element("b", {}, when));
  if (verdict === "passed") head.append(element("span", { className: "kit-passed" }, "✓ ", _("passed")));
  else if (verdict) head.append(element("span", { className: "kit-not-yet" }, _("not yet")));
  if (help.length)
    head.append(element("span", {}, _("Help: {kinds}", { kinds: help.map(nameOf).join(", ") })));
  if (source === null) return element("li", {}, head);
  const onclick = () => {
    close();
    bringBack(lesson, id, version);
  };
  if (lesson.cell(id) && sourceOf(lesson.cell(id)) === source)
    head.append(element("i", {}, _("In your cell now")));
  else head.append(element("button", { onclick, className: "kit-main" }, _("Bring this back")));
  return element("li", {}, head, element("pre", { translate: false }, source));
}

function nameOf(help) {
  const [kind, number] = help.split(" ");
  const names = {
    hint: _("Hint {number}", { number }),
    steps: _("Step through it"),
    gaps: _("Fill the gaps"),
    shuffled: _("Shuffled lines"),
    solution: _("Solution"),
  };
  return names[kind] ?? help;
}

async function bringBack(lesson, id, { source, type = "code" }) {
  const { model } = lesson.panel;
  if (!lesson.cell(id)) {
    // A cell of the lesson goes where it was, and any other below the one that is selected.
    const order = lesson.parts.flatMap((part) => part.cells);
    const next = order.includes(id) && order.slice(order.indexOf(id)).find((other) => lesson.cell(other));
    const at = next ? lesson.cells.indexOf(lesson.cell(next)) : lesson.notebook.activeCellIndex + 1;
    model.sharedModel.insertCell(at, { id, cell_type: type, source, metadata: {} });
  }
  const cell = lesson.cell(id);
  cell.model.deleteMetadata("kit_own");
  cell.model.sharedModel.setSource(source);
  recorderOf(lesson.panel)?.noteAll();
  await cell.ready;
  lesson.select(cell);
  keepInView(lesson, () => [cell.node]);
}
