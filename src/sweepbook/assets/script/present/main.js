// Present: one illustration on the whole screen. The element itself moves there, so all its tools go on working.

const { illustrations, part, say } = sweepbook;

const html = document.documentElement;
/** The screen on which the presentation is set in ordinary type. On a larger one, all of it grows in step. */
const NATURAL = [860, 590];

class Presentation {
  /** @param {Illustration} first */
  constructor(first) {
    this.element = document.body.appendChild(part("presentation"));
    this.gap = document.createComment("");
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("keydown", (event) => this.onKey(event), { signal });
    addEventListener("resize", () => this.magnify(), { signal });
    // A browser keeps for itself the Escape that leaves the full screen.
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.end(), { signal });
    for (const button of this.element.querySelectorAll("[data-step]")) button.onclick = () => this.turn(Number(button.dataset.step));
    this.element.querySelector(".close").onclick = () => this.end();
    html.classList.add("presenting");
    this.magnify();
    this.show(first);
    // Where it is refused, as on an iPhone, the window will do.
    html.requestFullscreen?.().catch(() => {});
  }

  magnify() {
    html.style.setProperty("--magnify", Math.max(1, Math.min(innerWidth / NATURAL[0], innerHeight / NATURAL[1])).toFixed(2));
  }

  putBack() {
    if (!this.ill) return;
    this.ill.playing?.abort();
    this.gap.replaceWith(this.ill.root);
  }

  /** @param {Illustration} ill */
  show(ill) {
    this.putBack();
    this.ill = ill;
    ill.root.replaceWith(this.gap);
    this.element.append(ill.root);
    try {
      history.replaceState(history.state, "", `#${ill.id}`);
    } catch {
      // A frame may have no address.
    }
    const place = illustrations.indexOf(ill);
    this.element.querySelector(".place").textContent = say("present_place", { number: place + 1, count: illustrations.length });
    for (const button of this.element.querySelectorAll("[data-step]"))
      button.disabled = !illustrations[place + Number(button.dataset.step)];
    ill.update();
    this.element.scrollTo(0, 0);
    this.take(
      Math.max(
        0,
        ill.fields.findIndex((field) => field.matches(".slider")),
      ),
    );
  }

  /** Give a control the keys. */
  take(axis) {
    const field = this.ill.fields[axis];
    const input = field?.querySelector("[type=radio]:checked") ?? field?.querySelector("input, select");
    this.ill.inHand = axis;
    (input ?? this.element).focus({ preventScroll: true });
  }

  turn(step) {
    const next = illustrations[illustrations.indexOf(this.ill) + step];
    if (next) this.show(next);
  }

  /** The control that has the focus, or else the one that had it last. */
  get axis() {
    const focused = this.ill.fields.indexOf(document.activeElement.closest(".control"));
    return focused < 0 ? this.ill.inHand : focused;
  }

  async move(step) {
    const { ill, axis } = this;
    if (!ill.controls) await ill.ready();
    if (!ill.controls[axis]) return;
    ill.go(ill.state.with(axis, Math.max(0, Math.min(ill.state[axis] + step, ill.controls[axis].slugs.length - 1))));
    if (ill === this.ill) this.take(axis);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const { fields, root } = this.ill;
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowRight: () => this.move(stride),
      ArrowLeft: () => this.move(-stride),
      ArrowDown: () => this.take((this.axis + 1) % fields.length),
      ArrowUp: () => this.take((this.axis + fields.length - 1) % fields.length),
      PageDown: () => this.turn(1),
      PageUp: () => this.turn(-1),
      n: () => this.turn(1),
      p: () => this.turn(-1),
      " ": event.target.matches("button, select, [type=checkbox]") ? null : () => root.querySelector(".play")?.click(),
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
      root.querySelector(".figure").scrollIntoView({ block: "center" });
      root.querySelector(".more").focus({ preventScroll: true });
    };
    comeBack();
    if (document.fullscreenElement) document.exitFullscreen().then(comeBack, () => {});
  }
}

document.currentScript.data = { start: (ill) => new Presentation(ill) };
