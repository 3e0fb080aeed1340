// Rasters, behind whichever painter draws the other shapes. draw/geometry.py picks their dots alike.
// Each is a canvas, since an image would have to be encoded and decoded in every state. A photograph comes as an image already.

/** @import {Axes, Axis} from "./axis.js" */
/** @import {MarkState, PanelState} from "./state.js" */
/** @import {Raster} from "./types.js" */
import { colorTable, levelOf } from "./geometry.js";

const MOST_DOTS = 1024;

/** With none of what the prose gives its own images. @param {string} tag */
const unstyled = (tag) => Object.assign(document.createElement(tag), { style: "all:unset;position:absolute" });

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

/** Returns its left, top, width and height. @param {HTMLCanvasElement} canvas @param {Raster} shape @param {MarkState} mark @param {Axes} axes */
function paint(canvas, shape, mark, axes) {
  const columns = cells(mark.array(shape.x_edges), mark.array(shape.columns), axes.x);
  const rows = cells(mark.array(shape.y_edges), mark.array(shape.rows), axes.y);
  const [width, height] = [columns.indices.length, rows.indices.length];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  if (width && height) canvas.getContext("2d").putImageData(pixelsOf(shape, mark, axes, columns.indices, rows.indices), 0, 0);
  return [columns.start, 1 - rows.end, columns.end - columns.start, rows.end - rows.start].map((share) => `${100 * share}%`);
}

/** Like `paint`, for a photograph whose picture the build has made. @param {HTMLImageElement} image @param {MarkState} mark */
function showPicture(image, { picture }) {
  const [left, top, width, height, src] = picture.split(" ");
  Object.assign(image, { src, alt: "", decoding: "sync" });
  return [left, top, width, height];
}

/** A panel's rasters. They are placed in shares of its box, so a new size needs no new painting. */
export class Rasters {
  /** What each element shows. @type {{shape: Raster, mark: MarkState, axes: Axes}[]} */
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
      const tag = mark.picture ? "img" : "canvas";
      if (!layer.children[at]) layer.append(unstyled(tag));
      else if (!layer.children[at].matches(tag)) layer.children[at].replaceWith(unstyled(tag));
      const element = /** @type {HTMLCanvasElement & HTMLImageElement} */ (layer.children[at]);
      const [left, top, width, height] = mark.picture ? showPicture(element, mark) : paint(element, shape, mark, axes);
      Object.assign(element.style, { left, top, width, height, opacity: shape.opacity });
    }
    this.#shown = wanted;
  }
}
