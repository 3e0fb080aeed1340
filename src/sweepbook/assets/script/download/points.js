// The points that a figure shows now, as a table to read and as lines of CSV.

/** @import {Illustration} from "../types.js" */
/** @import {Cell} from "./csv.js" */
import { dateWriter, lastPlace, numberText, plainNumber } from "../figure/unpack.js";
import { find } from "../page/dom.js";
import { csvLine } from "./csv.js";

const { page, visibleText, word } = sweepbook;

/**
 * @typedef {object} Column
 * @property {string} name Its heading in CSV.
 * @property {string} heading Its heading for a reader, as HTML; "" if the table leaves it out.
 * @property {(row: number) => Cell} cell For CSV.
 * @property {(row: number) => string} text For a reader, as HTML.
 */
/** @typedef {{name: string, axis: string, categories?: string[], date?: boolean}} ArrayData */
/** @typedef {{panel: string, label: string, labelled: boolean, html: (text: string) => string, kind: string, axes: string[], rows: number, columns: Column[]}} Series */

const ROWS_AT_ONCE = 500;
const ORDER = ["x", "y", "z", "low", "high", "to_x", "to_y", "text"];
const COLOURS = ["red", "green", "blue"];

/**
 * An array's column, and one that says how finely it was rounded, if it was.
 * @param {ArrayData} array
 * @param {import("../figure/unpack.js").Unpacked} unpacked
 * @param {string} heading
 * @param {(text: string) => string} html Gives words as markup, with their formulas set.
 * @param {(row: number) => number} place Where a row's number is in the array.
 * @returns {Column[]}
 */
function columnsOf({ name, categories, date }, unpacked, heading, html, place) {
  const at = (/** @type {number} */ row) => unpacked.values[place(row)];
  const inWords = categories?.length ? (/** @type {number} */ index) => categories[index] : date && dateWriter(unpacked.values);
  /** @type {(write: (value: number) => Cell) => (row: number) => Cell} */
  const orGap = (write) => (row) => (Number.isNaN(at(row)) ? null : write(at(row)));
  if (inWords) return [{ name, heading: html(heading), cell: orGap(inWords), text: (row) => html(String(orGap(inWords)(row) ?? "—")) }];
  const cell = orGap((value) => ({ numeral: plainNumber(unpacked, value) }));
  const numbers = { name, heading: html(heading), cell, text: (/** @type {number} */ row) => numberText(unpacked, at(row)) };
  if (unpacked.finest === null) return [numbers];
  const step = orGap((value) => Number(`1e${lastPlace(unpacked, value)}`));
  const steps = {
    name: `${name}_rounded_to`,
    heading: unpacked.digits < 6 ? html(word("rounded_to", { name: "\0" })).replace("\0", () => html(heading)) : "",
    cell: step,
    text: (/** @type {number} */ row) => numberText({ ...unpacked, finest: null }, Number(step(row) ?? Number.NaN)),
  };
  return [numbers, steps];
}

/** The marks of the state that is shown. A grid has a row for each of its cells. @param {Illustration} ill @returns {Promise<Series[]>} */
export async function seriesOf(ill) {
  return (await ill.figure.series()).flatMap(({ panel, html, title, label, mark, kind, texts, axes, arrays }) => {
    const unpacked = arrays.map(({ kept }) => kept);
    const lengths = unpacked.map(({ values }) => values.length);
    const isGrid = new Set(lengths).size > 1;
    const rows = isGrid ? lengths[0] * lengths[1] : lengths[0];
    const all = arrays.flatMap((array, at) => {
      const { name } = array;
      const heading =
        name === "x" || name === "y" ? axes[name].label || name : name === "z" ? label || name : (page.words[`column_${name}`] ?? name);
      if (lengths[at] > rows) {
        return COLOURS.flatMap((name, part) =>
          columnsOf({ ...array, name }, unpacked[at], word(`column_${name}`), html, (row) => 3 * row + part),
        );
      }
      const stride = isGrid && at === 1 ? lengths[0] : 1;
      return columnsOf(array, unpacked[at], heading, html, (row) => Math.floor(row / stride) % lengths[at]);
    });
    if (texts.length)
      all.push({ name: "text", heading: html(word("column_text")), cell: (row) => texts[row], text: (row) => html(texts[row]) });
    const series = {
      panel: title || word("panel_number", { number: panel + 1 }),
      label: label || word("mark_number", { number: mark + 1 }),
      labelled: Boolean(label),
      html,
      kind,
      axes: [axes.x.label, axes.y.label],
      rows,
      columns: all.sort((a, b) => rank(a.name) - rank(b.name)),
    };
    return rows ? [series] : [];
  });
}

/** Where a column stands: the usual arrays, then any others, then how each was rounded. @param {string} name */
function rank(name) {
  const array = name.replace(/_rounded_to$/, "");
  return (ORDER.includes(array) ? ORDER.indexOf(array) : ORDER.length) + (array === name ? 0 : ORDER.length + 1);
}

/** One row for each point, with the columns that any mark has. @param {Series[]} all */
export function pointLines(all) {
  const names = [...new Set(all.flatMap(({ columns }) => columns.map(({ name }) => name)))].sort((a, b) => rank(a) - rank(b));
  const lines = all.flatMap(({ panel, label, kind, axes, rows, columns }) => {
    const own = names.map((name) => columns.find((column) => column.name === name));
    return Array.from({ length: rows }, (_, row) => csvLine([panel, label, kind, ...axes, ...own.map((column) => column?.cell(row))]));
  });
  return [csvLine(["panel", "mark", "kind", "x_label", "y_label", ...names]), ...lines];
}

/** @param {string} tag @param {string} innerHTML @param {object} [more] */
const element = (tag, innerHTML, more) => Object.assign(document.createElement(tag), { innerHTML }, more);

/** @param {Series} series */
const nameOf = ({ panel, label, html }) => `${html(panel)}: ${html(label)}`;

/** Show a mark's first rows, and a button for the next ones. @param {HTMLElement} sheet @param {Series} series */
function showSeries(sheet, series) {
  const [body, further] = [find(sheet, "tbody"), find(sheet, ".further")];
  const columns = series.columns.filter(({ heading }) => heading);
  find(sheet, "caption").innerHTML = nameOf(series);
  find(sheet, "thead tr").replaceChildren(...columns.map(({ heading }) => element("th", heading, { scope: "col" })));
  body.replaceChildren();
  const showMore = () => {
    const end = Math.min(body.children.length + ROWS_AT_ONCE, series.rows);
    for (let row = body.children.length; row < end; row++) {
      body.appendChild(element("tr", "")).append(...columns.map(({ text }) => element("td", text(row))));
    }
    further.textContent = word("further_rows", { shown: end, total: series.rows });
    if (end === series.rows && document.activeElement === further) find(sheet, ".rows").focus();
    further.hidden = end === series.rows;
  };
  further.onclick = showMore;
  showMore();
}

/** Fill a sheet with one mark's table at a time, and a list to choose another from. @param {HTMLElement} sheet @param {Series[]} all */
export function showPoints(sheet, all) {
  const select = sheet.querySelector("select");
  select.append(...all.map((series) => new Option(visibleText(element("span", nameOf(series))))));
  // A mark that the legend leaves out is seldom the one that a reader came for.
  const labelled = all.findIndex((series) => series.labelled);
  select.selectedIndex = Math.max(labelled, 0);
  select.onchange = () => showSeries(sheet, all[select.selectedIndex]);
  if (all.length) showSeries(sheet, all[select.selectedIndex]);
}
