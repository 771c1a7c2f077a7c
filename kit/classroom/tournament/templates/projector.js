// The projector's tabs. A bot is known by its place in data.bots, which is the table's order.
const find = (selector) => document.querySelector(selector);
const ROWS_A_PAGE = 19, LARGEST_GRID = 40;
const percent = (share) => `${Math.round(100 * share)}%`;
const everybody = [...data.bots.keys()];

// The choices live in the address, so that they outlast a reload. Hidden names also outlast the window.
const chosen = new URLSearchParams(location.hash.slice(1));
const stored = (use) => { try { return use(localStorage); } catch { return null; } };
const students = data.bots.filter((bot) => bot.rank).length;
const state = {
  tab: ["table", "grid", "replay", "final", "about"].find((tab) => tab === chosen.get("tab")) ?? "table",
  top: ["3", "5", "10", "15", "all"].find((top) => top === chosen.get("top")) ?? (students >= 16 ? "10" : students >= 8 ? "5" : "3"),
  hide: chosen.has("hide") ? chosen.get("hide") !== "0" : data.hideNames || stored((kept) => kept.getItem("kit-hide-names")) === "1",
  shown: Math.max(0, parseInt(chosen.get("shown")) || 0),
};
let page = 0;

function change(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", `#${new URLSearchParams({ ...state, hide: Number(state.hide) })}`);
}

const nameOf = (bot) => data.bots[bot][state.hide ? "alias" : "name"];

function onShow() {
  const last = data.bots.findLastIndex((bot) => bot.rank && bot.rank <= Number(state.top));
  return state.top === "all" ? everybody : everybody.slice(0, last + 1);
}

const meetings = data.bots.map(() => new Map());
for (const round of data.rounds) {
  for (const [one, other] of [round.seats, [...round.seats].reverse()]) {
    meetings[one].set(other, [...(meetings[one].get(other) ?? []), round]);
  }
}
const winsOf = (bot, rounds) => rounds.filter((round) => round.seats[round.winner] === bot).length;

function drawTable() {
  const bots = onShow(), pages = Math.ceil(bots.length / ROWS_A_PAGE), size = Math.ceil(bots.length / pages);
  const body = find("#table tbody"), [back, label, on] = find(".pager").children;
  page = Math.max(0, Math.min(page, pages - 1));
  find("#table").style.setProperty("--size", `${Math.min(1.9, 16 / size)}rem`);
  find("#table").style.setProperty("--row", `${Math.min(5, 25.6 / size)}rem`);
  body.replaceChildren();
  for (const bot of bots.slice(page * size, (page + 1) * size)) {
    const { rank, score, tally, interval: [low, high] } = data.bots[bot];
    const row = add(body, "tr", rank ? `rank-${rank}` : "yardstick");
    add(row, "td", "", rank ?? "");
    add(row, "td", "name", nameOf(bot));
    add(row, "td", "score", percent(score));
    const track = add(add(row, "td"), "div", "track");
    Object.assign(track, { role: "img", ariaLabel: `${percent(low)} \u2013 ${percent(high)}` });
    add(track, "div", "bar").style.width = `${100 * score}%`;
    add(track, "div", "even");
    Object.assign(add(track, "div", "interval").style, { left: `${100 * low}%`, width: `${100 * (high - low)}%` });
    for (const count of tally) add(row, "td", "tally", count);
  }
  find(".pager").hidden = pages === 1;
  label.textContent = say(texts.page, { number: page + 1, count: pages });
  [back.disabled, on.disabled] = [page === 0, page === pages - 1];
  [back.onclick, on.onclick] = [() => turnPage(-1), () => turnPage(1)];
}

function turnPage(by) {
  page += by;
  drawTable();
}

function drawGrid() {
  const bots = onShow().slice(0, LARGEST_GRID), head = find("#grid thead"), body = find("#grid tbody");
  const cell = Math.min(4.5, 27 / (bots.length + 1)), wide = Math.min(2.2 * cell, 47 / bots.length);
  find("#grid").style.cssText = `--cell: ${cell}rem; --wide: ${wide}rem`;
  const sign = (bot) => data.bots[bot].rank ?? "\u2605", hasRoom = bots.length <= 12;
  find("#grid").classList.toggle("named", hasRoom);
  head.replaceChildren();
  body.replaceChildren();
  const top = add(head, "tr");
  add(top, "th");
  for (const one of bots) {
    add(add(top, "th"), "div", "", hasRoom ? nameOf(one) : sign(one)).title = nameOf(one);
    const row = add(body, "tr");
    add(row, "th", "", hasRoom ? nameOf(one) : `${nameOf(one)}\u2002${sign(one)}`);
    for (const other of bots) {
      const square = add(row, "td"), rounds = meetings[one].get(other);
      if (!rounds) continue;
      const won = winsOf(one, rounds), lost = winsOf(other, rounds), lead = (won - lost) / rounds.length;
      const shade = lead > 0.5 ? "swept" : lead > 0 ? "ahead" : lead < -0.5 ? "beaten" : lead < 0 ? "behind" : "tied";
      const button = add(square, "button", shade, `${won}:${lost}`), drawn = rounds.length - won - lost;
      button.title = button.ariaLabel = say(texts.pairing, { name: nameOf(one), other: nameOf(other), won, drawn, lost });
      button.onclick = () => {
        watch(one, other);
        openTab("replay");
        replay.toggle();
      };
    }
  }
}

const replay = new Replay(find("#replay"));
let watching;

