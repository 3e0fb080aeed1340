// The points that a figure shows now, as tables.

import { csvLine } from "./csv.js";

const { say } = sweepbook;

/** @typedef {{panel: string, label: string, labelled: boolean, kind: string, scales: object, columns: Record<string, any[]>}} Series */

/** @param {Channel} channel @param {Scale | undefined} scale */
function readable({ data }, scale) {
  return data.map((value) => (value === null ? null : scale?.kind === "category" ? scale.categories[value] : value));
}

/** @returns {Series[]} */
export function seriesOf(ill, channelsOf) {
  return ill.figure.panels.flatMap((panel) => {
    const { scales } = panel.layout;
    const [title] = panel.frame[`${panel.number}.words`];
    return panel.contents(panel.frame).flatMap(({ packed, label, texts }, at) => {
      const mark = panel.marks[at];
      if (mark.kind === "plotly") return [];
      const channels = Object.entries(channelsOf(mark, packed, scales));
      const columns = Object.fromEntries(channels.map(([name, channel]) => [name, readable(channel, scales[mark.arrays[name]])]));
      const { x, y, z } = columns;
      if (z) Object.assign(columns, { x: y.flatMap(() => x), y: y.flatMap((up) => x.map(() => up)) });
      if (texts.length) columns.text = texts;
      const names = {
        panel: title || say("panel_number", { number: panel.number + 1 }),
        label: label || say("mark_number", { number: at + 1 }),
      };
      return lengthOf(columns) ? [{ ...names, labelled: Boolean(label), kind: mark.kind, scales, columns }] : [];
    });
  });
}

const lengthOf = (columns) => Object.values(columns)[0].length;

/** One row for each point, with the columns that any mark has. @param {Series[]} all */
export function pointLines(all) {
  const names = ["x", "y", "z", "low", "high", "to_x", "to_y", "text"].filter((name) => all.some(({ columns }) => name in columns));
  const rows = all.flatMap(({ panel, label, kind, scales, columns }) =>
    Array.from({ length: lengthOf(columns) }, (_, at) => [
      panel,
      label,
      kind,
      scales.x.label,
      scales.y.label,
      ...names.map((name) => columns[name]?.[at]),
    ]),
  );
  return [["panel", "mark", "kind", "x_label", "y_label", ...names], ...rows].map(csvLine);
}

const ROWS_AT_ONCE = 500;

/** Fill a sheet with one mark's table at a time, and a list to choose another from. @param {Series[]} all */
export function showPoints(sheet, all) {
  const [select, table, further] = ["select", "table", ".further"].map((selector) => sheet.querySelector(selector));
  const nameOf = ({ panel, label }) => `${panel}: ${label}`;
  const element = (name, textContent, more) => Object.assign(document.createElement(name), { textContent }, more);
  const written = (item) => (typeof item === "number" ? String(item).replaceAll("-", "−") : (item ?? "—"));
  select.append(...all.map((series) => new Option(nameOf(series))));
  // A mark that the legend leaves out is seldom the one that a reader came for.
  select.selectedIndex = Math.max(
    0,
    all.findIndex(({ labelled }) => labelled),
  );
  select.onchange = () => {
    const series = all[select.selectedIndex];
    const { columns, scales } = series;
    const [body] = table.tBodies;
    const heading = (name) => (name in scales ? scales[name].label || name : name === "z" ? series.label : say(`column_${name}`));
    table.caption.textContent = nameOf(series);
    table.tHead.rows[0].replaceChildren(...Object.keys(columns).map((name) => element("th", heading(name), { scope: "col" })));
    body.replaceChildren();
    further.onclick = () => {
      const [start, total] = [body.rows.length, lengthOf(columns)];
      const end = Math.min(start + ROWS_AT_ONCE, total);
      for (let at = start; at < end; at++) {
        body.appendChild(element("tr")).append(...Object.values(columns).map((column) => element("td", written(column[at]))));
      }
      further.textContent = say("further_rows", { shown: end, total });
      if (end === total && document.activeElement === further) table.parentNode.focus();
      further.hidden = end === total;
    };
    further.onclick();
  };
  if (all.length) select.onchange();
}
