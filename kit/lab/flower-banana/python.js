// Loads the kit's IPython extension into a lesson's kernel, ahead of the first cell that it is given,
// and tells it what stands above each cell: see ../resuming.py.
import { sourceOf } from "./lesson.js";

// An expression, and not code, because the browser's kernel would count even silent code as a cell.
const LOAD = {
  code: "",
  silent: true,
  store_history: false,
  user_expressions: { kit: "get_ipython().extension_manager.load_extension('kit.lab.extension')" },
};

export function start() {
  // Boards need this, and without it draw but ignore clicks. Chromebooks that get no more updates lack it.
  AbortSignal.any ??= (signals) => {
    const either = new AbortController();
    for (const signal of signals) {
      if (signal.aborted) either.abort(signal.reason);
      signal.addEventListener("abort", () => either.abort(signal.reason));
    }
    return either.signal;
  };
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  const session = lesson.panel.sessionContext;
  const follow = () => session.session?.kernel && loadOnFirstUse(session.session.kernel, lesson);
  session.kernelChanged.connect(follow);
  follow();
}

// A request that is sent while a kernel restarts can be dropped, so this one waits to go with a cell.
function loadOnFirstUse(kernel, lesson) {
  const run = kernel.requestExecute.bind(kernel);
  let isLoaded = false;
  kernel.statusChanged.connect((_kernel, status) => {
    if (status.endsWith("starting")) isLoaded = false;
  });
  kernel.requestExecute = (content, dispose, metadata) => {
    if (!isLoaded) run(LOAD);
    isLoaded = true;
    return run(content, dispose, { ...metadata, ...placeOf(metadata?.cellId, lesson) });
  };
}

function placeOf(id, lesson) {
  const cells = lesson.cells
    .filter((cell) => cell.model.type === "code")
    .map((cell) => ({
      id: cell.model.id,
      text: sourceOf(cell),
      is_setup: lesson.parts.some((part) => part.setup === cell.model.id),
    }));
  const at = cells.findIndex((cell) => cell.id === id);
  return at < 0 ? {} : { above: cells.slice(0, at), is_setup: cells[at].is_setup };
}
