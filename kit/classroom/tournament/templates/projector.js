// The projector's tabs. A bot is known by its place in data.bots, which is the table's order.
/** @type {Tournament} */
const data = JSON.parse(document.getElementById("data").textContent);
const find = document.querySelector.bind(document);
const ROWS_A_PAGE = 19;
const LARGEST_GRID = 40;
const TABS = {
  table: drawTable,
  grid: drawGrid,
  replay: drawReplay,
  final: () => reveal(0),
  about: drawAbout,
};
const percent = (share) => `${Math.round(100 * share)}%`;
const everybody = [...data.bots.keys()];

// The choices live in the address, so that they outlast a reload. Hidden names also outlast the window.
const inAddress = new URLSearchParams(location.hash.slice(1));
const isOfAnotherRun = inAddress.has("run") && inAddress.get("run") !== data.run;
const chosen = isOfAnotherRun ? new URLSearchParams() : inAddress;
const state = {
  tab: Object.keys(TABS).find((tab) => tab === chosen.get("tab")) ?? "table",
  top: ["3", "5", "10", "15", "all"].find((top) => top === chosen.get("top")) ?? usualTop(),
  hide: chosen.has("hide") ? chosen.get("hide") !== "0" : data.hideNames || wereNamesHidden(),
  shown: Math.max(0, parseInt(chosen.get("shown") ?? "", 10) || 0),
};
let page = 0;

function usualTop() {
  const students = data.bots.filter((bot) => bot.rank).length;
  if (students >= 16) return "10";
  return students >= 8 ? "5" : "3";
}

function wereNamesHidden() {
  try {
    return localStorage.getItem("kit-hide-names") === "1";
  } catch {
    return false; // A browser may give a local file no storage.
  }
}

/** @param {Partial<typeof state>} changes */
function change(changes) {
  const { tab, top, hide, shown } = Object.assign(state, changes);
  history.replaceState(
    null,
    "",
    `#tab=${tab}&top=${top}&hide=${Number(hide)}&shown=${shown}&run=${data.run}`,
  );
}

const nameOf = (bot) => data.bots[bot][state.hide ? "alias" : "name"];

/** The bots down to the last student who is in the chosen top. */
function topBots() {
  if (state.top === "all") return everybody;
  const last = data.bots.findLastIndex((bot) => bot.rank && bot.rank <= Number(state.top));
  return everybody.slice(0, last + 1);
}

// For each bot, its rounds against each of its opponents.
const meetings = data.bots.map(() => new Map());
for (const round of data.rounds) {
  for (const [one, other] of [round.seats, [...round.seats].reverse()]) {
    meetings[one].set(other, [...(meetings[one].get(other) ?? []), round]);
  }
}
const winsOf = (bot, rounds) => rounds.filter((round) => round.seats[round.winner] === bot).length;

function drawTable() {
  const bots = topBots();
  const pages = Math.ceil(bots.length / ROWS_A_PAGE);
  const size = Math.ceil(bots.length / pages);
  page = clamp(page, pages - 1);
  find("#table").style.setProperty("--size", `${Math.min(1.9, 16 / size)}rem`);
  find("#table").style.setProperty("--row", `${Math.min(5, 25.6 / size)}rem`);
  find("#table tbody").replaceChildren();
  for (const bot of bots.slice(page * size, (page + 1) * size)) addRow(bot);
  find(".pager").hidden = pages === 1;
  find(".pager span").textContent = say(texts.page, { number: page + 1, count: pages });
  find(".pager :first-child").toggleAttribute("disabled", page === 0);
  find(".pager :last-child").toggleAttribute("disabled", page === pages - 1);
}

function addRow(bot) {
  const { rank, score, tally, interval } = data.bots[bot];
  const [low, high] = interval;
  const row = add(find("#table tbody"), "tr", rank ? `rank-${rank}` : "yardstick");
  add(row, "td", "", rank ?? "");
  add(row, "td", "name", nameOf(bot));
  add(row, "td", "score", percent(score));
  const track = add(add(row, "td"), "div", "track");
  Object.assign(track, { role: "img", ariaLabel: `${percent(low)} \u2013 ${percent(high)}` });
  add(track, "div", "bar").style.width = `${100 * score}%`;
  add(track, "div", "even");
  add(track, "div", "interval").style.cssText = `left: ${100 * low}%; width: ${100 * (high - low)}%`;
  for (const count of tally) add(row, "td", "tally", count);
}

