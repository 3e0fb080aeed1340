// The search dialog.

/** @import {Index} from "./index.js" */
/** @import {Match} from "./terms.js" */
import { closest, find, findAll } from "../page/dom.js";
import { search, sectionAt } from "./index.js";
import { reveal } from "./reveal.js";
import { matchesIn, termsOf, withMarks } from "./terms.js";

const { cloneTemplate, loadOnce, page, persist, word } = sweepbook;

const RESULTS_AT_ONCE = 10;
/** A snippet's length, and how much of it comes before its first match, in characters. */
const SNIPPET = 170;
const LEAD = 45;

/** The index keeps its name when the book changes, so no cache may answer for it. */
const indexUrl = `${page.scripts.index}?${Date.now()}`;

/** @returns {Promise<Index>} */
const loadIndex = () => loadOnce(indexUrl);

/** The stretch of a section that holds the most of the query's words. @param {string} text @param {Match[]} matches */
function snippet(text, matches) {
  const early = matches.slice(0, 300);
  const variety = early.map(
    (first) =>
      new Set(early.filter(({ start }) => start >= first.start && start < first.start + SNIPPET - LEAD).map((each) => each.word)).size,
  );
  const first = early[variety.indexOf(Math.max(...variety))]?.start ?? 0;
  const before = Math.max(0, first - LEAD);
  const start = before && before + text.slice(before, first).indexOf(" ") + 1;
  const space = text.indexOf(" ", start + SNIPPET);
  const end = Math.min(space < 0 ? text.length : space, start + SNIPPET + 20);
  return [start ? "…" : "", ...withMarks(text, matches, start, end), end < text.length ? "…" : ""];
}

/** A section as an item of the list. @param {Awaited<ReturnType<typeof sectionAt>>} section @param {Set<string>} words @param {Index} index */
function resultOf({ url, trail, heading, text }, words, { symbols }) {
  const item = cloneTemplate("result");
  const [inHeading, inText] = [heading, text].map((part) => matchesIn(part, words, symbols));
  const found = new Set([...inHeading, ...inText].map((match) => match.word));
  const link = /** @type {HTMLAnchorElement} */ (find(item, "a"));
  link.href = page.base + url;
  if (link.pathname === location.pathname.replace(/\/$/, "/index.html")) {
    // Within this page, keep the query, which holds the illustrations' states.
    link.href = link.hash || "#_main";
    link.onclick = () => setTimeout(() => reveal(found, symbols));
  } else link.search = String(new URLSearchParams({ found: [...found].join(" ") }));
  find(item, "small").textContent = trail;
  find(item, "strong").append(...withMarks(heading, inHeading));
  find(item, "span").append(...snippet(text, inText));
  return item;
}

/** @param {HTMLDialogElement} dialog */
function start(dialog) {
  const input = /** @type {HTMLInputElement} */ (find(dialog, "input"));
  const [status, list, further] = ["[role=status]", "ol", ".further"].map((selector) => find(dialog, selector));
  let latest = 0;

  /** Show the results from `from` on, unless a later query has overtaken this one. @param {number} from */
  async function showResults(from) {
    const [query, number] = [input.value.trim(), ++latest];
    try {
      const index = await loadIndex();
      const { sections, words } = await search(index, termsOf(query, index.symbols));
      const shown = await Promise.all(sections.slice(from, from + RESULTS_AT_ONCE).map((section) => sectionAt(index, section)));
      if (number !== latest) return;
      const items = shown.map((section) => resultOf(section, words, index));
      list.replaceChildren(...[...list.children].slice(0, from), ...items);
      status.textContent =
        query && word(["search_none", "search_one"][sections.length] ?? "search_many", { count: sections.length, query });
      further.hidden = list.children.length >= sections.length;
      if (from) find(items[0], "a").focus();
    } catch {
      if (number !== latest) return;
      list.replaceChildren();
      status.textContent = word("search_failed");
      further.hidden = true;
    }
  }

  let searching = showResults(0);
  input.oninput = () => {
    searching = showResults(0);
  };
  further.onclick = () => showResults(list.children.length);
  list.onclick = (event) => {
    if (closest(event, "a")) dialog.close();
  };
  dialog.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      const stops = [input, ...findAll(list, "a"), ...(further.hidden ? [] : [further])];
      stops.at((stops.findIndex((stop) => stop.matches(":focus")) + step) % stops.length)?.focus();
    } else if (event.key === "Enter" && event.target === input) {
      await searching;
      find(list, "a")?.click();
    }
  };
}

/** Show the words of a result that led here from another page. @param {string[]} words */
async function revealWords(words) {
  const [{ symbols }] = await Promise.all([persist(loadIndex), document.fonts.ready]);
  reveal(new Set(words), symbols);
}

document.currentScript.data = { start, reveal: revealWords };
