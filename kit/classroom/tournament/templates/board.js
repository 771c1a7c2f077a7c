// The board, and a replay with its buttons. The format of a round is told in pages.py.
const texts = JSON.parse(document.getElementById("texts").textContent);
const ROWS = 4;
const COLS = 5;
const INSECTS = 5;
const HOP_MS = 380;
const PAUSE_MS = 700;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;

const say = (text, values) => text.replace(/\{(\w+)\}/g, (_, key) => values[key]);
const clamp = (number, most) => Math.max(0, Math.min(number, most));
const tileOf = (letter) => letter.charCodeAt(0) - 97;
const cellOf = (tile) => `(${Math.floor(tile / COLS)}, ${tile % COLS})`;
const spotOf = (tile) => ({ left: `${(tile % COLS) * 20}%`, top: `${Math.floor(tile / COLS) * 25}%` });

/** @type {(parent: Element, tag: string, className?: string, text?: string | number) => HTMLElement} */
function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/** @type {(written: string) => Action} */
function actionOf(written) {
  const seat = Number(written[0]);
  if (written[1] === "-") return { seat, tiles: [], kind: "withdraw" };
  if (written[1] === ".") return { seat, tiles: [], kind: "pass" };
  const tiles = [...written.slice(1)].map(tileOf);
  return { seat, tiles, kind: tiles.length > 1 ? "move" : "place" };
}

const actionsOf = (/** @type {Round} */ round) => round.actions.split(" ").filter(Boolean).map(actionOf);
// A forfeit is shown as one more step.
const stepsIn = (/** @type {Round} */ round) => actionsOf(round).length + (round.forfeit ? 1 : 0);

/** A board and its two seats, showing one moment of a round. */
class Stage {
  /** @type {Round} */ round;
  /** @type {Action[]} */ actions = [];
  /** @type {HTMLElement[]} */ tiles = [];
  // A function, since names can be hidden in the middle of a round.
  /** @type {() => string[]} */ names;
  played = 0;
  last = 0;
  duration = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.board = root.querySelector(".board");
    this.seats = [...root.querySelectorAll(".seat")];
  }

  load(round, names) {
    this.round = round;
    this.names = names;
    this.actions = actionsOf(round);
    this.last = stepsIn(round);
    this.board.replaceChildren();
    this.tiles = [...round.flowers].map((flower, tile) => {
      const element = this.addAt(tile, "tile", `face flower-${flower}`);
      add(element, "div", "back");
      return element;
    });
    for (let n = 0; n < ROWS; n++) add(this.board, "span", "row-number", n).style.top = `${n * 25}%`;
    for (let n = 0; n < COLS; n++) add(this.board, "span", "col-number", n).style.left = `${n * 20}%`;
    this.show(0);
  }

  show(wanted) {
    const played = clamp(wanted, this.last);
    const isAnimated = played === this.played + 1 && !isCalm;
    const isOver = played === this.last;
    const action = this.actions[played - 1];
    const route = action?.tiles ?? [];
    const landed = route.at(-1);
    const insects = this.insectsAfter(played);
    const duration = HOP_MS * Math.max(1, route.length - 1);
    this.played = played;
    this.duration = duration;
    this.tiles.forEach((element, tile) => {
      element.classList.remove("better");
      element.style.setProperty("--wait", isAnimated && tile === landed ? `${duration - 150}ms` : "0ms");
      element.classList.toggle("up", insects.has(tile));
      element.classList.toggle("landed", tile === landed);
      element.classList.toggle("pattern", isOver && [...this.round.pattern].map(tileOf).includes(tile));
    });
    for (const piece of this.board.querySelectorAll(".piece")) piece.remove();
    for (const [tile, seat] of insects) {
      const piece = this.addAt(tile, "piece", `insect-${seat}`);
      if (isAnimated && tile === landed) piece.animate(flight(route), { duration, easing: "ease-in-out" });
    }
    if (isAnimated && action?.kind === "withdraw") this.flyAway(action.seat);
    this.seats.forEach((card, seat) => {
      const hand = card.querySelector(".hand");
      const left = INSECTS - [...insects.values()].filter((owner) => owner === seat).length;
      hand.replaceChildren();
      for (let n = 0; n < INSECTS; n++)
        add(hand, "span", `insect-${seat}`).classList.toggle("out", n >= left);
      card.classList.toggle("acting", !isOver && seat === action?.seat);
      card.classList.toggle("winner", isOver && seat === this.round.winner);
    });
    this.tell();
  }

  flyAway(seat) {
    for (const [tile, owner] of this.insectsAfter(this.played - 1)) {
      if (owner !== seat) continue;
      const piece = this.addAt(tile, "piece", `insect-${seat}`);
      piece.animate({ opacity: 0, transform: "scale(2)" }, this.duration).onfinish = () => piece.remove();
    }
  }

  tell() {
    const names = this.names();
    for (const [seat, card] of this.seats.entries()) card.querySelector(".who").textContent = names[seat];
    this.root.querySelector(".story").classList.toggle("ending", this.played === this.last);
    this.root.querySelector(".story").textContent = this.story(names);
  }

  story(names) {
    if (this.played === this.last) {
      const { winner, points, forfeit } = this.round;
      if (winner === null) return texts.draw;
      return say(texts.won[points], { name: names[forfeit ? 1 - winner : winner] });
    }
    if (this.played === 0) return texts.dealt;
    const { seat, tiles, kind } = this.actions[this.played - 1];
    const cells = tiles.map(cellOf);
    return say(texts[kind], { name: names[seat], cell: cells[0], start: cells[0], end: cells.at(-1) });
  }

  /** The seat of the insect on each tile that has one. */
  insectsAfter(played) {
    let insects = new Map();
    for (const { seat, tiles, kind } of this.actions.slice(0, played)) {
      if (kind === "withdraw") insects = new Map([...insects].filter(([, owner]) => owner !== seat));
      if (kind === "move") insects.delete(tiles[0]);
      if (tiles.length) insects.set(tiles.at(-1), seat);
    }
    return insects;
  }

  addAt(tile, className, picture) {
    const element = add(this.board, "div", className);
    Object.assign(element.style, spotOf(tile));
    add(element, "div", picture);
    return element;
  }
}

