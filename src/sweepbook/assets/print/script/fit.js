// Paper cannot scroll, so a formula or table that is wider than the text is set smaller.

/** @returns {[string, string, number][]} For each one that shrank, its chapter's id, its words and its size in points. */
export function shrinkToFit() {
  const holders = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".equation-body, .table"))];
  const shrunk = new Map();
  for (let pass = 0; pass < 3; pass++) {
    // All measuring comes first, or the whole book would be laid out again for each holder.
    const wide = holders
      .map((holder) => ({ holder, share: holder.clientWidth / holder.scrollWidth }))
      .filter(({ share }) => share <= 0.995)
      .map(({ holder, share }) => ({ holder, size: parseFloat(getComputedStyle(holder).fontSize) * share * 0.99 }));
    for (const { holder, size } of wide) {
      shrunk.set(holder, size);
      holder.style.fontSize = `${size}px`;
    }
  }
  // Raw HTML and a notebook's output may be as wide as they like, and Chromium would shrink every page for one.
  const overflowing = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".html-output > *, table"))]
    .filter((each) => !each.parentElement.closest(".table, table, .html-output > *"))
    .map((each) => ({ each, share: each.parentElement.clientWidth / Math.max(each.offsetWidth, each.scrollWidth) }))
    .filter(({ share }) => share > 0 && share <= 0.995)
    .map(({ each, share }) => ({ each, share, size: parseFloat(getComputedStyle(each.querySelector("td") ?? each).fontSize) }));
  for (const { each, share, size } of overflowing) {
    shrunk.set(each, size * share);
    each.style.zoom = String(share * 0.99);
  }
  return [...shrunk].map(([holder, size]) => [holder.closest(".chapter")?.id, holder.dataset.tex ?? holder.textContent, size * 0.75]);
}
