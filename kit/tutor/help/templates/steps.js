// Shows one step of a recording at a time. viewer.py writes the data.
((root) => {
  if (!root || root.querySelector(".kit-controls")) return;
  const one = root.querySelector.bind(root);
  /** @type {Recording} */
  const { pages, shared, printed, loop, art } = JSON.parse(one("[type='application/json']").textContent);
  one(".kit-asleep").outerHTML = one("[type='text/html']").textContent;
  const slider = one("input");
  const code = one(".kit-code");
  const variables = one(".kit-variables");
  const ending = one(".kit-ending");
  const picture = one(".kit-picture");
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };

  // A root of its own keeps the ids in this picture apart from those in the next.
  const shadow = picture.attachShadow({ mode: "open" });
  shadow.innerHTML = art;
  const svg = shadow.querySelector("svg");
  const [, definitions, ...shapes] = svg?.children ?? [];
  svg?.setAttribute("style", "display:block;width:100%;height:auto;max-height:340px");
  svg?.setAttribute("aria-hidden", "true");
  if (!svg) picture.remove();
  if (!printed) one(".kit-printed").remove();
  if (!printed && !svg) one(".kit-right").remove();
  one(".kit-story").after(ending);

  // As high as the longest function, and a line that wraps, so that nothing jumps when a helper is called.
  code.style.height = `${19 * Math.max(...pages.map(([listing]) => shared[listing].length)) + 22}px`;

  function showCode(lines, line, lastLine, mayLoop) {
    code.replaceChildren();
    for (const [number, text] of lines) {
      const row = element("div", "", element("span", "", number), element("span", "", text));
      row.classList.toggle("kit-now", number === line);
      row.classList.toggle("kit-last", number === lastLine && number !== line);
      if (mayLoop) row.classList.toggle("kit-loop", loop[0] <= number && number <= loop[1]);
      code.append(row);
    }
    const now = one(".kit-now");
    if (!now) return;
    const top = now.offsetTop - code.scrollTop;
    if (top < 20 || top > code.clientHeight - 40) code.scrollTop = now.offsetTop - code.clientHeight / 2;
  }

  function showVariables(rows) {
    variables.replaceChildren();
    for (const [name, text, isChanged] of rows) {
      const row = element("div", isChanged ? "kit-changed" : "", element("b", "", name), " = ", text);
      if (isChanged) row.append(element("i", "", variables.dataset.changed));
      variables.append(row);
    }
    const changed = one(".kit-changed");
    if (changed) variables.scrollTop = changed.offsetTop + changed.offsetHeight - variables.clientHeight + 4;
  }

  let at = 0;
  const show = (number) => {
    at = Math.max(0, Math.min(pages.length - 1, number));
    const [listing, line, lastLine, , story, trail, rows, characters, scene, mayLoop] = pages[at];
    const isLast = at === pages.length - 1;
    slider.value = String(at + 1);
    one(".kit-count").textContent = `${at + 1} / ${pages.length}`;
    one(".kit-story").textContent = shared[story];
    one(".kit-story").classList.toggle("kit-unseen", isLast);
    if (isLast) one(".kit-story").append(" ", ending.textContent);
    root.classList.toggle("kit-ended", isLast);
    ending.style.display = isLast ? "" : "none";
    one(".kit-trail").textContent = shared[trail];
    for (const button of root.querySelectorAll("[data-go]"))
      button.setAttribute("aria-disabled", `${isLast}`);
    one("[data-go=back]").setAttribute("aria-disabled", `${at === 0}`);
    showCode(shared[listing], line, lastLine, mayLoop);
    showVariables(shared[rows].map((row) => shared[row]));
    if (svg) {
      const [words, ...used] = shared[scene];
      svg.replaceChildren(definitions, ...used.map((shape) => shapes[shape]));
      picture.setAttribute("aria-label", words);
    }
    if (printed) {
      one(".kit-output").textContent = isLast ? printed : [...printed].slice(0, characters).join("");
      one(".kit-output").scrollTop = one(".kit-output").scrollHeight;
    }
  };

  // The nearest step in this direction that is not inside a call made from here.
  const depth = (number) => pages[number][3];
  const past = (direction) => {
    let number = at + direction;
    while (pages[number] && depth(number) > depth(at)) number += direction;
    return number;
  };
  const byKey = {
    ArrowLeft: () => show(at - 1),
    ArrowRight: () => show(at + 1),
    ArrowUp: () => show(past(-1)),
    ArrowDown: () => show(past(1)),
    Home: () => show(0),
    End: () => show(pages.length - 1),
  };
  const byButton = { back: byKey.ArrowLeft, next: byKey.ArrowRight, over: byKey.ArrowDown, end: byKey.End };
  for (const [go, move] of Object.entries(byButton)) one(`[data-go=${go}]`)?.addEventListener("click", move);
  slider.addEventListener("input", () => show(Number(slider.value) - 1));
  root.tabIndex = -1;
  root.addEventListener("keydown", (event) => {
    if (!byKey[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    // A list that is too long for its box keeps the keys that scroll it.
    const list = [code, variables].find((each) => each === event.target);
    if (list && list.scrollHeight > list.clientHeight && /Up|Down/.test(event.key)) return;
    event.preventDefault();
    byKey[event.key]();
  });
  show(0);
})(document.currentScript?.parentElement);
