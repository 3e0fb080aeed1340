// One illustration. Its inputs are the truth; text and figure follow them together, or not at all.

import { named, readAddress, setAddress } from "./address.js";
import { loadOnce, page, say } from "./load.js";
import { fetchAhead, Store } from "./store.js";
import { LiveText, spoken } from "./text.js";
import { loadTool } from "./tools.js";

/** @typedef {{name: string, label: string, slugs: string[], texts: string[]}} Control */

const SETTLE_MS = 600;

/** @param {number} failures */
const retryDelay = (failures) => Math.min(500 * 2 ** failures, 8000);

/** @param {State | null} a @param {State | null} b */
export const same = (a, b) => String(a) === String(b);

export class Illustration {
  /** @param {{id: string, text: string, figure: string, values: string, code?: string}} urls */
  constructor(urls) {
    this.id = urls.id;
    this.urls = urls;
    this.root = document.getElementById(this.id);
    this.fields = [...this.root.querySelectorAll(".control")];
    this.defaults = this.fields.map((field) => Number(field.dataset.default));
    this.notice = this.root.querySelector(".notice");
    this.text = new LiveText(this.root);
    /** The state that text and figure show. @type {State} */
    this.shown = this.defaults;
    /** @type {State | null} */
    this.pinned = null;
    this.pinPrefix = `${this.id}--pin`;
    /** While Play runs, this stops it. @type {AbortController | null} */
    this.playing = null;
    /** What the reader is being told, by its subject. */
    this.notes = {};
    /** Whether the address names a state that the inputs have not been set to yet. */
    this.linked = named(this.id).length + named(this.pinPrefix).length > 0;
    this.failures = 0;
    /** @type {(() => void)[]} */
    this.waiting = [];
    this.root.addEventListener("input", (event) => this.onInput(event));
    this.root.addEventListener("change", (event) => this.onInput(event));
    this.root.addEventListener("click", (event) => this.onClick(event));
    this.root.querySelector(".controls")?.addEventListener("submit", (event) => event.preventDefault());
  }

  /** @returns {State} */
  get state() {
    return this.fields.map((field) => {
      const inputs = [...field.querySelectorAll("input, select")];
      const [input] = inputs;
      if (input.type === "radio")
        return Math.max(
          0,
          inputs.findIndex((radio) => radio.checked),
        );
      return input.type === "checkbox" ? Number(input.checked) : (input.selectedIndex ?? Number(input.value));
    });
  }

  /** @param {State} state */
  setInputs(state) {
    this.fields.forEach((field, axis) => {
      const inputs = field.querySelectorAll("input, select");
      const [input] = inputs;
      if (input.type === "radio") inputs[state[axis]].checked = true;
      else if (input.type === "checkbox") input.checked = state[axis] === 1;
      else if (input.type === "range") input.value = state[axis];
      else input.selectedIndex = state[axis];
    });
  }

  /** Go to a state, as if the reader had. @param {State} state */
  go(state) {
    this.playing?.abort();
    this.setInputs(state);
    this.moved();
  }

  /** @param {Event} event */
  onInput(event) {
    const axis = this.fields.indexOf(event.target.closest(".control"));
    if (axis < 0) return;
    this.inHand = axis;
    this.moved();
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const link = event.target.closest("[data-state]");
    if (event.target.closest(".pin")) this.pin(this.pinned ? null : this.state);
    if (event.target.closest(".reset")) {
      this.go(this.defaults);
      if (this.pinned) this.pin(null);
    }
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.follow(link);
    if (link.matches("a")) this.root.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} link */
  follow(link) {
    this.go(link.dataset.state.split(",").filter(Boolean).map(Number));
  }

  /** Pin a state, or none. Until its frames are here the page shows nothing of it. @param {State | null} state */
  async pin(state, failures = 0) {
    this.pinned = state;
    this.root.querySelector(".pin").setAttribute("aria-pressed", state !== null);
    if (!state) this.tell("pin", "");
    try {
      const tool = loadTool("pin");
      await Promise.all([tool, this.ready().then(() => setAddress(this.pinPrefix, this.controls, this.pinned))]);
      await (await tool).show(this);
      this.tell("pin", "");
    } catch {
      if (!state || state !== this.pinned) return;
      this.tell("pin", say("pin_failed"));
      setTimeout(() => state === this.pinned && this.pin(state, failures + 1), retryDelay(failures + 1));
    }
  }