function watch(one, other, number) {
  if (!meetings[one].has(other)) other = Math.min(...meetings[one].keys());
  const rounds = meetings[one].get(other);
  number ??= Math.max(0, rounds.findIndex((round) => round.points));
  watching = { one, other, number };
  replay.load(rounds[number], () => rounds[number].seats.map(nameOf));
  drawReplay();
}

function drawReplay() {
  const { one, other, number } = watching;
  // By name, so that the lists don't show who came last.
  const byName = (bots) => bots.map((bot) => [nameOf(bot), bot]).sort(([a], [b]) => a.localeCompare(b, undefined, { numeric: true }));
  const fill = (list, options, value, onChoice) => {
    list.replaceChildren(...options.map(([text, its]) => new Option(text, its)));
    list.value = value;
    list.onchange = () => onChoice(Number(list.value));
  };
  fill(find("#one"), byName(everybody), one, (bot) => watch(bot, other));
  fill(find("#other"), byName([...meetings[one].keys()]), other, (bot) => watch(one, bot));
  const rounds = meetings[one].get(other).map((round, n) => [say(texts.round, { number: n + 1 }), n]);
  fill(find("#which"), rounds, number, (n) => watch(one, other, n));
  replay.stage.tell();
}

// The final is one list of moments. Nothing on the screen tells how many are left.
const stage = new Stage(find("#final .stage"));
let finalTimer = null;
const moments = data.final.flatMap((round, number) => {
  stage.load(round, () => round.seats.map(nameOf));
  return Array.from({ length: stage.last + 1 }, (unused, played) => ({ round, number, played }));
});

function drawFinal() {
  const { round, number, played } = moments[Math.min(state.shown, moments.length - 1)];
  if (stage.round !== round) stage.load(round, () => round.seats.map(nameOf));
  stage.show(played);
  stage.root.classList.toggle("swapped", number % 2 === 1); // The insects change sides, and the names stay put.
  const isOver = played === stage.last, done = data.final.slice(0, number + isOver);
  find("#final h2").textContent = `${say(texts.round, { number: number + 1 })} \u00b7 ${say(texts.action, { number: played })}`;
  stage.seats.forEach((card, seat) => {
    card.querySelector(".wins").textContent = "\u2605".repeat(winsOf(round.seats[seat], done)).padEnd(2, "\u2606");
  });
  find("#final .on-one").textContent = !isOver ? texts.nextAction : done.length < data.final.length ? texts.nextRound : texts.whoWins;
  find("#crown").hidden = state.shown < moments.length;
  const wins = round.seats.map((bot) => winsOf(bot, data.final)).sort().reverse();
  find("#crown .title").textContent = find("#crown").hidden ? "" : say(texts.champion, { name: nameOf(data.champion) });
  find("#crown .result").textContent = wins[0] === wins[1] ? texts.level : wins.join(" : ");
}

// Left to itself, it goes on to the end of the round and no further.
function reveal(by, goesOn = false) {
  clearTimeout(finalTimer);
  change({ shown: Math.max(0, Math.min(state.shown + by, moments.length)) });
  drawFinal();
  finalTimer = goesOn && stage.played < stage.last ? setTimeout(() => reveal(1, true), stage.duration + PAUSE_MS / 2) : null;
  find("#final .play").textContent = finalTimer ? texts.pause : texts.play;
}

function drawAbout() {
  if (find("#absent")) find("#absent").hidden = state.hide;
}

function openTab(tab) {
  change({ tab });
  if (replay.timer && tab !== "replay") replay.toggle();
  clearTimeout(finalTimer);
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== tab;
  for (const button of find("nav").children) button.ariaCurrent = button.dataset.tab === tab;
  ({ table: drawTable, grid: drawGrid, replay: drawReplay, final: () => reveal(0), about: drawAbout })[tab]();
}

for (const button of find("nav").children) button.onclick = () => openTab(button.dataset.tab);
find("#top").onchange = (event) => {
  change({ top: event.target.value });
  openTab(state.tab);
};
find("#hide").onchange = (event) => {
  change({ hide: event.target.checked });
  stored((kept) => kept.setItem("kit-hide-names", Number(state.hide)));
  openTab(state.tab);
};
find("#final .on-one").onclick = () => reveal(1);
find("#final .play").onclick = () => (finalTimer ? reveal(0) : reveal(1, true));
find("#final .back-one").onclick = find("#crown button").onclick = () => reveal(-1);
// After a click, Space must go on with the show. It must not press that control again, least of all "Hide names".
addEventListener("click", (event) => event.isTrusted && document.activeElement.matches("button, [type=checkbox]") && event.pointerType && document.activeElement.blur());
addEventListener("keydown", (event) => {
  const by = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  const isTaken = event.target.matches(event.key === " " ? "button, select, summary, [type=checkbox]" : "select, [type=range]");
  if (!by || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  const act = { table: turnPage, final: reveal, replay: () => (event.key === " " ? replay.toggle() : replay.step(by)) }[state.tab];
  if (!act) return;
  event.preventDefault();
  if (!(event.repeat && state.tab === "final" && event.key === " ")) act(by);
});

for (let n = 0; n < 24; n++) {
  const petal = add(find("#crown"), "div", `petal ${n % 3 ? `flower-${n % 5}` : `insect-${n % 2}`}`);
  petal.style.cssText = `left: ${n * 4.1}%; animation-delay: ${-((n * 2.9) % 7)}s`;
}
addEventListener("pageshow", () => {
  find("#top").value = state.top;
  find("#hide").checked = state.hide;
});
watch(0, 1);
openTab(state.tab);
