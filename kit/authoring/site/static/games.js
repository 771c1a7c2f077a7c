// The games page in the site. Python starts while the player chooses, and nobody is asked who they are
// unless they play on their own rules.
import { GamesPage } from "#games/games.js";
import { whoIsHere } from "./learners.js";
import { keepForOffline, Problem, start, text } from "./page.js";
import { readList } from "./storage.js";
import { Widgets } from "./widgets.js";
import { forPython, workOf } from "./work.js";

/** @type {(worker: Worker) => void} */
let haveWorker;
const worker = new Promise((resolve) => (haveWorker = resolve));
const post = async (message) => (await worker).postMessage(message);
let signingIn;

async function signIn() {
  await worker;
  signingIn ??= whoIsHere();
  const files = (await workOf(await signingIn)).map(forPython);
  await post({ kind: "work", content: files });
}

function player() {
  try {
    return readList().current ?? "";
  } catch {
    return ""; // Signing in says what is wrong with the list.
  }
}

const page = new GamesPage(document.querySelector(".kit-games"), {
  send: (content) => post({ kind: "stage", content }),
  player,
  signIn: () =>
    signIn().catch((error) => {
      page.stop(error instanceof Problem ? error.message : text("failed", { error }));
      throw error;
    }),
});

start(async () => {
  const python = new Worker(new URL("games-worker.js", import.meta.url), { type: "module" });
  const widgets = new Widgets(post);
  python.onerror = () => page.stop(text("noPython"));
  python.onmessage = ({ data }) => {
    if (data.kind === "stage") page.hear(data.content);
    else if (data.kind === "failed") page.stop(text(data.content));
    else if (data.kind === "died") page.stop();
    else widgets.hear(data);
    // The rest of the site waits, so that it takes no time from the start.
    if (data.kind === "show") setTimeout(() => keepForOffline().catch(console.warn), 10000);
  };
  haveWorker(python);
});
