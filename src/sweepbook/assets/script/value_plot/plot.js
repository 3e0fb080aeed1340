// A value along one control, as heights between 0 and 1. Stops stand evenly, as they do on the slider.

const MOST_DOTS = 41;
/** Beyond this ratio of largest to smallest, a linear plot would show only the largest few. */
const LOG_RATIO = 1000;

/**
 * @param {(number | string | boolean)[]} items Non-finite numbers are "inf", "-inf" and "nan".
 * @returns {{heights: (number | null)[], labelled: number[], log: boolean, steps: boolean}}
 *   `labelled` are the stops whose values name the heights.
 */
export function profile(items) {
  const worded = items.some((item) => typeof item !== "number" && !["inf", "-inf", "nan"].includes(String(item)));
  const kinds = new Map(worded ? [...new Set(items)].sort().map((item, level) => [item, level]) : []);
  let numbers = items.map((item) => kinds.get(item) ?? (typeof item === "number" ? item : NaN));
  const known = [...numbers.keys()].filter((stop) => !Number.isNaN(numbers[stop]));
  if (!known.length) return { heights: numbers.map(() => null), labelled: [0], log: false, steps: false };
  const lowest = known.reduce((best, stop) => (numbers[stop] < numbers[best] ? stop : best));
  const highest = known.reduce((best, stop) => (numbers[stop] > numbers[best] ? stop : best));
  const log = numbers[lowest] > 0 && numbers[highest] / numbers[lowest] > LOG_RATIO;
  if (log) numbers = numbers.map(Math.log);
  const [low, span] = [numbers[lowest], numbers[highest] - numbers[lowest]];
  return {
    heights: numbers.map((number) => (Number.isNaN(number) ? null : span ? (number - low) / span : 0.5)),
    labelled: worded && kinds.size <= 6 ? [...kinds.keys()].map((item) => items.indexOf(item)) : [...new Set([lowest, highest])],
    log,
    steps: worded,
  };
}

/**
 * Path data in a unit square: the line, and the dots, which a stop with no neighbour always gets.
 * @param {(number | null)[]} heights
 * @param {boolean} joined
 */
export function pathsOf(heights, joined) {
  /** @param {number} stop */
  const has = (stop) => (heights[stop] ?? null) !== null;
  let [line, dots] = ["", ""];
  heights.forEach((height, stop) => {
    if (height === null) return;
    const place = `${(stop / (heights.length - 1)).toFixed(5)} ${(1 - height).toFixed(4)}`;
    if (joined) line += (has(stop - 1) ? "L" : "M") + place;
    if (!joined || heights.length <= MOST_DOTS || !(has(stop - 1) || has(stop + 1))) dots += `M${place}h0`;
  });
  return { line, dots };
}
