// The parts of an illustration's layout that CSS cannot do alone.

/** Wrap the controls and what they move in `.stage`, within which the controls stay in sight. @param {HTMLElement} root */
export function wrapStage(root) {
  const first = root.querySelector(":scope > .controls");
  if (!first) return;
  const stage = Object.assign(document.createElement("div"), { className: "stage" });
  // Moving an input takes its focus away, and the reader may have been quicker than this script.
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  first.before(stage);
  while (stage.nextElementSibling?.matches(".controls, noscript, .figure, .sentence, .readouts, .widget-output"))
    stage.append(stage.nextElementSibling);
  if (stage.contains(focused)) focused.focus({ preventScroll: true });
}

/** A sentence keeps the most lines that it has needed at this width, so that what follows holds still in a drag. @param {HTMLElement} sentence */
export function holdHeight(sentence) {
  let heldWidth = 0;
  const hold = () => {
    if (sentence.offsetWidth !== heldWidth) sentence.style.minHeight = "";
    heldWidth = sentence.offsetWidth;
    sentence.style.minHeight = `${sentence.getBoundingClientRect().height}px`;
  };
  // To resize an element while its observer runs is an error.
  new ResizeObserver(() => requestAnimationFrame(hold)).observe(sentence);
}
