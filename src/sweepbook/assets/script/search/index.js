// Looking terms up in the files that publish/search.py wrote. Only those that a query needs are fetched.

import SearchableMap from "minisearch/SearchableMap";
import { stemmer } from "stemmer";

const { loadOnce } = sweepbook;

/**
 * @typedef {object} Index
 * @property {number} count The number of sections.
 * @property {[string, string][]} terms Each file of terms, after the first term in it.
 * @property {[number, string][]} sections Each file of sections, after the number of the first in it.
 * @property {string} vocabulary The file that lists every word, for a query with a slip.
 * @property {Record<string, string[]>} symbols The names under which each symbol is indexed.
 */

/** What a word counts for in a section, by the weight that the build gave it. The last is for a heading. */
const WORTH = [1, 1.6, 2.2, 6];
/** How much of that a word keeps when it is not the very term. Whoever types "mode", a word of the book, hardly means "models". */
const LIKENESS = { ending: 0.7, beginning: 0.6, slip: 0.5, otherWord: 0.09 };
/** A shorter term is too easily another word. */
const SHORTEST_SLIP = 4;

/** The words of the files that have arrived, each with its sections as the build wrote them. @type {SearchableMap<number[]>} */
const postings = new SearchableMap();
/** @type {SearchableMap<boolean> | undefined} */
let vocabulary;

/** The book's words that begin with a prefix. @param {Index} index @param {string} prefix */
async function wordsFrom(index, prefix) {
  const files = index.terms.filter(([first], at) => first.startsWith(prefix) || (first < prefix && !(index.terms[at + 1]?.[0] <= prefix)));
  for (const file of await Promise.all(files.map(([, url]) => loadOnce(url)))) {
    if (!postings.has(file[0][0])) for (const [word, sections] of file) postings.set(word, sections);
  }
  return [...postings.atPrefix(prefix).keys()];
}

/** Whether two words differ only in their endings: by Porter's rules in English, and elsewhere by up to three letters. @param {string} a @param {string} b */
function sameStem(a, b) {
  if (/^en\b/i.test(document.documentElement.lang)) return stemmer(a) === stemmer(b);
  const shared = Math.max(4, a.length - 3, b.length - 3);
  return a.length >= shared && b.startsWith(a.slice(0, shared));
}

/** The book's words that are one letter, or one swap of two, away from a term. @param {Index} index @param {string} term */
async function wordsNear(index, term) {
  const listed = /** @type {string} */ (await loadOnce(index.vocabulary));
  vocabulary ??= SearchableMap.from(listed.split(" ").map((word) => [word, true]));
  const swaps = [...term].map((letter, at) => term.slice(0, at) + (term[at + 1] ?? "") + letter + term.slice(at + 2));
  return [...vocabulary.fuzzyGet(term, 1).keys(), ...swaps.filter((word) => vocabulary?.has(word))];
}

/**
 * The book's words that a term may mean, each with its likeness.
 * @param {Index} index
 * @param {string} term
 * @returns {Promise<Map<string, number>>}
 */
async function meaningsOf(index, term) {
  const isWord = /^\p{L}{3,}$/u.test(term);
  /** @type {Map<string, number>} */
  const meanings = new Map();
  for (const word of await wordsFrom(index, isWord ? term.slice(0, 3) : term)) {
    if (word === term) meanings.set(word, 1);
    else if (isWord && sameStem(word, term)) meanings.set(word, LIKENESS.ending);
    else if (word.startsWith(term)) meanings.set(word, postings.has(term) ? LIKENESS.otherWord : LIKENESS.beginning);
  }
  if (meanings.size || !isWord || term.length < SHORTEST_SLIP) return meanings;
  const corrected = await Promise.all((await wordsNear(index, term)).map((word) => meaningsOf(index, word)));
  return new Map(corrected.flatMap((each) => [...each]).map(([word, likeness]) => [word, likeness * LIKENESS.slip]));
}

/** The sections that hold any of some words, each with the score of its best. @param {Map<string, number>} meanings */
function scoresOf(meanings) {
  /** @type {Map<number, number>} */
  const scores = new Map();
  for (const [word, likeness] of meanings) {
    let section = 0;
    for (const gap of postings.get(word) ?? []) {
      section += gap >> 2;
      scores.set(section, Math.max(scores.get(section) ?? 0, WORTH[gap & 3] * likeness));
    }
  }
  return scores;
}

/**
 * The numbers of the sections that match every term, best first, and the words by which they match. A rare term counts for more.
 * @param {Index} index
 * @param {string[]} terms
 */
export async function search(index, terms) {
  const meanings = await Promise.all(terms.map((term) => meaningsOf(index, term)));
  const all = meanings.map(scoresOf);
  const totals = [...(all[0]?.keys() ?? [])]
    .filter((section) => all.every((scores) => scores.has(section)))
    .map((section) => [
      section,
      all.reduce((sum, scores) => sum + Number(scores.get(section)) * Math.log(1 + index.count / scores.size), 0),
    ]);
  return {
    sections: totals.sort((a, b) => b[1] - a[1] || a[0] - b[0]).map(([section]) => section),
    words: new Set(meanings.flatMap((each) => [...each.keys()])),
  };
}

/**
 * @param {Index} index
 * @param {number} number
 * @returns {Promise<Record<"url" | "trail" | "heading" | "text", string>>}
 */
export async function sectionAt(index, number) {
  const [first, file] = index.sections.findLast(([start]) => start <= number) ?? index.sections[0];
  const [url, trail, heading, text] = (await loadOnce(file))[number - first];
  return { url, trail, heading, text };
}
