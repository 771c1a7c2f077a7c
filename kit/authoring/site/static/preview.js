// The lesson's part as a plain page, to read and to type in while JupyterLab starts behind it.
import { frontPanel } from "#lab/lab.js";
import { lessonIn } from "#lab/lesson.js";
import { keepInView } from "#lab/scrolling.js";
import { element, root, site, text } from "./page.js";

const published = async (path) => (await fetch(new URL(path, root))).json();

/** Show it, and return the function that hands over to the notebook. */
export async function showPreview(/** @type {Learner} */ learner) {
  const address = new URLSearchParams(location.search);
  const path = address.get("path") ?? "";
  if (!(path in site.editions)) return undefined;
  const texts = await published(`previews/${encodeURIComponent(path)}.json`);
  const own = (await learner.files()).find((file) => file.path === path);
  const { cells, metadata } = own?.content ?? (await published(`files/${encodeURIComponent(path)}`));
  const { parts = [], place = {} } = metadata.kit;
  const named = (id) => parts.find((part) => part.id === id);
  const part = named(address.get("part")) ?? named(place.part) ?? parts[0];
  const isShown = (cell, at) => !part || part.cells.includes(cell.id) || (at === 0 && part === parts[0]);
  const nodes = new Map(cells.filter(isShown).map((cell) => [cell.id, nodeFor(cell, texts[cell.id])]));
  const page = element("div", { id: "kit-preview", className: "kit-page" }, ...nodes.values());
  document.body.append(page);
  nodes.get(place.cell)?.scrollIntoView({ block: "center" });
  // JupyterLab takes the focus as it starts, and needs to. The keys must stay here.
  let focused = page;
  page.tabIndex = -1;
  document.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || !page.isConnected) return;
    if (page.contains(target)) focused = target;
    else if (target.closest("#main")) focused.focus({ preventScroll: true });
  });

  return async (app) => {
    const hasFailed = () => document.querySelector(".jp-Dialog") && ![...nodes.values()].some(isChanged);
    while (!lessonIn(frontPanel(app)) && !hasFailed()) await pause();
    const lesson = lessonIn(frontPanel(app));
    await Promise.all([...nodes.keys()].map((id) => lesson?.cell(id)?.ready));
    // Texts that are drawn later would push away what is being typed.
    const isBlank = (id) => lesson?.cell(id)?.node.querySelector(".jp-RenderedMarkdown:empty");
    for (let tries = 0; tries < 100 && [...nodes.keys()].some(isBlank); tries++) await pause();
    const seen = [...nodes.keys()].filter(
      (id) => nodes.get(id).getBoundingClientRect().bottom > page.clientTop,
    );
    const isScrolled = page.scrollTop > 0;
    page.remove();
    if (!lesson) return;
    lesson.select(lesson.notebook.activeCell);
    if (isScrolled) keepInView(lesson, () => seen.map((id) => lesson.cell(id)?.node));
    for (const [id, node] of nodes) handOver(lesson, lesson.cell(id), node, node === focused);
  };
}

const isChanged = (box) => box.value !== box.defaultValue;
const pause = () => new Promise((resolve) => setTimeout(resolve, 50));

function nodeFor(cell, html) {
  const source = [cell.source].flat().join("");
  if (cell.cell_type !== "code") return element("div", { innerHTML: html ?? "" });
  if (!cell.metadata.tags?.includes("answer")) return element("pre", { translate: false }, source);
  const rows = source.split("\n").length + 3;
  const box = element("textarea", { rows, spellcheck: false, ariaLabel: text("myCode"), onkeydown }, source);
  box.setAttribute("autocapitalize", "off");
  return box;
}

/** A new line is indented as an editor would do it. Nothing can be run yet. */
function onkeydown(event) {
  event.stopPropagation();
  if (event.key !== "Enter") return;
  event.preventDefault();
  const box = event.target;
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  if (!event.shiftKey) box.setRangeText(`\n${indent}`, box.selectionStart, box.selectionEnd, "end");
}

/** The notebook's cell gets what was typed, and the cursor. */
function handOver(lesson, cell, box, hasCursor) {
  if (isChanged(box)) cell.model.sharedModel.setSource(box.value);
  if (!hasCursor || !(box instanceof HTMLTextAreaElement)) return;
  lesson.select(cell);
  lesson.notebook.mode = "edit";
  cell.editor.setCursorPosition(cell.editor.getPositionAt(box.selectionEnd));
  cell.editor.focus();
  cell.node.scrollIntoView({ block: "center", behavior: "instant" });
  keepInView(lesson, () => [cell.node]);
}
