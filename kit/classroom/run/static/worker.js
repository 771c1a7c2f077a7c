// One Python in the sandboxed frame: either the one that makes the image, or one student's.
// Memory snapshots are private to Pyodide, and this is the only file that knows of them.

const INDEX = "pyodide://files/";
const PURPOSE = "/tmp/purpose.json";
// Python would compile each module of its zipped library twice, once only to learn the file's name.
const COMPILE_ONCE = `import zipimport
zipimport.zipimporter.get_filename = lambda self, name: (
    f"{self.archive}/{self.prefix}{name.rpartition('.')[2]}{'/__init__' if self.is_package(name) else ''}.py"
)`;

/** Starts Python from bytes alone, since the frame's policy refuses every address. */
async function load(runtime, options) {
  globalThis.fetch = async (address) =>
    new Response(String(address).endsWith(".zip") ? runtime["python_stdlib.zip"] : "");
  WebAssembly.instantiateStreaming = async (_response, imports) => {
    /** @type {WebAssembly.Module} */
    const module = runtime["pyodide.asm.wasm"];
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
  const { loadPyodide } = await import(runtime["pyodide.mjs"]);
  const { default: createModule } = await import(runtime["pyodide.asm.mjs"]);
  const python = await loadPyodide({
    indexURL: INDEX,
    lockFileContents: runtime["pyodide-lock.json"],
    async createPyodideModule(settings) {
      const module = await createModule(settings);
      const needed = options._loadSnapshot?.length ?? 0;
      if (needed > module.HEAPU8.length) module.growMemory(needed);
      theModule = module;
      return module;
    },
    stdout() {},
    stderr() {},
    ...options,
  });
  globalThis.fetch = () => Promise.reject(new TypeError("There is no network."));
  return python;
}

/** The one JavaScript object that Python holds in a snapshot: the guard reads its memory's size. */
let theModule;

/** What every student's Python starts from: the memory and the files of one that has prepared. */
async function makeImage({ runtime, purpose }) {
  const fsInit = (disk, { sitePackages }) => disk.writeFile(`${sitePackages}/sitecustomize.py`, COMPILE_ONCE);
  const python = await load(runtime, { _makeSnapshot: true, env: purpose.environment, fsInit });
  python.unpackArchive(runtime["python.zip"], "zip", { extractDir: python._api.sitePackages });
  python.FS.writeFile(PURPOSE, JSON.stringify(purpose));
  python.runPython(`from kit.classroom.run.inside import BrowserHost; host = BrowserHost("${PURPOSE}")`);
  const snapshot = python.makeMemorySnapshot({ serializer: () => "module" });
  const files = [python._api.sitePackages, "/shared"].flatMap((folder) => filesIn(python.FS, folder));
  return { snapshot, files };
}

function filesIn(disk, folder) {
  const names = disk.readdir(folder).filter((name) => name !== "." && name !== "..");
  const entries = names.flatMap((name) => {
    const path = `${folder}/${name}`;
    return disk.isDir(disk.stat(path).mode) ? filesIn(disk, path) : [[path, disk.readFile(path)]];
  });
  return [[folder, null], ...entries];
}

/** Starts one student's Python, and gives the function that takes the teacher's lines. */
async function start({ runtime, purpose, image }) {
  const python = await load(runtime, {
    _loadSnapshot: image.snapshot,
    _snapshotDeserializer: () => theModule,
    env: purpose.environment,
  });
  for (const [path, content] of image.files) {
    if (content) python.FS.writeFile(path, content, { canOwn: true });
    else python.FS.mkdirTree(path);
  }
  limitMemory(purpose.limits.memory);
  limitDisk(python.FS, purpose.limits.disk);
  const host = python.globals.get("host");
  const [begin, hear, sayWhetherFresh] = [host.begin_with, host.hear_line, host.say_whether_fresh];
  let hasBegun = false;
  let asLoaded;
  return (line) => {
    if (!hasBegun) {
      hasBegun = true;
      begin(line, (said) => postMessage(said));
      return;
    }
    asLoaded ??= theModule.HEAPU8.slice();
    if (!hear(line)) {
      theModule.HEAPU8.set(asLoaded);
      sayWhetherFresh();
    }
  };
}

/** Python then raises MemoryError, as it does under the limit of a process. */
function limitMemory(most) {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > most) throw new RangeError("The memory is used up.");
    return grow.call(this, pages);
  };
}

function limitDisk(disk, most) {
  const write = disk.write;
  let written = 0;
  disk.write = (stream, buffer, offset, length, ...rest) => {
    if (disk.isFile(stream.node.mode)) written += length;
    if (written > most) postMessage({ stopped: "disk" });
    return write(stream, buffer, offset, length, ...rest);
  };
}

let take;
globalThis.onmessageerror = ({ type }) => postMessage({ stopped: "crash", why: type });
globalThis.onmessage = async ({ data }) => {
  try {
    if (take) {
      take(data);
    } else if (data.image) {
      take = await start(data);
      postMessage("{}");
    } else {
      postMessage({ image: await makeImage(data) });
    }
  } catch (error) {
    postMessage({ stopped: "crash", why: String(error) });
  }
};
