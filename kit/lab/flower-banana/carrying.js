// The one way to carry work: Download, Bring work back, and the words that say how safe the work is.
// The site's first page uses this too, with no JupyterLab.
import { ask, askForText, dialogOf } from "./asking.js";
import { _, element } from "./lab.js";
import { announce, isSaving, saveAll, saving, unsaved } from "./saving.js";

/**
 * @typedef {object} Keeper Where the work is kept: in this browser, or on a Jupyter server.
 * @property {() => Promise<{id?: string, name?: string}>} learner
 * @property {() => Promise<"noWork" | "onlyHere" | "copied">} state
 * @property {(name: string, unsaved: any[]) => Promise<Answer>} download
 * @property {(file: File, isMine: boolean) => Promise<Answer>} bringBack
 * @property {(words?: string) => void} tell Shows the words until they are closed, in place of the last.
 * @property {() => void} [prepare] A file is being chosen.
 * @property {string} [place] Tabs with the same place share their files.
 * @property {() => HTMLElement[]} [menu]
 *
 * @typedef {{lines?: string[], doubt?: string, problem?: string}} Answer
 */

/** Have the browser download a file. */
export function offer(href, download) {
  element("a", { href, download }).click();
}

/** Keep an element saying how safe the work is. */
export function showSafety(/** @type {Keeper} */ keeper, node) {
  let turn = 0;
  const show = (state, name) => {
    const [short, long] = {
      noWork: ["", _("Your work is saved as you type.")],
      saving: [_("Saving…"), _("Saving…")],
      notSaved: [_("Not saved!"), _("Your last changes are not saved. Download your work now: it has them.")],
      onlyHere: [_("Saved here"), _("Your work is saved only here. Download it to take it with you.")],
      copied: [_("Downloaded"), _("Your download is up to date.")],
    }[state];
    if ((state === "notSaved") !== (node.dataset.state === "notSaved"))
      keeper.tell(state === "notSaved" ? long : "");
    node.dataset.state = state;
    node.title = long;
    node.textContent = "brief" in node.dataset ? [name, short].filter(Boolean).join(" · ") : long;
  };
  let name = "";
  const look = async () => {
    const mine = ++turn;
    if (unsaved().length) return show("notSaved", name);
    if (isSaving()) return show("saving", name);
    const [learner, state] = await Promise.all([keeper.learner(), keeper.state()]);
    name = learner.name ?? "";
    if (mine === turn) show(state, name);
  };
  saving.addEventListener("change", look);
  return look();
}

let isBusy = false;

/** Do one thing at a time, so that a double click makes one zip, and say what came of it. */
const reported = (keeper, action) => async (event) => {
  if (isBusy || event.detail > 1) return;
  isBusy = true;
  try {
    const { lines = [], problem } = (await action(event)) ?? {};
    keeper.tell(problem ?? lines.join("\n"));
  } catch (error) {
    keeper.tell(_("That did not work. The browser says: {error}", { error }));
  }
  isBusy = false;
  saving.dispatchEvent(new Event("change"));
};

/** What a click on Download does. */
export const downloading = (/** @type {Keeper} */ keeper) =>
  reported(keeper, async () => {
    await saveAll();
    if (!unsaved().length && (await keeper.state()) === "noWork") {
      return { problem: _("There is no work to download yet. Type something into a lesson first.") };
    }
    const why = _("It goes into your download, so that your teacher knows whose it is.");
    const name =
      (await keeper.learner()).name || (await askForText(_("Your name"), why, _("Download my work")));
    return name ? keeper.download(name, unsaved()) : {};
  });

/** What a click on Bring work back does. */
export function bringingBack(/** @type {Keeper} */ keeper) {
  const chooser = /** @type {HTMLInputElement} */ (element("input", { type: "file" }));
  chooser.onchange = reported(keeper, async () => {
    const [file] = chooser.files ?? [];
    chooser.value = "";
    const answer = await bringBack(keeper, file, false);
    if (!answer.doubt) return answer;
    const advice = _("Bring it back only if both it and the work here are yours.");
    const words = `${answer.doubt} ${advice}`;
    const choice = await ask(_("Is this your work?"), words, _("No, leave it"), _("Yes, both are mine"));
    return choice === 1 ? bringBack(keeper, file, true) : {};
  });
  return () => {
    keeper.prepare?.();
    chooser.click();
  };
}

async function bringBack(keeper, file, isMine) {
  const waiting = dialogOf(_("Bringing your work back…"), element("progress", {}));
  try {
    await saveAll();
    const answer = await keeper.bringBack(file, isMine);
    await saveAll();
    announce();
    return answer;
  } finally {
    waiting.close();
  }
}
