// Putting one state's numbers into the traces that draw/plotly.py prepared.

import { unpack } from "./unpack.js";

/** @typedef {{kind: string, threshold: number, label: string, categories: string[]}} Scale */
/** @typedef {{kind: string, traces: object[], arrays: Record<string, string>, places: number[][], swatch: string}} Mark */
/** @typedef {{drawn: (number | null)[], data: (number | null)[], format: string}} Channel `drawn` is for Plotly. */

const MOST_UNSIMPLIFIED = 2000;

/** Plotly reads markup in text. @param {string} text */
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** @param {(number | null)[]} values @param {(value: number) => number} convert */
const each = (values, convert) => values.map((value) => (value === null ? null : convert(value)));

/**
 * @param {string} packed
 * @param {Scale | undefined} scale
 * @param {number[] | undefined} places
 * @returns {Channel}
 */
function channel(packed, scale, places) {
  const values = Array.from(unpack(packed).values, (value) => (Number.isNaN(value) || (scale?.kind === "log" && value <= 0) ? null : value));
  const data = places?.length ? each(values, (code) => places[Math.round(code)]) : values;
  const bent = (value) => Math.sign(value) * Math.log10(1 + (9 * Math.abs(value)) / scale.threshold);
  return { drawn: scale?.kind === "symlog" ? each(data, bent) : data, data, format: scale?.kind === "category" ? "" : ".15~g" };
}

/** A closed outline for each stretch of a band that has no gap. */
function outline(x, low, high) {
  const shape = { x: [], y: [] };
  let run = [];
  for (let at = 0; at <= x.length; at++) {
    if (at < x.length && x[at] !== null && low[at] !== null && high[at] !== null) {
      run.push(at);
    } else if (run.length) {
      const back = [...run].reverse();
      shape.x = shape.x.concat(
        run.map((i) => x[i]),
        back.map((i) => x[i]),
        null,
      );
      shape.y = shape.y.concat(
        run.map((i) => high[i]),
        back.map((i) => low[i]),
        null,
      );
      run = [];
    }
  }
  return shape;
}

/** @param {any[]} values @param {number} length */
export const rows = (values, length) =>
  Array.from({ length: values.length / length || 0 }, (_, row) => values.slice(row * length, (row + 1) * length));

/** An axis's two ends as Plotly wants points, with a break after them. */
const across = (axis) => [...axis.range.map((end) => (axis.type === "log" ? 10 ** end : end)), null];

/** For each kind of mark, the attributes of its trace that hold numbers. */
const NUMBERS = {
  band: ({ x, low, high }) => outline(x, low, high),
  errorbars: ({ x, y, low, high }, trace) => ({
    x,
    y,
    error_y: { ...trace.error_y, array: high.map((v, i) => (v ?? y[i]) - y[i]), arrayminus: low.map((v, i) => y[i] - (v ?? y[i])) },
  }),
  arrow: ({ x, y, to_x, to_y }, trace) => {
    const moving = [...x.keys()].filter((i) => ![x[i], y[i], to_x[i], to_y[i]].includes(null) && (x[i] !== to_x[i] || y[i] !== to_y[i]));
    return {
      x: moving.flatMap((i) => [x[i], to_x[i], null]),
      y: moving.flatMap((i) => [y[i], to_y[i], null]),
      marker: { ...trace.marker, size: moving.flatMap(() => [0, 6 * trace.line.width, 0]) },
    };
  },
  vrule: ({ x }, _, layout) => ({ x: x.flatMap((v) => [v, v, null]), y: x.flatMap(() => across(layout.yaxis)) }),
  hrule: ({ y }, _, layout) => ({ y: y.flatMap((v) => [v, v, null]), x: y.flatMap(() => across(layout.xaxis)) }),
  heatmap: ({ x, y, z }) => ({ x, y, z: rows(z, x.length) }),
  contour: ({ x, y, z }) => ({ x, y, z: rows(z, x.length) }),
};

/**
 * @param {Record<string, Channel>} channels
 * @param {Record<string, Scale>} scales
 */
function hover(channels, scales) {
  const bent = !channels.z && (scales.x.kind === "symlog" || scales.y.kind === "symlog");
  const part = (name, index) => {
    const { format } = channels[name];
    if (scales[name]?.kind === "symlog") return bent ? `%{customdata[${index}]:${format}}` : "";
    return format ? `%{${name}:${format}}` : `%{${name}}`;
  };
  const hovertemplate = [part("x", 0), part("y", 1)].filter(Boolean).join(", ") + (channels.z ? `: ${part("z")}` : "");
  return bent ? { hovertemplate, customdata: channels.x.data.map((x, at) => [x, channels.y.data[at]]) } : { hovertemplate };
}

/**
 * A mark's arrays by name.
 * @param {Mark} mark
 * @param {string[]} packed
 * @param {Record<string, Scale>} scales
 * @returns {Record<string, Channel>}
 */
export function channelsOf(mark, packed, scales) {
  return Object.fromEntries(
    Object.entries(mark.arrays).map(([name, axis], at) => [name, channel(packed[at], scales[axis], mark.places[at])]),
  );
}

/**
 * @param {Mark} mark
 * @param {{packed: string[], label: string, texts: string[]}} content
 * @param {{plotly: object, scales: Record<string, Scale>}} layout
 */
export function tracesOf(mark, { packed, label, texts }, layout) {
  const channels = channelsOf(mark, packed, layout.scales);
  const drawn = Object.fromEntries(Object.entries(channels).map(([name, { drawn }]) => [name, drawn]));
  return mark.traces.map((trace) => {
    const filled = { ...trace, name: plain(label), ...(NUMBERS[mark.kind]?.(drawn, trace, layout.plotly) ?? drawn) };
    // Plotly drops points that it thinks will not show, which makes a smooth peak angular.
    if (mark.kind === "line") filled.line = { ...trace.line, simplify: filled.x.length > MOST_UNSIMPLIFIED };
    if (texts.length) filled.text = texts.map(plain);
    if (trace.colorbar) filled.colorbar = { ...trace.colorbar, title: { ...trace.colorbar.title, text: plain(label) } };
    if (trace.hoverinfo === "skip") return filled;
    Object.assign(filled, hover(channels, layout.scales));
    filled.hovertemplate += label ? "<br>%{fullData.name}<extra></extra>" : "<extra></extra>";
    return filled;
  });
}
