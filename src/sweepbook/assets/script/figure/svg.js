// Shapes as SVG markup. It moves the first picture until Plotly is here, and paints ghosts and swatches.

/** @import {Axes} from "./axis.js" */
/** @import {ArraySource, Labels, MarkData, Path, Raster, Shape, Size, Symbols} from "./types.js" */
import { UNIT_AXES } from "./axis.js";
import { cornersOf, isInside, pathColor, pathPoints, rasterImage, symbolPoints } from "./geometry.js";

/** Paths are cut this many pixels outside the box, where no stroke along the cut can show. */
const OVERHANG = 24;
const FAR = 1e150;
/** @type {Size} */
const SWATCH = [28, 12];

/** @param {number} number */
const short = (number) => Math.round(number * 100) / 100;
/** @param {number} share */
export const percent = (share) => `${short(100 * share)}%`;

/**
 * The path with a vertex wherever it crosses a bound, and whatever lay beyond pressed flat against it.
 * @param {number[][]} points @param {0 | 1} axis @param {number} bound @param {1 | -1} side
 */
function cut(points, axis, bound, side) {
  if (!points.some((point) => side * (point[axis] - bound) > 0)) return points;
  return points.flatMap((point, at) => {
    const last = points[at - 1] ?? point;
    const [before, after] = [side * (last[axis] - bound), side * (point[axis] - bound)];
    const pressed = after > 0 ? point.with(axis, bound) : point;
    if (!(Math.sign(before) * Math.sign(after) < 0)) return [pressed];
    // Each end gets its own weight, since `1 - weight` is all round-off when one end lies at 1e17.
    const crossing = point.map((value, each) => last[each] * (after / (after - before)) + value * (before / (before - after)));
    return [crossing.with(axis, bound), pressed];
  });
}

/** @param {Path} path @param {ArraySource} source @param {Axes} axes @param {Size} size */
function pathData(path, source, axes, [width, height]) {
  const { x, y } = pathPoints(path, source, axes, [width, height]);
  const near = (share) => Math.max(-FAR, Math.min(FAR, share));
  let points = Array.from(x, (value, at) => [near(axes.x.share(value)) * width, (1 - near(axes.y.share(y[at]))) * height]);
  points = cut(cut(points, 0, -OVERHANG, -1), 0, width + OVERHANG, 1);
  points = cut(cut(points, 1, -OVERHANG, -1), 1, height + OVERHANG, 1);
  let [data, command] = ["", "M"];
  for (const [across, down] of points) {
    if (!Number.isNaN(across + down)) data += `${command}${short(across)} ${short(down)}`;
    command = Number.isNaN(across + down) ? "M" : "L";
  }
  return data;
}

/** @param {Path} path @param {ArraySource} source @param {Axes} axes @param {Size} size @param {string} id */
function pathMarkup(path, source, axes, size, id) {
  const [data, color] = [pathData(path, source, axes, size), pathColor(path, axes)];
  const paint = path.width
    ? `style="fill:none;stroke:${color}" stroke-width="${path.width}" stroke-dasharray="${path.dash.join(" ") || "none"}" stroke-linejoin="round"`
    : `style="fill:${color}"`;
  let markup = `<path d="${data}" ${paint}/>`;
  if (path.tile) {
    const [side, tile, stroke] = path.tile;
    const lines = `<path d="${tile}" style="stroke:var(--paper)" stroke-width="${stroke}" stroke-linecap="round"/>`;
    markup += `<pattern id="${id}" width="${side}" height="${side}" patternUnits="userSpaceOnUse">${lines}</pattern><path d="${data}" fill="url(#${id})"/>`;
  }
  return `<svg opacity="${path.opacity}">${markup}</svg>`;
}

