// Dragging a point on a figure. It moves the point's sliders to the stops that bring it nearest the pointer.

/** @import {Illustration, State} from "../types.js" */
/** @import {Figure} from "../figure/main.js" */
/** @import {MarkPanel} from "../figure/panel.js" */

const { loadOnce } = sweepbook;

/**
 * One coordinate of a point in every state, in drawn coordinates. `shape` is 1 for a control that does not move it.
 * @typedef {{shape: number[], data: (number | null)[]}} Places
 * `controls` are the positions of its sliders.
 * @typedef {{controls: number[], x: Places, y: Places}} HandleData
 */

/** @param {Places} places @param {State} state */
const placeIn = ({ shape, data }, state) =>
  data[shape.reduce((index, length, axis) => index * length + (length > 1 ? state[axis] : 0), 0)] ?? Number.NaN;

class Handle {
  /** @param {HandleData} data @param {MarkPanel} panel @param {Illustration} ill */
  constructor(data, panel, ill) {
    this.data = data;
    this.panel = panel;
    this.ill = ill;
    this.element = panel.area.appendChild(Object.assign(document.createElement("span"), { className: "handle" }));
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
    ill.root.addEventListener("shown", () => this.#place());
    this.#place();
  }

  /** Where the point is in a state, as shares of these axes from the top left. @param {State} state */
  #shares(state, { x, y } = this.panel.state.axes) {
    return [(placeIn(this.data.x, state) - x.start) / x.span, 1 - (placeIn(this.data.y, state) - y.start) / y.span];
  }

  #place() {
    const [left, top] = this.#shares(this.ill.shown);
    const isShown = [left, top].every((share) => share > -0.01 && share < 1.01);
    Object.assign(this.element.style, { left: `${100 * left}%`, top: `${100 * top}%`, visibility: isShown ? "" : "hidden" });
  }

  /**
   * Something that moves the point to a place on the screen. The axes are taken as they are now, so that one which
   * follows the state does not run from the pointer.
   */
  mover() {
    const { ill, panel } = this;
    const { axes } = panel.state;
    const box = panel.area.getBoundingClientRect();
    const stops = (states, axis) => states.flatMap((state) => ill.controls[axis].slugs.map((_, stop) => state.with(axis, stop)));
    const candidates = this.data.controls.reduce(stops, [ill.state]).map((state) => {
      const [left, top] = this.#shares(state, axes);
      return { state, x: box.left + left * box.width, y: box.top + top * box.height };
    });
    return (/** @type {number} */ x, /** @type {number} */ y) => {
      const now = String(ill.state);
      // Of states that put the point in one place, the present one stays.
      const distance = (each) => Math.hypot(each.x - x, each.y - y) - (String(each.state) === now ? 1e-6 : 0);
      const best = candidates.reduce((a, b) => (distance(b) < distance(a) || Number.isNaN(distance(a)) ? b : a));
      ill.activeAxis = this.data.controls[0];
      if (String(best.state) !== now) ill.go(best.state);
    };
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    if (start.button) return;
    start.preventDefault();
    const { element } = this;
    const { left, top, width, height } = element.getBoundingClientRect();
    const [right, down] = [left + width / 2 - start.clientX, top + height / 2 - start.clientY];
    const move = this.mover();
    element.setPointerCapture(start.pointerId);
    element.onpointermove = ({ clientX, clientY }) => move(clientX + right, clientY + down);
    element.onlostpointercapture = () => {
      element.onpointermove = null;
    };
  }
}

/** @param {HTMLElement} plot @param {Illustration} ill */
async function start(plot, ill) {
  await ill.ready();
  const figure = /** @type {Figure} */ (ill.figure);
  const panel = figure.panels.find((each) => each.plot === plot);
  /** @type {HandleData[]} */
  const all = await loadOnce(figure.frame[`${panel.number}.handles`]);
  const [first, second] = all.map((data) => new Handle(data, panel, ill));
  // A lone point also goes where the reader clicks or taps.
  if (!second)
    panel.area.addEventListener("click", ({ target, clientX, clientY }) => target === first.element || first.mover()(clientX, clientY));
}

document.currentScript.data = { start };
