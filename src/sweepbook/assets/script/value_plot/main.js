// A readout's plot: its value across one control, with the other controls as they stand.

/** @import {Illustration, Store} from "../types.js" */
import { find, findAll } from "../page/dom.js";
import { pathsOf, profile } from "./plot.js";

const { cloneTemplate, visibleText, word } = sweepbook;

const RETRY_MS = 2000;
const DRAG_PIXELS = 8;
const LABEL_GAP = 8;
/** @type {Record<string, number>} */
const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };

/** The plot that each illustration has open. @type {Map<Illustration, ValuePlot>} */
const openPlots = new Map();

/** A label at a fraction of an axis. @param {string} text @param {number} at */
function tickLabel(text, at) {
  const element = Object.assign(document.createElement("span"), { textContent: text });
  element.style.setProperty("--at", String(at));
  return element;
}

class ValuePlot {
  /** The line's height at each stop, once it is drawn. @type {(number | null)[] | null} */
  heights = null;
  /** Names the control and the other controls' stops of the line that is drawn or on its way. */
  lineKey = "";
  element = cloneTemplate("glance");
  area = find(this.element, ".glance-area");
  listening = new AbortController();

  /** @param {Illustration} ill Its stores have loaded. @param {HTMLElement} button */
  constructor(ill, button) {
    const readout = /** @type {HTMLElement} */ (button.closest(".readout"));
    this.ill = ill;
    this.values = /** @type {Store} */ (ill.values);
    this.texts = /** @type {Store} */ (ill.texts);
    this.button = button;
    this.name = String(readout.dataset.name);
    this.slot = String(find(readout, "[data-slot]").dataset.slot);
    this.label = visibleText(find(readout, "dt"));
    this.axis = this.offerAxes();
    find(this.element, "strong").textContent = this.label;
    this.listen();
    button.setAttribute("aria-expanded", "true");
    readout.parentElement?.after(this.element);
  }

  /** List the controls, and return the one to begin with: a slider that the value depends on, and the active one if it is such. */
  offerAxes() {
    const { controls, fields, activeAxis } = this.ill;
    const axes = [...controls.keys()].filter((axis) => controls[axis].slugs.length > 1);
    const shape = this.values.groups.find(({ names }) => names.includes(this.name))?.shape ?? [];
    /** @param {number} axis */
    const merit = (axis) => 4 * Number(shape[axis] > 1) + 2 * Number(fields[axis].matches(".slider")) + Number(axis === activeAxis);
    const first = axes.reduce((best, axis) => (merit(axis) > merit(best) ? axis : best));
    const select = /** @type {HTMLSelectElement} */ (find(this.element, "select"));
    select.append(...axes.map((axis) => new Option(controls[axis].label, String(axis), false, axis === first)));
    select.onchange = () => {
      this.axis = Number(select.value);
      this.update();
    };
    if (axes.length === 1) select.replaceWith(controls[first].label);
    return first;
  }

  listen() {
    const { area, ill } = this;
    ill.root.addEventListener("shown", () => this.update(), { signal: this.listening.signal });
    find(this.element, ".close").onclick = () => this.close(true);
    /** @param {MouseEvent} event */
    const stopAt = ({ clientX }) => {
      const { left, width } = area.getBoundingClientRect();
      return this.clamp(Math.round(((clientX - left) / width) * this.last));
    };
    area.onclick = (event) => this.go(stopAt(event));
    let [pressedAt, dragging] = [0, false];
    area.onpointerdown = (event) => {
      [pressedAt, dragging] = [event.clientX, false];
      area.setPointerCapture(event.pointerId);
    };
    area.onpointermove = (event) => {
      // A finger that sets out to scroll the page must not move the control.
      dragging = event.buttons > 0 && (dragging || Math.abs(event.clientX - pressedAt) > DRAG_PIXELS);
      if (dragging) this.go(stopAt(event));
      else this.pointAt(stopAt(event));
    };
    area.onpointerleave = () => this.pointAt(ill.shown[this.axis]);
    this.element.onkeydown = (event) => {
      const step = KEY_STEPS[event.key];
      if (event.key === "Escape") this.close(true);
      else if (step && event.target === area) this.go(this.clamp(ill.state[this.axis] + step));
      else return;
      event.preventDefault();
    };
  }

  get last() {
    return this.ill.controls[this.axis].slugs.length - 1;
  }

  /** @param {number} stop */
  clamp(stop) {
    return Math.max(0, Math.min(stop, this.last));
  }

