// Keeps keys from the notebook, turns the ladder's folds into a row of buttons, and adds the Copy button.
((root) => {
  if (!root || root.dataset.lmSuppressShortcuts) return;
  // In the notebook an arrow leaves the cell and "d d" deletes it. It still gets Ctrl+S, Shift+Enter and Escape.
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement) target.dataset.lmSuppressShortcuts = "true"; // For Notebook 7.
  });
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const { key, ctrlKey, metaKey, shiftKey } = event;
    const isForNotebook = ctrlKey || metaKey || key === "Escape" || (key === "Enter" && shiftKey);
    if (!isForNotebook) return;
    const cell = root.closest(".jp-Cell");
    if (key === "Escape") cell?.focus({ preventScroll: true });
    const copy = new KeyboardEvent("keydown", event);
    if (!(cell ?? root.parentElement)?.dispatchEvent(copy)) event.preventDefault();
  });

  const button = (text) => Object.assign(document.createElement("button"), { textContent: text });
  const { exercise = "" } = root.dataset;
  const row = root.querySelector(".kit-rungs");
  const shownCase = root.querySelector(".kit-case");
  if (row) shownCase.before(row); // Right under the sentence, where no help can move it.
  const rungs = [...root.querySelectorAll(".kit-rung")].map((fold) => {
    const label = fold.querySelector("summary").textContent;
    const rung = { button: button(label), content: fold.querySelector("summary + div") };
    Object.assign(rung.content.dataset, fold.dataset);
    rung.content.className = "kit-opened";
    rung.content.tabIndex = 0; // It may scroll.
    row.append(rung.button);
    shownCase.append(rung.content);
    fold.remove();
    return rung;
  });

  // Each help is offered once the one before it has been opened, and stays on offer when the check is run again.
  window.kitHelpOffered ??= new Map();
  const ladder = rungs.filter((rung) => rung.content.dataset.help !== "steps");
  const offer = (least) => {
    const count = Math.max(least, window.kitHelpOffered.get(exercise) ?? 0);
    window.kitHelpOffered.set(exercise, count);
    for (const [at, rung] of ladder.entries()) rung.button.hidden = at >= count;
  };

  // Help takes the place of the facts. The steps draw the case themselves, so they take the picture's too.
  const open = (chosen) => {
    const isSteps = chosen?.content.dataset.help === "steps";
    for (const part of root.querySelectorAll(".kit-facts")) part.hidden = Boolean(chosen);
    for (const part of root.querySelectorAll(".kit-drawn")) part.hidden = isSteps;
    for (const rung of rungs) {
      rung.content.hidden = rung !== chosen;
      rung.button.setAttribute("aria-expanded", String(rung === chosen));
    }
    offer(ladder.indexOf(chosen) + 2);
  };
  open(null);
  rungs[0]?.button.classList.add("kit-main");
  let lastClick = -Infinity;
  for (const rung of rungs) {
    rung.button.addEventListener("click", (event) => {
      if (event.detail > 1) return; // A double click would open it and shut it again.
      lastClick = event.timeStamp;
      open(rung.content.hidden ? rung : null);
      if (rung.content.hidden) return;
      const { help, number } = rung.content.dataset;
      const detail = { exercise, help, number: Number(number) || undefined };
      root.dispatchEvent(new CustomEvent("kit-help", { bubbles: true, detail }));
      // Not at once, or the second half of a double click would land on whatever had moved there.
      setTimeout(() => {
        if (lastClick === event.timeStamp) root.parentElement?.scrollIntoView({ block: "nearest" });
      }, 450);
      rung.content.querySelector("[data-go=next]")?.focus({ preventScroll: true });
    });
    // The second half of a double click must not take the keys away from the steps.
    rung.button.addEventListener("mousedown", (event) => {
      if (event.detail > 1) event.preventDefault();
    });
  }

  for (const offered of root.querySelectorAll(".kit-offer")) {
    const holder = offered.querySelector("[data-copy]");
    const copy = holder.appendChild(button(holder.dataset.copy));
    const code = offered.querySelector("pre");
    copy.addEventListener("click", async () => {
      getSelection()?.selectAllChildren(code);
      // A school's server may have no HTTPS, and then there is only the old way.
      const done = await navigator.clipboard?.writeText(code.textContent).then(
        () => true,
        () => false,
      );
      if (done || document.execCommand("copy")) copy.textContent = holder.dataset.copied ?? "";
    });
  }
})(document.currentScript?.parentElement);
