// The board, and a replay with its buttons. The format of a round is told in replays.py.
const data = JSON.parse(document.getElementById("data").textContent);
const texts = JSON.parse(document.getElementById("texts").textContent);
const ROWS = 4, COLS = 5, INSECTS = 5, HOP_MS = 380, PAUSE_MS = 700;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;

const say = (text, values) => text.replace(/\{(\w+)\}/g, (all, key) => values[key]);
const tileOf = (letter) => letter.charCodeAt(0) - 97;
const cellOf = (tile) => `(${Math.floor(tile / COLS)}, ${tile % COLS})`;
const spotOf = (tile) => ({ left: `${(tile % COLS) * 20}%`, top: `${Math.floor(tile / COLS) * 25}%` });

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function actionOf(written) {
  const seat = Number(written[0]), kind = { "-": "withdraw", ".": "pass" }[written[1]];
  const tiles = kind ? [] : [...written.slice(1)].map(tileOf);
  return { seat, tiles, kind: kind || (tiles.length > 1 ? "move" : "place") };
}

class Stage {
  constructor(root) {
    this.root = root;
    this.board = root.querySelector(".board");
    this.seats = [...root.querySelectorAll(".seat")];
  }

  // `names` is a function, since names can be hidden in the middle of a round.
  load(round, names) {
    Object.assign(this, { round, names, played: 0 });
    this.actions = round.actions.split(" ").filter(Boolean).map(actionOf);
    this.last = this.actions.length + (round.forfeit ? 1 : 0);
    this.board.replaceChildren();
    this.tiles = [...round.flowers].map((flower, tile) => {
      const element = add(this.board, "div", "tile");
      Object.assign(element.style, spotOf(tile));
      add(element, "div", `face flower-${flower}`);
      add(element, "div", "back");
      return element;
    });
    for (let row = 0; row < ROWS; row++) add(this.board, "span", "row-number", row).style.top = `${row * 25}%`;
    for (let col = 0; col < COLS; col++) add(this.board, "span", "col-number", col).style.left = `${col * 20}%`;
    this.show(0);
  }

  show(played) {
    played = Math.max(0, Math.min(played, this.last));
    const action = this.actions[played - 1], isAnimated = played === this.played + 1 && !isCalm;
    const insects = this.insectsAfter(played), isOver = played === this.last;
    const landed = action?.tiles.at(-1), duration = HOP_MS * Math.max(1, (action?.tiles.length ?? 0) - 1);
    this.played = played;
    this.duration = duration;
    this.tiles.forEach((element, tile) => {
      element.classList.remove("better");
      element.style.setProperty("--wait", isAnimated && tile === landed ? `${duration - 150}ms` : "0ms");
      element.classList.toggle("up", insects.has(tile));
      element.classList.toggle("landed", tile === landed);
      element.classList.toggle("pattern", isOver && [...this.round.pattern].map(tileOf).includes(tile));
    });
    this.board.querySelectorAll(".piece").forEach((piece) => piece.remove());
    for (const [tile, seat] of insects) {
      const piece = this.piece(tile, seat);
      if (isAnimated && tile === landed) piece.animate(flight(action.tiles), { duration, easing: "ease-in-out" });
    }
    if (isAnimated && action?.kind === "withdraw") {
      for (const [tile, seat] of this.insectsAfter(played - 1)) {
        if (seat !== action.seat) continue;
        const piece = this.piece(tile, seat);
        piece.animate({ opacity: 0, transform: "scale(2)" }, duration).onfinish = () => piece.remove();
      }
    }
    this.seats.forEach((card, seat) => {
      const hand = card.querySelector(".hand"), out = [...insects.values()].filter((its) => its === seat).length;
      hand.replaceChildren();
      for (let n = 0; n < INSECTS; n++) add(hand, "span", `insect-${seat}${n < INSECTS - out ? "" : " out"}`);
      card.classList.toggle("acting", !isOver && seat === action?.seat);
      card.classList.toggle("winner", isOver && seat === this.round.winner);
    });
    this.tell();
  }

  tell() {
    const names = this.names(), { winner, points, forfeit } = this.round;
    const action = this.actions[this.played - 1], story = this.root.querySelector(".story");
    this.seats.forEach((card, seat) => (card.querySelector(".who").textContent = names[seat]));
    story.classList.toggle("ending", this.played === this.last);
    if (this.played === this.last) {
      const name = names[forfeit ? 1 - winner : winner];
      story.textContent = winner === null ? texts.draw : say(texts.won[points], { name });
    } else if (action) {
      const [start, end] = [action.tiles[0], action.tiles.at(-1)].map(cellOf);
      story.textContent = say(texts[action.kind], { name: names[action.seat], cell: end, start, end });
    } else {
      story.textContent = texts.dealt;
    }
  }

  insectsAfter(played) {
    const insects = new Map();
    for (const { seat, tiles, kind } of this.actions.slice(0, played)) {
      if (kind === "withdraw") for (const [tile, its] of insects) if (its === seat) insects.delete(tile);
      if (kind === "move") insects.delete(tiles[0]);
      if (tiles.length) insects.set(tiles.at(-1), seat);
    }
    return insects;
  }

  piece(tile, seat) {
    const piece = add(this.board, "div", "piece");
    Object.assign(piece.style, spotOf(tile));
    add(piece, "div", `insect-${seat}`);
    return piece;
  }
}

function flight(tiles) {
  if (tiles.length === 1) return [{ opacity: 0, transform: "scale(2.6)" }, { opacity: 1, transform: "scale(1)" }];
  return tiles.flatMap((tile, n) => [
    ...(n ? [{ transform: "scale(1.5)" }] : []),
    { ...spotOf(tile), transform: "scale(1)" },
  ]);
}

class Replay {
  constructor(root, onShow = () => {}) {
    Object.assign(this, { root, onShow, stage: new Stage(root.querySelector(".stage")) });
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
    this.slider.max = this.stage.last;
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
    stage.show(played);
    this.timer = goesOn && stage.played < stage.last
      ? setTimeout(() => this.go(stage.played + 1, true), stage.duration + PAUSE_MS)
      : null;
    this.slider.value = stage.played;
    this.root.querySelector(".count").textContent = say(texts.action, { number: stage.played });
    this.root.querySelector(".play").textContent = this.timer ? texts.pause : texts.play;
    this.onShow(stage);
  }
}