  /** @param {number} stop */
  go(stop) {
    this.ill.activeAxis = this.axis;
    this.ill.go(this.ill.state.with(this.axis, stop));
  }

  /** A move along the plot's own control moves only the marker; any other needs a new line. */
  async update() {
    const { axis, last, texts, values } = this;
    const base = this.ill.shown;
    const key = String(base.with(axis, NaN));
    if (key === this.lineKey) return this.pointAt(base[axis]);
    this.lineKey = key;
    this.heights = null;
    this.element.setAttribute("aria-busy", "true");
    find(this.element, ".glance-reading").textContent = word("loading");
    try {
      const items = [];
      for (let stop = 0; stop <= last; stop++) {
        const state = base.with(axis, stop);
        items.push((values.get(state) ?? (await values.at(state)))[this.name]);
      }
      const line = profile(items);
      const labels = await Promise.all(line.labelled.map(async (stop) => (await texts.at(base.with(axis, stop)))[this.slot]));
      if (key === this.lineKey) this.draw(line, labels);
    } catch {
      if (key !== this.lineKey) return;
      this.lineKey = "";
      find(this.element, ".glance-reading").textContent = word("load_failed");
      setTimeout(() => this.element.isConnected && this.update(), RETRY_MS);
    }
  }

  /** @param {ReturnType<typeof profile>} profile @param {string[]} labels The values at the profile's `labelled` stops. */
  draw({ heights, labelled, log, steps }, labels) {
    const { ill, axis, last, area, element } = this;
    const control = ill.controls[axis];
    this.heights = heights;
    const { line, dots } = pathsOf(heights, ill.fields[axis].matches(".slider") && !steps);
    find(element, ".glance-line").setAttribute("d", line);
    find(element, ".glance-dots").setAttribute("d", dots);
    find(element, ".glance-y").replaceChildren(...labelled.map((stop, at) => tickLabel(labels[at], heights[stop] ?? 0.5)));
    const row = find(element, ".glance-x");
    // Labels stand at equal steps, where the number of stops allows it.
    const even = [5, 4, 6, 3].find((parts) => last % parts === 0) ?? Math.min(last, 4);
    for (const parts of [even, 2, 1]) {
      const stops = new Set(Array.from({ length: parts + 1 }, (_, at) => Math.round((at * last) / parts)));
      row.replaceChildren(...[...stops].map((stop) => tickLabel(control.texts[stop], stop / last)));
      const boxes = findAll(row, "span").map((label) => label.getBoundingClientRect());
      if (boxes.slice(1).every((box, at) => box.left > boxes[at].right + LABEL_GAP)) break;
    }
    find(element, ".glance-log").hidden = !log;
    area.setAttribute("aria-label", word("glance_plot", { name: this.label, control: control.label }));
    area.setAttribute("aria-valuemax", String(last));
    element.setAttribute("aria-busy", "false");
    this.pointAt(ill.shown[axis]);
  }

  /** Put the marker at the state that is shown, and read out the value at `stop`, where the pointer may be. @param {number} stop */
  pointAt(stop) {
    const { ill, axis, area, heights } = this;
    if (!heights) return;
    /** @param {number} at */
    const reading = (at) => {
      const value = this.texts.get(ill.shown.with(axis, at))?.[this.slot] ?? "…";
      return word("glance_reading", { stop: ill.controls[axis].texts[at], value });
    };
    const now = ill.shown[axis];
    area.style.cssText = `--x: ${now / this.last}; --y: ${heights[now] ?? 0}; --pointed: ${stop / this.last}`;
    find(area, ".glance-now").hidden = heights[now] === null;
    area.setAttribute("aria-valuenow", String(now));
    area.setAttribute("aria-valuetext", reading(now));
    find(this.element, ".glance-reading").textContent = reading(stop);
  }

  /** @param {boolean} refocus */
  close(refocus) {
    this.listening.abort();
    this.element.remove();
    this.button.setAttribute("aria-expanded", "false");
    if (refocus) this.button.focus();
    openPlots.delete(this.ill);
  }
}

/** Open a readout's plot in place of any other, or close it. @param {Illustration} ill @param {HTMLElement} button */
async function toggle(ill, button) {
  await Promise.all([ill.ready(), ill.loadValues()]);
  const before = openPlots.get(ill);
  before?.close(false);
  if (before?.button === button) return;
  const plot = new ValuePlot(ill, button);
  openPlots.set(ill, plot);
  await plot.update();
  plot.area.focus({ preventScroll: true });
  plot.element.scrollIntoView({ block: "nearest" });
}

document.currentScript.data = { toggle };
