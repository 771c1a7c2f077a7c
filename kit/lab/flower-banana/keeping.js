// Puts the way to carry work into a lesson's bar. On a Jupyter server, Python makes and merges the packs.
import { addToBar, addToMenu, say } from "./bar.js";
import { bringingBack, downloading, offer, showSafety } from "./carrying.js";
import { _, addStyles, element, lab } from "./lab.js";
import { recorderOf } from "./recording.js";
import { saving } from "./saving.js";

const LEARNER_FILE = "kit-learner.json";

export function start() {
  addStyles("work.css");
}

/** @param {import("./lesson.js").Lesson} lesson */
export function attach(lesson) {
  /** @type {import("./carrying.js").Keeper} */
  const keeper = globalThis.kitKeeper ?? new ServerKeeper(lesson);
  const safety = element("span", { className: "kit-safety" });
  safety.dataset.brief = "";
  showSafety(keeper, safety);
  addToBar(lesson, safety);
  const onclick = downloading(keeper);
  addToBar(lesson, element("button", { className: "kit-main kit-wide", onclick }, _("Download my work")));
  addToMenu(lesson, _("Download my work"), onclick).className = "kit-narrow";
  addToMenu(lesson, _("Bring work back"), bringingBack(keeper));
  for (const item of keeper.menu?.() ?? []) addToMenu(lesson, item);
  // So that a notebook which travels alone still says whose it is.
  const sign = async () => {
    const [recorder, { id, name }] = [recorderOf(lesson.panel), await keeper.learner()];
    if (recorder && id) recorder.learner = { id, name };
  };
  saving.addEventListener("change", sign);
  sign();
}

class ServerKeeper {
  /** @param {import("./lesson.js").Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.contents = lab.app.serviceManager.contents;
    this.folder = lesson.panel.context.path.replace(/[^/]*$/, "");
    this.known = this.readLearner();
    lesson.on("ran", ({ cell }) => {
      if (/(pack|restore)\(/.test(cell.model.sharedModel.source)) this.known = this.readLearner();
    });
  }

  async readLearner() {
    try {
      const { content } = await this.contents.get(this.folder);
      if (!content.some(({ name }) => name === LEARNER_FILE)) return {};
      return JSON.parse((await this.contents.get(this.folder + LEARNER_FILE)).content);
    } catch {
      return {};
    }
  }

  learner() {
    return this.known;
  }

  /** A server's other files may have changed unseen, so a download is never called up to date. */
  async state() {
    return /** @type {const} */ ("onlyHere");
  }

  tell(words) {
    say(this.lesson, words, {});
  }

  async download(name, unsaved) {
    if (!unsaved.length) {
      const answer = await this.python("packing", [name]);
      const file = answer.zip?.split("/").at(-1);
      if (file) offer(await this.contents.getDownloadUrl(this.folder + answer.zip), file);
      if (file) return answer;
    }
    // The server is full or gone, but a notebook can be brought back and handed in by itself too.
    const files = unsaved.length ? unsaved : [{ path: this.lesson.panel.context.path }];
    for (const { path, content = this.lesson.panel.model.toJSON() } of files) {
      offer(URL.createObjectURL(new Blob([JSON.stringify(content, null, 1)])), path.split("/").at(-1));
    }
    return {
      problem: _("No zip could be made here, so you got only the open lesson, as it is on the screen."),
    };
  }

  async bringBack(file, isMine) {
    const url = await new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), {
        onload: () => resolve(reader.result),
        onerror: reject,
      });
      reader.readAsDataURL(file);
    });
    const place = `kit-upload-${Date.now()}`;
    const path = `${this.folder}${place}`;
    await this.contents.save(path, { type: "file", format: "base64", content: url.split(",")[1] ?? "" });
    return this.python("restoring", [".", place, file.name, file.lastModified / 1000, isMine]);
  }

  /** Call a module's `for_page` in a kernel of its own, since the lesson's may be busy. */
  async python(module, values) {
    const path = `${this.folder}kit-${Date.now()}`;
    const { name } = this.lesson.panel.sessionContext.session?.kernel ?? {};
    const session = await lab.app.serviceManager.sessions.startNew({
      path,
      name: "",
      type: "kit",
      kernel: { name },
    });
    try {
      const code = `import json; from kit.tutor.saved_work.${module} import for_page
print(for_page(*json.loads(${JSON.stringify(JSON.stringify(values))})))`;
      const request = session.kernel.requestExecute({ code });
      let printed = "";
      request.onIOPub = ({ content }) => (printed += content.name === "stdout" ? content.text : "");
      const { content } = await request.done;
      return content.status === "ok" ? JSON.parse(printed) : { problem: content.evalue };
    } finally {
      this.known = this.readLearner();
      session.shutdown();
    }
  }
}
