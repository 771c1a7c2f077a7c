import assert from "node:assert/strict";
import { createHash, webcrypto } from "node:crypto";
import test from "node:test";
import { runInNewContext } from "node:vm";
import { source } from "./browser.js";

const ROOT = "https://school.test/class%208b/";
const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** The worker, with a cache of its own, before a made-up host that has these files. */
function start(files) {
  const host = { files, asked: [], isDown: false, isFull: false, broken: [], filtered: [] };
  async function fetch(request) {
    if (host.isDown) throw new TypeError("Failed to fetch");
    const name = decodeURIComponent((request.url ?? request).slice(ROOT.length).split("?")[0]);
    if (name === "kit-site.json") {
      const hashes = Object.entries(files).map(([path, text]) => [path, [hashOf(text), text.length]]);
      return Response.json({ files: Object.fromEntries(hashes) });
    }
    host.asked.push(name);
    if (host.filtered.includes(name)) return new Response("<!DOCTYPE html><h1>Blocked</h1>");
    if (host.broken.includes(name) || !(name in files)) return new Response("", { status: 404 });
    return new Response(new TextEncoder().encode(files[name]));
  }
  const kept = new Map();
  const cache = {
    match: async (url) => kept.get(url)?.clone(),
    delete: async (url) => kept.delete(url),
    keys: async () => [...kept.keys()].map((url) => ({ url })),
    async put(url, answer) {
      if (host.isFull) throw new Error("The disk is full.");
      kept.set(url, answer);
    },
  };
  const listeners = {};
  runInNewContext(source("authoring/site/static/service-worker.js"), {
    ...{ URL, Response, TextDecoder, AbortSignal, fetch, crypto: webcrypto, importScripts() {} },
    location: new URL("service-worker.js", ROOT),
    caches: { open: async () => cache },
    self: { addEventListener: (type, listener) => (listeners[type] = listener) },
  });

  /** The worker's answer, or undefined if it leaves the request to others. */
  function ask(path, options) {
    let answer;
    const request = { url: new URL(path, ROOT).href, method: "GET", ...options };
    listeners.fetch({ request, stopImmediatePropagation() {}, respondWith: (given) => (answer = given) });
    return answer;
  }
  const read = async (path, options) => (await ask(path, options)).text();
  const visit = (path = "") => read(path, { mode: "navigate" });
  return { host, kept, ask, read, visit, tell: (data) => listeners.message({ data }) };
}

test("a file is downloaded once, however it is spelled, and is there offline", async () => {
  const { host, read, visit } = start({ "lab/index.html": "lab", "files/ż a.py": "code" });
  assert.deepEqual(await Promise.all([read("files/ż a.py"), read("files//ż%20a.py?v=1")]), ["code", "code"]);
  assert.equal(await visit("lab/?path=a.ipynb"), "lab");
  assert.equal(await visit("lab/index.html"), "lab");
  assert.deepEqual(host.asked, ["files/ż a.py", "lab/index.html"]);
  host.isDown = true;
  assert.deepEqual([await visit("lab/"), await read("files/ż a.py")], ["lab", "code"]);
  assert.ok(JSON.parse(await read("kit-site.json")).files["lab/index.html"]);
});

test("a republished site shows at the next page load, and only what changed is fetched", async () => {
  const { host, kept, read, visit } = start({ "index.html": "home", "a.js": "old", "gone.js": "gone" });
  await Promise.all([visit(), read("a.js"), read("gone.js")]);
  host.files["a.js"] = "new";
  delete host.files["gone.js"];
  host.asked = [];
  assert.equal(await read("a.js"), "old");
  await visit();
  assert.equal(await read("a.js"), "new");
  assert.deepEqual(host.asked, ["a.js"]);
  assert.equal(kept.has(`${ROOT}gone.js`), false);
});

test("an old copy stands in while the new one can't be had", async () => {
  const { host, ask, read, visit } = start({ "index.html": "home", "a.js": "old", "b.js": "never read" });
  await read("a.js");
  host.files["a.js"] = "new";
  await visit();
  host.broken = ["a.js", "b.js"];
  assert.deepEqual([await read("a.js"), (await ask("b.js")).status], ["old", 404]);
  host.isDown = true;
  assert.deepEqual([await read("a.js"), (await ask("b.js")).type], ["old", "error"]);
  Object.assign(host, { isDown: false, broken: [] });
  assert.equal(await read("a.js"), "new");
});

test("a filter's page is neither taken for a file nor kept", async () => {
  const { host, ask, read } = start({ "a.js": "code" });
  host.filtered = ["a.js"];
  assert.equal((await ask("a.js")).ok, false);
  host.filtered = [];
  assert.equal(await read("a.js"), "code");
});

test("a script gets its type whatever the host says, also if it was kept with a wrong one", async () => {
  const { kept, ask } = start({ "a.mjs": "code" });
  const headers = { "content-type": "application/octet-stream", "x-kit-hash": hashOf("code") };
  kept.set(`${ROOT}a.mjs`, new Response("code", { headers }));
  assert.equal((await ask("a.mjs")).headers.get("content-type"), "text/javascript");
});

test("a full disk does not stop a download", async () => {
  const { host, read, visit } = start({ "index.html": "home", "a.js": "code" });
  await visit();
  host.isFull = true;
  assert.equal(await read("a.js"), "code");
});

test("a file that the host gives no type gets none", async () => {
  const answer = await start({ "a.ipynb": "{}" }).ask("a.ipynb");
  assert.equal(answer.headers.get("content-type") ?? "", "");
});

test("other sites' requests and JupyterLite's own are left alone", () => {
  const { ask } = start({});
  assert.equal(ask("../8c/index.html"), undefined);
  assert.equal(ask("api/drive", { method: "POST" }), undefined);
  assert.equal(ask("api/service-worker-heartbeat"), undefined);
});

test("Stop reaches only its own kernel, once, and no cell that began after the click", async () => {
  const { read, tell } = start({});
  const poll = (session, since) => read(`extensions/kit-stop?session=${session}&since=${since}`);
  tell({ stop: "a", at: 100 });
  assert.deepEqual([await poll("b", 50), await poll("a", 50), await poll("a", 50)], ["", "stop", ""]);
  tell({ stop: "a", at: 100 });
  assert.equal(await poll("a", 150), "");
});
