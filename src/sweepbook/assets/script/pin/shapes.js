// The outlines of a pinned state's marks. Points are in Plotly's coordinates, so they outlast a change of range.

/** @typedef {([number, number] | null)[]} Path Joined points, with null for a break. */
/** @typedef {{path?: Path, dots?: Path, radius?: number}} Shape */

/** @returns {Path} */
const pathOf = ({ x, y }) => x.map((across, at) => (across === null || y[at] === null ? null : [across, y[at]]));

/** Each bar's outline, in the slot that Plotly gives it among its panel's bars. */
function barsShape(trace, traces, layout) {
  const bars = traces.filter((other) => other?.type === "bar" && other.x.length);
  const places = [...new Set(bars.flatMap(({ x }) => x))].filter((x) => x !== null).sort((a, b) => a - b);
  const gap = places.length > 1 ? places.slice(1).reduce((least, x, at) => Math.min(least, x - places[at]), Infinity) : 1;
  const shared = places.length < bars.reduce((count, { x }) => count + x.length, 0) ? bars : [trace];
  const width = (gap * (1 - layout.bargap)) / shared.length;
  const offset = (shared.indexOf(trace) - shared.length / 2) * width;
  const outline = ([x, y]) => [[x + offset, 0], [x + offset, y], [x + offset + width, y], [x + offset + width, 0], null];
  return { path: pathOf(trace).filter(Boolean).flatMap(outline) };
}

/** One level's line through a grid, a cell at a time. @returns {Path} */
function levelLine({ x, y, z }, level) {
  const path = [];
  for (let row = 1; row < y.length; row++) {
    for (let column = 1; column < x.length; column++) {
      const corners = [
        [row - 1, column - 1],
        [row - 1, column],
        [row, column],
        [row, column - 1],
      ];
      if (corners.some(([r, c]) => z[r][c] === null)) continue;
      const crossings = corners.flatMap(([r, c], at) => {
        const [s, d] = corners[(at + 1) % 4];
        if (z[r][c] < level === z[s][d] < level) return [];
        const share = (level - z[r][c]) / (z[s][d] - z[r][c]);
        return [[x[c] + share * (x[d] - x[c]), y[r] + share * (y[s] - y[r])]];
      });
      for (let at = 0; at < crossings.length; at += 2) path.push(crossings[at], crossings[at + 1], null);
    }
  }
  return path;
}

/** @param {Mark} mark */
function levelsOf(mark) {
  const levels = mark.traces.flatMap(({ contours: { start, end, size } }) =>
    Array.from({ length: Math.round((end - start) / size) + 1 }, (_, at) => start + at * size),
  );
  return [...new Set(levels)];
}

const lineShape = (trace) => ({ path: pathOf(trace) });
const dotsShape = (trace) => ({ dots: pathOf(trace), radius: trace.marker.size / 2 });

/**
 * By kind of mark. Words and heatmaps would only hide what lies under them, and leave no ghost.
 * @type {Record<string, (trace: any, traces: any[], layout: any, mark: Mark) => Shape>}
 */
export const SHAPES = {
  line: lineShape,
  arrow: lineShape,
  vrule: ({ x }) => ({ path: x.map((across, at) => (across === null ? null : [across, at % 3 ? Infinity : -Infinity])) }),
  hrule: ({ y }) => ({ path: y.map((up, at) => (up === null ? null : [at % 3 ? Infinity : -Infinity, up])) }),
  band: lineShape,
  points: dotsShape,
  errorbars: (trace) => ({
    ...dotsShape(trace),
    path: pathOf(trace).flatMap((point, at) =>
      point ? [[point[0], point[1] - trace.error_y.arrayminus[at]], [point[0], point[1] + trace.error_y.array[at]], null] : [],
    ),
  }),
  bars: barsShape,
  contour: (trace, traces, layout, mark) => ({ path: levelsOf(mark).flatMap((level) => levelLine(trace, level)) }),
};
