// Sizing a presentation's type and plots so that all of it is on the screen.

/** The screen on which a presentation is set in ordinary type. On a larger one, all of it grows in step. */
const NATURAL = [860, 590];
/** The type shrinks no further than this. What still does not fit can be scrolled to. */
const SMALLEST = 0.75;
/** The type shrinks rather than let a plot be lower than this, in pixels before they are magnified. */
const LOWEST_PLOT = 170;
/** As in parts/present.css. A phone sets its presentation as a page that scrolls. */
const LARGE_SCREEN = "(min-width: 44rem) and (min-height: 30.01rem)";

/** Set `--magnify` as high as fits, and then `--plot-height`. @param {HTMLElement} presentation */
export function fitToScreen(presentation) {
  /** @param {number} magnify @param {number} plotHeight */
  const fits = (magnify, plotHeight) => {
    document.documentElement.style.setProperty("--magnify", magnify.toFixed(2));
    presentation.style.setProperty("--plot-height", `${Math.floor(plotHeight)}px`);
    return presentation.scrollHeight <= presentation.clientHeight;
  };
  if (!matchMedia(LARGE_SCREEN).matches) return fits(1, 0);
  let magnify = Math.max(1, Math.min(innerWidth / NATURAL[0], innerHeight / NATURAL[1]));
  while (!fits(magnify, LOWEST_PLOT * magnify) && magnify > SMALLEST) magnify -= 0.05;
  let [low, high] = [LOWEST_PLOT * magnify, innerHeight];
  while (high - low > 4) {
    const middle = (low + high) / 2;
    if (fits(magnify, middle)) low = middle;
    else high = middle;
  }
  return fits(magnify, low);
}
