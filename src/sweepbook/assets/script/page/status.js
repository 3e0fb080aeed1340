// What an illustration shows and says while it lags its controls.

import { word } from "./settings.js";

/** A shorter lag is no more than a slow frame. After it, the last state's numbers are hidden. */
const HIDE_MS = 100;
/** After this the figure is hidden too, and the reader is told why. */
const EXPLAIN_MS = 700;

/** The marks on an illustration that is waiting, and the notice under its controls. */
export class Status {
  /** What the reader is being told, by subject. @type {Record<string, string>} */
  #messages = {};
  /** The timers of the present wait. @type {number[]} */
  #timers = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {"link" | "load" | "pin"} subject @param {string} message An empty one takes back the last. */
  tell(subject, message) {
    if (this.#messages[subject] === message) return;
    this.#messages[subject] = message;
    this.root.querySelector(".notice")?.replaceChildren(Object.values(this.#messages).join(" ").trim());
  }

  /** Text and figure are not those of the controls. */
  wait() {
    if (this.#timers.length) return;
    this.root.setAttribute("aria-busy", "true");
    this.#timers = [setTimeout(() => this.root.classList.add("stale"), HIDE_MS), setTimeout(() => this.#explain(), EXPLAIN_MS)];
    // early.js has already hidden them, if the reader came before this script did.
    if (this.root.matches(".stalled")) this.#explain();
  }

  #explain() {
    this.root.classList.add("stale", "stalled");
    this.tell("load", this.#messages.load || word("loading"));
  }

  /** Something that was asked for did not come. */
  fail() {
    this.tell("load", word("load_failed"));
    if (this.#timers.length) this.#explain();
  }

  /** Text and figure are those of the controls. */
  clear() {
    this.tell("load", "");
    if (!this.root.matches("[aria-busy=true]")) return;
    this.#timers.splice(0).forEach(clearTimeout);
    this.root.setAttribute("aria-busy", "false");
    this.root.classList.remove("stale", "stalled");
  }
}
