// Showing a result on its page: the words are marked, and whatever hides the first of them is opened.

/** @import {Symbols} from "./terms.js" */
import { findAll } from "../page/dom.js";
import { matchesIn, withMarks } from "./terms.js";

const HEADING = ":is(h1, h2, h3, h4, h5, h6)[id]";
/** What the index leaves out, or the reader cannot see. */
const UNREAD = "script, style, template, noscript, [hidden], .katex-mathml, .tools, .kicker, .settings, .announcer, .contents-button";

/** The text nodes of the section that the address names, up to the next heading. */
function sectionTexts() {
  const article = /** @type {HTMLElement} */ (document.querySelector("main article") ?? document.body);
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  // An illustration's link leads to the whole of it, and not to its title.
  const heading = target && article.contains(target) ? (target.matches(HEADING) ? target : target.querySelector(HEADING)) : null;
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(UNREAD) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  walker.currentNode = heading ?? article;
  const texts = [];
  for (let node = walker.nextNode(); node && !(node instanceof Element && node.matches(HEADING)); node = walker.nextNode()) {
    if (node instanceof Text) texts.push(node);
  }
  return texts;
}

/** Open the folds and the tabs that hold an element. @param {Element} element */
function openAround(element) {
  for (const holder of findAll(document, "details, .tab").filter((each) => each.contains(element))) {
    if (holder instanceof HTMLDetailsElement) holder.open = true;
    else holder.previousElementSibling?.previousElementSibling?.dispatchEvent(new MouseEvent("click"));
  }
}

/** @param {Set<string>} words @param {Symbols} symbols */
export function reveal(words, symbols) {
  for (const mark of findAll(document, "main mark.found")) {
    const parent = mark.parentNode;
    mark.replaceWith(...mark.childNodes);
    parent?.normalize();
  }
  /** The first place of each word. @type {Map<string, Element>} */
  const firsts = new Map();
  for (const node of sectionTexts()) {
    const matches = matchesIn(node.data, words, symbols);
    const parent = /** @type {HTMLElement} */ (node.parentElement);
    // A drawing or a list of options cannot hold a `<mark>`, so there the whole is shown.
    const whole = parent.closest("svg, select");
    const pieces = withMarks(node.data, matches);
    if (matches.length && !whole) node.replaceWith(...pieces);
    for (const { word } of matches) {
      if (!firsts.has(word)) firsts.set(word, whole ?? /** @type {Element} */ (pieces.find((piece) => piece instanceof Element)));
    }
  }
  const places = [...firsts.values()];
  places.toReversed().forEach(openAround);
  const box = places[0]?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > 0.8 * innerHeight)) scrollBy(0, box.top - innerHeight / 2);
}
