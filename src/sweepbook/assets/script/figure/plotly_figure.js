// A plain Plotly figure, which fills its panel.

import { rows } from "./traces.js";
import { unpack } from "./unpack.js";

/**
 * A plain Plotly figure with its arrays put back; model/plotly_figure.py took them out.
 * @param {any} node
 * @param {string[]} packed
 */
export function wholeFigure(node, packed) {
  if (node === null || typeof node !== "object") return node;
  if (Array.isArray(node)) return node.map((child) => wholeFigure(child, packed));
  if (!("$array" in node)) return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, wholeFigure(child, packed)]));
  const values = Array.from(unpack(packed[node.$array]).values);
  return node.rows ? rows(values, values.length / node.rows) : values;
}
