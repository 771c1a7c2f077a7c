// Keeps the site for visits without a network, and carries Stop to a busy Python.
// JupyterLite's own worker, imported at the end, gives Python the notebooks.
{
  const root = new URL("./", location.href).href;
  const MANIFEST = `${root}kit-site.json`;
  const HASH = "x-kit-hash";
  // A host may not know these, and browsers refuse a script of the wrong type.
  const TYPES = { css: "text/css", js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };
  const openCache = () => caches.open(`kit ${root}`);
  const stops = new Map(); // kernel session -> when Stop was clicked
  const downloading = new Map();
  let manifest;

  // The hash of each file, asked for at every page load, so that a republished site shows at once.
  async function readManifest(fresh) {
    const cache = await openCache();
    const kept = await cache.match(MANIFEST);
    if (kept && !fresh) return (await kept.json()).files;
    try {
      const answer = await fetch(MANIFEST, { cache: "no-cache", signal: kept && AbortSignal.timeout(4000) });
      const { files } = await answer.clone().json();
      await cache.put(MANIFEST, answer);
      for (const { url } of await cache.keys()) {
        if (url !== MANIFEST && !files[nameOf(url)]) await cache.delete(url);
      }
      return files;
    } catch {
      return kept ? (await kept.json()).files : {};
    }
  }

  /** The file's name in the manifest. */
  function nameOf(url) {
    const path = new URL(url).pathname.slice(new URL(root).pathname.length);
    return decodeURIComponent(path)
      .replace(/\/\/+/g, "/")
      .replace(/(^|\/)$/, "$1index.html");
  }

  const typeOf = (url, answer) => TYPES[url.split(".").pop()] ?? answer.headers.get("content-type") ?? "";

  /** A host may touch a page up. A filter sends a page of its own, and may well call that a success. */
  function isFiltered(url, body, size) {
    const looksLikePage = /^\s*<(!doctype|html|head|body)/i.test(new TextDecoder().decode(body.slice(0, 99)));
    return url.endsWith(".html") ? body.byteLength < size / 2 : looksLikePage || body.byteLength < size / 10;
  }

  async function download(url, wanted, size) {
    const answer = await fetch(`${url}?v=${wanted}`);
    if (!answer.ok) return answer;
    const body = await answer.arrayBuffer();
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body)).slice(0, 8);
    const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    if (hash !== wanted && isFiltered(url, body, size)) return new Response("", { status: 502 });
    // A page that the host has sent with such a policy starts only workers that have it too.
    const policy = /\.m?js$/.test(url) && { "cross-origin-embedder-policy": "require-corp" };
    const headers = { "content-type": typeOf(url, answer), [HASH]: hash, ...policy };
    const file = new Response(body, { headers });
    await (await openCache()).put(url, file.clone()).catch(() => {}); // A full disk must not stop the lesson.
    return file;
  }

  /** @param {Request} request */
  async function respond(request) {
    if (request.mode === "navigate" || !manifest) manifest = readManifest(request.mode === "navigate");
    const name = nameOf(request.url);
    const [wanted, size] = (await manifest)[name] ?? [];
    if (!wanted) return request.url === MANIFEST ? Response.json({ files: await manifest }) : fetch(request);
    const url = root + name.split("/").map(encodeURIComponent).join("/");
    const kept = await (await openCache()).match(url);
    if (kept && kept.headers.get(HASH) === wanted && kept.headers.get("content-type") === typeOf(url, kept))
      return kept;
    if (!downloading.has(url)) downloading.set(url, download(url, wanted, size));
    try {
      const file = await downloading.get(url);
      return file.ok || !kept ? file.clone() : kept;
    } catch {
      return kept ?? Response.error();
    } finally {
      downloading.delete(url);
    }
  }

  function stopAnswer(query) {
    const clicked = stops.get(query.get("session")) >= Number(query.get("since"));
    stops.delete(query.get("session"));
    return new Response(clicked ? "stop" : "");
  }

  self.addEventListener("fetch", (event) => {
    const { request } = event;
    if (request.method !== "GET" || !request.url.startsWith(root) || request.url.endsWith("-heartbeat"))
      return;
    const url = new URL(request.url);
    event.stopImmediatePropagation();
    event.respondWith(url.pathname.endsWith("/kit-stop") ? stopAnswer(url.searchParams) : respond(request));
  });

  self.addEventListener("message", (event) => {
    if (event.data.stop) stops.set(event.data.stop, event.data.at);
    if (event.data.claim) event.waitUntil(self.clients.claim());
  });
}

importScripts("kit/lite-service-worker.js");