/** An insect drops onto a single tile, or grows and shrinks as it hops along several. */
function flight(tiles) {
  const down = { opacity: 1, transform: "scale(1)" };
  if (tiles.length === 1) return [{ opacity: 0, transform: "scale(2.6)" }, down];
  const hops = tiles.flatMap((tile) => [{ transform: "scale(1.5)" }, { ...spotOf(tile), ...down }]);
  return hops.slice(1);
}

/** A stage with buttons and a slider. */
// biome-ignore lint/correctness/noUnusedVariables: The script that follows this one on the page uses it.
class Replay {
  constructor(/** @type {HTMLElement} */ root, onShow = (/** @type {Stage} */ _stage) => {}) {
    this.root = root;
    this.onShow = onShow;
    this.stage = new Stage(root.querySelector(".stage"));
    this.slider = root.querySelector("[type=range]");
    this.slider.oninput = () => this.go(Number(this.slider.value));
    root.querySelector(".back-one").onclick = () => this.step(-1);
    root.querySelector(".on-one").onclick = () => this.step(1);
    root.querySelector(".play").onclick = () => this.toggle();
    const peek = root.querySelector(".peek");
    peek.checked = false;
    peek.onchange = () => this.stage.board.classList.toggle("peeking", peek.checked);
  }

  load(round, names, played = 0) {
    this.stage.load(round, names);
    this.slider.max = String(this.stage.last);
    this.go(played);
  }

  step(by) {
    this.go(this.stage.played + by);
  }

  toggle() {
    if (this.timer) this.go(this.stage.played);
    else this.go(this.stage.played === this.stage.last ? 0 : this.stage.played + 1, true);
  }

  go(played, goesOn = false) {
    const stage = this.stage;
    clearTimeout(this.timer);
    this.timer = undefined;
    stage.show(played);
    if (goesOn && stage.played < stage.last) {
      this.timer = setTimeout(() => this.go(stage.played + 1, true), stage.duration + PAUSE_MS);
    }
    this.slider.value = String(stage.played);
    this.root.querySelector(".count").textContent = say(texts.action, { number: stage.played });
    this.root.querySelector(".play").textContent = this.timer ? texts.pause : texts.play;
    this.onShow(stage);
  }
}
