/**
 * Where a strip or its table would leave the foot of a page empty, let the text that follows it fill the gap.
 * CSS has no such float. Columns as high as a page break where pages will, and a script can measure them.
 * @param {number} height Of the text block, in millimetres.
 */
(height) => {
  const last = (element) => [...element.getClientRects()].at(-1)?.left;
  const first = (element) => element.getClientRects()[0]?.left;
  const apart = (a, b) => Math.abs(a - b) > 100;
  const leadsOn = (element) =>
    getComputedStyle(element).breakAfter === "avoid" ||
    (element.nextElementSibling && getComputedStyle(element.nextElementSibling).breakBefore === "avoid");

  const FLOATS = ".strip, .other-settings";
  const blocks = (element) => (element.matches(".fold, .case, .when") ? [...element.children].flatMap(blocks) : [element]);
  /** The blocks after this one. A fold is open on paper, so a float may stand between two of its own. */
  const following = function* (element) {
    while ((element = element.nextElementSibling)) yield* blocks(element);
  };

  for (const chapter of document.querySelectorAll(`.chapter:has(${FLOATS})`)) {
    const style = chapter.getAttribute("style");
    chapter.style.cssText = `height: ${height}mm; columns: 150mm; column-fill: auto; column-gap: 100mm`;
    for (const float of chapter.querySelectorAll(FLOATS)) {
      let before = float.previousElementSibling;
      if (!before || !apart(last(before), first(float))) continue;
      const page = last(before);
      const group = [float];
      while (group.at(-1).nextElementSibling?.matches(FLOATS)) group.push(group.at(-1).nextElementSibling);
      for (const each of group) each.remove();
      for (const next of following(before)) {
        if (next.matches(FLOATS) || apart(page, last(next))) break;
        if (!leadsOn(next)) before = next;
      }
      before.after(...group);
    }
    chapter.setAttribute("style", style);
  }
};
