// One illustration. Its inputs are the truth; text and figure follow them together, or not at all.

/** @import {Figure, Frame, IllustrationSettings, State} from "../types.js" */
import { readAddress, setAddress } from "./address.js";
import { closest, findAll, visibleText } from "./dom.js";
import { readStop, setReading, setStop } from "./inputs.js";
import { loadOnce, persist, retryTime } from "./load.js";
import { isolated, page, word } from "./settings.js";
import { Status } from "./status.js";
import { cancelPrefetch, prefetch, Store } from "./store.js";
import { LiveText } from "./text.js";
import { loadTool } from "./tools.js";

/** The controls have come to rest when they have not moved for this long. */
const REST_MS = 400;
/** During a drag, what to fetch ahead is decided this often, and never before a move is painted. */
const DRAG_MS = 60;
/** How many states may be on their way at once. More than one, so that a request that stalls holds up no other state. */
const MOST_LOADING = 3;

/** @param {State | null} a @param {State | null} b */
const same = (a, b) => String(a) === String(b);

export class Illustration {
  /** @type {State | null} */
  pinned = null;
  /** While Play runs, this stops it. @type {AbortController | null} */
  playing = null;
  /** The control that the reader moved last. @type {number | undefined} */
  activeAxis;
  /** @type {Store | undefined} */
  texts;
  /** @type {Store | undefined} */
  frames;
  /** It is there once `loadValues` has resolved. @type {Store | undefined} */
  values;
  /** An illustration without panels never has one. @type {Figure | undefined} */
  figure;

  /** The states that are on their way. @type {Set<string>} */
  #loading = new Set();
  #failures = 0;
  /** Whether text and figure have been drawn by this script, and are not those that the HTML came with. */
  #drawn = false;
  #touched = false;
  /** Aborted by the next move. */
  #moved = new AbortController();
  #restTimer = 0;
  #dragTimer = 0;
  /** @type {Promise<unknown> | undefined} */
  #enhanced;
  /** Those who wait in `ready`. @type {((value?: unknown) => void)[]} */
  #waiting = [];

  /** @param {IllustrationSettings} settings */
  constructor(settings) {
    this.id = settings.id;
    this.pinPrefix = `${this.id}--pin`;
    this.urls = settings;
    this.controls = settings.controls;
    this.root = /** @type {HTMLElement} */ (document.getElementById(this.id));
    this.fields = findAll(this.root, ".control");
    this.defaults = this.fields.map((field) => Number(field.dataset.default));
    /** The state that text and figure show. */
    this.shown = this.defaults;
    this.text = new LiveText(this.root, this.controls);
    this.status = new Status(this.root);
    this.hasPanels = this.root.matches(":has(.panel)");
    for (const type of ["input", "change"]) this.root.addEventListener(type, (event) => this.#onInput(event));
    this.root.addEventListener("click", (event) => this.#onClick(event));
    this.root.querySelector(".controls")?.addEventListener("submit", (event) => event.preventDefault());
  }

  /** The state of the inputs. @returns {State} */
  get state() {
    return this.fields.map(readStop);
  }

  /** Take the state and the pin that the address names, and say whether it names either. */
  openAddress() {
    const { controls, defaults, fields } = this;
    /** @type {string[]} */
    const notes = [];
    const [linked, pinned] = [this.id, this.pinPrefix].map((prefix) => readAddress(prefix, controls, defaults, notes));
    // A control that the reader moved before this script came stays where it is.
    for (const [axis, stop] of linked?.entries() ?? []) if (readStop(fields[axis]) === defaults[axis]) setStop(fields[axis], stop);
    this.status.tell("link", notes.join(" "));
    if (pinned && this.root.querySelector(".pin")) this.pin(pinned);
    if (linked || this.root.matches(".stale") || !same(this.state, defaults)) this.update();
    return Boolean(linked ?? pinned);
  }

  /** Go to a state, as if the reader had. @param {State} state */
  go(state) {
    this.playing?.abort();
    this.move(state);
  }

  /** Like `go`, but Play keeps running. @param {State} state */
  move(state) {
    for (const [axis, field] of this.fields.entries()) setStop(field, state[axis]);
    this.#onMove();
  }

  /** Go to the state that an element names in `data-state`. @param {HTMLElement} link */
  follow(link) {
    this.go(String(link.dataset.state).split(",").map(Number));
  }

  /** @param {Event} event */
  #onInput(event) {
    const axis = this.fields.indexOf(/** @type {HTMLElement} */ (closest(event, ".control")));
    if (axis < 0) return;
    this.activeAxis = axis;
    this.#onMove();
  }

  /** @param {MouseEvent} event */
  #onClick(event) {
    const link = closest(event, "[data-state]");
    if (closest(event, ".pin")) this.pin(this.pinned ? null : this.state);
    if (closest(event, ".reset")) {
      this.go(this.defaults);
      if (this.pinned) this.pin(null);
    }
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.follow(link);
    if (link.matches("a")) this.root.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
  }