  /** Resolves once text and figure show what the controls say. */
  ready() {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.update();
    });
  }

  /** Fetch the index of the value table, and make `values` from it. */
  async loadValues() {
    const index = await loadOnce(this.urls.values);
    this.values ??= new Store(index);
    return index;
  }

  /** A state in words. @param {State} state */
  describe(state) {
    return this.controls.map(({ label, texts }, axis) => `${label}: ${texts[state[axis]]}`).join(" · ");
  }

  moved() {
    this.linked = false;
    this.touched = true;
    this.tell("link", "");
    this.update();
  }

  /** @param {"link" | "load" | "pin"} subject @param {string} message */
  tell(subject, message) {
    if ((this.notes[subject] ?? "") === message) return;
    this.notes[subject] = message;
    this.notice.textContent = Object.values(this.notes).join(" ").trim();
  }

  /** Show the inputs' state if all that it needs is here; otherwise fetch that and come back. */
  update() {
    const state = this.state;
    if (this.controls) this.label(state);
    const text = this.texts?.get(state);
    const frame = this.figure && this.frames.get(state);
    if (text && frame) return this.show(state, text, frame);
    const stale = this.linked || !same(state, this.shown);
    this.root.setAttribute("aria-busy", stale);
    this.root.classList.toggle("failed", stale && this.failures > 0);
    this.pending ??= this.fetch().then(
      () => {
        this.pending = null;
        this.tell("load", "");
        this.failures = 0;
        this.update();
      },
      () => {
        this.failures += 1;
        this.tell("load", say("load_failed"));
        // While `pending` stands this only marks the page, and starts no fetch.
        this.update();
        setTimeout(() => this.retry(), retryDelay(this.failures));
      },
    );
  }

  retry() {
    this.pending = null;
    this.update();
  }

  async fetch() {
    const hasPanels = this.root.querySelector(".panel");
    await Promise.all([
      loadOnce(this.urls.text).then((index) => {
        if (!this.texts) this.meet(index);
        return this.texts.load(this.state);
      }),
      Promise.all([loadOnce(this.urls.figure), loadOnce(this.urls.text)]).then(async ([index]) => {
        this.frames ??= new Store(index);
        await this.frames.load(this.state);
      }),
      loadOnce(page.scripts.figure),
      hasPanels && loadOnce(page.scripts.plotly),
    ]);
    this.figure ??= new (await loadOnce(page.scripts.figure)).Figure(this.root);
  }

  /** Learn the controls' stops, and with them the state that the address names. */
  meet(index) {
    /** @type {Control[]} */
    this.controls = index.controls;
    this.texts = new Store(index);
    const pin = named(this.pinPrefix).length && readAddress(this.pinPrefix, this.controls, this.defaults);
    if (this.linked) {
      const { state, notes } = readAddress(this.id, this.controls, this.defaults);
      this.linked = false;
      this.setInputs(state);
      this.linkNotes = notes.concat(pin.notes ?? []).join(" ");
    }
    if (pin && !this.pinned && this.root.querySelector(".pin")) this.pin(pin.state);
    this.update();
  }

  /** The controls' own readings and the address never lag. @param {State} state */
  label(state) {
    if (same(state, this.labelled)) return;
    this.labelled = state;
    this.fields.forEach((field, axis) => {
      const text = this.controls[axis].texts[state[axis]];
      const range = field.querySelector("[type=range]");
      if (!range || range.getAttribute("aria-valuetext") === text) return;
      range.setAttribute("aria-valuetext", text);
      field.querySelector(".reading").textContent = text;
    });
    setAddress(this.id, this.controls, same(state, this.defaults) ? null : state);
  }

  show(state, text, frame) {
    if (this.linkNotes) this.tell("link", this.linkNotes);
    this.linkNotes = "";
    if (this.root.getAttribute("aria-busy") === "true") this.root.setAttribute("aria-busy", false);
    if (this.root.classList.contains("failed")) this.root.classList.remove("failed");
    for (const resolve of this.waiting.splice(0)) resolve();
    if (this.drawn && same(state, this.shown)) return;
    this.drawn = true;
    this.shown = state;
    // Plotly measures the page, so the text changes after it, and the page is laid out only once.
    this.figure.show(frame);
    this.text.show(text);
    for (const reading of this.root.querySelectorAll("[data-setting]")) {
      reading.textContent = this.controls[reading.dataset.setting].texts[state[reading.dataset.setting]];
    }
    this.text.describe();
    this.root.dispatchEvent(new CustomEvent("shown"));
    this.settle();
    this.lookAhead();
  }

  /** During a drag, fetch along that control. What the others reach changes with each stop, so it waits for a rest. */
  lookAhead() {
    const fetch = (others) => fetchAhead([this.texts, this.frames], this.state, this.inHand, others);
    this.alongDrag ??= setTimeout(() => {
      this.alongDrag = null;
      fetch(this.inHand === undefined);
    }, 100);
    clearTimeout(this.atRest);
    this.atRest = setTimeout(() => fetch(true), 200);
  }

  /** A screen reader hears the sentence once the control has come to rest. */
  settle() {
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      const sentence = this.root.querySelector(".sentence");
      if (this.touched && sentence && !this.playing) this.root.querySelector(".announcer").textContent = spoken(sentence).trim();
    }, SETTLE_MS);
  }
}
