// Pin and compare: one state stays on the page while the controls move on.

import { Ghost } from "./ghost.js";

const { loadOnce, page, part, say } = sweepbook;

/** The pinned state's numbers, under the live ones. @returns {HTMLElement[]} */
function pinnedReadouts(ill, text) {
  return [...ill.root.querySelectorAll(".readout > dd > [data-slot]")].map((live) => {
    const pinned = part("pinned-value");
    pinned.lastElementChild[live.hasAttribute("data-html") ? "innerHTML" : "textContent"] = text[live.dataset.slot];
    return live.parentNode.appendChild(pinned);
  });
}

/** A line that names the pinned state, and leads back to it. */
function pinnedNote(ill, state) {
  const note = part("pinned-note");
  const link = note.querySelector("button");
  link.dataset.state = state;
  link.textContent = ill.describe(state);
  ill.root.querySelector(".tools").prepend(note);
  return note;
}

function ghostsOf(ill, frame, tracesOf) {
  const moving = ill.frames.groups.filter(({ shape }) => shape.some((length) => length > 1)).flatMap(({ names }) => names);
  return (ill.figure?.panels ?? []).map((panel) => {
    const moves = (mark) => moving.some((name) => name.startsWith(`${panel.number}.${mark}.`));
    return (panel.ghost = new Ghost(panel, frame, moves, tracesOf));
  });
}

/** Show whichever state is pinned now, if any. It rejects if that state's frames do not load. */
async function show(ill) {
  const state = ill.pinned;
  const [text, frame, figure] = state ? await Promise.all([ill.texts.at(state), ill.frames.at(state), loadOnce(page.scripts.figure)]) : [];
  if (state !== ill.pinned) return;
  for (const piece of ill.pinnedPieces ?? []) piece.remove();
  for (const panel of (ill.figure?.panels ?? [])) panel.ghost = null;
  ill.pinnedPieces = state && [pinnedNote(ill, state), ...pinnedReadouts(ill, text), ...ghostsOf(ill, frame, figure.tracesOf)];
  for (const panel of (ill.figure?.panels ?? [])) {
    panel.ghost?.draw();
    panel.caption(panel.frame);
  }
  ill.text.describe();
}

document.currentScript.data = { show };
