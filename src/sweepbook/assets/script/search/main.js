// The search dialog.

import { ranked, sectionAt } from "./index.js";
import { fold, matches, termsOf } from "./terms.js";

const { loadOnce, page, part, say } = sweepbook;

const RESULTS_AT_ONCE = 10;
const SNIPPET = 170;
const LEAD = 45;

/** A stretch of text, with the matches in it marked. @returns {(string | Node)[]} */
function marked(text, spans, start = 0, end = text.length) {
  const pieces = start ? ["…"] : [];
  let at = start;
  for (const [from, to] of spans.filter(([from, to]) => from >= start && to <= end)) {
    pieces.push(text.slice(at, from), Object.assign(document.createElement("mark"), { textContent: text.slice(from, to) }));
    at = to;
  }
  return [...pieces, text.slice(at, end), end < text.length ? "…" : ""];
}

/** The stretch of a section that holds the most of the query. */
function snippet(text, terms) {
  const spans = matches(text, terms).slice(0, 300);
  const variety = ([start]) =>
    new Set(spans.filter(([from]) => from >= start && from < start + SNIPPET - LEAD).map((span) => fold(text.slice(...span)))).size;
  const [[first]] = spans.reduce((best, span) => (variety(span) > best[1] ? [span, variety(span)] : best), [[0], 0]);
  const before = Math.max(0, first - LEAD);
  const start = before && before + text.slice(before, first).indexOf(" ") + 1;
  const space = text.indexOf(" ", start + SNIPPET);
  return marked(text, spans, start, Math.min(space < 0 ? text.length : space, start + SNIPPET + 20));
}

function resultOf({ url, trail, heading, text }, terms) {
  const item = part("result");
  const link = item.querySelector("a");
  link.href = page.base + url;
  // Within this page, keep the query, which holds the illustrations' states.
  if (link.pathname === location.pathname.replace(/\/$/, "/index.html")) link.href = link.hash || "#_main";
  item.querySelector("small").textContent = trail;
  item.querySelector("strong").append(...marked(heading, matches(heading, terms)));
  item.querySelector("span").append(...snippet(text, terms));
  return item;
}

/** @param {HTMLDialogElement} dialog */
function start(dialog) {
  const [input, status, list, further] = ["input", "[role=status]", "ol", ".further"].map((selector) => dialog.querySelector(selector));
  let latest;

  /** Show the results from `from` on, unless a later query has overtaken this one. */
  async function search(from) {
    const terms = (latest = termsOf(input.value));
    let [found, items, message] = [[], [], ""];
    try {
      const index = await loadOnce(page.scripts.index);
      if (terms.length) found = await ranked(index, terms);
      const sections = await Promise.all(found.slice(from, from + RESULTS_AT_ONCE).map((number) => sectionAt(index, number)));
      if (terms !== latest) return;
      items = sections.map((section) => resultOf(section, terms));
      const word = ["search_none", "search_one"][found.length] ?? "search_many";
      if (input.value.trim()) message = say(word, { count: found.length, query: input.value.trim() });
    } catch {
      if (terms !== latest) return;
      message = say("search_failed");
    }
    list.replaceChildren(...[...list.children].slice(0, from), ...items);
    status.textContent = message;
    if (from) items[0]?.querySelector("a").focus();
    further.hidden = list.children.length >= found.length;
  }

  let searching = search(0);
  input.oninput = () => (searching = search(0));
  further.onclick = () => search(list.children.length);
  list.onclick = ({ target }) => target.closest("a") && dialog.close();
  dialog.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) {
      event.preventDefault();
      const stops = [input, ...list.querySelectorAll("a"), ...(further.hidden ? [] : [further])];
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (event.key === "Enter" && event.target === input) {
      await searching;
      list.querySelector("a")?.click();
    }
  };
}

document.currentScript.data = { start };
