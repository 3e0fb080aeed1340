// The numbers under the pointer. They are the author's own, and never the corners of a shape.

/** @import {Axes, Axis} from "./axis.js" */
/** @import {MarkState, PanelState} from "./state.js" */
import { dateWriter, numberText } from "./unpack.js";

/** How near a point the pointer must be, in pixels. */
const REACH = 20;

/**
 * The pointer's place as shares of the axes, and the box's size.
 * @typedef {{across: number, up: number, width: number, height: number}} Pointer
 * The entries of a mark's arrays that the pointer picks, by their names. Of several picks the nearest wins.
 * @typedef {{distance: number, entry: (name: string) => number}} Pick
 */

/** @param {ArrayLike<number>} values @param {(at: number) => number} distanceOf */
function nearest(values, distanceOf) {
  let [index, distance] = [-1, Infinity];
  for (let at = 0; at < values.length; at++) {
    const own = distanceOf(at);
    if (own < distance) [index, distance] = [at, own];
  }
  return { index, distance };
}

/** @param {number} share @param {number} a @param {number} b */
const isBetween = (share, a, b) => share >= Math.min(a, b) && share <= Math.max(a, b);

/** The index of the row or column at a share of the axis, or -1. @param {MarkState} mark @param {string} name @param {Axis} axis @param {number} share */
function cellAt(mark, name, axis, share) {
  const centres = mark.array(name);
  const reach = Array.from(mark.array(`${name}_edges`) ?? centres, (value) => axis.share(value));
  const isOnGrid = reach.some((each) => each <= share) && reach.some((each) => each >= share);
  return isOnGrid ? nearest(centres, (at) => Math.abs(axis.share(centres[at]) - share)).index : -1;
}

/** @type {Record<string, (mark: MarkState, axes: Axes, pointer: Pointer) => Pick | false>} */
const PICKERS = {
  point(mark, axes, { across, up, width, height }) {
    const [x, y] = [mark.array("x"), mark.array("y")];
    const isShown = (a, b) => isBetween(a, -0.001, 1.001) && isBetween(b, -0.001, 1.001);
    const { index, distance } = nearest(x, (at) => {
      const [a, b] = [axes.x.share(x[at]), axes.y.share(y[at])];
      return isShown(a, b) ? Math.hypot((a - across) * width, (b - up) * height) : Infinity;
    });
    return distance < REACH && { distance, entry: () => index };
  },

  bar(mark, axes, { across, up, height }) {
    const [left, right, y] = ["left", "right", "y"].map((name) => mark.array(name));
    const zero = axes.y.isLog ? Number(axes.y.span < 0) : axes.y.share(0);
    const { index, distance } = nearest(y, (at) => {
      if (!isBetween(across, axes.x.share(left[at]), axes.x.share(right[at]))) return Infinity;
      return isBetween(up, zero, axes.y.share(y[at])) ? 0 : Math.abs(axes.y.share(y[at]) - up) * height;
    });
    return distance < REACH && { distance: REACH / 2 + distance, entry: () => index };
  },

  cell(mark, axes, { across, up }) {
    const [column, row] = [cellAt(mark, "x", axes.x, across), cellAt(mark, "y", axes.y, up)];
    const entry = (name) => (name === "x" ? column : name === "y" ? row : row * mark.array("x").length + column);
    return column >= 0 && row >= 0 && { distance: 2 * REACH, entry };
  },
};

/** `x, y`, and then whatever else the mark has there. @param {MarkState} mark @param {Pick} pick */
function numbersAt(mark, { entry }) {
  const texts = Object.fromEntries(
    mark.data.arrays.map(({ name, categories, date }) => {
      if (name === "rgb" && !mark.isComplete) return ["z", "…"];
      const [kept, at] = [mark.kept(name), entry(name)];
      const value = kept.values[at];
      if (name === "rgb") return ["z", kept.values.subarray(3 * at, 3 * at + 3).join(", ")];
      if (Number.isNaN(value)) return [name, "—"];
      return [name, categories ? categories[value] : date ? dateWriter(kept.values)(value) : numberText(kept, value)];
    }),
  );
  return `${texts.x}, ${texts.y}${texts.z ? `: ${texts.z}` : ""}${texts.low ? ` [${texts.low}, ${texts.high}]` : ""}`;
}

export class Hover {
  /** @type {Pointer | null} */
  #pointer = null;
  #tip = Object.assign(document.createElement("span"), { className: "hovertext" });
  #dot = Object.assign(document.createElement("span"), { className: "hover-dot" });

  /** @param {HTMLElement} area @param {() => PanelState | undefined} shown */
  constructor(area, shown) {
    this.area = area;
    this.shown = shown;
    const follow = (/** @type {PointerEvent} */ { clientX, clientY, target }) => {
      const { left, top, width, height } = area.getBoundingClientRect();
      const isHandle = target instanceof Element && target.matches(".handle");
      this.#pointer = isHandle ? null : { across: (clientX - left) / width, up: 1 - (clientY - top) / height, width, height };
      this.update();
    };
    const leave = () => {
      this.#pointer = null;
      this.update();
    };
    area.addEventListener("pointermove", follow);
    area.addEventListener("pointerdown", (event) => {
      follow(event);
      // A finger leaves as soon as it lifts, so its numbers stay until the next touch.
      if (event.pointerType === "touch") document.addEventListener("pointerdown", leave, { once: true, capture: true });
    });
    area.addEventListener("pointerleave", (event) => event.pointerType === "touch" || leave());
    area.addEventListener("pointercancel", leave);
  }

  /** Show what is under the pointer now. */
  update() {
    const [pointer, state] = [this.#pointer, this.shown()];
    const picks = (pointer && state ? state.stacked.reverse() : []).flatMap((mark) => {
      const pick = PICKERS[mark.data.hover]?.(mark, state.axes, pointer);
      return pick ? [{ mark, pick }] : [];
    });
    const [best] = picks.sort((a, b) => a.pick.distance - b.pick.distance);
    if (!best) {
      this.#tip.remove();
      return this.#dot.remove();
    }
    const { mark, pick } = best;
    const at = (name, axis) =>
      Math.max(0, Math.min(1, axis.share(mark.array(name)[pick.entry(mark.data.hover === "bar" ? "x" : name)]) || 0));
    const { x, y } = state.axes;
    const [across, up] = [mark.data.hover === "bar" ? (at("left", x) + at("right", x)) / 2 : at("x", x), at("y", y)];
    const place = { left: `${100 * across}%`, top: `${100 - 100 * up}%` };
    const label = state.labels[state.marks.indexOf(mark)];
    this.#tip.textContent = numbersAt(mark, pick);
    if (label) this.#tip.insertAdjacentHTML("beforeend", `\n${state.html(label)}`);
    Object.assign(this.#tip.style, place, { translate: `${-100 * across}% ${up > 0.7 ? "12px" : "calc(-100% - 12px)"}` });
    Object.assign(this.#dot.style, place);
    this.area.append(this.#dot, this.#tip);
  }
}
