/**
 * Shrink each formula or table that is wider than the text, since paper cannot scroll.
 * @returns {Promise<[string, string, number][]>} For each one that shrank, its chapter's id, its words and its size in points.
 */
async () => {
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const holders = [...document.querySelectorAll(".equation-body, .table")];
  const shrunk = new Map();
  for (let pass = 0; pass < 3; pass++) {
    // All measuring comes first, or the whole book would be laid out again for each holder.
    const sizes = holders.map((holder) => [holder.clientWidth / holder.scrollWidth, parseFloat(getComputedStyle(holder).fontSize)]);
    holders.forEach((holder, index) => {
      const [share, size] = sizes[index];
      if (!(share <= 0.995)) return;
      shrunk.set(holder, size * share * 0.99);
      holder.style.fontSize = `${shrunk.get(holder)}px`;
    });
  }
  const words = (holder) => (holder.matches(".table") ? holder.innerText : (holder.querySelector("annotation") ?? holder).textContent);
  return [...shrunk].map(([holder, size]) => [holder.closest(".chapter")?.id, words(holder), size * 0.75]);
};
