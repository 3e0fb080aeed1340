// The sweep at a glance: one readout across one control, with the other controls as they stand.

import { pathsOf, profile } from "./plot.js";

const { part, say } = sweepbook;

const RETRY_MS = 2000;
const DRAG_PIXELS = 8;
const LABEL_GAP = 8;

class Glance {
  /** @param {Illustration} ill @param {HTMLElement} button */
  constructor(ill, button) {
    this.ill = ill;
    this.button = button;
    const readout = button.closest(".readout");
    this.name = readout.dataset.name;
    this.slot = readout.querySelector("[data-slot]").dataset.slot;
    this.label = readout.querySelector("dt").textContent;
    this.element = part("glance");
    this.find = (selector) => this.element.querySelector(selector);
    this.area = this.find(".glance-area");
    this.find("strong").textContent = this.label;
    this.listening = new AbortController();
    this.offerAxes();
    this.listen();
    button.setAttribute("aria-expanded", true);
    readout.parentNode.after(this.element);
  }

  /** Begin with a slider that the value depends on, and with the one in hand if it is such. */
  offerAxes() {
    const { controls, fields, inHand, values } = this.ill;
    const axes = [...controls.keys()].filter((axis) => controls[axis].slugs.length > 1);
    const shape = values.groups.find(({ names }) => names.includes(this.name)).shape;
    const merit = (axis) => 4 * (shape[axis] > 1) + 2 * fields[axis].matches(".slider") + (axis === inHand);
    this.axis = axes.reduce((best, axis) => (merit(axis) > merit(best) ? axis : best));
    const select = this.find("select");
    select.append(...axes.map((axis) => new Option(controls[axis].label, axis, false, axis === this.axis)));
    select.onchange = () => {
      this.axis = Number(select.value);
      this.update();
    };
    if (axes.length === 1) select.replaceWith(controls[this.axis].label);
  }

  listen() {
    const { area, ill } = this;
    ill.root.addEventListener("shown", () => this.update(), { signal: this.listening.signal });
    this.find(".close").onclick = () => this.close(true);
    const stopAt = ({ clientX }) => {
      const { left, width } = area.getBoundingClientRect();
      return this.within(Math.round(((clientX - left) / width) * this.last));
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
      else this.mark(stopAt(event));
    };
    area.onpointerleave = () => this.mark(ill.shown[this.axis]);
    this.element.onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity }[event.key];
      if (event.key === "Escape") this.close(true);
      else if (step && event.target === area) this.go(this.within(ill.state[this.axis] + step));
      else return;
      event.preventDefault();
    };
  }

  get last() {
    return this.ill.controls[this.axis].slugs.length - 1;
  }

  within(stop) {
    return Math.max(0, Math.min(stop, this.last));
  }

  go(stop) {
    this.ill.inHand = this.axis;
    this.ill.go(this.ill.state.with(this.axis, stop));
  }

  /** A move along the plot's own control moves only the marker; any other needs a new line. */
  async update() {
    const { ill, axis } = this;
    const base = ill.shown;
    const key = String(base.with(axis, "*"));
    if (key === this.key) return this.mark(base[axis]);
    this.key = key;
    this.heights = null;
    this.element.setAttribute("aria-busy", true);
    try {
      const items = [];
      for (let stop = 0, { last } = this; stop <= last; stop++) {
        const state = base.with(axis, stop);
        items.push((ill.values.get(state) ?? (await ill.values.at(state)))[this.name]);
      }
      const plotted = profile(items);
      const frames = await Promise.all(plotted.labelled.map((stop) => ill.texts.at(base.with(axis, stop))));
      if (key === this.key)
        this.draw(
          plotted,
          frames.map((frame) => frame[this.slot]),
        );
    } catch {
      if (key !== this.key) return;
      this.key = null;
      this.find(".glance-reading").textContent = say("load_failed");
      setTimeout(() => this.element.isConnected && this.update(), RETRY_MS);
    }
  }

  draw({ heights, labelled, log, steps }, labels) {
    const { ill, axis, last, area } = this;
    const control = ill.controls[axis];
    this.heights = heights;
    const { line, dots } = pathsOf(heights, ill.fields[axis].matches(".slider") && !steps);
    this.find(".glance-line").setAttribute("d", line);
    this.find(".glance-dots").setAttribute("d", dots);
    const tick = (text, at) => {
      const element = Object.assign(document.createElement("span"), { textContent: text });
      element.style.setProperty("--at", at);
      return element;
    };
    this.find(".glance-y").replaceChildren(...labelled.map((stop, at) => tick(labels[at], heights[stop] ?? 0.5)));
    const row = this.find(".glance-x");
    // Labels stand at equal steps, where the number of stops allows it.
    const even = [5, 4, 6, 3].find((parts) => last % parts === 0) ?? Math.min(last, 4);
    for (const parts of [even, 2, 1]) {
      const stops = new Set(Array.from({ length: parts + 1 }, (_, at) => Math.round((at * last) / parts)));
      row.replaceChildren(...[...stops].map((stop) => tick(control.texts[stop], stop / last)));
      const boxes = [...row.children].map((label) => label.getBoundingClientRect());
      if (boxes.slice(1).every((box, at) => box.left > boxes[at].right + LABEL_GAP)) break;
    }
    this.find(".glance-log").hidden = !log;
    area.setAttribute("aria-label", say("glance_plot", { name: this.label, control: control.label }));
    area.setAttribute("aria-valuemax", last);
    this.element.setAttribute("aria-busy", false);
    this.mark(ill.shown[axis]);
  }

  /** Put the marker at the state that is shown, and read out the value at `stop`, where the pointer may be. */
  mark(stop) {
    const { ill, axis, area, heights } = this;
    if (!heights) return;
    const reading = (at) => {
      const value = ill.texts.get(ill.shown.with(axis, at))?.[this.slot] ?? "…";
      return say("glance_reading", { stop: ill.controls[axis].texts[at], value });
    };
    const now = ill.shown[axis];
    area.style.cssText = `--x: ${now / this.last}; --y: ${heights[now] ?? 0}; --pointed: ${stop / this.last}`;
    this.find(".glance-now").hidden = heights[now] === null;
    area.setAttribute("aria-valuenow", now);
    area.setAttribute("aria-valuetext", reading(now));
    this.find(".glance-reading").textContent = reading(stop);
  }

  close(refocus) {
    this.listening.abort();
    this.element.remove();
    this.button.setAttribute("aria-expanded", false);
    if (refocus) this.button.focus();
    this.ill.glance = null;
  }
}

async function toggle(ill, button) {
  await Promise.all([ill.ready(), ill.loadValues()]);
  const before = ill.glance;
  before?.close(false);
  if (before?.button === button) return;
  const glance = (ill.glance = new Glance(ill, button));
  await glance.update();
  glance.area.focus({ preventScroll: true });
  glance.element.scrollIntoView({ block: "nearest" });
}

document.currentScript.data = { toggle };
