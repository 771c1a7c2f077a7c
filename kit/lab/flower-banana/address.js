// Where the learner is: in the address, in the browser's history and in the notebook. Also links to other lessons.
import { addToMenu, say } from "./bar.js";
import { _, element, frontPanel, lab } from "./lab.js";
import { lessonIn, linksIn } from "./lesson.js";
import { keepInView } from "./scrolling.js";

const isSite = Boolean(document.querySelector("[data-jupyter-lite-root]"));
const push = history.pushState.bind(history);
// Read at once, since JupyterLab rewrites the address as it starts.
let wantedPart = new URLSearchParams(location.search).get("part");
let isOpening = false;

function addressOf(path, part) {
  const address = new URL(location.href);
  const steps = path.split("/").map(encodeURIComponent).join("/");
  if (!isSite) address.pathname = `${address.pathname.replace(/\/tree\/.*|\/$/, "")}/tree/${steps}`;
  address.search = String(new URLSearchParams({ ...(isSite && { path }), ...(part && { part }) }));
  address.hash = "";
  return address.href;
}

function showAddress() {
  const lesson = lessonIn();
  const path = frontPanel()?.context?.path;
  if (!path || !(lesson || isSite) || !("mode" in lab.app.shell)) return;
  const part = lesson?.part.id;
  history.replaceState({ kit: { path, part } }, "", addressOf(path, part));
}

/** Make the place that is being left one that Back returns to. */
const leave = () => push(history.state, "");

export function start() {
  // JupyterLab adds an entry whenever a file comes to the front, and Back would never get past them.
  history.pushState = (...entry) => {
    const isLoading = !navigator.userActivation?.hasBeenActive;
    if (isSite || lessonIn()) showAddress();
    else if (isLoading || isOpening) history.replaceState(...entry);
    else push(...entry);
  };
  lab.app.shell.currentChanged?.connect(showAddress);
  const onBack = (event) => {
    if (!event.state?.kit) return;
    event.stopImmediatePropagation();
    open(event.state.kit.path, event.state.kit.part);
  };
  window.addEventListener("popstate", onBack, true);
}

/** The lesson view has no tabs, so the lesson that is left is closed. */
async function open(path, partId) {
  const left = lessonIn();
  wantedPart = partId;
  if (left?.panel.context.path === path) return goToPlace(left);
  isOpening = true;
  if (left?.panel.model.dirty) await left.panel.context.save();
  const panel = await lab.app.commands.execute("docmanager:open", { path });
  await panel.context.ready.finally(() => (isOpening = false));
  const opened = lessonIn(panel);
  if (opened && wantedPart) goToPlace(opened);
  if (left?.isGuided && !left.panel.model.dirty) left.panel.close();
}

/** To the part that a link names, or else to where the learner stopped. */
function goToPlace(lesson) {
  const place = lesson.panel.model.getMetadata("kit").place ?? {};
  const named = (id) => lesson.parts.find((part) => part.id === id);
  const part = named(wantedPart) ?? named(place.part) ?? lesson.parts[0];
  wantedPart = null;
  const cells = lesson.cellsOf(part);
  const cell = cells.find(({ model }) => model.id === place.cell) ?? cells[0];
  if (!cell) return;
  lesson.select(lesson.answerBefore(cell) ?? cell);
  lesson.show(part);
  keepInView(lesson, () => [lesson.answerBefore(cell)?.node, cell.node]);
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const { panel } = lesson;
  goToPlace(lesson);
  showAddress();
  const notePlace = (part, cell) =>
    panel.model.setMetadata("kit", { ...panel.model.getMetadata("kit"), place: { part: part.id, cell } });
  lesson.on("ran", ({ cell }) => notePlace(lesson.partOf(cell), cell.model.id));
  lesson.on("part", showAddress);
  lesson.on("leaving", () => {
    leave();
    queueMicrotask(() => notePlace(lesson.part, lesson.notebook.activeCell.model.id));
  });
  lesson.on("link", ({ file, part }) => follow(lesson, beside(lesson, file), part));
  panel.context.pathChanged.connect(showAddress);
  takeLinks(lesson);
  if (isSite) panel.node.querySelector(".kit-lesson-bar").prepend(linkHome(lesson));
  else listLessons(lesson);
}

const beside = (lesson, file) => lesson.panel.context.path.replace(/[^/]*$/, () => file);

async function follow(lesson, path, part) {
  try {
    await lab.app.serviceManager.contents.get(path, { content: false });
  } catch {
    return say(lesson, _("{file} is not here. Your teacher chooses which lessons you get.", { file: path }));
  }
  leave();
  await open(path, part);
}

/** The notebook that a link in an output, such as that of kit.progress(), leads to. */
function inOutput(link) {
  const file = link.origin === location.origin && link.pathname.match(/[^/]+\.ipynb$/)?.[0];
  return file && !link.download ? { file: decodeURIComponent(file), part: undefined } : undefined;
}

/** JupyterLab points a link at the file's raw text, which is what a new tab would get. */
function takeLinks(lesson) {
  const listener = (event) => {
    const link = event.target.closest("a");
    const cell = link && lesson.cells.find(({ node }) => node.contains(link));
    const target = cell && (linksIn(cell).find(({ text }) => text === link.textContent) ?? inOutput(link));
    if (!target) return;
    const path = beside(lesson, target.file);
    link.href = addressOf(path, target.part);
    if (event.type !== "click") return;
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail < 2) follow(lesson, path, target.part);
  };
  for (const type of ["pointerdown", "focusin", "click"])
    lesson.panel.node.addEventListener(type, listener, true);
}

function linkHome(lesson) {
  const label = element("span", {}, _("All lessons"));
  const link = element("a", { className: "kit-home", href: "../" }, label);
  link.addEventListener("click", async (event) => {
    if (!lesson.panel.model.dirty || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await lesson.panel.context.save();
    location.assign("../");
  });
  return link;
}

/** Where there is no first page, the menu stands in for the file list. */
async function listLessons(lesson) {
  const list = element("details", { className: "kit-lessons" }, element("summary", {}, _("All lessons")));
  addToMenu(lesson, list);
  const { content } = await lab.app.serviceManager.contents.get(beside(lesson, ""));
  const notebooks = content.filter(({ type }) => type === "notebook");
  for (const { name, path } of notebooks.sort((a, b) => a.name.localeCompare(b.name))) {
    const label = name.replace(/\.ipynb$/, "").replaceAll("_", " ");
    list.append(element("button", { onclick: () => follow(lesson, path) }, label));
  }
}
