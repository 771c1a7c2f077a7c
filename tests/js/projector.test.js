import assert from "node:assert/strict";
import test from "node:test";
import { holdTimers, markup, open, source, textsIn } from "./browser.js";

const FOLDER = "classroom/tournament/templates";
// A tile is a letter, row by row: seat 0 places on (0, 0), and later jumps over (0, 1) and (1, 2) to (2, 2).
const ROUND = {
  flowers: "01234".repeat(4),
  actions: "0a 1b 0t 1h 0acm 1- 0. 0l",
  winner: 0,
  points: 2,
  pattern: "klmn",
  forfeit: false,
};
const round = (seats, changes) => ({ ...ROUND, seats, ...changes });
const bot = (name, rank) => ({
  name,
  alias: `Bot ${rank}`,
  rank,
  score: 0.5,
  tally: [1, 0, 1],
  interval: [0.2, 0.8],
});
const TOURNAMENT = {
  bots: [bot("<b>Zofia", 1), bot("Jakub", 2), bot("medium", null), bot("Wei", 3), bot("Amara", 4)],
  rounds: [
    round([0, 1], { winner: null, points: 0 }),
    round([0, 1]),
    round([4, 0], { actions: "0a", winner: 0, points: 0, pattern: "", forfeit: true }),
  ],
  final: [round([0, 1], { actions: "0a" }), round([1, 0], { actions: "0a", winner: 1 })],
  champion: 0,
  hideNames: false,
  run: "1",
};