/** @param {Symbols} shape @param {ArraySource} source @param {Axes} axes @param {Size} size */
function symbolsMarkup(shape, source, axes, size) {
  const paint = shape.width ? "stroke" : "fill";
  const symbols = symbolPoints(shape, source, axes, size);
  const outlines = symbols.map(({ across, up, size: diameter, angle }) => {
    const [x, y, r] = [across * size[0], (1 - up) * size[1], diameter / 2];
    if (!shape.outline) return `M${short(x - r)} ${short(y)}a${r} ${r} 0 1 0 ${diameter} 0a${r} ${r} 0 1 0 ${-diameter} 0`;
    const [cos, sin] = [r * Math.cos(angle), r * Math.sin(angle)];
    return `M${shape.outline.map(([a, b]) => `${short(x + a * cos - b * sin)} ${short(y + a * sin + b * cos)}`).join(" ")}z`;
  });
  // One path is far quicker to draw, where it looks the same.
  const paths =
    shape.colors || shape.edge || shape.opacity < 1
      ? outlines.map((data, at) => `<path d="${data}" style="${paint}:${symbols[at].color}"/>`).join("")
      : `<path d="${outlines.join("")}" style="${paint}:${shape.color}"/>`;
  const edge = shape.edge ? `style="stroke:${shape.edge[0]}" stroke-width="${shape.edge[1]}"` : "";
  const pen = shape.width ? `fill="none" stroke-width="${shape.width}"` : edge;
  return `<g fill-opacity="${shape.opacity}" stroke-opacity="${shape.opacity}" ${pen}>${paths}</g>`;
}

/** @param {Raster} shape @param {ArraySource} source @param {Axes} axes @param {Size} size */
function rasterMarkup(shape, source, axes, [width, height]) {
  const image = rasterImage(shape, source, axes);
  if (!image) return "";
  const { url, left, right, bottom, top, rendering } = image;
  const place = `x="${left * width}" y="${(1 - top) * height}" width="${(right - left) * width}" height="${(top - bottom) * height}"`;
  return `<svg><image href="${url}" ${place} opacity="${shape.opacity}" preserveAspectRatio="none" style="image-rendering:${rendering}"/></svg>`;
}

/**
 * What goes inside an <svg> whose view box is the box of this size. Its ids start with `prefix`.
 * @param {Shape[]} shapes @param {ArraySource} source @param {Axes} axes @param {Size} size @param {string} prefix
 */
export function shapesMarkup(shapes, source, axes, size, prefix) {
  const parts = shapes.map((shape, at) => {
    if (shape.type === "path") return pathMarkup(shape, source, axes, size, `${prefix}-${at}`);
    if (shape.type === "symbols") return symbolsMarkup(shape, source, axes, size);
    return shape.type === "raster" ? rasterMarkup(shape, source, axes, size) : "";
  });
  return parts.join("");
}

/** @param {SVGElement} svg @param {Size} size */
export function setViewBox(svg, size) {
  svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  svg.setAttribute("preserveAspectRatio", "none");
}

/** A mark's sign in a legend. @param {MarkData} mark @param {string} prefix @param {Shape[]} shapes */
export function swatchMarkup({ sample, swatch }, prefix, shapes = swatch) {
  const markup = shapesMarkup(shapes, { array: (name) => sample[name] }, UNIT_AXES, SWATCH, prefix);
  return `<svg class="swatch" aria-hidden="true">${markup}</svg>`;
}

/**
 * Labels are HTML over the box, as the axes' words are, so that they can hold formulas.
 * @param {Labels} shape @param {ArraySource} source @param {Axes} axes @param {Size} size @param {string[]} texts As markup.
 */
export function labelsMarkup(shape, source, axes, [width, height], texts) {
  const [[xs, ys]] = cornersOf([shape.at], source, axes);
  const labels = texts.map((text, at) => {
    const [across, up] = [axes.x.share(xs[at]), axes.y.share(ys[at])];
    const style = `left:${percent(across)};top:${percent(1 - up)};color:${shape.color};opacity:${shape.opacity}`;
    const isShown = text && isInside(across, width) && isInside(up, height);
    return isShown ? `<span class="${shape.anchor}${shape.small ? " small" : ""}" style="${style}">${text}</span>` : "";
  });
  return labels.join("");
}
