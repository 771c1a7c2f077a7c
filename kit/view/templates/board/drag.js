// What is dragged lies on a layer over the canvas, so it follows the pointer whatever Python is doing.

const GLIDE = 160; // ms, back to where it came from
const SETTLE = 90; // ms, in which the canvas takes over

export const prefersCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const holds = ([left, top, width, height], [x, y]) =>
  left <= x && x < left + width && top <= y && y < top + height;
/** @returns {[number, number]} */
const middleOf = ([left, top, width, height]) => [left + width / 2, top + height / 2];
const within = (value, most) => Math.min(Math.max(value, 0), most);
const placedAt = ([x, y], scale = 1) => `translate(${x}px, ${y}px) scale(${scale})`;

function addSvg(parent, name, attributes) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", name));
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function setBox(element, box) {
  for (const [n, name] of ["x", "y", "width", "height"].entries()) element.setAttribute(name, box[n]);
}

/** The picture of one thing in the air, and a ring round the target under it. */
function floating(/** @type {BoardParts} */ { board, canvas, scene }, image) {
  const { width, height } = scene();
  const layer = addSvg(board, "svg", { class: "kit-drag", viewBox: `0 0 ${width} ${height}` });
  layer.setAttribute("aria-hidden", "true");
  layer.style.cssText = `left: ${canvas.offsetLeft}px; top: ${canvas.offsetTop}px;
    width: ${canvas.offsetWidth}px; height: ${canvas.offsetHeight}px`;
  const ring = addSvg(layer, "rect", { rx: 14 });
  const thing = addSvg(layer, "image", { href: `data:image/svg+xml,${encodeURIComponent(image.svg)}` });
  setBox(thing, image.box);
  return {
    show([x, y], target) {
      thing.style.transform = placedAt([within(x, width), within(y, height)], 1.25);
      setBox(ring, target ?? [0, 0, 0, 0]);
    },
    /** Go from the page: on the spot, or by gliding `home`. */
    leave(home) {
      ring.remove();
      if (prefersCalm()) return layer.remove();
      const end = home ? { transform: placedAt(home) } : { opacity: 0 };
      const timing = { duration: home ? GLIDE : SETTLE, easing: "ease-out", fill: "forwards" };
      thing.animate([end], timing).onfinish = () => layer.remove();
    },
  };
}

/** The scene's drags. Python hears of each twice: as it leaves its place, and as it is dropped. */
export function dragsOf(/** @type {BoardParts} */ parts) {
  const { scene, send, hear } = parts;
  const find = (point) => scene().drags.find(({ box }) => holds(box, point));
  const unanswered = new Map();
  hear("dropped", ({ id, is_taken }) => {
    unanswered.get(id)?.(is_taken);
    unanswered.delete(id);
  });

  function take(point) {
    const drag = find(point);
    if (!drag) return undefined;
    const start = middleOf(drag.box);
    const picture = floating(parts, scene().images[drag.image]);
    const targetAt = (at) => (holds(drag.box, at) ? undefined : drag.targets.find((box) => holds(box, at)));
    let isLifted = false;
    let hasTravelled = false;
    picture.show(start);

    const drop = (target) => {
      const id = Math.random(); // every view of this board hears the answer
      const end = target ? middleOf(target) : null;
      if (isLifted) send({ event: "drop", id, start, end });
      if (!end) return picture.leave(start);
      picture.show(end, target);
      unanswered.set(id, (isTaken) => picture.leave(isTaken ? undefined : start));
    };
    return {
      moveTo(at) {
        if (!isLifted) send({ event: "lift", start });
        isLifted = true;
        hasTravelled ||= !holds(drag.box, at);
        picture.show(at, targetAt(at));
      },
      /** False if it never left its box: the hand has only pressed, if unsteadily. */
      dropAt(at) {
        // The game may have moved on in the meantime, as by Undo.
        const isOnOffer = find(start) !== undefined;
        drop(hasTravelled && isOnOffer ? targetAt(at) : undefined);
        return hasTravelled;
      },
      cancel: () => drop(undefined),
    };
  }
  return { take, isAt: (point) => find(point) !== undefined };
}
