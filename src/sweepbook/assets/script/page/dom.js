// Finding and reading elements. Any bundle may import this file.

/**
 * The first match of a selector, where the templates make sure of one.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 */
export const find = (root, selector) => /** @type {T} */ (root.querySelector(selector));

/**
 * Every match of a selector.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 */
export const findAll = (root, selector) => /** @type {T[]} */ ([...root.querySelectorAll(selector)]);

/**
 * The nearest element that matches a selector, from an event's target outwards.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const closest = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * An element's text as a reader has it: without hidden branches, and with each formula once.
 * @param {Node} node
 * @returns {string}
 */
export function visibleText(node) {
  if (node instanceof Text) return node.data;
  const parts = [...node.childNodes].filter((child) => !(child instanceof Element && child.matches("[hidden], [aria-hidden], annotation")));
  return parts.map(visibleText).join("").replace(/\s+/g, " ");
}

/**
 * Set an element's text. Changing the text node that is there costs the browser less than making another.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  const { firstChild, lastChild } = element;
  if (!(firstChild instanceof Text && firstChild === lastChild)) element.textContent = text;
  else if (firstChild.data !== text) firstChild.data = text;
}
