// The grid, the axes, their ticks and titles, and the colour bar. templates/parts/panel.html writes the same.

/** @import {AxisData, LayoutData} from "./types.js" */
import { percent } from "./svg.js";

/** @param {string} data @param {string} color */
const line = (data, color) => `<path d="${data}" style="stroke:var(--${color})" vector-effect="non-scaling-stroke"/>`;

/** @param {AxisData} axis */
const gridShares = ({ categories, ticks }) => (categories.length ? [] : ticks.map(([share]) => share));

/** @param {LayoutData} layout */
export function guidesMarkup({ x, y, z }) {
  const grid = [...gridShares(x).map((share) => `M${share} 0v1`), ...gridShares(y).map((share) => `M0 ${1 - share}h1`)];
  const atSide = (name, { ticks }) =>
    ticks.map(([share, text]) => `<span class="${name}-tick" style="top:${percent(1 - share)}">${text}</span>`);
  const kind = x.categories.length ? "x-tick name" : "x-tick";
  return [
    `<svg class="grid" viewBox="0 0 1 1" preserveAspectRatio="none" fill="none">${line(grid.join(""), "grid")}${line("M0 0v1h1", "grey")}</svg>`,
    ...x.ticks.map(([share, text]) => `<span class="${kind}" style="left:${percent(share)}">${text}</span>`),
    ...atSide("y", y),
    x.title && `<span class="x-title">${x.title}</span>`,
    y.title && `<span class="y-title">${y.title}</span>`,
    ...(z?.bar ? [`<img class="color-bar" src="${z.bar}" alt="">`, ...atSide("z", z)] : []),
  ].join("");
}
