// A script cannot see pages. Columns as high as a page break where pages will, and it can measure those.

const WIDTH_MM = 150;
const GAP_MM = 100;
const STRIDE_PX = ((WIDTH_MM + GAP_MM) * 96) / 25.4;

/**
 * Lay each section out as a row of columns, and return a function that undoes it.
 * @param {HTMLElement[]} sections
 * @param {number} height Of the text block, in millimetres.
 */
export function asColumns(sections, height) {
  const styles = sections.map((section) => section.style.cssText);
  for (const section of sections)
    section.style.cssText = `height: ${height}mm; columns: ${WIDTH_MM}mm; column-fill: auto; column-gap: ${GAP_MM}mm`;
  return () => {
    for (const [index, section] of sections.entries()) section.style.cssText = styles[index];
  };
}

/**
 * The pages of its section on which an element starts and ends, counted from 0.
 * @param {Element} element
 * @param {Element} section
 */
export function pagesOf(element, section) {
  const { left, right } = section.getBoundingClientRect();
  const page = (box) => Math.round(Math.abs(box.left + box.right - left - right) / 2 / STRIDE_PX);
  const boxes = [...element.getClientRects()];
  return boxes.length ? { first: page(boxes[0]), last: page(boxes.at(-1)) } : undefined;
}

/** @param {Element} section */
export function pageCount(section) {
  return Math.round((section.scrollWidth - section.clientWidth) / STRIDE_PX) + 1;
}