function openPage(t, name, data, { hash = "", prepare = () => {} } = {}) {
  const [stage, controls] = markup(`${FOLDER}/parts.html`, { endmacro: "\0" }).split("\0");
  const twoSeats = stage.replace(/<div class="seat .*/, "$&$&");
  const body = markup(`${FOLDER}/${name}.html`, { "parts.stage": twoSeats, "parts.controls": controls });
  const html = markup(`${FOLDER}/page.html`, {
    "block body": body.replace(/<option value="">.*/, '<option value="3"></option>'),
    "data|tojson": JSON.stringify(data),
    "}|tojson": JSON.stringify(textsIn(`${FOLDER}/page.html`)),
    "board.js": source(`${FOLDER}/board.js`),
    "block script": source(`${FOLDER}/${name}.js`),
  });
  let runTimers;
  const page = open(t, html, {
    url: `https://school.test/#${hash}`,
    prepare(window) {
      runTimers = holdTimers(window);
      prepare(window);
    },
  });
  return { ...page, runTimers };
}

const openProjector = (t, hash, changes) => openPage(t, "projector", { ...TOURNAMENT, ...changes }, { hash });

/** Each insect on the replay's board, as "seat at row,column". */
function insects({ window }) {
  return [...window.document.querySelectorAll("#replay .piece")].map(({ style, firstChild }) => {
    return `${firstChild.className.at(-1)} at ${parseInt(style.top, 10) / 25},${parseInt(style.left, 10) / 20}`;
  });
}

test("the table shows the top and the yardsticks among it, and the rest only when asked", (t) => {
  const { texts, choose } = openProjector(t);
  assert.deepEqual(texts("#table .name"), ["<b>Zofia", "Jakub", "medium", "Wei"]);
  choose("#top", "all");
  assert.equal(texts("#table .name").at(-1), "Amara");
});

test("a long table is cut into even pages", (t) => {
  const bots = Array.from({ length: 20 }, (_, n) => bot(`Student ${n + 1}`, n + 1));
  assert.equal(openProjector(t, "", { bots }).texts("#table .name").length, 10);
  const { one, texts, press } = openProjector(t, "top=all", { bots });
  assert.deepEqual([texts("#table .name").length, one(".pager button").disabled], [10, true]);
  one(".pager button:last-child").click();
  press("PageDown");
  assert.deepEqual([texts("#table .name")[0], one(".pager span").textContent], ["Student 11", "Page 2 of 2"]);
});

test("hidden names are kept in the address and in the browser, and the address wins", (t) => {
  const { window, one, texts } = openProjector(t);
  one("#hide").click();
  assert.equal(texts("#table .name")[0], "Bot 1");
  assert.equal(window.location.hash, "#tab=table&top=3&hide=1&shown=0&run=1");
  const prepare = (next) => Object.assign(next.localStorage, window.localStorage);
  assert.equal(openPage(t, "projector", TOURNAMENT, { prepare }).texts(".name")[0], "Bot 1");
  assert.equal(
    openPage(t, "projector", TOURNAMENT, { prepare, hash: "hide=0" }).texts(".name")[0],
    "<b>Zofia",
  );
});

test("an address with nonsense in it opens the table", (t) => {
  const { window } = openProjector(t, "tab=constructor&top=7&shown=-4");
  assert.equal(window.location.hash, "#tab=table&top=3&hide=0&shown=0&run=1");
});

test("a square of the grid tells a pairing, and plays its first round that was won", (t) => {
  const { one, texts } = openProjector(t, "tab=grid&top=all");
  assert.deepEqual([".ahead", ".behind", ".swept", ".beaten"].map(texts), [
    ["1:0"],
    ["0:1"],
    ["1:0"],
    ["0:1"],
  ]);
  assert.equal(one(".behind").title, "Jakub against <b>Zofia. Won: 0. Drawn: 1. Lost: 1.");
  one(".behind").click();
  assert.deepEqual(
    [one("#replay").hidden, one("#which").value, one("#replay .play").textContent],
    [false, "1", "Pause"],
  );
});

test("a replay places, jumps and withdraws, and tells each action", (t) => {
  const page = openProjector(t, "tab=replay");
  const at = (played) => {
    page.choose("#replay [type=range]", played, "input");
    return [page.one("#replay .story").textContent, ...insects(page)];
  };
  assert.deepEqual(at(2), ["Jakub places an insect on (0, 1).", "0 at 0,0", "1 at 0,1"]);
  assert.deepEqual(at(5), [
    "<b>Zofia moves from (0, 0) to (2, 2).",
    "1 at 0,1",
    "0 at 3,4",
    "1 at 1,2",
    "0 at 2,2",
  ]);
  assert.deepEqual(at(7), ["<b>Zofia passes.", "0 at 3,4", "0 at 2,2"]);
  assert.deepEqual(
    [".up", ".out", ".pattern"].map((look) => page.texts(`#replay ${look}`).length),
    [2, 2, 0],
  );
  assert.equal(at(8)[0], "<b>Zofia wins with a full row!");
  assert.equal(page.texts("#replay .pattern").length, 4);
  assert.deepEqual(at(0), ["The tiles are dealt."]);
});

test("a forfeit is one more step, which names the loser, and a draw names nobody", (t) => {
  const { one, choose, press } = openProjector(t, "tab=replay");
  choose("#which", 0);
  choose("#replay [type=range]", 8, "input");
  assert.match(one("#replay .story").textContent, /is a draw/);
  choose("#one", 4);
  press("ArrowRight");
  assert.match(one("#replay .story").textContent, /^Amara places/);
  press("ArrowRight");
  assert.match(one("#replay .story").textContent, /^<b>Zofia gives no legal action/);
});

test("a replay plays by itself until it ends or its tab is left", (t) => {
  const { one, press, runTimers } = openProjector(t, "tab=replay");
  const after = (turns) => {
    for (let turn = 0; turn < turns; turn++) runTimers();
    return [one("#replay .count").textContent, one("#replay .play").textContent];
  };
  press(" ");
  assert.deepEqual(after(1), ["Action 2", "Pause"]);
  assert.deepEqual(after(20), ["Action 8", "Play"]);
  press(" ");
  one("[data-tab=grid]").click();
  assert.deepEqual(after(3), ["Action 0", "Play"]);
});

test("the final gives nothing away before its last key, which a held Space does not press", (t) => {
  const { one, texts, press } = openProjector(t, "tab=final");
  const seen = [0, 1, 2, 3].map(() => {
    const shown = texts("#final h2, #final .wins, #final .on-one, #crown p").join("|");
    press(" ", { repeat: true });
    press(" ");
    return shown;
  });
  assert.deepEqual(seen, [
    "Round 1 · Action 0|☆☆|☆☆|Next action||",
    "Round 1 · Action 1|★☆|☆☆|Next round||",
    "Round 2 · Action 0|☆☆|★☆|Next action||",
    "Round 2 · Action 1|☆☆|★★|And the champion is...||",
  ]);
  assert.equal(one("#crown").hidden, false);
  assert.deepEqual(texts("#crown p"), ["<b>Zofia wins the tournament!", "2 : 0"]);
});

test("a final that plays by itself stops at the end of the round", (t) => {
  const { one, runTimers } = openProjector(t, "tab=final", { final: [round([0, 1]), round([1, 0])] });
  one("#final .play").click();
  for (let turn = 0; turn < 20; turn++) runTimers();
  assert.deepEqual(
    [one("#final h2").textContent, one("#final .play").textContent],
    ["Round 1 · Action 8", "Play"],
  );
});

test("a learner's page marks the better action only where the round turned", (t) => {
  const page = openPage(t, "learner", { ...ROUND, names: ["Ada", "Bo"], turn: 3, better: "1bc" });
  const marked = () => page.texts(".better").length;
  assert.deepEqual([insects(page).length, marked()], [3, 2]);
  page.one(".on-one").click();
  assert.equal(marked(), 0);
  page.one("#to-turn").click();
  assert.equal(marked(), 2);
});

test("the address of an earlier run neither shows names nor opens the final half way", (t) => {
  const { window } = openProjector(t, "tab=final&top=3&hide=0&shown=9&run=0", { hideNames: true });
  assert.equal(window.location.hash, "#tab=table&top=3&hide=1&shown=0&run=1");
});
