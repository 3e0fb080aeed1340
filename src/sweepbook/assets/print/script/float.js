// Where a strip or its table would leave the foot of a page empty, the text that follows it fills the gap.
// CSS has no such float.

import { pagesOf } from "./columns.js";

const FLOATS = ".strip, .other-settings";

/** @param {Element} element */
function staysWithNext(element) {
  const next = element.nextElementSibling;
  return getComputedStyle(element).breakAfter === "avoid" || (next && getComputedStyle(next).breakBefore === "avoid");
}

/**
 * A fold is open on paper, so a float may stand between two of its own blocks, unless it is kept whole.
 * @param {Element} element
 * @returns {Element[]}
 */
function blocks(element) {
  const opens = element.matches(".fold, .case, .when") && getComputedStyle(element).breakInside !== "avoid";
  return opens ? [...element.children].flatMap(blocks) : [element];
}

/** @param {Element} element */
function* blocksAfter(element) {
  for (let next = element.nextElementSibling; next; next = next.nextElementSibling) yield* blocks(next);
}

/** @param {Element} section Laid out as columns. */
export function placeFloats(section) {
  for (const float of section.querySelectorAll(FLOATS)) {
    let before = float.previousElementSibling;
    const page = before ? pagesOf(before, section)?.last : undefined;
    if (!(page < pagesOf(float, section)?.first)) continue;
    const group = [float];
    while (group.at(-1).nextElementSibling?.matches(FLOATS)) group.push(group.at(-1).nextElementSibling);
    for (const each of group) each.remove();
    for (const next of blocksAfter(before)) {
      if (next.matches(FLOATS) || pagesOf(next, section)?.last > page) break;
      if (!staysWithNext(next)) before = next;
    }
    before.after(...group);
  }
}
