// The games' sounds, made on the spot from plain waves, and a mute that is remembered.

const MUTED = "kit-muted";
const LOUDNESS = 0.22;

/** A note that is struck and dies away. `at` and `lasts` are in seconds, and its pitch slides to `to`. */
const note = (pitch, lasts, { at = 0, to = pitch, wave = "triangle", loud = 1 } = {}) => {
  return { pitch, lasts, at, to, wave, loud };
};

/** Notes one after another, of which the last rings on. */
const tune = (pitches, step) =>
  pitches.map((pitch, n) => note(pitch, n === pitches.length - 1 ? 0.5 : 0.2, { at: n * step }));

// The names are those in session.py.
export const SOUNDS = {
  lift: [note(440, 0.07, { to: 620, wave: "sine", loud: 0.6 })],
  place: [note(330, 0.11, { to: 170 }), note(1150, 0.025, { wave: "sine", loud: 0.4 })],
  hop: [note(390, 0.11, { to: 780, wave: "sine", loud: 0.8 })],
  flip: [note(900, 0.04, { to: 500, loud: 0.5 }), note(1200, 0.05, { at: 0.05, to: 700, loud: 0.5 })],
  undo: [note(620, 0.12, { to: 350, wave: "sine", loud: 0.8 })],
  grab: [note(520, 0.08, { to: 1040 }), note(200, 0.05, { to: 120, loud: 0.7 })],
  tick: [note(523, 0.12, { wave: "sine" })],
  go: [note(1047, 0.35, { wave: "sine" }), note(784, 0.35, { loud: 0.5 })],
  right: [note(784, 0.12), note(1175, 0.25, { at: 0.08 })],
  wrong: [note(311, 0.14), note(233, 0.28, { at: 0.12 })],
  refuse: [note(196, 0.08), note(196, 0.1, { at: 0.1 })],
  round: tune([523, 659, 784], 0.1),
  win: tune([523, 659, 784, 1047, 784, 1047], 0.11),
  lose: tune([440, 392, 330, 262], 0.16),
};

/** @param {BaseAudioContext} audio */
export function strike(audio, { pitch, lasts, at, to, wave, loud }) {
  const start = audio.currentTime + at;
  const voice = new OscillatorNode(audio, { type: wave });
  voice.frequency.setValueAtTime(pitch, start).exponentialRampToValueAtTime(to, start + lasts);
  const volume = new GainNode(audio, { gain: 0 });
  // A note that began or ended at once would crack.
  volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(LOUDNESS * loud, start + 0.005);
  volume.gain.exponentialRampToValueAtTime(0.001, start + lasts);
  voice.connect(volume).connect(audio.destination);
  voice.start(start);
  voice.stop(start + lasts);
}

/** Use the browser's storage, if it allows that. If not, the choice lasts as long as the board. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @param {BoardParts} parts */
export function playSounds({ board, on, hear, signal }) {
  const button = board.querySelector(".kit-mute");
  let isMuted = withStorage((storage) => storage.getItem(MUTED)) === "1";
  let audio;

  // A browser lets sound begin only in answer to a hand.
  const wake = () => {
    if (isMuted || !window.AudioContext) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  };
  for (const type of ["mousedown", "pointerup", "keydown"]) on(board, type, wake);

  const play = (name) => {
    if (!isMuted && audio) for (const each of SOUNDS[name]) strike(audio, each);
  };
  hear("sounds", ({ names }) => {
    if (navigator.userActivation?.hasBeenActive) wake();
    names.forEach(play);
  });

  const toggle = () => {
    isMuted = !isMuted;
    withStorage((storage) => storage.setItem(MUTED, isMuted ? "1" : "0"));
    button.setAttribute("aria-pressed", `${isMuted}`);
    wake();
    play("place");
  };
  button.setAttribute("aria-pressed", `${isMuted}`);
  button.addEventListener("click", toggle, { signal });
  signal.addEventListener("abort", () => audio?.close());
}
