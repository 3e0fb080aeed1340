// Pin and compare: one state stays on the page while the controls move on.

/** @import {Frame, Illustration, State} from "../types.js" */
/** @import {Figure} from "../figure/main.js" */
import { find, findAll } from "../page/dom.js";
import { LiveText } from "../page/text.js";
import { Ghost } from "./ghost.js";

const { cloneTemplate, word } = sweepbook;

/** What each illustration shows of its pinned state. @type {WeakMap<Illustration, {remove(): void}[]>} */
const pinnedParts = new WeakMap();

/** A line that names the pinned state, and leads back to it. @param {Illustration} ill @param {State} state */
function pinnedNote(ill, state) {
  const note = cloneTemplate("pinned-note");
  const link = find(note, "button");
  link.dataset.state = String(state);
  link.textContent = ill.describe(state);
  find(ill.root, ".tools").prepend(note);
  return note;
}

/** The pinned state's numbers, under the live ones. @param {Illustration} ill @param {Frame} text */
function pinnedReadouts(ill, text) {
  return findAll(ill.root, ".readout > dd [data-slot]").map((live) => {
    const pinned = cloneTemplate("pinned-value");
    pinned.lastElementChild[live.hasAttribute("data-html") ? "innerHTML" : "textContent"] = text[live.dataset.slot];
    return live.closest("dd").appendChild(pinned);
  });
}

/** A copy of each live sentence, as it reads in the pinned state. @param {Illustration} ill @param {State} state @param {Frame} text */
function pinnedSentences(ill, state, text) {
  return findAll(ill.root, ":is(.sentence, .widget-output):is([data-slot], :has([data-slot]))").map((live) => {
    const copy = Object.assign(document.createElement("div"), { className: "pinned-sentence" });
    copy.append(Object.assign(document.createElement("small"), { textContent: word("pinned") }), live.cloneNode(true));
    copy.lastElementChild.classList.remove("sentence");
    copy.lastElementChild.removeAttribute("style");
    new LiveText(copy, ill.controls).show(state, text);
    for (const part of findAll(copy, "*")) for (const name of ["id", "data-slot", "data-value"]) part.removeAttribute(name);
    live.after(copy);
    return copy;
  });
}

/** @param {Illustration} ill @param {State} state @param {Frame} frame */
function pinnedPanels(ill, state, frame) {
  const { panels, wholes } = /** @type {Figure} */ (ill.figure);
  const moving = ill.frames.groups.filter(({ shape }) => shape.some((length) => length > 1)).flatMap(({ names }) => names);
  const moves = (/** @type {string} */ start) => moving.some((name) => name.startsWith(start));
  const words = ill.describe(state);
  const ghosts = panels.map((panel) => new Ghost(panel, frame, moves, word("pinned_figure", { state: words })));
  for (const whole of wholes.values()) whole.pin(frame, words);
  return [...ghosts, ...[...wholes.values()].map((whole) => ({ remove: () => whole.pin(null) }))];
}

/** Show whichever state is pinned now, if any. It rejects if that state's frames do not load. @param {Illustration} ill */
async function show(ill) {
  const state = ill.pinned;
  const [text, frame] = state ? await Promise.all([ill.texts.at(state), ill.frames.at(state)]) : [];
  if (state !== ill.pinned) return;
  for (const part of pinnedParts.get(ill) ?? []) part.remove();
  pinnedParts.delete(ill);
  if (state) {
    const readouts = pinnedReadouts(ill, text);
    // Readouts say in short what the sentence says at length.
    const words = readouts.length ? readouts : pinnedSentences(ill, state, text);
    pinnedParts.set(ill, [pinnedNote(ill, state), ...words, ...(ill.figure ? pinnedPanels(ill, state, frame) : [])]);
  }
  ill.text.describe();
}

document.currentScript.data = { show };
