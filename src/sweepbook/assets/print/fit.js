/** Shrink each formula or table that is wider than the text, since paper cannot scroll. */
async () => {
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const holders = [...document.querySelectorAll(".equation-body, .table")];
  for (let pass = 0; pass < 3; pass++) {
    const shares = holders.map((holder) => holder.clientWidth / holder.scrollWidth);
    holders.forEach((holder, index) => {
      if (shares[index] > 0.995) return;
      const size = parseFloat(getComputedStyle(holder).fontSize);
      holder.style.fontSize = `${size * shares[index] * 0.99}px`;
    });
  }
}
