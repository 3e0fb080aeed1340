/**
 * Write into each link's `.page-number` the page that it leads to.
 * @param {Record<string, number>} pages By address.
 */
(pages) => {
  for (const number of document.querySelectorAll("a .page-number")) {
    number.textContent = pages[number.closest("a").getAttribute("href")] ?? "";
  }
}
