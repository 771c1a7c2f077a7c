// Loads the kit's IPython extension into a lesson's kernel, ahead of the first cell that it is given.

// An expression, and not code, because the browser's kernel would count even silent code as a cell.
const LOAD = {
  code: "",
  silent: true,
  store_history: false,
  user_expressions: { kit: "get_ipython().extension_manager.load_extension('kit.lab.extension')" },
};

/** @param {import("./lesson.js").Lesson} lesson */
export function attach({ panel }) {
  const session = panel.sessionContext;
  const follow = () => session.session?.kernel && loadOnFirstUse(session.session.kernel);
  session.kernelChanged.connect(follow);
  follow();
}

// A request that is sent while a kernel restarts can be dropped, so this one waits to go with a cell.
function loadOnFirstUse(kernel) {
  const run = kernel.requestExecute.bind(kernel);
  let isLoaded = false;
  kernel.statusChanged.connect((_kernel, status) => {
    if (status.endsWith("starting")) isLoaded = false;
  });
  kernel.requestExecute = (...request) => {
    if (!isLoaded) run(LOAD);
    isLoaded = true;
    return run(...request);
  };
}
