// The two buttons that carry work between computers, and the line that says whether a copy exists.
import { $, element, notice, Problem, reporting, text } from "./page.js";
import { beside, fingerprint, isUntouched, model, typed, workOf } from "./work.js";
import { pack, unpack } from "./zips.js";

/** `saveAll` saves what is open, and `refresh` shows files that have changed behind the page's back. */
export function offerPacks(learner, saveAll, refresh) {
  $("kit-download").onclick = reporting(async () => {
    await saveAll();
    await download(learner);
  });
  $("kit-restore").onclick = () => $("kit-zip").click();
  $("kit-zip").onchange = reporting(async ({ target }) => {
    const [zip] = target.files;
    const bytes = new Uint8Array(await zip.arrayBuffer());
    target.value = "";
    notice("problem");
    await saveAll();
    const news = await restore(learner, unpack(bytes, zip.name));
    notice("restored", news);
    await showSafety(learner);
    await refresh(news);
  });
  return showSafety(learner);
}

/** @param {Learner} learner */
export async function showSafety(learner) {
  const work = await workOf(learner);
  const isCopied = (await fingerprint(work)) === learner.facts.downloaded;
  let state = isCopied ? "copied" : "onlyHere";
  if (!work.length) state = "noWork";
  if (work.length && !learner.facts.worked) {
    learner.note({ worked: true });
    navigator.storage?.persist?.(); // Or the browser may drop the files when its disk fills up.
  }
  if ($("kit-safety").dataset.state === state) return;
  $("kit-safety").dataset.state = state;
  $("kit-safety").textContent = $("kit-safety").title = text(state);
}

/** @param {Learner} learner */
async function download(learner) {
  const work = await workOf(learner);
  if (!work.length) throw new Problem("nothingToDownload");
  const { name = "" } = learner.facts;
  const stem = name
    .replace(/[<>:"/\\|?*\p{Cc}]/gu, "_")
    .slice(0, 60)
    .replace(/^[. ]+|[. ]+$/g, "");
  const href = URL.createObjectURL(new Blob([pack(work, name)], { type: "application/zip" }));
  element("a", { href, download: `${stem || "my-lessons"}.zip` }).click();
  learner.note({ downloaded: await fingerprint(work) });
  notice("problem");
  await showSafety(learner);
}

/** Write each file where it covers no work, and say what became of it. */
async function restore(/** @type {Learner} */ learner, { name, files }) {
  const before = await workOf(learner);
  const here = new Map(before.map((file) => [file.path, typed(file)]));
  const written = [];
  const news = [];
  for (const file of files) {
    if (await isUntouched(file)) continue;
    let path = file.path;
    for (let number = 1; here.has(path) && here.get(path) !== typed(file); number++) {
      path = beside(file.path, "restored", number);
    }
    if (here.has(path)) continue;
    here.set(path, typed(file));
    written.push(...foldersAbove(path), model(path, file.content, file.format, new Date(file.last_modified)));
    news.push(text(path === file.path ? "restored" : "restoredBeside", { file: file.path, copy: path }));
  }
  await learner.change(written);
  if (!before.length) {
    learner.note({ name: learner.facts.name || name, downloaded: await fingerprint(await workOf(learner)) });
    $("kit-name").value = learner.facts.name ?? "";
  }
  return news.join("\n") || text("nothingToRestore");
}

function foldersAbove(path) {
  const paths = [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
  return paths.map((folder) => ({ ...model(folder, null, "json"), type: "directory", size: 0 }));
}
