// On a screen, the key shows one question at a time, and its answer on the next key.
// Only its own button leads to the exit ticket, so that a key too many gives nothing away.

const [practice, ticket] = document.querySelectorAll(".answers");
const STEPS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };
let step = 0;

/** @param {number} by */
function go(by) {
  const questions = [...document.querySelectorAll(".answers:not(.put-away) .question")];
  step = Math.max(0, Math.min(2 * questions.length - 1, step + by));
  for (const [at, question] of questions.entries())
    question.classList.toggle("current", at === Math.floor(step / 2));
  document.body.classList.toggle("revealed", step % 2 === 1);
}

function toggleAll() {
  const isOneByOne = document.body.classList.toggle("projector");
  document.getElementById("all")?.setAttribute("aria-pressed", String(!isOneByOne));
}

function toggleTicket() {
  const isShown = practice.classList.toggle("put-away");
  ticket.classList.toggle("put-away", !isShown);
  document.getElementById("ticket")?.setAttribute("aria-pressed", String(isShown));
  go(-step);
  document.getElementById("next")?.focus(); // The space bar goes on from here.
}

document.getElementById("ticket")?.addEventListener("click", toggleTicket);
document.getElementById("back")?.addEventListener("click", () => go(-1));
document.getElementById("next")?.addEventListener("click", () => go(1));
document.getElementById("all")?.addEventListener("click", toggleAll);
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
  if (event.key in STEPS && !pressesButton && document.body.classList.contains("projector")) {
    event.preventDefault();
    go(STEPS[event.key]);
  }
});
document.querySelector("nav")?.removeAttribute("hidden");
ticket.classList.add("put-away");
toggleAll();
go(0);
