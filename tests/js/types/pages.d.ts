// What the scripts find on their pages: elements, globals, and the data that Python writes.

/** The elements that are more than an HTMLElement, by the selector that finds them. */
interface Controls extends HTMLElementTagNameMap {
  "#hide": HTMLInputElement;
  "#hide-names": HTMLInputElement;
  "#kit-go-on": HTMLAnchorElement;
  "#kit-home": HTMLAnchorElement;
  "#kit-name": HTMLInputElement;
  "#kit-new-name": HTMLInputElement;
  "#kit-who": HTMLDialogElement;
  "#one": HTMLSelectElement;
  "#other": HTMLSelectElement;
  "#top": HTMLSelectElement;
  "#which": HTMLSelectElement;
  ".peek": HTMLInputElement;
  "[type=range]": HTMLInputElement;
  "button, input": HTMLButtonElement | HTMLInputElement;
  "details:not([open])": HTMLDetailsElement;
  "input[type=checkbox]": HTMLInputElement;
}
type Found<Selector> = Selector extends keyof Controls ? Controls[Selector] : HTMLElement;

// A script searches its own template, so what it looks for counts as there.
interface ParentNode {
  querySelector<Selector extends string>(selector: Selector): Found<Selector>;
  querySelectorAll<Selector extends string>(selector: Selector): NodeListOf<Found<Selector>>;
}
interface Document {
  getElementById<Id extends string>(id: Id): Found<`#${Id}`>;
}
interface Element {
  closest(selector: string): HTMLElement | null;
}

/** From help.js: for each exercise, how many kinds of help are on offer. */
declare var kitHelpOffered: Map<string, number>;

// The site.

/** From can-run.js: show these words in place of the page. */
declare function kitCannot(words: string): void;
/** JupyterLite's own script. */
declare module "*/config-utils.js";
declare module "*/lite-python-worker.js";
declare module "*/python/pyodide.mjs";
declare var jupyterapp: object | undefined;

/** From templates/page.html. */
interface Site {
  first: string;
  editions: Record<string, string>;
  liteVersion: string;
  labTexts: Record<string, string[]>;
  texts: Record<string, string>;
}

type Learner = import("../../../kit/authoring/site/static/storage.js").Learner;

interface LearnerList {
  format: number;
  current: string | null;
  learners: LearnerFacts[];
}

interface LearnerFacts {
  id: string;
  name: string;
  /** The lesson that was open last. */
  lesson?: string;
  /** When the learner was last here, in milliseconds. */
  seen?: number;
  worked?: boolean;
  /** The fingerprint of the work at its last download. */
  downloaded?: string;
}

/** Jupyter's contents model. */
interface StoredFile {
  name: string;
  path: string;
  type: string;
  mimetype: string;
  format: "json" | "text" | "base64";
  // biome-ignore lint/suspicious/noExplicitAny: A notebook's JSON, or a text.
  content: any;
  size: number;
  created: string;
  last_modified: string;
  writable: boolean;
}

// A board in a notebook.

type EventOf<Type> = Type extends keyof HTMLElementEventMap ? HTMLElementEventMap[Type] : Event;

interface BoardParts {
  board: HTMLElement;
  canvas: HTMLCanvasElement;
  signal: AbortSignal;
  /** Listen, before the target's children do, for as long as the board is shown. */
  on<Type extends string>(
    target: EventTarget,
    type: Type,
    listener: (event: EventOf<Type> & { target: HTMLElement }) => void,
  ): void;
  isForPlayers: boolean;
  scene(): SceneLayout;
  onScene(listener: () => void): void;
  send(message: Gesture): void;
  hear<Name extends keyof BoardNews>(event: Name, listener: (news: BoardNews[Name]) => void): void;
}

/** Left, top, width and height, in a scene's units. */
type SceneBox = [number, number, number, number];

interface SceneLayout {
  width: number;
  height: number;
  is_race: boolean;
  images: { box: SceneBox; svg: string }[];
  drags: { box: SceneBox; image: number; targets: SceneBox[] }[];
}

interface BoardNews {
  dropped: { id: number; is_taken: boolean };
  sounds: { names: string[] };
}

/** What board.py receives. */
type Gesture =
  | { event: "press"; x: number; y: number; had_keys: boolean }
  | { event: "key"; key: string; code: string }
  | { event: "second_press"; x: number; y: number }
  | { event: "lift"; start: number[] }
  | { event: "drop"; id: number; start: number[]; end: number[] | null }
  | { event: "size"; small: boolean; upright: boolean; density: number }
  | { event: "away" | "blank" };

// A walk through a function.

/** From viewer.py. Most numbers in a page are places in `shared`. */
interface Recording {
  pages: [
    listing: number,
    line: number,
    lastLine: number,
    depth: number,
    story: number,
    trail: number,
    variables: number,
    charactersPrinted: number,
    scene: number,
    mayLoop: number,
  ][];
  // biome-ignore lint/suspicious/noExplicitAny: Texts, listings, variables and scenes lie side by side.
  shared: any[];
  printed: string;
  loop: [firstLine: number, lastLine: number];
  art: string;
}

// The class report.

/** From live.js, which `kit grade --watch` writes. */
declare var kitLive: { beat?: number; version?: string } | undefined;
declare var kitPage: string | undefined;

// The tournament.

interface Round {
  flowers: string;
  actions: string;
  winner: number | null;
  points: number;
  pattern: string;
  forfeit: boolean;
}

interface Action {
  seat: number;
  tiles: number[];
  kind: "place" | "move" | "withdraw" | "pass";
}

interface LostRound extends Round {
  names: string[];
  turn: number;
  better: string | null;
}

interface Tournament {
  bots: {
    name: string;
    alias: string;
    rank: number | null;
    score: number;
    tally: [won: number, drawn: number, lost: number];
    interval: [low: number, high: number];
  }[];
  rounds: (Round & { seats: number[] })[];
  final: (Round & { seats: number[] })[];
  champion: number;
  hideNames: boolean;
  run: string;
}
