// CSV that a spreadsheet opens as it was meant.

/** Where a spreadsheet may start a formula: at the start of a cell, or after what some take for a separator. */
const FORMULA = /(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])/g;

/** @typedef {number | {numeral: string} | string | boolean | null | undefined} Cell A numeral is a number, written out already. */

/** Numbers stay numbers, the negative ones too; text stays text. @param {Cell} item */
function cell(item) {
  if (item && typeof item === "object") return item.numeral;
  if (typeof item !== "string") return String(item ?? "");
  const text = item.replace(FORMULA, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Cell[]} row */
export const csvLine = (row) => `${row.map(cell).join(",")}\r\n`;

/** Without a byte-order mark Excel misreads anything beyond ASCII. @param {string[]} lines */
export const csvFile = (lines) => new Blob(["\ufeff", lines.join("")], { type: "text/csv;charset=utf-8" });
