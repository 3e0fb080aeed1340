/**
 * Where a strip would leave the foot of a page empty, let the text that follows it fill the gap.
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

  for (const chapter of document.querySelectorAll(".chapter:has(.strip)")) {
    const style = chapter.getAttribute("style");
    chapter.style.cssText = `height: ${height}mm; columns: 150mm; column-fill: auto; column-gap: 100mm`;
    for (const strip of chapter.querySelectorAll(".strip")) {
      let before = strip.previousElementSibling;
      if (!before || !apart(last(before), first(strip))) continue;
      const page = last(before);
      strip.remove();
      for (let next = before.nextElementSibling; next && !next.matches(".strip"); next = next.nextElementSibling) {
        if (apart(page, last(next))) break;
        if (!leadsOn(next)) before = next;
      }
      before.after(strip);
    }
    chapter.setAttribute("style", style);
  }
}
