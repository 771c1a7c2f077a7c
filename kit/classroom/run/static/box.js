// The page's side of the browser's box. It passes messages between the teacher's Python (see browser.py)
// and a sandboxed frame, and notices when that frame has died.

const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
const TEXTS = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json"];
const ZIPS = ["python_stdlib.zip", "python.zip"];
// Seconds are counted as ticks, so that a sleeping laptop or a hidden tab raises no false alarm.
const MOST_SILENT_TICKS = 12;

/** @param {string | URL} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response;
}

export class Box {
  /** @type {HTMLIFrameElement | undefined} */
  #frame;
  /** @type {MessagePort | undefined} */
  #port;
  #pulse = 0;
  #openings = 0;

  /**
   * @param {URL} pyodide the folder with Pyodide's own files
   * @param {URL} python the folder with Python's whole library, and the kit with its own
   * @param {(message: string) => void} tell takes each message for the teacher's Python
   */
  constructor(pyodide, python, tell) {
    this.pyodide = pyodide;
    this.python = python;
    this.tell = (message) => tell(JSON.stringify(message));
  }

  /** @param {string} text a message from the teacher's Python */
  obey(text) {
    const message = JSON.parse(text);
    if (message.purpose) this.#open(message.purpose).catch((error) => this.tell({ failed: String(error) }));
    else if (message.close) this.#close();
    else this.#port?.postMessage(message);
  }

  async #open(purpose) {
    this.#close();
    const turn = ++this.#openings;
    const own = async (name) => (await download(new URL(name, import.meta.url))).text();
    const [frameScript, workerScript, runtime] = await Promise.all([
      own("frame.js"),
      own("worker.js"),
      this.#runtime(),
    ]);
    if (turn !== this.#openings) return; // A later purpose has taken over.
    const frame = Object.assign(document.createElement("iframe"), { hidden: true });
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${frameScript}</script>`;
    this.#frame = frame;
    await new Promise((resolve) => {
      frame.onload = resolve;
      document.body.append(frame);
    });
    const { port1, port2 } = new MessageChannel();
    frame.contentWindow?.postMessage("", "*", [port2]);
    this.#listen(port1);
    port1.postMessage({ purpose, runtime, workerScript });
  }

  async #runtime() {
    const text = async (name) => [name, await (await download(new URL(name, this.pyodide))).text()];
    const bytes = async (name, folder) => [name, await (await download(new URL(name, folder))).arrayBuffer()];
    const zips = ZIPS.map((name) => bytes(name, this.python));
    const files = [...TEXTS.map(text), bytes("pyodide.asm.wasm", this.pyodide), ...zips];
    return Object.fromEntries(await Promise.all(files));
  }

  /** @param {MessagePort} port */
  #listen(port) {
    this.#port = port;
    let silentTicks = 0;
    port.onmessage = ({ data }) => {
      silentTicks = 0;
      if (!data.alive) this.tell(data);
    };
    this.#pulse = setInterval(() => {
      silentTicks += 1;
      port.postMessage({});
      if (silentTicks > MOST_SILENT_TICKS) {
        this.#close();
        this.tell({ collapsed: true });
      }
    }, 1000);
  }

  #close() {
    clearInterval(this.#pulse);
    this.#port?.close();
    this.#frame?.remove();
  }
}
