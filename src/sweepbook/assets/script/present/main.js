// Present: one illustration on the whole screen. The element itself moves there, so all its tools go on working.

/** @import {Illustration} from "../types.js" */
import { closest, find, findAll } from "../page/dom.js";
import { fitToScreen } from "./fit.js";

const { cloneTemplate, illustrations, word } = sweepbook;

const html = document.documentElement;

class Presentation {
  /** @param {Illustration} first */
  constructor(first) {
    this.ill = first;
    this.element = document.body.appendChild(cloneTemplate("presentation"));
    this.turnButtons = findAll(this.element, "[data-step]");
    /** It keeps the illustration's place in the page. */
    this.placeholder = document.createComment("");
    this.listening = new AbortController();
    const { signal } = this.listening;
    const fit = () => requestAnimationFrame(() => signal.aborted || fitToScreen(this.element));
    // A pin, a readout's plot or a longer sentence each take room from the figure.
    this.sizes = new ResizeObserver(fit);
    addEventListener("resize", fit, { signal });
    addEventListener("keydown", (event) => this.onKey(event), { signal });
    // A browser keeps for itself the Escape that leaves the full screen.
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.end(), { signal });
    for (const button of this.turnButtons) button.onclick = () => this.turn(Number(button.dataset.step));
    find(this.element, ".close").onclick = () => this.end();
    html.classList.add("presenting");
    this.show(first);
    // Where it is refused, as on an iPhone, the window will do.
    html.requestFullscreen?.().catch(() => {});
  }

  putBack() {
    this.sizes.disconnect();
    this.ill.playing?.abort();
    this.placeholder.replaceWith(this.ill.root);
  }

  /** @param {Illustration} ill */
  show(ill) {
    this.ill = ill;
    ill.root.replaceWith(this.placeholder);
    this.element.append(ill.root);
    try {
      history.replaceState(history.state, "", `#${ill.id}`);
    } catch {
      // A frame may have no address.
    }
    const place = illustrations.indexOf(ill);
    find(this.element, ".place").textContent = word("present_place", { number: place + 1, count: illustrations.length });
    for (const button of this.turnButtons) button.toggleAttribute("disabled", !illustrations[place + Number(button.dataset.step)]);
    fitToScreen(this.element);
    this.sizes.observe(ill.root);
    ill.update();
    this.element.scrollTo(0, 0);
    const slider = ill.fields.findIndex((field) => field.matches(".slider"));
    this.focusControl(Math.max(0, slider));
  }

  /** @param {number} axis */
  focusControl(axis) {
    const field = this.ill.fields[axis];
    this.ill.activeAxis = field && axis;
    const input = field && (find(field, "[type=radio]:checked") ?? find(field, "input, select"));
    (input ?? this.element).focus({ preventScroll: true });
  }

  /** Go to the next illustration, or the one before. @param {number} step */
  turn(step) {
    const next = illustrations[illustrations.indexOf(this.ill) + step];
    if (!next) return;
    this.putBack();
    this.show(next);
  }

  /** The control that has the focus, or else the one that had it last. */
  get axis() {
    const focused = this.ill.fields.findIndex((field) => field.contains(document.activeElement));
    return focused < 0 ? (this.ill.activeAxis ?? 0) : focused;
  }

  /** @param {number} stops */
  move(stops) {
    const { ill, axis } = this;
    if (!ill.controls[axis]) return;
    this.focusControl(axis);
    ill.go(ill.state.with(axis, Math.max(0, Math.min(ill.state[axis] + stops, ill.controls[axis].slugs.length - 1))));
    // Another radio button may be the checked one now.
    this.focusControl(axis);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const { fields, root } = this.ill;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowRight: () => this.move(stride),
      ArrowLeft: () => this.move(-stride),
      ArrowDown: () => this.focusControl((this.axis + 1) % fields.length),
      ArrowUp: () => this.focusControl((this.axis + fields.length - 1) % fields.length),
      PageDown: () => this.turn(1),
      PageUp: () => this.turn(-1),
      n: () => this.turn(1),
      p: () => this.turn(-1),
      " ": closest(event, "button, select, [type=checkbox]") ? null : () => find(root, ".play")?.click(),
      Escape: () => this.end(),
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  end() {
    this.listening.abort();
    this.putBack();
    this.element.remove();
    html.classList.remove("presenting");
    html.style.removeProperty("--magnify");
    const { root } = this.ill;
    const comeBack = () => {
      find(root, ".figure").scrollIntoView({ block: "center" });
      find(root, ".more").focus({ preventScroll: true });
    };
    comeBack();
    if (document.fullscreenElement) document.exitFullscreen().then(comeBack, () => {});
  }
}

document.currentScript.data = { start: (/** @type {Illustration} */ ill) => new Presentation(ill) };
