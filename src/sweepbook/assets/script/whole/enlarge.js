// On a narrow screen a matplotlib figure can be seen at its own size and panned, while its controls still work.

/** Below this many pixels to a point, a figure is smaller than it was made to be. */
const LEGIBLE = 1.3;

/**
 * @param {HTMLElement} holder One figure, or all those of a panel.
 * @param {{root: HTMLElement}} [ill]
 */
export function offerEnlarging(holder, ill) {
  const scope = ill?.root ?? holder;
  if (scope.querySelector(".enlarge")) return;
  const figures = () => (ill ? [...scope.querySelectorAll(".matplotlib-figure")] : [holder]);
  const button = Object.assign(document.createElement("button"), { type: "button", className: "enlarge" });
  button.innerHTML = `<svg class="sign" viewBox="0 0 16 16" aria-hidden="true"><path d="M10 2h4v4M14 2 9.5 6.5M6 14H2v-4M2 14l4.5-4.5"/></svg>`;
  button.title = sweepbook.word("enlarge");
  button.setAttribute("aria-label", button.title);
  button.setAttribute("aria-pressed", "false");
  if (ill) scope.querySelector(".tools .menu").before(button);
  else holder.after(button);

  const isSmall = (/** @type {HTMLElement} */ figure) => figure.clientWidth < LEGIBLE * Number(figure.style.getPropertyValue("--points"));
  const offer = () => {
    button.hidden = !scope.classList.contains("enlarged") && !figures().some(isSmall);
  };
  const toggle = () => {
    button.setAttribute("aria-pressed", String(scope.classList.toggle("enlarged")));
    for (const figure of figures()) figure.scrollLeft = (figure.scrollWidth - figure.clientWidth) / 2;
    offer();
  };
  button.onclick = toggle;
  scope.addEventListener("click", ({ target }) => {
    if (!button.hidden && /** @type {Element} */ (target).closest(".matplotlib-figure")) toggle();
  });
  scope.addEventListener("shown", offer);
  new ResizeObserver(offer).observe(holder);
}
