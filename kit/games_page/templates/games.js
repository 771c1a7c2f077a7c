// The games page: the choice, the way to a board and back, and the matches that a reload keeps.
// It imports nothing, since Voilà gets it as one text. Python's side is stage.py.
//
// Format 1 of what it stores, with PATH for the page's path:
//   sessionStorage "kit games PATH":  {format, player, form, matches: {GAME: {choice, onOwnRules, kept}}}
//   localStorage "kit games PATH":    {format, taught: ["PLAYER GAME"]}

const FORMAT = 1;
const KEY = `kit games ${location.pathname}`;

/**
 * @typedef {object} Place What differs between the site and Binder.
 * @property {(request: object) => void} send Carries a request to Python, once that has started.
 * @property {() => string} player Who was last known to be at this computer.
 * @property {() => Promise<void>} signIn Makes sure who that is, and shows Python their lessons.
 */

/** Storage that is blocked, full or damaged only means that less is remembered. */
function read(/** @type {"sessionStorage" | "localStorage"} */ storage) {
  try {
    const stored = JSON.parse(window[storage].getItem(KEY) ?? "{}");
    return stored.format === FORMAT ? stored : {};
  } catch {
    return {};
  }
}

function write(/** @type {"sessionStorage" | "localStorage"} */ storage, values) {
  try {
    window[storage].setItem(KEY, JSON.stringify({ ...values, format: FORMAT }));
  } catch {}
}

export class Memory {
  constructor(/** @type {string} */ player) {
    const stored = read("sessionStorage");
    const isTheirs = stored.player === player;
    this.player = player;
    this.form = (isTheirs && stored.form) || {};
    this.matches = (isTheirs && stored.matches) || {};
  }

  save() {
    write("sessionStorage", this);
  }

  /** The one who has been playing turns out to be another learner. A match on the last one's rules ends. */
  handTo(player) {
    if (player === this.player) return;
    this.player = player;
    this.matches = Object.fromEntries(Object.entries(this.matches).filter(([, match]) => !match.onOwnRules));
    this.save();
  }

  isTaught(game) {
    return read("localStorage").taught?.includes(`${this.player} ${game}`) ?? false;
  }

  noteTaught(game) {
    if (this.isTaught(game)) return;
    write("localStorage", { taught: [...(read("localStorage").taught ?? []), `${this.player} ${game}`] });
  }
}

/** What each game's `open_game` takes, from the form's values. */
const CHOICES = {
  flower: ({ opponent }) => ({ opponent: opponent === "person" ? null : opponent }),
  banana(values) {
    const seats = Object.keys(values).flatMap((name) => (/^seat/.test(name) && values[name]) || []);
    const bots = seats.filter((seat) => seat !== "person");
    return { people: seats.length - bots.length, bots };
  },
};

/** The names of the fields that are no longer as they were served. */
function changedFields(form) {
  const served = form.cloneNode(true);
  served.reset();
  const [now, before] = [new FormData(form), new FormData(served)];
  return [...form.elements].map(({ name }) => name).filter((name) => now.get(name) !== before.get(name));
}

export class GamesPage {
  requests = 0;
  replies = new Map(); // What waits for each, by the request's number.
  /** @type {{game: string, match: any, number?: number} | undefined} */
  playing;

  /** @param {any} root The element of choice.html. */
  constructor(root, /** @type {Place} */ place) {
    this.root = root;
    this.place = place;
    this.form = root.querySelector("form");
    this.fields = this.form.elements;
    this.memory = new Memory(place.player());
    // The form shows before this script arrives. What the player has set by now outweighs what is remembered.
    const changed = changedFields(this.form);
    for (const [name, value] of Object.entries(this.memory.form)) {
      if (this.fields[name] && !changed.includes(name)) this.fields[name].value = value;
    }
    this.listen();
    this.offerGame(changed);
    this.showRules();
    this.followHistory();
  }

  get game() {
    return this.fields.game.value;
  }

  listen() {
    this.form.onchange = ({ target }) => {
      this.fields.goOn.classList.add("kit-passed-over");
      if (target.name === "game") this.offerGame();
      if (target.name === "onOwnRules") this.showRules();
      this.showSeats();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.startMatch();
    };
    this.fields.play.disabled = false;
    this.fields.goOn.onclick = () => this.goToBoard(this.game);
    // Until the browser has gone back, a second click would take it back once more.
    this.root.querySelector("[name=back]").onclick = ({ detail }) => detail < 2 && history.back();
    this.root.querySelector("[name=reload]").onclick = () => location.reload();
    // The second half of a double click lands on the next screen, where it was not aimed.
    this.root.querySelector(".kit-top a").onclick = ({ detail }) => detail < 2;
    addEventListener("popstate", () => this.followHistory());
    addEventListener("keydown", (event) => this.leadToBoard(event), true);
  }

  // Python

  ask(request) {
    const number = ++this.requests;
    this.place.send({ ...request, number });
    return new Promise((resolve) => this.replies.set(number, resolve));
  }