function turnPage(by) {
  page += by;
  drawTable();
}

function drawGrid() {
  const bots = topBots().slice(0, LARGEST_GRID);
  const hasRoom = bots.length <= 12;
  const cell = Math.min(4.5, 27 / (bots.length + 1));
  find("#grid").style.cssText = `--cell: ${cell}rem; --wide: ${Math.min(2.2 * cell, 47 / bots.length)}rem`;
  find("#grid").classList.toggle("named", hasRoom);
  find("#grid thead").replaceChildren();
  find("#grid tbody").replaceChildren();
  const head = add(find("#grid thead"), "tr");
  add(head, "th");
  for (const one of bots) {
    const sign = data.bots[one].rank ?? "\u2605";
    add(add(head, "th"), "div", "", hasRoom ? nameOf(one) : sign).title = nameOf(one);
    const row = add(find("#grid tbody"), "tr");
    add(row, "th", "", hasRoom ? nameOf(one) : `${nameOf(one)}\u2002${sign}`);
    for (const other of bots) fillSquare(add(row, "td"), one, other);
  }
}

function fillSquare(square, one, other) {
  const rounds = meetings[one].get(other);
  if (!rounds) return;
  const won = winsOf(one, rounds);
  const lost = winsOf(other, rounds);
  const facts = { name: nameOf(one), other: nameOf(other), won, drawn: rounds.length - won - lost, lost };
  const button = add(square, "button", shadeOf((won - lost) / rounds.length), `${won}:${lost}`);
  button.title = button.ariaLabel = say(texts.pairing, facts);
  button.onclick = () => {
    watch(one, other);
    openTab("replay");
    replay.toggle();
  };
}

function shadeOf(lead) {
  if (lead > 0) return lead > 0.5 ? "swept" : "ahead";
  if (lead < 0) return lead < -0.5 ? "beaten" : "behind";
  return "tied";
}

const replay = new Replay(find("#replay"));
let watching = { one: 0, other: 1, number: 0 };

/** Load a round between two bots: unless one is named, the first that was won on the board. */
function watch(one, other, number) {
  if (!meetings[one].has(other)) other = Math.min(...meetings[one].keys());
  const rounds = meetings[one].get(other);
  const firstWon = rounds.findIndex((round) => round.points);
  number ??= Math.max(0, firstWon);
  watching = { one, other, number };
  replay.load(rounds[number], () => rounds[number].seats.map(nameOf));
  drawReplay();
}

function drawReplay() {
  const { one, other, number } = watching;
  // By name, so that the lists don't show who came last.
  const byName = (a, b) => nameOf(a).localeCompare(nameOf(b), undefined, { numeric: true });
  const roundName = (n) => say(texts.round, { number: n + 1 });
  fillMenu(find("#one"), [...everybody].sort(byName), nameOf, one);
  fillMenu(find("#other"), [...meetings[one].keys()].sort(byName), nameOf, other);
  fillMenu(find("#which"), [...meetings[one].get(other).keys()], roundName, number);
  replay.stage.tell();
}

function fillMenu(menu, values, labelOf, selected) {
  menu.replaceChildren(...values.map((value) => new Option(labelOf(value), value)));
  menu.value = selected;
}

// The final is one list of moments. Nothing on the screen tells how many are left.
const stage = new Stage(find("#final .stage"));
let finalTimer;
const moments = data.final.flatMap((round, number) =>
  Array.from({ length: stepsIn(round) + 1 }, (_, played) => ({ round, number, played })),
);

