// The sandboxed frame, which has no origin and may load nothing. It starts and ends the workers, and
// passes on their lines under their own numbers, so that none can speak for another.

{
  // How much a worker may say between two of the teacher's lines.
  const MOST_LINES = 50_000;
  const MOST_CHARACTERS = 30_000_000;

  /** @type {Map<number, {worker: Worker, lines: number, characters: number}>} */
  const running = new Map();
  /** @type {MessagePort} */
  let page;
  let workerAddress;
  let given;

  const asAddress = (script) => `data:text/javascript,${encodeURIComponent(script)}`;
  const newWorker = () => new Worker(workerAddress, { type: "module" });

  const prepare = async ({ runtime, purpose, workerScript }) => {
    workerAddress = asAddress(workerScript);
    for (const name of ["pyodide.mjs", "pyodide.asm.mjs"]) runtime[name] = asAddress(runtime[name]);
    // Compiled once, since that would take half of each worker's start.
    runtime["pyodide.asm.wasm"] = await WebAssembly.compile(runtime["pyodide.asm.wasm"]);
    given = { runtime, purpose };
    const maker = newWorker();
    maker.onerror = (event) => page.postMessage({ failed: event.message ?? "Worker" });
    maker.onmessage = ({ data }) => {
      maker.terminate();
      delete runtime["python.zip"];
      given.image = data.image;
      page.postMessage(data.image ? { prepared: true } : { failed: data.why });
    };
    maker.postMessage({ runtime, purpose });
  };

  const start = (number) => {
    const state = { worker: newWorker(), lines: 0, characters: 0 };
    running.set(number, state);
    state.worker.onerror = () => stop(number, "crash");
    state.worker.onmessage = ({ data }) => {
      if (typeof data !== "string") return stop(number, data?.stopped === "disk" ? "disk" : "crash");
      state.lines += 1;
      state.characters += data.length;
      const isFlood = state.lines > MOST_LINES || state.characters > MOST_CHARACTERS;
      if (isFlood || data.length > given.purpose.limits.message) return stop(number, "garbled");
      page.postMessage({ worker: number, line: data });
    };
    state.worker.postMessage({ runtime: given.runtime, purpose: given.purpose, image: given.image });
  };

  const tell = (number, line) => {
    const state = running.get(number);
    if (!state) return;
    state.lines = state.characters = 0;
    state.worker.postMessage(line);
  };

  const end = (number) => {
    running.get(number)?.worker.terminate();
    running.delete(number);
  };

  const stop = (number, cause) => {
    end(number);
    page.postMessage({ worker: number, stopped: cause });
  };

  const obey = ({ data }) => {
    if (data.purpose) prepare(data).catch((error) => page.postMessage({ failed: String(error) }));
    else if (data.start) start(data.start);
    else if (data.end) end(data.end);
    else if (data.worker) tell(data.worker, data.line);
    else page.postMessage({ alive: true });
  };

  addEventListener(
    "message",
    ({ ports }) => {
      [page] = ports;
      page.onmessage = obey;
    },
    { once: true },
  );
}
