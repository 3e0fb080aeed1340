// Looking terms up in the files that publish/search.py wrote. Only those that a query needs are fetched.

const { loadOnce } = sweepbook;

/**
 * @typedef {object} Index
 * @property {number} count The number of sections.
 * @property {[string, string][]} terms Each file of terms, after the first term in it.
 * @property {[number, string][]} sections Each file of sections, after the number of the first in it.
 */

/** What a term counts for in a section, by the weight that the build gave it. The last is for a heading. */
const WORTH = [1, 1.6, 2.2, 6];
const PREFIX_WORTH = 0.6;
/** Whoever types "mode", a word of the book, may mean "modes" but hardly "models". */
const OTHER_WORD_WORTH = 0.09;

/**
 * The sections with a word that starts with `term`, and a score for each.
 * @param {Index} index
 * @param {string} term
 * @returns {Promise<Map<number, number>>}
 */
async function scoresOf(index, term) {
  const files = index.terms.filter(([first], at) => first.startsWith(term) || (first < term && !(index.terms[at + 1]?.[0] <= term)));
  const scores = new Map();
  const found = (await Promise.all(files.map(([, url]) => loadOnce(url)))).flat().filter(([word]) => word.startsWith(term));
  const whole = found[0]?.[0] === term;
  for (const [word, gaps] of found) {
    const likeness = word === term ? 1 : whole && word.length > term.length + 1 ? OTHER_WORD_WORTH : PREFIX_WORTH;
    let section = 0;
    for (const gap of gaps) {
      section += gap >> 2;
      scores.set(section, Math.max(scores.get(section) ?? 0, WORTH[gap & 3] * likeness));
    }
  }
  return scores;
}

/** The numbers of the sections that hold every term, best first. A rare term counts for more. */
export async function ranked(index, terms) {
  const all = await Promise.all(terms.map((term) => scoresOf(index, term)));
  const total = (section) => all.reduce((sum, scores) => sum + scores.get(section) * Math.log(1 + index.count / scores.size), 0);
  const found = [...all[0].keys()].filter((section) => all.every((scores) => scores.has(section)));
  return found
    .map((section) => [section, total(section)])
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([section]) => section);
}

/** @param {Index} index @param {number} number */
export async function sectionAt(index, number) {
  const [first, file] = index.sections.findLast(([start]) => start <= number);
  const [url, trail, heading, text] = (await loadOnce(file))[number - first];
  return { url, trail, heading, text };
}