function drawFinal() {
  const { round, number, played } = moments[Math.min(state.shown, moments.length - 1)];
  if (stage.round !== round) stage.load(round, () => round.seats.map(nameOf));
  stage.show(played);
  // The insects change sides, and the names stay put.
  stage.root.classList.toggle("swapped", number % 2 === 1);
  const isOver = played === stage.last;
  const finished = data.final.slice(0, isOver ? number + 1 : number);
  const wins = round.seats.map((bot) => winsOf(bot, finished));
  for (const [seat, card] of stage.seats.entries()) {
    card.querySelector(".wins").textContent = "\u2605".repeat(wins[seat]).padEnd(2, "\u2606");
  }
  const heading = [say(texts.round, { number: number + 1 }), say(texts.action, { number: played })];
  find("#final h2").textContent = heading.join(" \u00b7 ");
  const afterRound = finished.length < data.final.length ? texts.nextRound : texts.whoWins;
  find("#final .on-one").textContent = isOver ? afterRound : texts.nextAction;

  const isCrowned = state.shown >= moments.length;
  const result = wins[0] === wins[1] ? texts.level : `${Math.max(...wins)} : ${Math.min(...wins)}`;
  find("#crown").hidden = !isCrowned;
  find("#crown .title").textContent = isCrowned ? say(texts.champion, { name: nameOf(data.champion) }) : "";
  find("#crown .result").textContent = isCrowned ? result : "";
}

/** Step through the final. With `goesOn` it plays by itself, to the end of the round and no further. */
function reveal(by, goesOn = false) {
  clearTimeout(finalTimer);
  finalTimer = undefined;
  change({ shown: clamp(state.shown + by, moments.length) });
  drawFinal();
  if (goesOn && stage.played < stage.last) {
    finalTimer = setTimeout(() => reveal(1, true), stage.duration + PAUSE_MS / 2);
  }
  find("#final .play").textContent = finalTimer ? texts.pause : texts.play;
}

function drawAbout() {
  find("#absent")?.toggleAttribute("hidden", state.hide);
}

function openTab(tab) {
  change({ tab });
  if (replay.timer && tab !== "replay") replay.toggle();
  clearTimeout(finalTimer);
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== tab;
  for (const button of tabButtons) button.ariaCurrent = String(button.dataset.tab === tab);
  TABS[tab]();
}

const tabButtons = document.querySelectorAll("nav button");
for (const button of tabButtons) button.onclick = () => openTab(button.dataset.tab);
find("#top").onchange = () => {
  change({ top: find("#top").value });
  openTab(state.tab);
};
find("#hide").onchange = () => {
  change({ hide: find("#hide").checked });
  try {
    localStorage.setItem("kit-hide-names", state.hide ? "1" : "0");
  } catch {}
  openTab(state.tab);
};
find(".pager :first-child").onclick = () => turnPage(-1);
find(".pager :last-child").onclick = () => turnPage(1);
find("#one").onchange = () => watch(Number(find("#one").value), watching.other);
find("#other").onchange = () => watch(watching.one, Number(find("#other").value));
find("#which").onchange = () => watch(watching.one, watching.other, Number(find("#which").value));
find("#final .on-one").onclick = () => reveal(1);
find("#final .play").onclick = () => (finalTimer ? reveal(0) : reveal(1, true));
find("#final .back-one").onclick = find("#crown button").onclick = () => reveal(-1);

// After a click, Space must go on with the show. It must not press that control again, least of all "Hide names".
addEventListener("click", (event) => {
  if (event.isTrusted && event.pointerType) find("button:focus, [type=checkbox]:focus")?.blur();
});
addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  const isSpace = event.key === " ";
  const takers = isSpace ? "button, select, summary, [type=checkbox]" : "select, [type=range]";
  if (!by || event.altKey || event.ctrlKey || event.metaKey || document.activeElement?.matches(takers))
    return;
  if (state.tab === "grid" || state.tab === "about") return;
  event.preventDefault();
  if (state.tab === "table") turnPage(by);
  else if (state.tab === "replay" && isSpace) replay.toggle();
  else if (state.tab === "replay") replay.step(by);
  else if (!(isSpace && event.repeat)) reveal(by); // A held Space must not give the champion away.
});

for (let n = 0; n < 24; n++) {
  const picture = n % 3 ? `flower-${n % 5}` : `insect-${n % 2}`;
  const petal = add(find("#crown"), "div", `petal ${picture}`);
  petal.style.cssText = `left: ${n * 4.1}%; animation-delay: ${-((n * 2.9) % 7)}s`;
}
addEventListener("pageshow", () => {
  find("#top").value = state.top;
  find("#hide").checked = state.hide;
});
watch(0, 1);
openTab(state.tab);
