// Shapes with their numbers put in, for both painters. draw/geometry.py does the same at build time.

/** @import {Axes, Axis} from "./axis.js" */
/** @import {ArraySource, Path, Point, Raster, Size, Symbols} from "./types.js" */
import { levelsUrl, pngUrl } from "./raster_url.js";

/** How far past the foot of a log axis a grounded path runs, as a share of the axis. */
const BELOW_FOOT = 0.02;
const DOT_ANGLES = Array.from({ length: 8 }, (_, at) => (at * Math.PI) / 3);
const LEVELS = 255;
/** Along a side, cells of one size get a dot each up to `MOST_CELLS`. Others are sampled at `MOST_DOTS` across the box. */
const [MOST_CELLS, MOST_DOTS] = [4096, 1024];
/** With more dots than this each way, a screen's pixel may cover several, and must blend them or lose thin lines. */
const MOST_SHARP_DOTS = 300;

/**
 * One coordinate of a shape's points in data units, with NaN for what has no place on the axis.
 * @param {string | number} coordinate @param {ArraySource} source @param {Axis} axis
 * @returns {ArrayLike<number> | number}
 */
function numbersOf(coordinate, source, axis, grounded = false) {
  if (typeof coordinate === "number") return axis.at(coordinate);
  const values = coordinate === "zero" ? 0 : source.array(coordinate);
  if (!axis.isLog) return values;
  const foot = grounded ? axis.at(axis.span > 0 ? -BELOW_FOOT : 1 + BELOW_FOOT) : Number.NaN;
  return typeof values === "number" ? foot : Float64Array.from(values, (value) => (value <= 0 ? foot : value));
}

/**
 * Each corner's x and y, as arrays of one length.
 * @param {Point[]} corners @param {ArraySource} source @param {Axes} axes
 * @returns {ArrayLike<number>[][]}
 */
export function cornersOf(corners, source, axes, grounded = false) {
  const all = corners.map(([x, y]) => [numbersOf(x, source, axes.x), numbersOf(y, source, axes.y, grounded)]);
  const length = all.flat().find((each) => typeof each !== "number")?.length ?? 1;
  return all.map((pair) => pair.map((each) => (typeof each === "number" ? new Float64Array(length).fill(each) : each)));
}

/**
 * A line in which each point that has no neighbour is a small loop, which its stroke fills.
 * @param {ArrayLike<number>[]} line @param {number} radius @param {Axes} axes @param {Size} size
 */
function withDots([xs, ys], radius, axes, [width, height]) {
  const isGap = (at) => at < 0 || at >= xs.length || Number.isNaN(xs[at] + ys[at]);
  const lone = new Set();
  for (let at = 0; at < xs.length; at++) if (isGap(at - 1) && isGap(at + 1) && !isGap(at)) lone.add(at);
  if (!lone.size) return { x: xs, y: ys };
  const looped = (values, axis, length, wave) =>
    Array.from(values).flatMap((value, at) =>
      lone.has(at) ? [value, ...DOT_ANGLES.map((angle) => axis.at(axis.share(value) + (radius * wave(angle)) / length))] : value,
    );
  return { x: looped(xs, axes.x, width, Math.cos), y: looped(ys, axes.y, height, Math.sin) };
}

/**
 * A path's points in data units, with NaN between its pieces. Filled ones are closed.
 * @param {Path} path @param {ArraySource} source @param {Axes} axes @param {Size} size
 * @returns {{x: ArrayLike<number>, y: ArrayLike<number>}}
 */
export function pathPoints(path, source, axes, size) {
  const corners = cornersOf(path.corners, source, axes, path.grounded);
  const [first, second] = corners;
  if (path.join === "along" && !second) return path.width ? withDots(first, path.width / 2, axes, size) : { x: first[0], y: first[1] };
  const [x, y, rows] = [[], [], first[0].length];
  const add = (/** @type {ArrayLike<number>[]} */ [xs, ys], row) => x.push(xs[row]) && y.push(ys[row]);
  const gap = () => x.push(Number.NaN) && y.push(Number.NaN);
  const isWhole = (row) => row < rows && corners.every(([xs, ys]) => !Number.isNaN(xs[row] + ys[row]));
  if (path.join === "around") {
    for (let row = 0, start = 0; row <= rows; row++) {
      if (isWhole(row)) continue;
      for (let at = start; at < row; at++) add(first, at);
      for (let at = row - 1; at >= start; at--) add(second, at);
      if (row > start) add(first, start) && gap();
      start = row + 1;
    }
    return { x, y };
  }
  for (let row = 0; row < rows; row++) {
    if (path.fill && !isWhole(row)) continue;
    for (const corner of corners) add(corner, row);
    if (path.fill) add(first, row);
    if (path.join === "apart") gap();
  }
  return { x, y };
}

/** @type {Map<string, Uint8ClampedArray>} */
const tables = new Map();