  #onMove() {
    this.#touched = true;
    this.#moved.abort();
    this.#moved = new AbortController();
    this.status.tell("link", "");
    this.update();
  }

  /** Pin a state, or none. Until its frames are here the page shows nothing of it. @param {State | null} state */
  async pin(state) {
    this.pinned = state;
    this.root.querySelector(".pin")?.setAttribute("aria-pressed", String(state !== null));
    setAddress(this.pinPrefix, this.controls, state);
    if (!state) this.status.tell("pin", "");
    await persist(async () => {
      if (state !== this.pinned) return;
      try {
        const [tool] = await Promise.all([loadTool("pin"), this.ready()]);
        await tool.show(this);
        this.status.tell("pin", "");
      } catch (error) {
        if (this.pinned) this.status.tell("pin", word("pin_failed"));
        throw error;
      }
    });
  }

  /** Resolves once text and figure show what the controls say. */
  ready() {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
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
    return this.controls.map(({ label, texts }, axis) => `${label}: ${isolated(texts[state[axis]])}`).join(" · ");
  }

  /** Show the inputs' state if all that it needs is here; otherwise fetch that and come back. */
  update() {
    const { state, controls, figure } = this;
    for (const [axis, field] of this.fields.entries()) setReading(field, controls[axis].texts[state[axis]]);
    setAddress(this.id, controls, same(state, this.defaults) ? null : state);
    const [text, frame] = [this.texts?.get(state), this.frames?.get(state)];
    if (text && frame && (!this.hasPanels || figure?.canShow())) return this.#show(state, text, frame);
    if (!same(state, this.shown)) this.status.wait();
    else if (this.root.matches("[aria-busy=true]")) this.status.clear();
    this.#request(state);
  }

  /** Load a state and then update, which tries again if the load failed. @param {State} state */
  async #request(state) {
    const key = String(state);
    if (this.#loading.has(key) || this.#loading.size >= MOST_LOADING) return;
    this.#loading.add(key);
    clearTimeout(this.#restTimer);
    try {
      await this.#load(state);
      this.#failures = 0;
    } catch {
      if (!this.#drawn || !same(this.state, this.shown)) this.status.fail();
      await retryTime(++this.#failures);
    }
    this.#loading.delete(key);
    this.update();
  }

  /** @param {State} state */
  async #load(state) {
    const { hasPanels, urls } = this;
    const loadText = async () => {
      this.texts ??= new Store(await loadOnce(urls.text));
      return this.texts.at(state);
    };
    const loadFrame = async () => {
      this.frames ??= new Store(hasPanels ? await loadOnce(urls.figure) : { groups: [] });
      return this.frames.at(state);
    };
    const loadFigure = async () => {
      const bundle = await loadOnce(page.scripts.figure);
      this.figure ??= /** @type {Figure} */ (new bundle.Figure(this.root));
      if (!this.figure.canShow()) await this.figure.prepare();
    };
    await Promise.all([loadText(), loadFrame(), hasPanels && loadFigure()]);
  }

  /** @param {State} state @param {Frame} text @param {Frame} frame */
  #show(state, text, frame) {
    const before = this.shown;
    const changed = !this.#drawn || !same(state, before);
    if (changed) {
      try {
        // A figure may measure the page, so the text changes after it, and the page is laid out only once.
        this.figure?.show(frame);
      } catch (error) {
        this.#drawn = false;
        this.status.wait();
        this.status.fail();
        throw error;
      }
      this.text.show(state, text);
      this.shown = state;
      this.#drawn = true;
    }
    this.status.clear();
    for (const resolve of this.#waiting.splice(0)) resolve();
    this.awaitRest();
    if (!changed) return;
    this.root.dispatchEvent(new CustomEvent("shown"));
    // A drag will go on along its control. A jump says nothing of the next move, so its neighbours wait for a rest.
    const axis = this.activeAxis ?? 0;
    const step = Math.abs(state[axis] - before[axis]);
    const dragged = step <= Math.max(2, this.controls[axis]?.slugs.length / 20) && same(state.with(axis, 0), before.with(axis, 0));
    if (!step || !dragged) return cancelPrefetch();
    this.#dragTimer ||= setTimeout(() => {
      this.#dragTimer = 0;
      this.#prefetch([axis]);
    }, DRAG_MS);
  }

  /** @param {number[]} axes */
  #prefetch(axes) {
    return prefetch(/** @type {Store[]} */ ([this.texts, this.frames]), this.shown, axes);
  }

  /** Once the controls rest: read the sentence to a screen reader; fetch exact pixels, the states around, and then Plotly. */
  awaitRest() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(async () => {
      const { figure, root } = this;
      if (this.playing || !this.#drawn || !same(this.state, this.shown)) return;
      const sentence = root.querySelector(".sentence");
      if (this.#touched && sentence) root.querySelector(".announcer")?.replaceChildren(visibleText(sentence).trim());
      const { signal } = this.#moved;
      await figure?.refine(signal);
      if (signal.aborted) return;
      await this.#prefetch([...this.fields.keys()].sort((a, b) => Number(b === this.activeAxis) - Number(a === this.activeAxis)));
      if (figure) this.#enhanced ??= persist(() => figure.enhance());
    }, REST_MS);
  }
}
