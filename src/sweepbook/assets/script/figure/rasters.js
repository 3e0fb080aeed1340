// Rasters as canvases, behind whichever painter draws the other shapes. draw/geometry.py picks their dots alike.
// An image would have to be encoded, loaded and decoded in every state, and would show later than the text.

/** @import {Axes, Axis} from "./axis.js" */
/** @import {MarkState, PanelState} from "./state.js" */
/** @import {Raster} from "./types.js" */
import { colorTable, levelOf } from "./geometry.js";

const MOST_DOTS = 1024;

/**
 * For each dot along one side of a raster, the row or column that it shows; and the shares where they start and end.
 * Cells of one size get a dot each.
 * @param {ArrayLike<number>} numbers The cells' edges. @param {ArrayLike<number>} order @param {Axis} axis
 */
function cells(numbers, order, axis) {
  let [edges, indices] = [Array.from(numbers, (edge) => axis.share(edge)), Array.from(order)];
  if (edges[0] > edges.at(-1)) [edges, indices] = [edges.reverse(), indices.reverse()];
  const [first, last] = [
    edges.findIndex((edge, at) => at > 0 && edge > 0) - 1,
    edges.findLastIndex((edge, at) => at < indices.length && edge < 1),
  ];
  if (first < 0 || last < first) return { indices: [], start: 0, end: 0 };
  [edges, indices] = [edges.slice(first, last + 2), indices.slice(first, last + 1)];
  const span = edges.at(-1) - edges[0];
  const even = edges.every((edge, at) => Math.abs(edge - edges[0] - (span * at) / indices.length) < 1e-3);
  if (even && indices.length <= MOST_DOTS && span < 3) return { indices, start: edges[0], end: edges.at(-1) };
  const [start, end] = [Math.max(edges[0], 0), Math.min(edges.at(-1), 1)];
  const length = Math.max(Math.round((end - start) * MOST_DOTS), 1);
  let cell = 0;
  const dots = Array.from({ length }, (_, dot) => {
    while (cell < indices.length - 1 && edges[cell + 1] < start + ((dot + 0.5) * (end - start)) / length) cell++;
    return indices[cell];
  });
  return { indices: dots, start, end };
}

/**
 * The colour of each dot, from the top row down.
 * @param {Raster} shape @param {MarkState} mark @param {Axes} axes @param {number[]} columns @param {number[]} rows
 */
function pixelsOf(shape, mark, { z, stops }, columns, rows) {
  const [values, stride] = [mark.array(shape.values), mark.array("x").length];
  const image = new ImageData(columns.length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  const table = shape.rgb ? null : new Uint32Array(colorTable(stops).buffer);
  for (let row = rows.length - 1, dot = 0; row >= 0; row--) {
    const offset = rows[row] * stride;
    for (let column = 0; column < columns.length; column++, dot++) {
      const at = offset + columns[column];
      pixels[dot] = table
        ? table[levelOf(z.share(values[at]))]
        : values[3 * at] | (values[3 * at + 1] << 8) | (values[3 * at + 2] << 16) | (255 << 24);
    }
  }
  return image;
}

/** @param {HTMLCanvasElement} canvas @param {Raster} shape @param {MarkState} mark @param {Axes} axes */
function paint(canvas, shape, mark, axes) {
  const columns = cells(mark.array(shape.x_edges), mark.array(shape.columns), axes.x);
  const rows = cells(mark.array(shape.y_edges), mark.array(shape.rows), axes.y);
  const [width, height] = [columns.indices.length, rows.indices.length];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (width && height) canvas.getContext("2d").putImageData(pixelsOf(shape, mark, axes, columns.indices, rows.indices), 0, 0);
  Object.assign(canvas.style, {
    position: "absolute",
    left: `${100 * columns.start}%`,
    top: `${100 * (1 - rows.end)}%`,
    width: `${100 * (columns.end - columns.start)}%`,
    height: `${100 * (rows.end - rows.start)}%`,
    opacity: shape.opacity,
  });
}

/** A panel's rasters. They are placed in shares of its box, so a new size needs no new painting. */
export class Rasters {
  /** What each canvas shows. @type {{shape: Raster, mark: MarkState, axes: Axes}[]} */
  #shown = [];

  /** @param {Element} front What they lie just behind. */
  constructor(front) {
    this.layer = Object.assign(document.createElement("div"), { className: "marks rasters" });
    this.layer.style.cssText = "overflow:hidden;image-rendering:pixelated";
    front.before(this.layer);
  }

  /** Paint those that have changed. @param {PanelState} state */
  draw({ stacked, axes }) {
    const { layer } = this;
    const wanted = stacked.flatMap((mark) => mark.data.shapes.flatMap((shape) => (shape.type === "raster" ? [{ shape, mark, axes }] : [])));
    while (layer.children.length > wanted.length) layer.lastChild.remove();
    for (const [at, { shape, mark }] of wanted.entries()) {
      const before = this.#shown[at];
      if (before?.shape === shape && before.mark === mark && before.axes === axes) continue;
      const canvas = layer.children[at] ?? layer.appendChild(document.createElement("canvas"));
      paint(/** @type {HTMLCanvasElement} */ (canvas), shape, mark, axes);
    }
    this.#shown = wanted;
  }
}