/** RGBA for each level of a colour map, and then clear. @param {string[]} stops */
function colorTable(stops) {
  if (!tables.has(String(stops))) {
    const table = new Uint8ClampedArray(4 * (LEVELS + 1));
    const channel = (stop, at) => Number.parseInt(`${stops[stop]}ff`.slice(1 + 2 * at, 3 + 2 * at), 16);
    for (let level = 0; level < LEVELS; level++) {
      const place = (level / (LEVELS - 1)) * (stops.length - 1);
      const stop = Math.min(Math.floor(place), stops.length - 2);
      for (let at = 0; at < 4; at++)
        table[4 * level + at] = channel(stop, at) + (place - stop) * (channel(stop + 1, at) - channel(stop, at));
    }
    tables.set(String(stops), table);
  }
  return tables.get(String(stops));
}

/** An index into a colour table. @param {number} share */
const levelOf = (share) => (share >= 1 ? LEVELS - 1 : share > 0 ? (share * (LEVELS - 1) + 0.5) | 0 : share <= 0 ? 0 : LEVELS);

/** @param {number} share @param {Axes} axes */
function mappedColor(share, axes) {
  const start = 4 * levelOf(share);
  return `rgb(${colorTable(axes.stops)
    .subarray(start, start + 3)
    .join()})`;
}

/** @param {Path} path @param {Axes} axes */
export const pathColor = ({ band, color }, axes) => (band ? mappedColor((axes.z.share(band[0]) + axes.z.share(band[1])) / 2, axes) : color);

/** Whether a share of an axis this long is on it, to within half a pixel. @param {number} share @param {number} length */
export const isInside = (share, length) => Math.abs(share - 0.5) <= 0.5 + 0.5 / length;

/**
 * The symbols that are in the box. `across` and `up` are shares of the axes, and `angle` turns clockwise from the x axis.
 * @param {Symbols} shape @param {ArraySource} source @param {Axes} axes @param {Size} size
 */
export function symbolPoints(shape, source, axes, [width, height]) {
  const [[xs, ys], tail] = cornersOf(shape.tail ? [shape.at, shape.tail] : [shape.at], source, axes);
  const [sizes, values] = [source.array(shape.sizes), source.array(shape.colors)];
  const symbols = [];
  for (let at = 0; at < xs.length; at++) {
    const [x, y] = [xs[at], ys[at]];
    const [across, up] = [axes.x.share(x), axes.y.share(y)];
    const symbol = { x, y, across, up, size: sizes?.[at] ?? shape.size, color: shape.color, angle: 0 };
    if (tail) {
      const [right, down] = [(across - axes.x.share(tail[0][at])) * width, (axes.y.share(tail[1][at]) - up) * height];
      Object.assign(symbol, { size: Math.min(symbol.size, Math.hypot(right, down)), angle: Math.atan2(down, right) });
    }
    if (values && shape.palette.length) symbol.color = shape.palette[values[at]];
    else if (values && axes.z) symbol.color = Number.isNaN(axes.z.share(values[at])) ? "" : mappedColor(axes.z.share(values[at]), axes);
    if (isInside(across, width) && isInside(up, height) && symbol.size > 0.25 && symbol.color) symbols.push(symbol);
  }
  return symbols;
}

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
  if (even && indices.length <= MOST_CELLS && span < 3) return { indices, start: edges[0], end: edges.at(-1) };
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
 * A raster as a picture, with its sides as shares of the axes; null if none of it is in the box.
 * @param {Raster} shape @param {ArraySource} source @param {Axes} axes
 */
export function rasterImage(shape, source, axes) {
  if (source.isComplete === false) {
    const parts = source.picture.split(" ");
    const [left, top, width, height] = parts.slice(0, 4).map((percent) => Number.parseFloat(percent) / 100);
    return { url: parts[4], left, right: left + width, bottom: 1 - top - height, top: 1 - top, rendering: "auto" };
  }
  const columns = cells(source.array(shape.x_edges), source.array(shape.columns), axes.x);
  const rows = cells(source.array(shape.y_edges), source.array(shape.rows), axes.y);
  const [width, height] = [columns.indices.length, rows.indices.length];
  if (!width || !height) return null;
  const [values, stride, { z }] = [source.array(shape.values), source.array("x").length, axes];
  const dots = shape.rgb ? new Uint32Array(width * height) : new Uint8Array(width * height);
  for (let row = 0, dot = 0; row < height; row++) {
    const offset = rows.indices[height - 1 - row] * stride;
    for (let column = 0; column < width; column++, dot++) {
      const at = offset + columns.indices[column];
      dots[dot] = shape.rgb
        ? values[3 * at] | (values[3 * at + 1] << 8) | (values[3 * at + 2] << 16) | (255 << 24)
        : levelOf(z.share(values[at]));
    }
  }
  const url = dots instanceof Uint32Array ? pngUrl(dots, width) : levelsUrl(dots, colorTable(axes.stops), width);
  const rendering = Math.min(width, height) > MOST_SHARP_DOTS ? "auto" : "pixelated";
  return { url, left: columns.start, right: columns.end, bottom: rows.start, top: rows.end, rendering };
}