  /** A reply, or news of the match. */
  hear(message) {
    this.replies.get(message.number)?.(message);
    this.replies.delete(message.number);
    if (!message.kept || message.match !== this.playing?.number || !this.playing) return;
    const { game, match } = this.playing;
    match.kept = message.kept;
    this.memory.save();
    if (!message.isTeaching) this.memory.noteTaught(game);
  }

  /** Say that Python is gone, in these words or the usual ones. */
  stop(words = "") {
    const box = this.root.querySelector(".kit-stopped");
    if (words) box.querySelector("p").textContent = words;
    box.hidden = false;
    box.querySelector("button").focus();
  }

  async signIn() {
    await this.place.signIn();
    this.memory.handTo(this.place.player());
    this.offerMatch();
  }

  // The choice

  offerGame(/** @type {string[]} */ fieldsToKeep = []) {
    const { game } = this;
    for (const seats of this.form.querySelectorAll("[data-game]")) seats.hidden = seats.dataset.game !== game;
    this.fields.goOn.classList.remove("kit-passed-over");
    if (!fieldsToKeep.includes("teach")) this.fields.teach.checked = !this.memory.isTaught(game);
    this.offerMatch();
    this.showSeats();
    this.ask({ ask: "prepare", game });
  }

  offerMatch() {
    const { goOn, play } = this.fields;
    goOn.hidden = !this.memory.matches[this.game]?.kept;
    play.textContent = goOn.hidden ? play.dataset.first : play.dataset.again;
  }

  showSeats() {
    for (const seat of this.form.querySelectorAll("select")) seat.parentElement.dataset.level = seat.value;
  }

  showProblem(words = "") {
    this.root.querySelector(".kit-problem").textContent = words;
  }

  async showRules() {
    const section = this.root.querySelector(".kit-rules");
    const [heading, words] = section.querySelector("p").children;
    const show = ({ own = /** @type {string[]} */ ([]), count = "", advice = "", problem = "" }) => {
      heading.textContent = count;
      words.textContent = advice;
      for (const rule of section.querySelectorAll("[data-rule]")) {
        rule.classList.toggle("kit-own", own.includes(rule.dataset.rule));
      }
      this.showProblem(problem);
    };
    section.hidden = !this.fields.onOwnRules.checked;
    show({ count: heading.dataset.reading });
    if (section.hidden) return;
    section.scrollIntoView({ block: "nearest" });
    await this.signIn();
    const rules = await this.ask({ ask: "rules" });
    if (!section.hidden) show(rules);
  }

  startMatch() {
    if (this.playing) return;
    const { teach, onOwnRules, ...values } = Object.fromEntries(new FormData(this.form));
    const choice = { ...CHOICES[this.game](values), teach: Boolean(teach) };
    this.memory.form = values;
    this.memory.matches[this.game] = { choice, onOwnRules: Boolean(onOwnRules) };
    this.goToBoard(this.game);
  }

  // The board

  goToBoard(game) {
    if (this.playing) return;
    this.memory.form.game = game;
    this.memory.save();
    history.pushState({ kitGame: game }, "");
    this.followHistory();
  }

  /** Show what this step of the browser's history stands for: a game's match, or the choice. */
  followHistory() {
    const game = history.state?.kitGame;
    const match = this.memory.matches[game];
    if (game && !match) return history.back();
    const wasPlaying = this.playing;
    this.playing = match && { game, match };
    document.documentElement.dataset.kitScreen = match ? "waiting" : "choice";
    const cover = this.form.querySelector(`[name=game][value="${game}"]`);
    this.root.querySelector("h1").textContent = cover?.dataset.title ?? "Flower & Banana";
    if (cover) this.root.querySelector(".kit-waiting img").src = cover.nextElementSibling.src;
    if (match) return this.openBoard(this.playing);
    if (!wasPlaying) return;
    this.ask({ ask: "close" });
    this.fields.game.value = wasPlaying.game;
    this.offerGame();
    this.form.querySelector("button:not([hidden])").focus({ preventScroll: true });
  }

  async openBoard(playing) {
    const { game, match } = playing;
    this.showProblem();
    if (match.onOwnRules) await this.signIn();
    if (playing !== this.playing) return;
    if (match !== this.memory.matches[game]) return history.back();
    const opening = this.ask({ ask: "open", game, ...match });
    playing.number = this.requests;
    const { problem, isLost } = await opening;
    if (playing !== this.playing) return;
    if (!problem) return this.showBoard(playing);
    if (isLost) delete this.memory.matches[game];
    this.memory.save();
    this.showProblem(problem);
    history.back();
  }

  /** The parts of a board join the page one by one. */
  showBoard(playing) {
    if (playing !== this.playing) return;
    if (!canvas()) return setTimeout(() => this.showBoard(playing), 20);
    document.documentElement.dataset.kitScreen = "board";
    canvas()?.focus({ preventScroll: true });
  }

  /** After a click beside the board, the keys are still the game's. */
  leadToBoard(/** @type {KeyboardEvent} */ event) {
    const isStray = event.target === document.body && event.key !== "Tab";
    if (this.playing && isStray) canvas()?.focus({ preventScroll: true });
  }
}

/** @returns {HTMLElement | null} */
function canvas() {
  return document.querySelector(".kit-stage .kit-board[data-ready] canvas");
}
