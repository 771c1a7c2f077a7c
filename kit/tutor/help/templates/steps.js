// Shows one step of a recording at a time. viewer.py writes the data.
((root) => {
  if (!root || root.querySelector(".kit-controls")) return;
  const one = (selector) => root.querySelector(selector);
  const { pages, shared, printed, loop, art } = JSON.parse(one("[type='application/json']").textContent);
  one(".kit-asleep").outerHTML = one("[type='text/html']").textContent;
  const slider = one("input"), code = one(".kit-code"), variables = one(".kit-variables");
  const ending = one(".kit-ending"), picture = one(".kit-picture");
  const element = (tag, className, ...children) => {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  };

  // A root of its own keeps the ids in this picture apart from those in the next.
  picture.attachShadow({ mode: "open" }).innerHTML = art;
  const svg = picture.shadowRoot.querySelector("svg");
  const [, definitions, ...shapes] = svg?.children ?? [];
  if (svg) svg.style.cssText = "display:block;width:100%;height:auto;max-height:340px";
  if (svg) svg.setAttribute("aria-hidden", "true");
  else picture.remove();
  if (!printed) one(".kit-printed").remove();
  if (!printed && !svg) one(".kit-right").remove();
  one(".kit-story").after(ending);

  // As high as the longest function, and a line that wraps, so that nothing jumps when a helper is called.
  code.style.height = `${19 * Math.max(...pages.map(([listing]) => shared[listing].length)) + 22}px`;

  let at = 0;
  const depth = (number) => pages[number][3];
  function show(number) {
    at = Math.max(0, Math.min(pages.length - 1, number));
    const [listing, line, lastLine, , story, trail, rows, characters, scene, mayLoop] = pages[at];
    const isLast = at === pages.length - 1;
    slider.value = at + 1;
    one(".kit-count").textContent = `${at + 1} / ${pages.length}`;
    one(".kit-story").textContent = shared[story];
    one(".kit-story").classList.toggle("kit-unseen", isLast);
    if (isLast) one(".kit-story").append(" ", ending.textContent);
    root.classList.toggle("kit-ended", isLast);
    ending.style.display = isLast ? "" : "none";
    one(".kit-trail").textContent = shared[trail];
    for (const button of root.querySelectorAll("[data-go]")) {
      button.setAttribute("aria-disabled", button.dataset.go === "back" ? at === 0 : isLast);
    }
    code.replaceChildren(...shared[listing].map(([n, text]) => {
      const look = n === line ? "kit-now" : n === lastLine ? "kit-last" : "";
      const circles = mayLoop && loop[0] <= n && n <= loop[1] ? " kit-loop" : "";
      return element("div", look + circles, element("span", "", n), element("span", "", text));
    }));
    const now = one(".kit-now");
    if (now && (now.offsetTop < code.scrollTop + 20 || now.offsetTop > code.scrollTop + code.clientHeight - 40)) {
      code.scrollTop = now.offsetTop - code.clientHeight / 2;
    }
    variables.replaceChildren(...shared[rows].map((row) => {
      const [name, text, changed] = shared[row];
      const mark = changed ? [element("i", "", variables.dataset.changed)] : [];
      return element("div", changed ? "kit-changed" : "", element("b", "", name), " = ", text, ...mark);
    }));
    const changed = one(".kit-changed");
    if (changed) variables.scrollTop = changed.offsetTop + changed.offsetHeight - variables.clientHeight + 4;
    if (svg) {
      const [words, ...used] = shared[scene];
      svg.replaceChildren(definitions, ...used.map((shape) => shapes[shape]));
      picture.setAttribute("aria-label", words);
    }
    if (printed) {
      one(".kit-output").textContent = [...printed].slice(0, isLast ? undefined : characters).join("");
      one(".kit-output").scrollTop = one(".kit-output").scrollHeight;
    }
  }

  const past = (direction) => {
    let number = at + direction;
    while (pages[number] && depth(number) > depth(at)) number += direction;
    return number;
  };
  const moves = {
    back: () => at - 1, next: () => at + 1, over: () => past(1), backOver: () => past(-1),
    start: () => 0, end: () => pages.length - 1,
  };
  const keys = {
    ArrowLeft: "back", ArrowRight: "next", ArrowDown: "over", ArrowUp: "backOver", Home: "start", End: "end",
  };
  slider.addEventListener("input", () => show(slider.value - 1));
  root.addEventListener("click", ({ target }) => target.dataset.go && show(moves[target.dataset.go]()));
  root.tabIndex = -1;
  root.addEventListener("keydown", (event) => {
    const scrolls = [code, variables].includes(event.target) && /Up|Down/.test(event.key);
    const isFull = event.target.scrollHeight > event.target.clientHeight;
    if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey || (scrolls && isFull)) return;
    event.preventDefault();
    show(moves[keys[event.key]]());
  });
  show(0);
})(document.currentScript?.parentElement);
