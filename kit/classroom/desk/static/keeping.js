// What the desk keeps in the browser. It is encrypted, and only the key decides how long it lasts:
// until the tab is closed, or for good where the teacher has said that the computer is theirs.

const CIPHER = "AES-GCM";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string} site the desk's address, since several sites may share a host */
export async function openKeeping(site) {
  const name = `kit-desk ${site}`;
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("kept");
  const database = await done(opening);
  const write = (change) =>
    new Promise((resolve, reject) => {
      const transaction = database.transaction("kept", "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
      change(transaction.objectStore("kept"));
    });

  // A closed tab that is opened again gets its session's storage back, perhaps for somebody else.
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const known = localStorage.getItem(name) ?? (arrival.type === "reload" && sessionStorage.getItem(name));
  if (!known) await write((store) => store.clear());
  const secret = known || crypto.getRandomValues(new Uint8Array(32)).join();
  sessionStorage.setItem(name, secret);
  const bytes = Uint8Array.from(secret.split(","), Number);
  const key = await crypto.subtle.importKey("raw", bytes, CIPHER, false, ["encrypt", "decrypt"]);

  async function sealed(content) {
    const iv = crypto.getRandomValues(new Uint8Array(12));
    return { iv, data: await crypto.subtle.encrypt({ name: CIPHER, iv }, key, await content.arrayBuffer()) };
  }
  const opened = ({ iv, data }) => crypto.subtle.decrypt({ name: CIPHER, iv }, key, data);
  const read = (entry) => done(database.transaction("kept").objectStore("kept").get(entry));
  const sealedText = (value) => sealed(new Blob([value]));
  const openedText = async (value) => new TextDecoder().decode(await opened(value));

  async function sealedFile({ path, file }) {
    return { path: await sealedText(path), content: await sealed(file), lastModified: file.lastModified };
  }
  async function openedFile({ path, content, lastModified }) {
    return { path: await openedText(path), file: new File([await opened(content)], "", { lastModified }) };
  }

  // Writes stay in their order, and a state that is already old is skipped.
  let queue = Promise.resolve();
  let newest;
  const inTurn = (task) => {
    const turn = queue.then(task);
    queue = turn.catch(() => {});
    return turn;
  };
  const put = (entry, value) => write((store) => store.put(value, entry));

  const state = await read("state");
  return {
    state: state ? await openedText(state) : "",
    drop: await Promise.all(((await read("drop")) ?? []).map(openedFile)),
    get isMine() {
      return localStorage.getItem(name) !== null;
    },
    setMine: (isMine) => (isMine ? localStorage.setItem(name, secret) : localStorage.removeItem(name)),
    keepDrop: (files) => inTurn(async () => put("drop", await Promise.all(files.map(sealedFile)))),
    keep(text) {
      newest = text;
      return inTurn(async () => text === newest && put("state", await sealedText(text)));
    },
  };
}
