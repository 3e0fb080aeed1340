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
  return [...shrunk].map(([holder, size]) => [holder.closest(".chapter")?.id, holder.dataset.tex ?? holder.textContent, size * 0.75]);
}
