// On a wide screen a task and its answer stand on the left, and their check on the right. view.css floats them.

const MARGIN = 16;

/** The cells to the left of a check: the text of the task, the answer, and what follows that. */
export function leftOf(lesson, check) {
  const answer = lesson.answerBefore(check);
  if (!answer) return [];
  const at = lesson.cells.indexOf(answer);
  const hasTask = lesson.cells[at - 1]?.model.type === "markdown";
  return lesson.cells.slice(hasTask ? at - 1 : at, lesson.cells.indexOf(check));
}

export function pairUp(lesson) {
  const left = lesson.cells.flatMap((cell) => leftOf(lesson, cell));
  for (const cell of lesson.cells) {
    cell.toggleClass("kit-work", left.includes(cell));
    cell.toggleClass("kit-check", Boolean(lesson.answerBefore(cell)));
  }
}

/** Beside a long task, a check starts lower, so that it is still on one screen with the whole answer. */
export function lowerChecks(lesson) {
  const room = lesson.notebook.outerNode.clientHeight - MARGIN;
  for (const check of lesson.cellsOf().filter((cell) => cell.hasClass("kit-check"))) {
    const [first, answer] = [leftOf(lesson, check)[0], lesson.answerBefore(check)];
    if (!answer) continue;
    const task = answer.node.offsetTop - first.node.offsetTop;
    const excess = task + answer.node.offsetHeight - room;
    check.node.style.setProperty("--kit-lower", `${Math.min(Math.max(excess, 0), task)}px`);
  }
}
