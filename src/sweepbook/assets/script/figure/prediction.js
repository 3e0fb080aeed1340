// The browser's half of sweep/prediction.py.

/** How far a cell looks up, left and right. It takes the first window that stays inside the grid. */
const WINDOWS = [
  [4, 4, 4],
  [3, 3, 0],
  [1, 3, 0],
  [3, 1, 0],
  [0, 4, 0],
  [4, 0, 0],
  [0, 1, 0],
  [1, 0, 0],
  [0, 0, 0],
];
const FARTHEST_SQUARED = 18;
const SHIFT = 10;

/** Each window with how far back its neighbours lie, and their weights. @param {number} width @param {number[]} weights */
function windowsOf(width, weights) {
  let used = 0;
  return WINDOWS.map(([up, left, right]) => {
    const backs = [];
    for (let a = 0; a <= up; a++) {
      for (let b = a ? -right : 1; b <= left; b++) if (a * a + b * b <= FARTHEST_SQUARED) backs.push(a * width + b);
    }
    return { up, left, end: width - right, backs: Int32Array.from(backs), weights: Int32Array.from(backs, () => weights[used++]) };
  });
}

/** @typedef {ReturnType<typeof windowsOf>[number]} Window */

/** Restore a run of cells that share a window. @param {Int32Array} cells @param {number} start @param {number} end @param {Window} window */
function restoreRun(cells, start, end, { backs, weights }) {
  for (let at = start; at < end; at++) {
    let sum = 1 << (SHIFT - 1);
    for (let each = 0; each < backs.length; each++) sum = (sum + Math.imul(weights[each], cells[at - backs[each]])) | 0;
    cells[at] += sum >> SHIFT;
  }
}

/** The grid, from what these weights missed. @param {Float64Array} missed @param {number} width @param {number[]} allWeights */
export function restored(missed, width, allWeights) {
  const [cells, windows] = [new Int32Array(missed), windowsOf(width, allWeights)];
  for (let row = 0; row * width < cells.length; row++) {
    for (let column = 0, end = 0; column < width; column = end) {
      const window = windows.find((each) => row >= each.up && column >= each.left && column < each.end);
      end = window === windows[0] ? window.end : column + 1;
      restoreRun(cells, row * width + column, row * width + end, window);
    }
  }
  return new Float64Array(cells);
}
