// All that the site keeps in the browser. Format 1, with PATH for the site's path on its host:
//   localStorage "kit PATH":  {format, current, learners: [{id, name, lesson, seen, worked, downloaded}]}
//   IndexedDB "kit PATH ID":  one learner's files, in JupyterLite's store "files", by path
// Among the files is kit-learner.json, as in a folder of lessons. It has the id and name that packs carry.
import { Problem, root } from "./page.js";
import { bytesOf, fileOf, model } from "./work.js";

const FORMAT = 1;
// JupyterLite would add each as it first needs it, and hangs for good if a file is saved at that moment.
const STORES = ["files", "checkpoints", "counters", "settings", "local-forage-detect-blob-support"];
const LEARNER_FILE = "kit-learner.json";
export const KEY = `kit ${root.pathname}`;

/** @returns {LearnerList} */
export function readList() {
  let list;
  try {
    list = JSON.parse(localStorage.getItem(KEY) ?? "null");
  } catch {} // A damaged list is made anew by `recover`.
  if (list?.format > FORMAT) throw new Problem("newerStorage");
  return Array.isArray(list?.learners) ? list : { format: FORMAT, current: null, learners: [] };
}

/** @param {(list: LearnerList) => void} change */
function changeList(change) {
  const list = readList();
  change(list);
  localStorage.setItem(KEY, JSON.stringify(list));
}

/** List again any learner whose files have outlived the list. */
export async function recover() {
  for (const { name } of (await indexedDB.databases?.()) ?? []) {
    if (!name?.startsWith(`${KEY} `)) continue;
    const id = name.slice(KEY.length + 1);
    if (!readList().learners.some((one) => one.id === id)) Learner.create("", id);
  }
}

export class Learner {
  constructor(id) {
    this.id = id;
    this.database = `${KEY} ${id}`;
    this.isLeaving = false;
    this.renaming = Promise.resolve();
  }

  static create(name = "", id = String(crypto.randomUUID())) {
    changeList((list) => list.learners.push({ id, name }));
    return new Learner(id);
  }

  /** @returns {Partial<LearnerFacts>} */
  get facts() {
    return readList().learners.find((one) => one.id === this.id) ?? {};
  }

  /** @param {Partial<LearnerFacts>} facts */
  note(facts) {
    changeList((list) => Object.assign(list.learners.find((one) => one.id === this.id) ?? {}, facts));
  }

  /** @returns {Promise<{id: string, name: string}>} */
  async identity() {
    this.known ??= { format: 1, id: this.id, name: this.facts.name ?? "" };
    try {
      const { result } = await this.#transact("readonly", (store) => store.get(LEARNER_FILE));
      if (result) this.known = JSON.parse(new TextDecoder().decode(bytesOf(result)));
      if (this.known.name !== this.facts.name) this.note({ name: this.known.name });
    } catch {} // What was read last still holds.
    return this.known;
  }

  /** Write the learner's file, with another name if one is given. Each key of a name waits for the last. */
  rename(name) {
    const write = async () => {
      const known = await this.identity();
      this.known = { ...known, name: name ?? known.name };
      await this.change([model(LEARNER_FILE, JSON.stringify(this.known), "text")]);
      this.note({ name: this.known.name });
    };
    this.renaming = this.renaming.then(write, write);
    return this.renaming;
  }

  sitDown() {
    sessionStorage.setItem(KEY, this.id);
    changeList((list) => (list.current = this.id));
    this.note({ seen: Date.now() });
    return this;
  }

  standUp() {
    changeList((list) => (list.current = null));
  }

  async remove() {
    this.isLeaving = true;
    this.standUp();
    await finished(indexedDB.deleteDatabase(this.database));
    changeList((list) => (list.learners = list.learners.filter((one) => one.id !== this.id)));
  }

  /** @returns {Promise<StoredFile[]>} */
  async files() {
    const { result } = await this.#transact("readonly", (store) => store.getAll());
    // A notebook that Python has written is stored as its bytes.
    const isUnread = (file) => /\.ipynb$/i.test(file.path) && typeof file.content === "string";
    return result.map((file) =>
      isUnread(file) ? fileOf(file.path, bytesOf(file), new Date(file.last_modified)) : file,
    );
  }

  /** Write all of these files and delete all of those paths, or do nothing. */
  change(files, paths = []) {
    return this.#transact("readwrite", (store) => {
      try {
        for (const path of paths) store.delete(path);
        for (const file of files) store.put(file, file.path);
      } catch (error) {
        store.transaction.abort();
        throw error;
      }
    });
  }

  async #transact(mode, action) {
    const opening = indexedDB.open(this.database);
    opening.onupgradeneeded = () => {
      for (const name of STORES) opening.result.createObjectStore(name);
    };
    const database = await finished(opening);
    try {
      const transaction = database.transaction("files", mode);
      const request = action(transaction.objectStore("files"));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return request;
    } finally {
      database.close();
    }
  }
}

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
